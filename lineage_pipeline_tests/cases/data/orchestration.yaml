# The expected values in this file are model-labelled. Every project, name and credential here is made up.

- id: airflow-order-groups-and-what-tasks-run
  kind: airflow
  dialect: postgres
  why: Order holds through lists and groups; a task that runs a file, a routine or dbt is linked to it, and does not double its edges.
  files:
    dbt/dbt_project.yml: 'name: shop'
    dbt/models/tidy.sql: select 1 as one
    sql/procs.sql: CREATE PROCEDURE etl.close_day() LANGUAGE sql AS $$ DELETE FROM etl.open_items $$;
    dags/sql/fill.sql: INSERT INTO etl.open_items (id) SELECT id FROM shop.orders;
    scripts/export.py: cur.execute("SELECT 1 FROM etl.open_items")
    dags/night.py: |
      from airflow.sdk import DAG, TaskGroup, chain, task
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator as Sql
      from vendor import MysteryOperator

      with DAG("night", schedule="0 2 * * *", default_args={"owner": "ops"}):
          with TaskGroup("load") as load:
              Sql(task_id="fill", sql="sql/fill.sql") >> Sql(task_id="close", sql="CALL etl.close_day()")
          export = BashOperator(task_id="export", bash_command="cd /opt/airflow && python scripts/export.py")
          models = BashOperator(task_id="models", bash_command="dbt run --select tidy")
          chain(load, [export, models], MysteryOperator(task_id="last"))
  reads: [shop.orders, etl.open_items]
  writes: [etl.open_items, tidy]
  jobs:
    - dags/sql/fill.sql reads shop.orders
    - dags/sql/fill.sql writes etl.open_items
    - sql/procs.sql#etl.close_day writes etl.open_items
    - scripts/export.py reads etl.open_items
    - dbt/models/tidy.sql writes tidy
  executes:
    - dags/night.py#night.load.fill -> dags/sql/fill.sql
    - dags/night.py#night.load.close -> sql/procs.sql#etl.close_day
    - dags/night.py#night.export -> scripts/export.py
    - dags/night.py#night.models -> dbt/models/tidy.sql
  relations:
    - dags/night.py#night schedules dags/night.py#night.load.fill
    - dags/night.py#night schedules dags/night.py#night.load.close
    - dags/night.py#night schedules dags/night.py#night.export
    - dags/night.py#night schedules dags/night.py#night.models
    - dags/night.py#night schedules dags/night.py#night.last
    - dags/night.py#night.load.close depends_on dags/night.py#night.load.fill
    - dags/night.py#night.export depends_on dags/night.py#night.load.close
    - dags/night.py#night.models depends_on dags/night.py#night.load.close
    - dags/night.py#night.last depends_on dags/night.py#night.export
    - dags/night.py#night.last depends_on dags/night.py#night.models
  gaps: ['operation_unsupported dags/night.py:11']

- id: airflow-factory-subclass-and-mapping
  kind: airflow
  dialect: postgres
  why: A factory in another file makes a DAG for each call; its own operator, a callable and a mapped task are followed.
  files:
    dags/factory.py: |
      from airflow import DAG
      from airflow.decorators import task
      from airflow.models import BaseOperator
      from airflow.operators.python import PythonOperator
      from airflow.providers.postgres.hooks.postgres import PostgresHook

      class EmptyTableOperator(BaseOperator):
          def __init__(self, table, **kwargs):
              super().__init__(**kwargs)
              self.table = table

          def execute(self, context):
              PostgresHook().run(f"TRUNCATE {self.table}")

      def count(table, **context):
          PostgresHook().get_first(f"SELECT count(*) FROM {table}")

      def build(city):
          with DAG(f"trees_{city}") as dag:
              @task
              def check(kind):
                  PostgresHook().get_records(f"SELECT 1 FROM {city}.{kind}")

              clear = EmptyTableOperator(task_id="clear", table=f"{city}.stage")
              clear >> PythonOperator(task_id="count", python_callable=count, op_kwargs={"table": f"{city}.trees"})
              check.expand(kind=["oaks", "elms"])
          return dag
    dags/trees.py: |
      from factory import build
      globals()["oslo"] = build("oslo")
  reads: [oslo.trees, oslo.oaks, oslo.elms]
  writes: [oslo.stage]
  jobs:
    - dags/trees.py#trees_oslo.clear writes oslo.stage
    - dags/trees.py#trees_oslo.count reads oslo.trees
    - dags/trees.py#trees_oslo.check reads oslo.oaks
    - dags/trees.py#trees_oslo.check reads oslo.elms

- id: airflow-bigquery-transfers-and-assets
  kind: airflow
  dialect: bigquery
  why: Transfer arguments are templates, a job's configuration holds SQL and its target, and an outlet is a write.
  files:
    dags/bq.py: |
      from airflow import DAG, Dataset
      from airflow.providers.google.cloud.operators.bigquery import BigQueryInsertJobOperator
      from airflow.providers.google.cloud.transfers.gcs_to_bigquery import GCSToBigQueryOperator

      dag = DAG("bq", params={"zone": "raw"})
      GCSToBigQueryOperator(task_id="load", bucket="drop", source_objects=["hives.csv"], dag=dag,
                            destination_project_dataset_table="p.{{ params.zone }}.hives")
      BigQueryInsertJobOperator(task_id="sum", dag=dag, outlets=[Dataset("gs://drop/done.json")], configuration={"query": {
          "query": "SELECT sum(kg) AS kg FROM `p.{{ params.zone }}.hives`",
          "destinationTable": {"projectId": "p", "datasetId": "mart", "tableId": "honey"}}})
  reads: [drop/hives.csv, p.raw.hives]
  writes: [p.raw.hives, p.mart.honey, drop/done.json]
  columns: [p.raw.hives.kg -> p.mart.honey.kg, hives.csv.kg -> p.raw.hives.kg]
  gaps: ["star_unresolved dags/bq.py:6"]

- id: dagster-assets-depend-on-each-other
  kind: python
  dialect: postgres
  why: Parameters and deps name upstream assets, also in other files, and a resource names none.
  files:
    raw.py: |
      from dagster import asset

      @asset
      def tides(db):
          db.execute("TRUNCATE raw.tides")
    marts.py: |
      import dagster as dg

      @dg.asset
      def highs(context, tides): ...

      @dg.asset(name="almanac", deps=[highs, "moons"])
      def build_almanac(): ...
  reads: []
  writes: [raw.tides]
  relations: ['marts.py#highs depends_on raw.py#tides', 'marts.py#almanac depends_on marts.py#highs']
  gaps: ['job_not_found marts.py:6']

- id: shell-functions-loops-pipes-and-files
  kind: shell
  dialect: postgres
  why: A function is followed with its arguments, rows flow through a redirection and a pipe, and a script file gets its variables.
  files:
    etc/env.sh: |
      SCHEMA=depot
      PGPASSWORD=fake-pass-4444
    sql/top.sql: CREATE TABLE :schema.top AS SELECT id FROM :schema.vans;
    bin/run.sh: |
      HERE="$(cd "$(dirname "$0")" && pwd)"
      . "$HERE/../etc/env.sh"
      TABLES=(vans bikes)
      dump() { psql "$URL" -Atc "COPY (SELECT id FROM $SCHEMA.$1) TO STDOUT" > "out/$1.csv" 2>> run.log; }
      for table in "${TABLES[@]}"; do dump "$table"; done
      cat in/fuel.csv | psql -c "\copy $SCHEMA.fuel FROM STDIN CSV"
      psql -v schema="$SCHEMA" -f "$HERE/../sql/top.sql" > /dev/null
      python3 missing.py
  reads: [depot.vans, depot.bikes, in/fuel.csv]
  writes: [out/vans.csv, out/bikes.csv, depot.fuel, depot.top]
  columns: [depot.vans.id -> vans.csv.id, depot.bikes.id -> bikes.csv.id, depot.vans.id -> depot.top.id]
  executes: [bin/run.sh -> sql/top.sql, bin/run.sh -> etc/env.sh]
  absent: [fake-pass-4444]
  gaps: ['job_not_found bin/run.sh:8', 'star_unresolved bin/run.sh:6', 'target_columns_unknown bin/run.sh:6']

- id: shell-other-clients
  kind: shell
  why: Each client gives its dialect, and a quoted here-document is not expanded.
  files:
    all.sh: |
      mysql -u app -pfake-pass-5555 -e 'INSERT INTO `pets` (id) SELECT id FROM `strays`' vet
      sqlcmd -S "$HOST" -Q "SELECT TOP 1 a INTO dbo.b FROM dbo.[a b]"
      sqlplus -s "$LOGIN" <<'END'
      WHENEVER SQLERROR EXIT 1
      INSERT INTO hr.seen (id) SELECT sid FROM v$session;
      EXIT
      END
      bq extract zoo.owls gs://zoo/owls.csv
  reads: [vet.strays, dbo.a b, v$session, zoo.owls]
  writes: [vet.pets, dbo.b, hr.seen, zoo/owls.csv]
  absent: [fake-pass-5555]
  gaps: ["star_unresolved all.sh:8"]

- id: shell-each-copier-has-its-own-options
  kind: shell
  why: A letter that takes a value for one tool is a switch for another.
  files:
    copy.sh: |
      cp -i in/a.csv out/a.csv
      cp -O u -W "seqparms='RECFM=FB'" in/b.csv out/b.csv
      mv -t out in/c.csv
      rsync -a -z -P in/d.csv out/d.csv
      scp -O -P 2222 in/e.csv out/e.csv
  reads: [in/a.csv, in/b.csv, in/c.csv, in/d.csv, in/e.csv]
  writes: [out/a.csv, out/b.csv, out/c.csv, out/d.csv, out/e.csv]
  gaps: ['star_unresolved copy.sh:1', 'star_unresolved copy.sh:2', 'star_unresolved copy.sh:3', 'star_unresolved copy.sh:4', 'star_unresolved copy.sh:5']

- id: shell-placeholder-is-no-redirection
  kind: shell
  why: Angle brackets around a word wait to be filled in, while those around a file name redirect.
  files:
    sample.sh: |
      cp in/a.csv /mnt/<share>/a.csv
      cat <in/b.csv>out/b.csv
  reads: [in/b.csv]
  writes: [out/b.csv]
  gaps: ['name_unknown sample.sh:1', 'star_unresolved sample.sh:2']

- id: crontab-and-workflow
  kind: shell
  dialect: postgres
  why: An entry and a workflow's jobs run scripts; a job with no script still has its order, runner, principal and environment.
  files:
    bin/sweep.sh: psql -c "DELETE FROM ops.locks"
    crontab: |
      APP=/srv/app
      # 0 0 * * * $APP/bin/old.sh
      */5 * * * * $APP/bin/sweep.sh >> /var/log/sweep.log 2>&1
    .github/workflows/night.yml: |
      on: {schedule: [{cron: "0 3 * * *"}]}
      jobs:
        load:
          runs-on: [self-hosted, Big Disk]
          environment: {name: eu/prod}
          steps:
            - uses: aws-actions/configure-aws-credentials@v4
              with: {role-to-assume: loader}
            - run: ./sweep.sh ${{ inputs.day }}
              working-directory: bin
        notify:
          needs: load
          runs-on: {group: small}
          environment: ${{ inputs.where }}
  reads: []
  writes: [ops.locks]
  executes: ['crontab#sweep -> bin/sweep.sh', '.github/workflows/night.yml#load -> bin/sweep.sh']
  relations:
    - night.yml schedules .github/workflows/night.yml#load
    - night.yml schedules .github/workflows/night.yml#notify
    - night.yml#notify depends_on .github/workflows/night.yml#load
    - night.yml#load runs_on Big%20Disk+self-hosted
    - night.yml#load runs_as loader
    - night.yml#load deployed_in eu%2Fprod
    - night.yml#notify runs_on group:small
  gaps: ['operation_unsupported .github/workflows/night.yml:14']

- id: airflow-external-table-and-default-schemas
  kind: airflow
  why: An external table's files are a symlink, a listing moves no data, and Athena's database is a schema.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.providers.amazon.aws.operators.athena import AthenaOperator
      from airflow.providers.google.cloud.operators.bigquery import BigQueryCreateExternalTableOperator
      from airflow.providers.google.cloud.operators.gcs import GCSListObjectsOperator

      with DAG("ferries"):
          GCSListObjectsOperator(task_id="look", bucket="dock")
          BigQueryCreateExternalTableOperator(task_id="link", table_resource={
              "tableReference": {"projectId": "port", "datasetId": "raw", "tableId": "ferries"},
              "externalDataConfiguration": {"sourceUris": ["gs://dock/ferries"]},
          })
          AthenaOperator(task_id="fill", database="lake", query="INSERT INTO trips (id) SELECT id FROM crossings")
  reads: [lake.crossings]
  writes: [lake.trips]
  symlinks: [port.raw.ferries -> ferries]

- id: luigi-and-prefect-tasks
  kind: python
  dialect: postgres
  why: A Luigi task reads what those that it requires write, and a mode is no file. Prefect's tasks run however they are started.
  files:
    steps.py: |
      import luigi, pandas as pd

      class Fetch(luigi.Task):
          def output(self):
              return luigi.LocalTarget("work/hives.csv")

          def run(self):
              with self.output().open("w") as file:
                  file.write("id")

      class Trim(luigi.Task):
          def requires(self):
              return {"hives": Fetch()}

          def output(self):
              return luigi.LocalTarget("work/ids.csv")

          def run(self):
              pd.read_csv(self.input()["hives"].path)[["id"]].to_csv(self.output().path)
    flow.py: |
      from prefect import flow, task, unmapped
      from prefect_gcp.cloud_storage import GcsBucket

      @task
      def empty(table, cur):
          cur.execute("DELETE FROM " + table)

      @flow
      def nightly(cur):
          empty.submit("bees.a", cur)
          empty.map(["bees.b", "bees.c"], unmapped(cur))
          empty.with_options(retries=2)("bees.d", cur)
          GcsBucket.load("store").upload_from_path("work/ids.csv", to_path="kept/ids.csv")
    other.py: |
      def save(target):
          target.open("w").write("x")
  reads: []
  writes: [work/hives.csv, work/ids.csv, bees.a, bees.b, bees.c, bees.d, kept/ids.csv]
  columns: [work/hives.csv.id -> work/ids.csv.id, work/ids.csv.id -> kept/ids.csv.id]
  gaps: ['name_unknown other.py:2']

- id: airflow-rows-pulled-from-a-query
  kind: airflow
  why: A query's rows reach the task that pulls them, though it stands earlier and another DAG has a task of that name.
  files:
    dag.py: |
      from airflow import DAG
      from airflow.operators.python import PythonOperator
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      def store(ti):
          for row in ti.xcom_pull(task_ids="pick"):
              cur.execute("INSERT INTO mart.looms (width, id) VALUES (%s, %s)", (row[1], row[0]))

      with DAG("looms"):
          PythonOperator(task_id="store", python_callable=store)
          PostgresOperator(task_id="pick", sql="SELECT id, inches FROM raw.looms")
      with DAG("yarns"):
          PostgresOperator(task_id="pick", sql="SELECT id, weight FROM raw.yarns")
  dialect: postgres
  reads: [raw.looms, raw.yarns]
  writes: [mart.looms]
  columns: [raw.looms.id -> mart.looms.id, raw.looms.inches -> mart.looms.width]

- id: airflow-factory-over-a-folder
  kind: airflow
  dialect: postgres
  why: A folder of settings is listed from the tree, and a pattern takes only the files that fit it.
  files:
    dags/feeds/tea.yaml: 'source: raw.tea'
    dags/feeds/cocoa.yaml: 'source: raw.cocoa'
    dags/more/daily_figs.yml: 'source: raw.figs'
    dags/more/weekly_nuts.yml: 'source: raw.nuts'
    dags/factory.py: |
      import glob, os, yaml
      from airflow import DAG
      from airflow.providers.postgres.operators.postgres import PostgresOperator

      HERE = os.path.dirname(__file__)
      paths = [os.path.join(HERE, "feeds", name) for name in os.listdir(os.path.join(HERE, "feeds"))]
      for path in paths + glob.glob(HERE + "/more/daily_*.yml"):
          name, _ = os.path.splitext(os.path.basename(path))
          feed = yaml.safe_load(open(path))
          with DAG(name):
              PostgresOperator(task_id="fill", sql=f"INSERT INTO mart.{name} (id) SELECT id FROM {feed['source']}")
  reads: [raw.tea, raw.cocoa, raw.figs]
  writes: [mart.tea, mart.cocoa, mart.daily_figs]
