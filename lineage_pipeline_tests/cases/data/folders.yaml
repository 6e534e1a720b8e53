# A read of a folder or a pattern also takes the files that code writes there.

- id: folder-has-the-columns-of-each-file
  why: A column comes only from the files that have it, in any letter case, and the edge cites the read.
  dialect: duckdb
  files:
    put.sql: |
      COPY (SELECT pier, fare AS Fare FROM north) TO 's3://quay/day/north.csv';
      COPY (SELECT pier FROM south) TO 's3://quay/day/south.csv';
      COPY (SELECT pier FROM notes) TO 's3://quay/day/notes.json';
    get.py: |
      import pandas
      rows = pandas.read_csv("s3://quay/day/*.csv", usecols=["pier", "FARE"])
      rows.to_csv("s3://quay/week.csv")
  reads: [north, south, notes, day/*.csv, day/north.csv, day/south.csv]
  writes: [day/north.csv, day/south.csv, day/notes.json, week.csv]
  columns:
    - north.pier -> day/north.csv.pier
    - north.fare -> day/north.csv.fare
    - south.pier -> day/south.csv.pier
    - notes.pier -> day/notes.json.pier
    - day/*.csv.pier -> week.csv.pier
    - day/*.csv.fare -> week.csv.fare
    - day/north.csv.pier -> week.csv.pier
    - day/north.csv.fare -> week.csv.fare
    - day/south.csv.pier -> week.csv.pier
  confidence: {day/north.csv.pier -> week.csv.pier: inferred, day/*.csv.pier -> week.csv.pier: grounded}
  lines: {day/north.csv.pier -> week.csv.pier: "get.py:2"}

- id: star-over-a-folder-copies-its-files-columns
  why: They go on through further stars. The file whose columns nobody knows is not given its neighbour's.
  dialect: duckdb
  files:
    put.sql: |
      COPY (SELECT pier FROM north) TO 's3://quay/day/north.csv';
      COPY (SELECT * FROM south) TO 's3://quay/day/south.csv';
    get.sql: |
      CREATE TABLE trips AS SELECT * FROM read_csv('s3://quay/day/*');
      CREATE VIEW shown AS SELECT * FROM trips;
  reads: [north, south, day/*, day/north.csv, day/south.csv, trips]
  writes: [day/north.csv, day/south.csv, trips, shown]
  columns:
    - north.pier -> day/north.csv.pier
    - day/*.pier -> trips.pier
    - day/north.csv.pier -> trips.pier
    - trips.pier -> shown.pier
  gaps: ["star_unresolved put.sql:2", "star_unresolved get.sql:1", "star_unresolved get.sql:2"]

- id: column-read-from-a-folder-opens-its-writers-star
  dialect: duckdb
  files:
    put.sql: COPY (SELECT * FROM south) TO 's3://quay/day/south.csv';
    get.sql: CREATE TABLE trips AS SELECT pier FROM read_csv('s3://quay/day/*');
  reads: [south, day/*, day/south.csv]
  writes: [day/south.csv, trips]
  columns: [south.pier -> day/south.csv.pier, day/*.pier -> trips.pier, day/south.csv.pier -> trips.pier]
  gaps: ["star_unresolved put.sql:1"]

- id: job-does-not-read-what-it-makes-of-the-folder
  why: Nor does a write to the folder reach the files in it.
  dialect: duckdb
  files:
    put.sql: COPY (SELECT pier FROM north) TO 's3://quay/day';
    sum.sql: |
      COPY (SELECT pier FROM read_csv('s3://quay/day')) TO 's3://quay/day/all.csv';
  reads: [north, day]
  writes: [day, day/all.csv]
  columns: [north.pier -> day.pier, day.pier -> day/all.csv.pier]
  jobs: [put.sql reads north, put.sql writes day, sum.sql reads day, sum.sql writes day/all.csv]

- id: folder-reader-spells-a-column-otherwise-than-its-tables-reader
  why: The frame writes `Pier` to a table that nobody declares, and the view reads `pier`.
  dialect: spark
  files:
    get.py: spark.read.csv("s3://quay/day").select("Pier").write.mode("append").saveAsTable("trips")
    show.sql: CREATE VIEW shown AS SELECT pier FROM trips;
  reads: [day, trips]
  writes: [trips, shown]
  columns: [day.pier -> trips.pier, trips.pier -> shown.pier]
