# SQL and commands that reach a database by less usual ways. This is text to scan: never run it.

- id: django-migration-and-orm
  kind: python
  why: The reverse of a migration is not run.
  files:
    0002_fill.py: |
      from django.db import migrations
      class Migration(migrations.Migration):
          operations = [migrations.RunSQL("insert into o (x) select a from t", reverse_sql="delete from never")]
    copy.py: |
      from shop.models import Lead, User
      for user in User.objects.all():
          Lead.objects.create(email=user.email)
  reads: [t]
  writes: [o]
  columns: [t.a -> o.x]
  gaps: [operation_unsupported copy.py:2, operation_unsupported copy.py:3]

- id: sql-for-an-unknown-class
  kind: python
  why: It is a gap only if nothing else is seen to run it.
  files:
    a.py: |
      from string import Template
      from acme import Job
      Job(sql="insert into never (x) select a from t").start()
      cursor.execute(Template("insert into o (x) select a from t").substitute())
      raise ValueError("insert into never (x) select a from t")
  reads: [t]
  writes: [o]
  gaps: [dynamic_sql a.py:3]

- id: connectorx-takes-the-connection-first
  kind: python
  files:
    a.py: |
      import connectorx as cx
      cx.read_sql("postgresql://db/shop", "select a from t").to_csv("/out/t.csv")
  reads: [shop.public.t]
  writes: [out/t.csv]

- id: psycopg-copy-takes-rows
  kind: python
  files:
    a.py: |
      import psycopg
      cursor = psycopg.connect().cursor()
      with cursor.copy("copy o (x) from stdin") as copy:
          for row in cursor.execute("select a from t"):
              copy.write_row(row)
  reads: [t]
  writes: [o]
  gaps: [operation_unsupported a.py:5]

- id: clients-through-task-runners
  kind: python
  files:
    tasks.py: |
      from prefect_shell import ShellOperation
      def load(context):
          context.run("psql -c 'insert into o (x) select a from t'")
          context.run("make clean")
          ShellOperation(commands=["cd /srv", "psql -c 'insert into p (x) select a from t'"]).run()
  reads: [t]
  writes: [o, p]
  columns: [t.a -> o.x, t.a -> p.x]
  gaps: []

- id: java-writers-and-jooq
  kind: jvm
  why: The word in the writer's class does not make its setter one that only prints.
  files:
    A.java: |
      class A {
        void write() { new JdbcBatchItemWriter().setSql("insert into o (x) values (:x)"); }
        void copy() { dsl.insertInto(LEADS).select(dsl.select(USERS.EMAIL).from(USERS)).execute(); }
      }
  reads: []
  writes: [o]
  gaps: [operation_unsupported A.java:3]

- id: scala-sql-interpolators
  kind: jvm
  why: A value after `$` is bound, and so is data. One after `#$` is a part of the statement.
  files:
    A.scala: |
      object A {
        val who = "marigold"
        val table = "p"
        def query = sql"insert into o (x, y) select a, $who from t".update.run
        def other = db.run(sqlu"insert into #$table (x) select a from t")
      }
  reads: [t]
  writes: [o, p]
  columns: [t.a -> o.x, t.a -> p.x]
  gaps: []
  absent: [marigold]

- id: process-substitution
  kind: shell
  why: The command is no file's name.
  files:
    a.sh: |
      psql -c "\copy o (x) from stdin" < <(psql -Atc "select a from t")
      diff <(psql -Atc "select a from u") expected
  reads: [t, u]
  writes: [o]
  columns: [t.a -> o.x]

- id: a-jar-and-sql-over-http
  kind: shell
  files:
    a.sh: |
      java -Xmx1g -jar lib/etl.jar --from users
      java -version
      curl -d "insert into o select a from t" http://warehouse.example:8123/
  reads: []
  writes: []
  gaps: [job_not_found a.sh:1, dynamic_sql a.sh:3]
