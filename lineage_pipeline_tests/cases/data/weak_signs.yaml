# Where only a name hints at what code means, the edge is less sure, or is a gap.

- id: orm-methods-of-other-objects
  kind: python
  why: A cache or a registry has `add` and `get` too. What could be a session's call is a gap.
  files:
    models.py: |
      from sqlalchemy.orm import DeclarativeBase
      class Base(DeclarativeBase): pass
      class User(Base):
          __tablename__ = "users"
    job.py: |
      import admin_site
      from models import User
      def register(registry, serializers):
          registry.add(User)
          admin_site.views.delete(User)
          return serializers.get(User)
      def remember(cache):
          cache.add(User(name="a"))
          return cache.get(User, 1)
      def collect():
          seen = set()
          seen.add(User(name="a"))
          return {"a": 1}.get(User, 2)
  reads: []
  writes: []
  gaps: ["operation_unsupported job.py:8", "operation_unsupported job.py:9"]

- id: orm-methods-of-a-session
  kind: python
  why: A session is known by where it was made, or by its name.
  files:
    job.py: |
      from sqlalchemy.orm import DeclarativeBase, sessionmaker
      from app.store import SessionLocal, db
      class Base(DeclarativeBase): pass
      class A(Base): __tablename__ = "a"
      class B(Base): __tablename__ = "b"
      class C(Base): __tablename__ = "c"
      class D(Base): __tablename__ = "d"
      class E(Base): __tablename__ = "e"
      class F(Base): __tablename__ = "f"
      def made():
          with sessionmaker()() as work:
              work.add(A())
          other = SessionLocal()
          other.merge(B())
      def named(db_session):
          db.session.add(C())
          return db_session.get(D, 1)
      class Repository:
          def __init__(self, session):
              self.store = session
          def save(self):
              self.store.add(E())
      class Service(Unseen):
          def save(self):
              self.db.add(F())
  reads: [d]
  writes: [a, b, c, e, f]

- id: sql-file-found-by-its-base-name
  kind: python
  why: Another folder's file of that name may not be the one that runs.
  dialect: postgres
  files:
    etl/job.py: |
      import psycopg2
      cursor = psycopg2.connect().cursor()
      cursor.execute(open("/opt/queries/guessed.sql").read())
      cursor.execute(open("sql/exact.sql").read())
    etl/run.sh: |
      psql -h db -d shop -f /opt/queries/by_option.sql
      psql -h db -d shop < /opt/queries/by_input.sql
      psql -h db -d shop -f "$(dirname "$0")/sql/beside.sql"
    old/guessed.sql: INSERT INTO {{ env }}.a (p) SELECT q FROM s.guessed;
    etl/sql/exact.sql: INSERT INTO s.b (p) SELECT q FROM s.exact;
    old/by_option.sql: INSERT INTO s.c (p) SELECT q FROM s.by_option;
    old/by_input.sql: INSERT INTO s.d (p) SELECT q FROM s.by_input;
    etl/sql/beside.sql: INSERT INTO s.e (p) SELECT q FROM s.beside;
  reads: [s.guessed, s.exact, s.by_option, s.by_input, s.beside]
  writes: [a, s.b, s.c, s.d, s.e]
  gaps: ["template_hole old/guessed.sql:1"]
  confidence: {reads s.guessed: inferred, reads s.by_option: inferred, reads s.by_input: inferred,
    s.by_option.q -> s.c.p: inferred, reads s.exact: grounded, reads s.beside: grounded}

- id: routine-in-settings
  kind: settings
  why: It is no surer than the other SQL there. One in a program's literal is.
  dialect: postgres
  files:
    jobs.yaml: |
      sql: |
        CREATE PROCEDURE p() LANGUAGE sql AS $$
        INSERT INTO s.a (p) SELECT q FROM s.t;
        $$
    job.py: |
      def install(cursor):
          cursor.execute("CREATE PROCEDURE r() LANGUAGE sql AS $$ INSERT INTO s.b (p) SELECT q FROM s.u; $$")
  reads: [s.t, s.u]
  writes: [s.a, s.b]
  confidence: {reads s.t: inferred, writes s.a: inferred, s.t.q -> s.a.p: inferred, reads s.u: grounded}

- id: web-reply-under-any-name
  kind: shell
  why: It is data once some code loads it, in this script or another. A download that nothing loads is none.
  dialect: postgres
  files:
    fetch.sh: |
      curl -o reply.tmp https://api.example.com/v1/rates
      curl https://api.example.com/v1/users > /tmp/users
      wget https://api.example.com/v1/orders
      curl -o /usr/local/bin/tool https://example.com/releases/tool
      curl -o /dev/null https://example.com/health
      curl https://example.com/version > version
      psql -c "\copy s.rates (a) from 'reply.tmp'"
      psql -c "copy s.orders (a) from stdin" < orders
    load.sql: COPY s.users (a) FROM '/tmp/users';
  reads: [reply.tmp, tmp/users, orders]
  writes: [s.rates, s.users, s.orders]
  gaps:
    - source_not_a_dataset fetch.sh:1
    - source_not_a_dataset fetch.sh:2
    - source_not_a_dataset fetch.sh:3
    - star_unresolved fetch.sh:7
    - star_unresolved fetch.sh:8
    - star_unresolved load.sql:1

- id: pipelines-in-conf-files
  kind: settings
  why: Their SQL is read, and where the rows go is a gap. Other `.conf` files stay settings.
  files:
    index.conf: |
      input {
        jdbc { statement => "select id, name from users" }
      }
      output {
        elasticsearch { index => "users" }
      }
    relay.conf: |
      input { kafka { topics => ["clicks"] } }
      output { s3 { bucket => "clicks" } }
    tunnel.conf: |
      source { Jdbc { query = "select q from s.t" } }
      sink { Clickhouse { table = "t" } }
    app.conf: |
      input { folder = "in" }
      output { folder = "out" }
  reads: [users, s.t]
  writes: []
  gaps: ["language_unsupported index.conf:0", "language_unsupported relay.conf:0", "language_unsupported tunnel.conf:0"]
