# Shell scripts that go through files or tables, make SQL, or start a loader.

- id: loops-over-the-files-beside-a-script
  kind: shell
  why: A pattern starts beside the script too, and `ls`, `find` and ranges list files as well.
  files:
    db/run.sh: |
      for script in tables/[0-9]*.sql; do psql -f "$script"; done
      for script in $(ls views/*.sql | sort); do psql -f "$script"; done
      find checks -name '*.sql' | while read -r script; do psql -f "$script"; done
      find extras -name '*.sql' -exec psql -f {} \;
      for number in {1..2}; do psql -f part$number.sql; done
    db/tables/1_birds.sql: INSERT INTO birds (ring) SELECT ring FROM raw_birds;
    db/tables/notes.sql: SELECT ring FROM birds;
    db/views/waders.sql: CREATE VIEW waders AS SELECT ring FROM birds;
    db/checks/deep/rings.sql: SELECT ring FROM birds;
    db/extras/gulls.sql: SELECT ring FROM birds;
    db/part1.sql: SELECT ring FROM birds;
    db/part2.sql: SELECT ring FROM birds;
  reads: [raw_birds, birds]
  writes: [birds, waders]
  executes:
    - db/run.sh -> db/tables/1_birds.sql
    - db/run.sh -> db/views/waders.sql
    - db/run.sh -> db/checks/deep/rings.sql
    - db/run.sh -> db/extras/gulls.sql
    - db/run.sh -> db/part1.sql
    - db/run.sh -> db/part2.sql

- id: tables-named-after-files
  kind: shell
  files:
    load.sh: |
      for path in data/*.csv; do
        table=$(basename -- "$path" .csv)
        psql -c "\copy raw.$table (code) FROM $path CSV HEADER"
      done
    data/kinds.csv: "code\nwader\n"
    data/sites.csv: "code\nmarsh\n"
  reads: [data/kinds.csv, data/sites.csv]
  writes: [raw.kinds, raw.sites]
  columns: [data/kinds.csv.code -> raw.kinds.code, data/sites.csv.code -> raw.sites.code]

- id: tables-that-a-file-lists
  kind: shell
  why: Only a file that is named as a list of tables gives names. Any other may hold data.
  files:
    copy.sh: |
      while IFS=, read -r schema table; do
        psql -c "INSERT INTO archive.$table (id) SELECT id FROM $schema.$table"
      done < tables.txt
      for view in $(cat view_list.txt); do psql -c "SELECT id FROM mart.$view"; done
      for ringer in $(cat ringers.txt); do psql -c "SELECT id FROM mart.rings_$ringer"; done
    tables.txt: "# schema,table\nfield,birds\nlab,samples\n"
    view_list.txt: "waders\n"
    ringers.txt: "adalovelace\n"
  reads: [field.birds, lab.samples, mart.waders, "mart.rings_{cat}"]
  writes: [archive.birds, archive.samples]
  gaps: [template_hole copy.sh:5]
  absent: [adalovelace]

- id: names-through-sed-tr-and-cut
  kind: shell
  why: What another filter makes of a name is unknown, and not the name itself.
  files:
    a.sh: |
      full=field.ring-reads
      table=$(echo "$full" | cut -d. -f2 | tr - _)
      schema=$(echo "$full" | awk -F. '{print $1}' | sed 's/^field$/raw/')
      other=$(echo "$full" | sed 's/.*-//')
      psql -c "INSERT INTO mart.all_$other (id) SELECT id FROM $schema.$table"
  reads: [raw.ring_reads]
  writes: ["mart.all_{other}"]
  gaps: [template_hole a.sh:5]

- id: template-filled-by-sed
  kind: shell
  files:
    a.sh: |
      for site in north south; do
        sed -e "s/SITE/$site/g; s|@TARGET@|mart|" count.sql | psql
      done
    count.sql: INSERT INTO @TARGET@.counts (ring) SELECT ring FROM SITE_field.birds;
  reads: [north_field.birds, south_field.birds]
  writes: [mart.counts]

- id: statements-that-a-loop-prints
  kind: shell
  files:
    a.sh: |
      for table in waders gulls; do
        if [ -n "$FULL" ]; then echo "INSERT INTO mart.$table (ring) SELECT ring FROM raw.$table;"; fi
      done | psql
  reads: [raw.waders, raw.gulls]
  writes: [mart.waders, mart.gulls]

- id: sql-that-a-script-only-makes
  kind: shell
  why: Its caller or a later script runs it. A message about SQL that is run here is none.
  files:
    print.sh: |
      echo "
      INSERT INTO mart.waders (ring)
      SELECT ring FROM raw.birds;"
    write.sh: |
      echo "INSERT INTO mart.gulls (ring)" > next.sql
      echo "SELECT ring FROM raw.birds;" >> next.sql
    run.sh: |
      echo "select * from raw.rumours"
      psql -c "SELECT ring FROM raw.birds"
  reads: [raw.birds]
  writes: [mart.waders, mart.gulls]
  confidence: {writes mart.waders: speculative, writes mart.gulls: speculative}
  gaps: [dynamic_sql print.sh:2, dynamic_sql write.sh:1]

- id: sqoop
  kind: shell
  files:
    a.sh: |
      url=jdbc:mysql://ringing:3306/field
      sqoop import --connect $url --table birds --columns "ring,kind" --hive-import --hive-database raw
      sqoop import --connect $url --query 'SELECT code FROM kinds WHERE $CONDITIONS' --target-dir /lake/kinds
      sqoop export --connect $url --table counts --hcatalog-database mart --hcatalog-table counted
      sqoop job --exec nightly
  reads: [field.birds, field.kinds, mart.counted]
  writes: [raw.birds, /lake/kinds, field.counts]
  columns: [field.birds.ring -> raw.birds.ring, field.birds.kind -> raw.birds.kind, field.kinds.code -> /lake/kinds.code]
  names:
    - mysql://ringing:3306 field.birds
    - mysql://ringing:3306 field.kinds
    - mysql://ringing:3306 field.counts
    - hive://default raw.birds
    - hive://default mart.counted
    - file /lake/kinds
  gaps: [star_unresolved a.sh:4, operation_unsupported a.sh:5]

- id: sql-loader
  kind: shell
  why: Fields go by position. A filler goes nowhere, a constant takes no field, and rows in the file are data.
  files:
    load.sh: |
      sqlldr userid=$LOGIN control=birds.ctl, data=in/birds.csv
      sqlldr $LOGIN kinds.ctl
    birds.ctl: |
      LOAD DATA
      -- INFILE 'old.csv'
      APPEND INTO TABLE field.birds
      WHEN (kind = 'wader')
      FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"'
      (source CONSTANT 'marsh', ring CHAR(10), note FILLER, kind "TRIM(:kind)")
    kinds.ctl: |
      load data infile * into table kinds fields terminated by ',' (code)
      begindata
      adalovelace
    in/birds.csv: "number,remark,species\n1,a,b\n"
  reads: [in/birds.csv]
  writes: [field.birds, kinds]
  columns: [in/birds.csv.number -> field.birds.ring, in/birds.csv.species -> field.birds.kind]
  executes: [load.sh -> birds.ctl, load.sh -> kinds.ctl]
  absent: [adalovelace]

- id: control-file-that-a-script-writes
  kind: shell
  files:
    load.sh: |
      cat > /tmp/load.ctl <<END
      LOAD DATA INFILE 'in/kinds.csv' INTO TABLE kinds FIELDS TERMINATED BY ',' (code)
      END
      sqlldr $LOGIN control=/tmp/load.ctl
    in/kinds.csv: "name\nwader\n"
  reads: [in/kinds.csv]
  writes: [kinds]
  columns: [in/kinds.csv.name -> kinds.code]

- id: mysql-and-csvkit-loaders
  kind: shell
  files:
    a.sh: |
      mysqlimport --local -u loader -p field in/kinds.csv
      mysqldump -h ringing field birds > out/birds.dump
      csvcut -c code in/kinds.csv | csvsql --db postgresql:///lab --insert --tables codes
    in/kinds.csv: "code\nwader\n"
  reads: [in/kinds.csv, field.birds]
  writes: [field.kinds, out/birds.dump, lab.public.codes]
  gaps: [operation_unsupported a.sh:2, operation_unsupported a.sh:3]

- id: query-in-a-variable-of-make
  kind: shell
  files:
    Makefile: |
      SITES := $(shell psql -Atc "SELECT code, name FROM field.sites WHERE open = 1")
      YEAR = $(shell psql -Atc "SELECT max(year) FROM field.seasons")
      counts:
      	psql -c "DELETE FROM mart.counts WHERE year = $(YEAR)"
  reads: [field.sites, field.seasons]
  writes: [mart.counts]
  gaps: [template_hole Makefile:4]

- id: java-that-talend-generated
  kind: jvm
  why: Without its design, an exported job is all there is to read.
  files:
    process/LoadBirds_0.1.item: <talendfile:ProcessType xmlns:talendfile="platform:/resource/org.talend.model/model/TalendFile.xsd"/>
    export/LoadBirds.java: |
      public class LoadBirds implements TalendJob {
        void run(java.sql.Connection c) { c.createStatement().execute("DELETE FROM birds"); }
      }
    export/LoadKinds.java: |
      public class LoadKinds implements TalendJob {
        void run(java.sql.Connection c) { c.createStatement().execute("DELETE FROM kinds"); }
      }
  reads: []
  writes: [kinds]

- id: hive-script-with-a-callers-variables
  kind: shell
  why: It leaves no copy of its tables with holes.
  files:
    run.sh: hive --hiveconf DB=mart -f waders.q
    waders.q: INSERT INTO ${hiveconf:DB}.waders (ring) SELECT ring FROM raw.birds;
  reads: [raw.birds]
  writes: [mart.waders]

- id: workflow-that-tests-on-its-own-database
  kind: shell
  why: The server of a test is not where the tables are.
  files:
    .github/workflows/test-load.yml: |
      on: pull_request
      jobs:
        load:
          services: {db: {image: "postgres:16"}}
          steps:
            - run: psql postgresql://db:5432/scratch -f load.sql
    load.sql: INSERT INTO mart.waders (ring) SELECT ring FROM raw.birds;
  reads: [raw.birds]
  writes: [mart.waders]
  names: [sql://default raw.birds, sql://default mart.waders]

- id: script-that-sources-its-namesakes
  kind: shell
  why: Taken for itself, it would be read again and again until the work ran out.
  files:
    setup.sh: |
      source /opt/spark/setup.sh
      source /opt/hadoop/setup.sh
      source /opt/java/setup.sh
      psql -c "DELETE FROM mart.waders"
  reads: []
  writes: [mart.waders]
  executes: []

- id: what-a-script-picks-from-sql-is-not-known
  kind: shell
  why: The words and lines of a SQL file are no names of files.
  files:
    run.sh: |
      for needed in $(sed -n 's/^--#source //p' load.sql); do psql -f "$needed"; done
      while read line; do psql -f "$line"; done < load.sql
    load.sql: |
      INSERT INTO mart.waders (ring)
      SELECT ring FROM raw.birds;
  reads: [raw.birds]
  writes: [mart.waders]
  gaps: [include_not_found run.sh:1, include_not_found run.sh:2]
  absent: [INTO is not among, "(ring) is not among"]

- id: windows-batch-file
  kind: shell
  why: Variables have no letter case, a comment runs nothing, and a block may be a loop's.
  files:
    db/load.bat: |
      @echo off
      REM sqlcmd -Q "DELETE FROM rumours"
      set Server=marsh\lab
      set "OPTIONS=-S %SERVER% -d field"
      set /p SITE=Which site (it's asked)?
      if not "%1"=="" (
        sqlcmd %OPTIONS% -i "%~dp0sql\waders.sql" > nul
      ) else (
        echo Nothing's given (yet)
      )
      for %%t in (birds, kinds) do (
        bcp field.dbo.%%t out C:\out\%%t.csv ^
          -S %server% -c
      )
      if exist go.flag sqlcmd %OPTIONS% -Q "DELETE FROM dbo.tags WHERE price < 5"
      call "%~dp0more.cmd" nests
    db/more.cmd: |
      sqlcmd -S marsh\lab -d field -Q "TRUNCATE TABLE dbo.%1"
    db/checks.bat: |
      FOR /R checks %%F IN (*.sql) DO CALL sqlcmd.exe -i "%%F"
    db/checks/daily/rings.sql: SELECT ring FROM field.dbo.birds;
    db/sql/waders.sql: INSERT INTO dbo.waders (ring) SELECT ring FROM dbo.birds;
  reads: [field.dbo.birds, field.dbo.kinds]
  writes: [field.dbo.waders, field.dbo.tags, field.dbo.nests, "C:/out/birds.csv", "C:/out/kinds.csv"]
  executes: [db/load.bat -> db/sql/waders.sql, db/load.bat -> db/more.cmd, db/checks.bat -> db/checks/daily/rings.sql]
  lines: {writes field.dbo.tags: "db/load.bat:15"}
  gaps: [star_unresolved db/load.bat:12]
