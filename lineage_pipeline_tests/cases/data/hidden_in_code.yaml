# Data that moves inside other code, through a string or past a limit. Each gives its edges, or a gap.
# The expected values are model-labelled.

- id: python-in-a-here-document
  kind: shell
  why: The script's variables fill the Python, whose edges cite the script's lines.
  files:
    nightly.sh: |
      TARGET=out/totals.csv
      python3 - <<EOF
      import pandas as pd
      orders = pd.read_csv("in/orders.csv")
      orders[["id", "total"]].to_csv("$TARGET")
      EOF
  reads: [in/orders.csv]
  writes: [out/totals.csv]
  columns: [in/orders.csv.id -> out/totals.csv.id, in/orders.csv.total -> out/totals.csv.total]
  lines: {reads in/orders.csv: "nightly.sh:4", writes out/totals.csv: "nightly.sh:5"}
  confidence: {writes out/totals.csv: inferred}

- id: python-after-an-option
  kind: shell
  why: The code after -c is read, though a later argument looks like a script, and no method's name gives it away.
  files:
    run.sh: |
      python -u -c 'import shutil; shutil.copy("in/a.bin", "out/a.bin")' helper.py
      python -c "import sys; print(sys.version)"
      python -c "$CODE"
      Rscript -e 'write.csv(read.csv("in/b.csv"), "out/b.csv")'
  reads: [in/a.bin]
  writes: [out/a.bin]
  gaps: [language_unsupported run.sh:3, language_unsupported run.sh:4]

- id: python-in-a-bash-operator
  kind: airflow
  why: The task owns what its Python does.
  files:
    dags/d.py: |
      from airflow import DAG
      from airflow.operators.bash import BashOperator
      with DAG("d"):
          BashOperator(task_id="t", bash_command="""python -c 'import psycopg2; psycopg2.connect().cursor().execute("DELETE FROM s.old")'""")
  reads: []
  writes: [s.old]
  jobs: [dags/d.py#d.t writes s.old]

- id: reply-through-a-formatted-string
  kind: python
  why: A reply that is formatted into a stored value is stored. One in a filter or a message is not.
  files:
    rates.py: |
      import requests
      rate = requests.get("https://api.example.com/rates").json()["eur"]
      cursor.execute(f"INSERT INTO fx.rates (eur) VALUES ({rate})")
      news = requests.get("https://api.example.com/news").json()
      with open("out/news.txt", "w") as file:
          file.write("%s\n" % news["title"])
      day = requests.get("https://api.example.com/day").text
      cursor.execute("UPDATE fx.days SET done = 1 WHERE day = '{}'".format(day))
      print(f"done with {day}")
  reads: []
  writes: [fx.rates, out/news.txt, fx.days]
  gaps:
    - source_not_a_dataset rates.py:2
    - operation_unsupported rates.py:3
    - template_hole rates.py:3
    - source_not_a_dataset rates.py:4
    - operation_unsupported rates.py:6

- id: rows-through-a-formatted-string
  kind: python
  why: The path from one table to the other has a gap where its columns are lost.
  files:
    copy.py: |
      cursor = connect().cursor()
      cursor.execute("SELECT email FROM raw.people")
      for row in cursor.fetchall():
          cursor.execute("INSERT INTO mart.people (email) VALUES ('" + row[0] + "')")
  reads: [raw.people]
  writes: [mart.people]
  gaps: [operation_unsupported copy.py:4]

- id: reply-of-a-client-that-is-handed-in
  kind: python
  why: The address shows that the receiver is a web client.
  files:
    pull.py: |
      import pandas as pd
      def pull(session):
          pd.DataFrame(session.get("https://api.example.com/users").json()).to_csv("out/users.csv")
  reads: []
  writes: [out/users.csv]
  gaps: ["operation_unsupported pull.py:3", "source_not_a_dataset pull.py:3"]

- id: reply-through-a-shell-variable
  kind: shell
  why: A variable carries the reply into a statement, a file or a pipe. A token that is only sent on is not stored.
  files:
    pull.sh: |
      rate=$(curl -s https://api.example.com/rates | jq .eur)
      psql -c "INSERT INTO fx.rates (eur) VALUES ($rate)"
      body="$(curl -s https://api.example.com/users)"
      echo "$body" > out/users.json
      curl -s https://api.example.com/ids | while read id; do
        psql -c "INSERT INTO fx.ids (id) VALUES ($id)"
      done
      session=$(curl -s https://api.example.com/login)
      echo "got $session" > run.log
  reads: []
  writes: [fx.rates, out/users.json, fx.ids]
  gaps:
    - source_not_a_dataset pull.sh:1
    - operation_unsupported pull.sh:2
    - template_hole pull.sh:2
    - source_not_a_dataset pull.sh:3
    - operation_unsupported pull.sh:4
    - source_not_a_dataset pull.sh:5
    - operation_unsupported pull.sh:6
    - template_hole pull.sh:6

- id: more-names-than-a-value-may-have
  kind: python
  why: The tables that are dropped from the choice leave a gap.
  files:
    purge.py: |
      table = "t0"
      if a: table = "t1"
      if b: table = "t2"
      if c: table = "t3"
      if d: table = "t4"
      if e: table = "t5"
      if f: table = "t6"
      if g: table = "t7"
      if h: table = "t8"
      hook.insert_rows(table, [])
  reads: []
  writes: [t0, t2, t3, t4, t5, t6, t7, t8]
  gaps: [name_unknown purge.py:10]

- id: beam-output-has-a-gap
  kind: python
  why: The pipeline's input is not known to feed its output.
  files:
    flow.py: |
      import apache_beam as beam
      with beam.Pipeline() as p:
          p | beam.io.ReadFromText("gs://lake/in.csv") | beam.io.WriteToText("gs://lake/out")
  reads: [lake/in.csv]
  writes: [lake/out]
  gaps: [operation_unsupported flow.py:3]

- id: dbt-custom-materialization
  kind: dbt
  dialect: snowflake
  why: It may write more than the model's table, and both sides of is_incremental() count.
  files:
    dbt_project.yml: "name: shop"
    models/days.sql: |
      {{ config(materialized='insert_by_period') }}
      select day from {% if is_incremental() %} raw.recent {% else %} raw.history {% endif %}
    models/fresh.sql: "{{ config(materialized='dynamic_table') }} select day from raw.recent"
  reads: [raw.recent, raw.history]
  writes: [days, fresh]
  columns: [raw.recent.day -> days.day, raw.history.day -> days.day, raw.recent.day -> fresh.day]
  gaps: [operation_unsupported models/days.sql:1]

- id: dbt-more-unknown-tests-than-renderings
  kind: dbt
  dialect: snowflake
  why: The last branch is not read, and a gap says so.
  files:
    dbt_project.yml: "name: shop"
    models/all.sql: |
      select a from raw.t0
      {% for n in range(1, 9) %}{% if env_var('USE_' ~ n) %} union all select a from raw.t{{ n }} {% endif %}{% endfor %}
  reads: [raw.t0, raw.t1, raw.t2, raw.t3, raw.t4, raw.t5, raw.t6, raw.t7]
  writes: [all]
  gaps: [evaluation_limit models/all.sql:1]

- id: log-statements-that-mention-the-catalog
  kind: log
  why: Only a query of the catalog is noise. A TRUNCATE is a write.
  files:
    postgres.log: |
      2026-01-05 LOG:  statement: SELECT relname FROM pg_catalog.pg_class
      2026-01-05 LOG:  statement: INSERT INTO s.audit (at) VALUES (pg_catalog.now())
      2026-01-05 LOG:  statement: SELECT id::pg_catalog.text FROM s.orders
      2026-01-05 LOG:  statement: TRUNCATE s.stage
  reads: [s.orders]
  writes: [s.audit, s.stage]

- id: pick-command-that-is-a-program
  kind: pick
  why: EXECUTE runs a catalogued program by its name. Other verbs move data, or do nothing to it.
  files:
    BP/NIGHTLY: |
      OPEN 'ORDERS' TO F.ORDERS ELSE STOP
      EXECUTE "POST.LEDGER TODAY"
      EXECUTE "PURGE.OLD"
      EXECUTE "REFORMAT ORDERS TOTAL"
      EXECUTE "GET-LIST DUE"
    BP/POST.LEDGER: |
      OPEN 'LEDGER' TO F.LEDGER ELSE STOP
      WRITE REC ON F.LEDGER, ID
  reads: []
  writes: [LEDGER]
  executes: [BP/NIGHTLY -> BP/POST.LEDGER]
  gaps: [job_not_found BP/NIGHTLY:3, operation_unsupported BP/NIGHTLY:4]
