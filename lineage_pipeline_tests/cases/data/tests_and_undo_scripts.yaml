# Tests and down migrations are left out for what they are, and never for their names alone.

- id: pipelines-named-like-tests
  kind: discovery
  dialect: postgres
  why: A DAG, a script with a main and a module of queries are production, whatever they are called.
  files:
    dags/ab_tests.py: |
      from airflow import DAG
      from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
      def test_group_sql():
          return "insert into mart.ab (p) select q from raw.t"
      with DAG("ab") as dag:
          SQLExecuteQueryOperator(task_id="t", conn_id="w", sql=test_group_sql())
    lab/test_results_load.py: |
      import psycopg2
      def test_results_to_mart():
          cursor = psycopg2.connect("").cursor()
          cursor.execute("insert into mart.lab (p) select q from raw.t")
          assert cursor.rowcount
      if __name__ == "__main__":
          test_results_to_mart()
    lab/covid_tests.py: |
      def tests_by_day(cursor):
          cursor.execute("insert into mart.covid (p) select q from raw.t")
  reads: [raw.t]
  writes: [mart.ab, mart.lab, mart.covid]

- id: python-tests-of-several-styles
  kind: discovery
  why: A test checks something, or uses a framework, or lies among tests.
  files:
    test_plain.py: |
      def test_load(cursor):
          cursor.execute("delete from never")
          assert True
    load_test.py: |
      import unittest
      class Load(unittest.TestCase):
          def test_load(self):
              self.cursor.execute("delete from never")
      if __name__ == "__main__":
          unittest.main()
    tests/test_smoke.py: |
      def test_runs(cursor):
          cursor.execute("delete from never")
  reads: []
  writes: []

- id: java-packages-named-like-test-folders
  kind: discovery
  why: "`it.acme` is an Italian company's package. Maven's layout and JUnit mark real tests, and their resources."
  files:
    src/it/acme/Load.java: |
      package it.acme;
      class Load { void run(java.sql.Statement s) throws Exception { s.execute("delete from italian"); } }
    src/it/acme/LoadCheck.java: |
      package it.acme;
      import org.junit.Test;
      class LoadCheck { @Test void run(java.sql.Statement s) throws Exception { s.execute("delete from never"); } }
    app/src/it/java/acme/Helper.java: |
      class Helper { void run(java.sql.Statement s) throws Exception { s.execute("delete from never"); } }
    app/src/test/resources/schema.sql: "delete from never"
    app/src/main/resources/load.sql: "delete from main"
  reads: []
  writes: [italian, main]

- id: fixtures-of-a-test-suite
  kind: discovery
  why: Whatever a suite holds is not real, in any format, nor is it a gap.
  files:
    etl/lamps.sql: "create table town.lamps as select post from town.survey"
    etl/test_lamps.py: "def test_lamps():\n    assert 1"
    etl/fixtures/rows.sql: "delete from never"
    tests/unit/test_render.py: "def test_render():\n    assert open('tests/resources/expected.sql').read()"
    tests/resources/expected.sql: "create table scratch.lamps_12345 as select post from town.survey"
    tests/resources/job.yaml: "sql: delete from never"
    tests/resources/tool.rb: "puts 1"
    tests/resources/shop/dbt_project.yml: "name: shop"
    tests/resources/shop/models/never.sql: "select post from town.survey"
    tests/helpers.py: "def clean(cursor):\n    cursor.execute('delete from never')"
    etl_tests/test_assets.py: "import pytest"
    etl_tests/seed.sql: "delete from never"
    ext/test/sql/basic.sql: "delete from never"
    ext/test/expected/basic.out: "DELETE 0"
    t/views.sql: "BEGIN;\nSELECT plan(1);\nINSERT INTO never VALUES (1);\nSELECT * FROM finish();\nROLLBACK;"
    .github/workflows/ci.yml: |
      jobs:
        test:
          steps: [{run: psql -f etl_tests/seed.sql}]
  reads: [town.survey]
  writes: [town.lamps]
  gaps: []

- id: fixtures-whose-tests-are-elsewhere
  kind: discovery
  why: Only tests keep folders of these names. A league's fixtures and an environment's resources are production.
  files:
    tests/fixtures/orders.sql: "delete from never"
    api/test/resources/schema.sql: "delete from never"
    spec/fixtures/rows.sql: "delete from never"
    parser/testdata/query.sql: "delete from never"
    league/fixtures/season.sql: "delete from season"
    env/test/resources/views.sql: "delete from staging"
    env/prod/resources/views.sql: "delete from live"
  reads: []
  writes: [season, staging, live]
  gaps: []

- id: folders-that-are-only-called-test
  kind: discovery
  why: An environment and a subject are production, even beside a real test.
  files:
    lab/tests/results.sql: "delete from lab"
    env/test/views.sql: "delete from staging"
    env/test/test_smoke.py: "import pytest"
    env/prod/views.sql: "delete from live"
    dags/ab_tests/groups.sql: "delete from arms"
    dags/ab_tests/test_groups.py: "import pytest"
  reads: []
  writes: [lab, staging, live, arms]

- id: production-code-that-lies-in-a-suite
  kind: discovery
  why: What production runs or includes is production.
  files:
    tests/test_all.py: "import pytest"
    tests/quality.sql: "\\ir inner.sql\ninsert into checked (p) select q from t;"
    tests/inner.sql: "delete from nested;"
    tests/included.sql: "delete from included;"
    tests/fixture.sql: "delete from never;"
    nightly.py: "import psycopg2\npsycopg2.connect('').cursor().execute(open('tests/quality.sql').read())"
    main.sql: "\\i tests/included.sql"
  reads: [t]
  writes: [checked, nested, included]

- id: dbt-models-in-a-folder-of-tests
  kind: discovery
  why: dbt builds all that lies in its model paths, and its own tests give no edges.
  files:
    dbt_project.yml: "name: lab"
    models/tests/results.sql: "select id from raw.t"
    models/tests/results.test.js: "x"
    tests/positive.sql: "select id from raw.never"
  reads: [raw.t]
  writes: [results]

- id: scripts-named-like-down-migrations
  kind: discovery
  why: None of these has a script that it undoes.
  files:
    V3__undo_fees.sql: "delete from a"
    U2__united_kingdom.sql: "delete from b"
    reports/down.sql: "delete from c"
    reports/drill_down.sql: "delete from d"
    reports/01_drill_down.sql: "delete from e"
    reports/02_roll_up.sql: "delete from f"
    reports/03_rollback.sql: "delete from g"
    data_migration/04_scale_down.sql: "delete from h"
    data_migration/05_rollback.sql: "delete from i"
    2024/down.sql: "delete from j"
  reads: []
  writes: [a, b, c, d, e, f, g, h, i, j]

- id: down-migrations-of-several-tools
  kind: discovery
  why: Flyway, golang-migrate, Diesel, Sqitch and plain pairs. Each undoes the script beside it.
  files:
    flyway/V1.1__a.sql: "delete from a"
    flyway/undo/U1_1__a.sql: "delete from never"
    go/1_b.up.sql: "delete from b"
    go/1_b.down.sql: "delete from never"
    diesel/2024-01-01_c/up.sql: "delete from c"
    diesel/2024-01-01_c/down.sql: "delete from never"
    sqitch/deploy/d.sql: "delete from d"
    sqitch/revert/d.sql: "delete from never"
    migrations/1_e.sql: "delete from e"
    migrations/1_e_rollback.sql: "delete from never"
    migrations/2_f_up.sql: "delete from f"
    migrations/2_f_down.sql: "delete from never"
    migrations/3_g.sql: "delete from g"
    migrations/rollback/3_g.sql: "delete from never"
  reads: []
  writes: [a, b, c, d, e, f, g]
