# Values that branches leave open. The expected values are model-labelled.

- id: one-variable-in-every-kind-of-formatting
  why: No run copies from one database to the other, however the text is built.
  dialect: snowflake
  files:
    copy.py: |
      import os
      import snowflake.connector

      def database():
          if os.getenv("TRIAL") == "1":
              return "trial"
          return "live"

      class Names:
          def __init__(self, db):
              self.source, self.target = f"{db}.s.e", db + ".t.e"

      db = database()
      cur = snowflake.connector.connect().cursor()
      cur.execute(f"INSERT INTO {db}.t.a (c) SELECT c FROM {db}.s.a")
      cur.execute("INSERT INTO %s.t.b (c) SELECT c FROM %s.s.b" % (db, db.upper()))
      cur.execute("INSERT INTO {0}.t.c (c) SELECT c FROM {other}.s.c".format(db, other=database()))
      cur.execute(" ".join(["INSERT INTO", db + ".t.d", "(c) SELECT c FROM", ".".join([db, "s", "d"])]))
      names = Names(db)
      cur.execute(f"INSERT INTO {names.target} (c) SELECT c FROM {names.source}")
  reads: [live.s.a, live.s.b, live.s.c, live.s.d, live.s.e, trial.s.a, trial.s.b, trial.s.c, trial.s.d, trial.s.e]
  writes: [live.t.a, live.t.b, live.t.c, live.t.d, live.t.e, trial.t.a, trial.t.b, trial.t.c, trial.t.d, trial.t.e]
  columns:
  - live.s.a.c -> live.t.a.c
  - live.s.b.c -> live.t.b.c
  - live.s.c.c -> live.t.c.c
  - live.s.d.c -> live.t.d.c
  - live.s.e.c -> live.t.e.c
  - trial.s.a.c -> trial.t.a.c
  - trial.s.b.c -> trial.t.b.c
  - trial.s.c.c -> trial.t.c.c
  - trial.s.d.c -> trial.t.d.c
  - trial.s.e.c -> trial.t.e.c

- id: values-that-one-condition-chooses-together
  why: Branches, repeated tests, lookups and patterns on one unknown value all pick the same side.
  dialect: postgres
  files:
    copy.py: |
      import os
      import psycopg2

      def copy(source, target):
          psycopg2.connect("").cursor().execute(f"INSERT INTO {target} (c) SELECT c FROM {source}")

      env = os.environ["STAGE"]
      if env == "live":
          source, target = "live.a", "live.b"
      else:
          source, target = "trial.a", "trial.b"
      copy(source, target)
      is_live = env == "live"
      copy(source, "trial.c" if not is_live else "live.c")
      copy({"live": "live.d", "trial": "trial.d"}[env], {"live": "live.e", "trial": "trial.e"}[env])
      match env:
          case "live":
              copy(source, "live.f")
          case _:
              copy(source, "trial.f")
  reads: [live.a, trial.a, live.d, trial.d]
  writes: [live.b, trial.b, live.c, trial.c, live.e, trial.e, live.f, trial.f]
  columns:
  - live.a.c -> live.b.c
  - trial.a.c -> trial.b.c
  - live.a.c -> live.c.c
  - trial.a.c -> trial.c.c
  - live.d.c -> live.e.c
  - trial.d.c -> trial.e.c
  - live.a.c -> live.f.c
  - trial.a.c -> trial.f.c

- id: separate-conditions-are-crossed
  why: Two tests that have nothing in common allow all four runs. The other side of `a and b` says nothing of `a`.
  dialect: postgres
  files:
    copy.py: |
      import os
      import psycopg2

      cur = psycopg2.connect("").cursor()
      old, trial = os.getenv("OLD"), os.getenv("TRIAL")
      source = "s.old" if old else "s.new"
      cur.execute(f"INSERT INTO {'t.trial' if trial else 't.live'} (c) SELECT c FROM {source}")
      if old and trial:
          pass
      else:
          cur.execute(f"INSERT INTO t.rest (c) SELECT c FROM {source}")
  reads: [s.old, s.new]
  writes: [t.trial, t.live, t.rest]
  columns:
  - s.old.c -> t.trial.c
  - s.old.c -> t.live.c
  - s.new.c -> t.trial.c
  - s.new.c -> t.live.c
  - s.old.c -> t.rest.c
  - s.new.c -> t.rest.c

- id: frame-read-and-written-by-one-variable
  why: The rows of each catalog stay in it, and a table outside both gets the rows of either.
  files:
    job.py: |
      import os
      from pyspark.sql import SparkSession

      spark = SparkSession.builder.getOrCreate()
      catalog = "live" if os.getenv("LIVE") else "trial"
      rides = spark.table(f"{catalog}.raw.rides").select("fare")
      rides.write.saveAsTable(f"{catalog}.mart.fares")
      rides.write.saveAsTable("shared.mart.all_fares")
    frames.py: |
      import os
      import pandas as pd

      folder = "s3://live" if os.getenv("LIVE") else "s3://trial"
      pd.read_csv(f"{folder}/in.csv")[["stop"]].to_csv(f"{folder}/out.csv", index=False)
  reads: [live.raw.rides, trial.raw.rides, live/in.csv, trial/in.csv]
  writes: [live.mart.fares, trial.mart.fares, shared.mart.all_fares, live/out.csv, trial/out.csv]
  columns:
  - live.raw.rides.fare -> live.mart.fares.fare
  - trial.raw.rides.fare -> trial.mart.fares.fare
  - live.raw.rides.fare -> shared.mart.all_fares.fare
  - trial.raw.rides.fare -> shared.mart.all_fares.fare
  - live/in.csv.stop -> live/out.csv.stop
  - trial/in.csv.stop -> trial/out.csv.stop

- id: two-values-in-an-earlier-call
  why: The bucket was named one call earlier, and both of its values count.
  files:
    upload.py: |
      import os
      from google.cloud import storage

      name = "maps-live" if os.getenv("LIVE") else "maps-trial"
      storage.Client().bucket(name).blob("tiles.zip").upload_from_filename("/out/tiles.zip")
  reads: [out/tiles.zip]
  writes: [maps-live/tiles.zip, maps-trial/tiles.zip]

- id: shell-variable-not-crossed-with-itself
  why: Both names come from one variable, also through others that were made from it.
  files:
    copy.sh: |
      if [ "$STAGE" = live ]; then AREA=live; else AREA=trial; fi
      psql -c "INSERT INTO $AREA.b (c) SELECT c FROM $AREA.a"
      FROM="$AREA.c"
      INTO="$AREA.d"
      psql -c "INSERT INTO $INTO (c) SELECT c FROM $FROM"
  reads: [live.a, trial.a, live.c, trial.c]
  writes: [live.b, trial.b, live.d, trial.d]
  columns:
  - live.a.c -> live.b.c
  - trial.a.c -> trial.b.c
  - live.c.c -> live.d.c
  - trial.c.c -> trial.d.c
