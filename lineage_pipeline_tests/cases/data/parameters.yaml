# Scripts that callers give arguments, an environment or named values.

- id: each-caller-gets-its-own-tables
  why: The script's default-named twin goes, and each name can be edited where its caller spells it.
  files:
    load.py: |
      import argparse
      import psycopg2

      parser = argparse.ArgumentParser()
      parser.add_argument("source")
      parser.add_argument("-t", "--target", dest="into", default="scratch.copy")
      parser.add_argument("--day")
      args = parser.parse_args()
      psycopg2.connect("").cursor().execute(f"insert into {args.into} (a) select a from {args.source} where d = '{args.day}'")
    crontab: |
      0 1 * * * python load.py raw.owls --target=mart.owls --day sesame
      0 2 * * * python3 -u load.py -t mart.bats raw.bats
  reads: [raw.owls, raw.bats]
  writes: [mart.owls, mart.bats]
  columns: [raw.owls.a -> mart.owls.a, raw.bats.a -> mart.bats.a]
  jobs: [crontab#load reads raw.owls, crontab#load writes mart.owls, crontab#load~2 reads raw.bats, crontab#load~2 writes mart.bats]
  executes: [crontab#load -> load.py, crontab#load~2 -> load.py]
  lines: {writes mart.owls: "load.py:9"}
  editable: {mart.owls: "crontab:1:49", raw.bats: "crontab:2:47"}
  absent: [scratch, sesame]

- id: a-caller-that-relies-on-the-defaults-keeps-them
  files:
    load.py: &by_environment |
      import os
      import psycopg2

      table = os.getenv("TABLE", "mart.usual")
      psycopg2.connect("").cursor().execute(f"insert into {table} (a) select a from raw.t where d = '{os.environ['DAY']}'")
    special.sh: TABLE=mart.special python load.py
    usual.sh: python load.py
  reads: [raw.t]
  writes: [mart.special, mart.usual]
  jobs: [special.sh reads raw.t, special.sh writes mart.special, load.py reads raw.t, load.py writes mart.usual]

- id: values-that-name-nothing-leave-a-plain-executes
  files:
    load.py: *by_environment
    run.sh: |
      export DAY=2024-01-01 OTHER=1
      TABLE=mart.not_exported
      python load.py --unused mart.unused
  reads: [raw.t]
  writes: [mart.usual]
  jobs: [load.py reads raw.t, load.py writes mart.usual]
  executes: [run.sh -> load.py]

- id: a-variable-for-one-command-or-another-machine-goes-no-further
  files:
    load.py: *by_environment
    run.sh: |
      TABLE=mart.first true
      python load.py
      export TABLE=mart.local
      ssh etl python load.py
  reads: [raw.t]
  writes: [mart.usual]

- id: chain-from-dag-through-shell-and-python-to-sql
  files:
    dags/nightly.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator

      with DAG("nightly", params={"area": "north"}):
          BashOperator(task_id="load", bash_command="bash bin/run.sh -s {{ params.area }} ", env={"SOURCE": "raw.tides"})
    bin/run.sh: |
      while getopts "s:v" option; do
        case $option in
          s) schema=$OPTARG ;;
          v) set -x ;;
        esac
      done
      python -m jobs.fill "$schema"
    jobs/fill.py: |
      import os
      import sys
      import psycopg2

      sql = open("jobs/sql/fill.sql").read().format(schema=sys.argv[1], source=os.environ["SOURCE"])
      psycopg2.connect("").cursor().execute(sql)
    jobs/sql/fill.sql: insert into {schema}.tides (height) select metres from {source}
  reads: [raw.tides]
  writes: [north.tides]
  columns: [raw.tides.metres -> north.tides.height]
  jobs: [dags/nightly.py#nightly.load reads raw.tides, dags/nightly.py#nightly.load writes north.tides]
  executes: [dags/nightly.py#nightly.load -> bin/run.sh, bin/run.sh -> jobs/fill.py]
  lines: {writes north.tides: "jobs/sql/fill.sql:1"}

- id: environment-passes-through-a-script-that-does-not-use-it
  files:
    load.py: *by_environment
    inner.sh: python load.py
    crontab: 0 1 * * * env TABLE=mart.above ./inner.sh
  reads: [raw.t]
  writes: [mart.above]
  jobs: [crontab#inner reads raw.t, crontab#inner writes mart.above]

- id: chain-to-a-sql-client-in-a-deeper-folder
  files:
    crontab: 0 1 * * * ops/bin/fill.sh --schema=north --verbose
    ops/bin/fill.sh: |
      while [[ $# -gt 0 ]]; do
        case "$1" in
          --schema=*) schema="${1#*=}"; shift ;;
          --table) table=$2; shift 2 ;;
          *) shift ;;
        esac
      done
      psql -v schema="$schema" -f sql/fill.sql
    sql/fill.sql: insert into :schema.tides (height) select metres from raw.tides
  dialect: postgres
  reads: [raw.tides]
  writes: [north.tides]

- id: what-no-caller-reaches-stays-with-the-script
  why: Both sub-commands go through one helper, and only one of them is run.
  files:
    tool.py: |
      import argparse
      import pandas as pd

      def save(rows, path):
          rows.to_csv(path)

      def main():
          parser = argparse.ArgumentParser()
          commands = parser.add_subparsers(dest="command")
          commands.add_parser("clean").add_argument("--out", default="out/clean.csv")
          commands.add_parser("audit").add_argument("--report", default="out/audit.csv")
          args = parser.parse_args()
          rows = pd.read_csv("in/rows.csv")
          if args.command == "clean":
              save(rows, args.out)
          else:
              save(rows, args.report)

      main()
    run.sh: python tool.py clean --out out/today.csv
  reads: [in/rows.csv]
  writes: [out/today.csv, out/audit.csv]
  jobs: [run.sh reads in/rows.csv, run.sh writes out/today.csv, tool.py reads in/rows.csv, tool.py writes out/audit.csv]
  gaps: [star_unresolved tool.py:5]

- id: argparse-sub-parsers-built-in-another-module
  files:
    pyproject.toml: |
      [tool.poetry.scripts]
      shop = "shop.cli:main"
    src/shop/__init__.py: ""
    src/shop/options.py: |
      import argparse

      class Options:
          def __init__(self):
              self.parser = argparse.ArgumentParser()
              self.parser.add_argument("--schema", required=True)
              self.commands = self.parser.add_subparsers()

          def add(self, name, function):
              command = self.commands.add_parser(name)
              command.add_argument("--tables", nargs="+")
              command.add_argument("--full", action="store_true")
              command.set_defaults(func=function)
    src/shop/cli.py: |
      import psycopg2
      from shop.options import Options

      def copy(schema, tables, full, **rest):
          for table in tables:
              source = "history" if full else "recent"
              psycopg2.connect("").cursor().execute(f"insert into {schema}.{table} (a) select a from {source}.{table}")

      def purge(**rest):
          psycopg2.connect("").cursor().execute("delete from mart.log")

      def main(argv=None):
          options = Options()
          options.add("copy", copy)
          options.add("purge", purge)
          args = options.parser.parse_args(argv)
          args.func(**vars(args))
    run.sh: poetry run shop --schema mart copy --tables owls bats
  reads: [recent.owls, recent.bats]
  writes: [mart.owls, mart.bats, mart.log]
  jobs:
    - run.sh reads recent.owls
    - run.sh reads recent.bats
    - run.sh writes mart.owls
    - run.sh writes mart.bats
    - src/shop/cli.py#purge writes mart.log

- id: click-group-with-context-and-commands-of-other-modules
  files:
    setup.py: |
      from setuptools import setup
      setup(name="zoo", entry_points={"console_scripts": ["zoo=zoo.cli:cli"]})
    zoo/__init__.py: ""
    zoo/cli.py: |
      import click
      from zoo.feeding import feed_all

      @click.group()
      @click.option("--schema", envvar="ZOO_SCHEMA", default="dev")
      @click.pass_context
      def cli(ctx, schema):
          ctx.ensure_object(dict)
          ctx.obj["schema"] = schema

      cli.add_command(feed_all)
    zoo/feeding.py: |
      import click
      import psycopg2

      @click.command()
      @click.argument("animals", nargs=-1)
      @click.option("--from", "source", default="raw.food")
      @click.option("--dry-run/--no-dry-run", default=True)
      @click.pass_obj
      def feed_all(shared, animals, source, dry_run):
          for animal in animals:
              target = "trial" if dry_run else shared["schema"]
              psycopg2.connect("").cursor().execute(f"insert into {target}.{animal} (a) select a from {source}")
    run.sh: |
      export ZOO_SCHEMA=care
      uv run zoo feed-all --no-dry-run owls bats
  reads: [raw.food]
  writes: [care.owls, care.bats]

- id: typer-and-fire
  files:
    setup.cfg: |
      [options.entry_points]
      console_scripts =
          typed = typed:app
    typed.py: |
      from typing import Annotated
      import psycopg2
      import typer

      app = typer.Typer()

      @app.command()
      def copy_rows(source: str, into: Annotated[str, typer.Option("--to")], schema: str = typer.Option("mart")):
          psycopg2.connect("").cursor().execute(f"insert into {schema}.{into} (a) select a from {source}")

      @app.command()
      def version():
          print(1)
    fired.py: |
      import fire
      import psycopg2

      class Jobs:
          def __init__(self, schema="dev"):
              self.schema = schema

          def fill(self, source, into):
              psycopg2.connect("").cursor().execute(f"insert into {self.schema}.{into} (a) select a from {source}")

      if __name__ == "__main__":
          fire.Fire(Jobs)
    run.sh: |
      typed copy-rows raw.owls --to owls
      python fired.py fill raw.bats --into=bats --schema night
  reads: [raw.owls, raw.bats]
  writes: [mart.owls, night.bats]
  columns: [raw.owls.a -> mart.owls.a, raw.bats.a -> night.bats.a]

- id: argv-optparse-getopt-and-pydantic
  files:
    plain.py: |
      import sys
      import psycopg2
      target = sys.argv[2] if len(sys.argv) > 2 else "mart.fallback"
      psycopg2.connect("").cursor().execute(f"insert into {target} (a) select a from {sys.argv[1]}")
    old.py: |
      from optparse import OptionParser
      import psycopg2
      parser = OptionParser()
      parser.add_option("-t", "--table")
      options, rest = parser.parse_args()
      psycopg2.connect("").cursor().execute(f"insert into {options.table} (a) select a from {rest[0]}")
    older.py: |
      import getopt, sys
      import psycopg2
      pairs, rest = getopt.getopt(sys.argv[1:], "s:t:")
      for flag, value in pairs:
          if flag == "-s":
              source = value
          elif flag == "-t":
              target = value
      psycopg2.connect("").cursor().execute(f"insert into {target} (a) select a from {source}")
    modern.py: |
      import psycopg2
      from pydantic import Field
      from pydantic_settings import BaseSettings, SettingsConfigDict

      class Settings(BaseSettings):
          model_config = SettingsConfigDict(env_prefix="etl_")
          target: str
          source: str = Field("raw.d")

      settings = Settings()
      psycopg2.connect("").cursor().execute(f"insert into {settings.target} (a) select a from {settings.source}")
    run.py: |
      import os, subprocess, sys
      subprocess.run([sys.executable, "plain.py", "raw.a"])
      subprocess.run("python old.py -t mart.b raw.b", shell=True)
      os.system("python older.py -s raw.c -tmart.c")
      subprocess.run(["python", "modern.py"], env={**os.environ, "ETL_TARGET": "mart.d"})
  reads: [raw.a, raw.b, raw.c, raw.d]
  writes: [mart.fallback, mart.b, mart.c, mart.d]
  columns: [raw.a.a -> mart.fallback.a, raw.b.a -> mart.b.a, raw.c.a -> mart.c.a, raw.d.a -> mart.d.a]

- id: glue-options-through-a-helper
  files:
    helpers.py: |
      import sys
      from awsglue.utils import getResolvedOptions

      def option(key, default=None):
          if f"--{key}" in sys.argv:
              return getResolvedOptions(sys.argv, [key])[key]
          return default
    jobs/tidy_bins.py: |
      from helpers import option
      spark.sql(f"insert into {option('target')} (a) select a from {option('source')}")
    start.py: |
      import boto3
      boto3.client("glue").start_job_run(JobName="tidy-bins", Arguments={"--source": "raw.a", "--target": "mart.a"})
    start.sh: |
      aws glue start-job-run --job-name tidy_bins --arguments '{"--source": "raw.b", "--target": "mart.b"}'
      aws glue start-job-run --job-name elsewhere
  reads: [raw.a, raw.b]
  writes: [mart.a, mart.b]
  columns: [raw.a.a -> mart.a.a, raw.b.a -> mart.b.a]
  gaps: [job_not_found start.sh:2]

- id: spark-submit-and-dataproc-with-settings-and-main-classes
  files:
    job.py: |
      import sys
      spark.sql(f"insert into {spark.conf.get('spark.app.target')} (a) select a from {sys.argv[1]}")
    src/main/scala/shop/Copy.scala: |
      package shop
      object Copy {
        def main(args: Array[String]): Unit = {
          val spark = SparkSession.builder().getOrCreate()
          val source = args(0)
          val target = if (args.length == 2) args(1) else "mart.fallback"
          spark.sql(s"insert into $target (a) select a from $source")
        }
      }
    src/main/java/shop/Fill.java: |
      package shop;
      public class Fill {
        public static void main(String[] args) throws Exception {
          java.sql.Connection connection = java.sql.DriverManager.getConnection("");
          connection.createStatement().execute("insert into " + System.getProperty("target") + " (a) select a from " + args[0]);
        }
      }
    run.sh: |
      spark-submit --num-executors 4 --py-files lib.py --conf spark.app.target=mart.a job.py raw.a
      gcloud dataproc jobs submit pyspark gs://code/job.py --cluster c --properties spark.app.target=mart.b -- raw.b
      spark-submit --class shop.Copy shop.jar raw.c mart.c
      java -Dtarget=mart.d -cp shop.jar shop.Fill raw.d
  reads: [raw.a, raw.b, raw.c, raw.d]
  writes: [mart.a, mart.b, mart.c, mart.d]

- id: shell-arguments-choose-the-branch
  files:
    tool.sh: |
      load() { psql -c "insert into $1.t (a) select a from raw.t"; }
      case "$1" in
        load) if [ -z "$2" ]; then load dev; else load "$2"; fi ;;
        purge) psql -c "delete from mart.log" ;;
      esac
    crontab: 0 1 * * * ./tool.sh load north
  reads: [raw.t]
  writes: [north.t, dev.t, mart.log]
  jobs:
    - crontab#tool reads raw.t
    - crontab#tool writes north.t
    - tool.sh reads raw.t
    - tool.sh writes dev.t
    - tool.sh writes mart.log

- id: docker-run-and-inline-python
  files:
    load.py: *by_environment
    run.sh: |
      docker run --rm -e TABLE=mart.boxed loader python load.py
      python - mart.inline <<'END'
      import sys, psycopg2
      psycopg2.connect("").cursor().execute(f"insert into {sys.argv[1]} (a) select a from raw.t")
      END
  reads: [raw.t]
  writes: [mart.boxed, mart.inline]

- id: databricks-notebooks-run-each-other-with-widgets
  files:
    main.py: |
      # Databricks notebook source
      for area in ["north", "south"]:
          dbutils.notebook.run("./fill", 60, {"area": area, "day": "sesame"})

      # COMMAND ----------

      # MAGIC %run ./fill $area="east"
    fill.sql: |
      -- Databricks notebook source
      CREATE WIDGET TEXT area DEFAULT "dev";

      -- COMMAND ----------

      INSERT INTO ${area}.tides (a) SELECT a FROM IDENTIFIER(:area || '.gauges') WHERE day = :day
  reads: [north.gauges, south.gauges, east.gauges]
  writes: [north.tides, south.tides, east.tides]
  columns: [north.gauges.a -> north.tides.a, south.gauges.a -> south.tides.a, east.gauges.a -> east.tides.a]
  absent: [sesame]

- id: an-empty-default-is-no-whole-part-of-a-name
  files:
    feed.py: |
      # Databricks notebook source
      dbutils.widgets.text("prefix", "")
      dbutils.widgets.text("region", "")
      prefix, region = dbutils.widgets.get("prefix"), getArgument("region")
      spark.sql(f"INSERT INTO zoo.care.{prefix}meals (a) SELECT a FROM zoo.raw.feeds_{region}")
      spark.table(region).show()
  reads: ["zoo.raw.feeds_{region}"]
  writes: [zoo.care.meals]
  gaps: [template_hole feed.py:5, name_unknown feed.py:6]

- id: parameter-cells-of-papermill-and-fabric
  files:
    fill.ipynb: |
      {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": ["area = 'dev'\n", "full = False"]},
        {"cell_type": "code", "metadata": {}, "source": [
          "source = 'history' if full else 'recent'\n", "spark.sql(f'insert into {area}.t (a) select a from raw.{source}')"]}]}
    run.sh: papermill fill.ipynb out.ipynb -p area north -p full True
    Tidy.Notebook/notebook-content.py: |
      # Fabric notebook source

      # PARAMETERS CELL ********************

      table = ""

      # CELL ********************

      spark.sql(f"insert into silver.{table} (a) select a from bronze.{table}")
    Main.Notebook/notebook-content.py: |
      # Fabric notebook source

      # CELL ********************

      mssparkutils.notebook.run("Tidy", 90, {"table": "owls"})
  reads: [raw.history, bronze.owls]
  writes: [north.t, silver.owls]

- id: a-usage-example-comes-after-the-defaults
  files:
    load.py: |
      """Copies a table.

      Usage:
          python load.py --source raw.owls \
              --target mart.other --log <log_table>
      """
      import argparse
      import psycopg2

      parser = argparse.ArgumentParser()
      parser.add_argument("--source")
      parser.add_argument("--target", default="mart.owls")
      parser.add_argument("--log")
      args = parser.parse_args()
      cursor = psycopg2.connect("").cursor()
      cursor.execute(f"insert into {args.target} (a) select a from {args.source}")
      cursor.execute(f"delete from {args.log}")
    purge.sh: |
      # Example: ./purge.sh night.bats table_name
      psql -c "delete from $1"
      psql -c "delete from $2"
  reads: [raw.owls]
  writes: [mart.owls, night.bats]
  confidence: {reads raw.owls: speculative, writes night.bats: speculative}
  gaps: [name_unknown load.py:17, name_unknown purge.sh:3]

- id: a-caller-replaces-the-usage-example
  files:
    purge.sh: |
      # Example: ./purge.sh night.bats
      psql -c "delete from $1"
    crontab: 0 1 * * * ./purge.sh night.owls
  reads: []
  writes: [night.owls]

- id: secrets-among-parameters-stay-unknown
  files:
    load.py: |
      import os, sys
      import psycopg2
      psycopg2.connect("").cursor().execute(f"delete from {sys.argv[1]}.a_{sys.argv[3]}_{os.environ['API_TOKEN']}")
    run.sh: API_TOKEN=walrus python load.py mart --password narwhal
  reads: []
  writes: ["mart.a_{password}_{api_token}"]
  gaps: [template_hole load.py:3]
  absent: [walrus, narwhal]

- id: scripts-that-run-each-other-end
  files:
    ping.sh: |
      psql -c "delete from mart.$1"
      ./pong.sh b
    pong.sh: |
      psql -c "delete from mart.$1"
      ./ping.sh a
  reads: []
  writes: [mart.a, mart.b]

- id: a-module-or-a-main-of-another-program-is-not-bound
  files:
    tools/main.py: *by_environment
    tools/cli.py: *by_environment
    dag.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator

      with DAG("d"):
          BashOperator(task_id="a", bash_command="python reports/main.py", env={"TABLE": "mart.a"})
          BashOperator(task_id="b", bash_command="python -m merino.jobs.cli", env={"TABLE": "mart.b"})
  reads: [raw.t]
  writes: [mart.usual]
  executes: []
  gaps: [job_not_found dag.py:5, job_not_found dag.py:6]

- id: functions-that-a-library-calls-see-the-parameters
  files:
    export.py: |
      import sys
      from functools import partial
      from multiprocessing import Pool
      import psycopg2

      def purge(schema, day):
          psycopg2.connect("").cursor().execute(f"delete from {schema}.t where d = %s", [day])

      Pool(4).map_async(partial(purge, sys.argv[1]), days())
    run.sh: python export.py north
  reads: []
  writes: [north.t]

- id: asking-for-help-runs-nothing
  files:
    load.py: |
      import argparse
      parser = argparse.ArgumentParser()
      parser.add_argument("--area")
      spark.sql(f"delete from {parser.parse_args().area}.t")
    check.sh: python load.py --help
    run.sh: python load.py --area north
  reads: []
  writes: [north.t]
  executes: [check.sh -> load.py, run.sh -> load.py]

- id: a-caller-that-passes-an-unknown-value-keeps-the-gap
  files:
    load.py: |
      import sys
      spark.sql(f"insert into mart.all (a) select a from {sys.argv[1]}")
    known.sh: python load.py raw.a
    unknown.sh: python load.py "$(cat /etc/table)"
  reads: [raw.a]
  writes: [mart.all]
  allowed: {reads: [etc/table]}
  gaps: [name_unknown load.py:2]

- id: a-connection-is-a-parameter-too
  files:
    load.py: |
      import os
      import sqlalchemy
      sqlalchemy.create_engine(os.environ["DATABASE_URL"]).execute("delete from mart.t")
    run.sh: DATABASE_URL=postgresql://etl:walrus@db.example.com/shop python load.py
  reads: []
  writes: [mart.t]
  names: ["postgres://db.example.com:5432 shop.mart.t"]
  absent: [walrus]

- id: frames-and-temporary-views-of-a-bound-script
  files:
    job.py: |
      import sys
      from pyspark.sql import functions as F
      rows = spark.table(sys.argv[1]).select("a", "b").withColumn("c", F.col("a") + 1)
      rows.createOrReplaceTempView("rows")
      spark.sql(f"insert into {sys.argv[2]} (c) select c from rows")
    run.sh: |
      spark-submit job.py raw.owls mart.owls
      spark-submit job.py raw.bats mart.bats
  reads: [raw.owls, raw.bats]
  writes: [mart.owls, mart.bats]
  columns: [raw.owls.a -> mart.owls.c, raw.bats.a -> mart.bats.c]

- id: a-statement-as-an-argument
  files:
    run_sql.py: |
      import sys
      import psycopg2
      psycopg2.connect("").cursor().execute(sys.argv[1])
    run_file.py: |
      import argparse
      import psycopg2
      parser = argparse.ArgumentParser()
      parser.add_argument("--file", type=argparse.FileType("r"))
      psycopg2.connect("").cursor().execute(parser.parse_args().file.read())
    sql/b.sql: insert into mart.b (a) select a from raw.b
    run.sh: |
      python run_sql.py "insert into mart.a (a) select a from raw.a"
      python run_file.py --file sql/b.sql
  dialect: postgres
  reads: [raw.a, raw.b]
  writes: [mart.a, mart.b]
  lines: {writes mart.a: "run.sh:1"}
  executes: [run.sh -> run_sql.py, run.sh -> run_file.py, run.sh -> sql/b.sql]

- id: an-argument-names-a-settings-file
  files:
    job.py: |
      import argparse
      import yaml

      class Job:
          def __init__(self, path):
              with open(path) as file:
                  self.settings = yaml.safe_load(file)

          def run(self):
              spark.table(self.settings["source"]).select("a").write.saveAsTable(self.settings["target"])

      if __name__ == "__main__":
          parser = argparse.ArgumentParser()
          parser.add_argument("--config")
          arguments, _ = parser.parse_known_args()
          Job(arguments.config).run()
    conf/owls.yaml: "{source: raw.owls, target: mart.owls}"
    conf/bats.yaml: "{source: raw.bats, target: mart.bats}"
    run.sh: for name in owls bats; do python job.py --config "conf/$name.yaml"; done
  reads: [raw.owls, raw.bats]
  writes: [mart.owls, mart.bats]
  columns: [raw.owls.a -> mart.owls.a, raw.bats.a -> mart.bats.a]

- id: synapse-notebooks-with-parameters
  files:
    notebook/tidy.json: |
      {"name": "tidy", "properties": {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": ["table = ''"]},
        {"cell_type": "code", "source": ["spark.sql(f'delete from silver.{table}')"]}]}}
    notebook/main.json: |
      {"name": "main", "properties": {"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "source": ["mssparkutils.notebook.run('/utils/tidy', 90, {'table': 'owls'})"]}]}}
  reads: []
  writes: [silver.owls]

- id: widgets-reach-an-included-notebook
  files:
    setup.py: |
      # Databricks notebook source
      dbutils.widgets.text("catalog", "dev")
      catalog = dbutils.widgets.get("catalog")
      spark.sql(f"delete from {catalog}.ops.log")
    fill.py: |
      # Databricks notebook source
      # MAGIC %run ./setup

      # COMMAND ----------

      spark.sql(f"delete from {catalog}.care.meals")
    main.py: |
      # Databricks notebook source
      dbutils.notebook.run("fill", 0, {"catalog": "zoo"})
  reads: []
  writes: [zoo.ops.log, zoo.care.meals]

- id: a-sourced-file-and-a-forwarded-argument-list
  files:
    env.sh: export AREA=north
    wrapper.sh: |
      . ./env.sh
      exec python load.py "$@"
    load.py: |
      import os, click

      @click.command()
      @click.option("--table", default="usual")
      def main(table):
          spark.sql(f"delete from {os.environ['AREA']}.{table}")

      main()
    crontab: 0 1 * * * ./wrapper.sh --table owls
  reads: []
  writes: [north.owls]

- id: inline-python-of-an-entry-point
  files:
    pyproject.toml: |
      [project.scripts]
      load = "load:main"
    load.py: |
      import sys
      def main():
          exec("print(1)")
          spark.sql(f"delete from {sys.argv[1]}")
    run.sh: load mart.a
  reads: []
  writes: [mart.a]
