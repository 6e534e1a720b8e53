# The expected values in this file are model-labelled. Every project, name and credential here is made up.

- id: shell-variables-grow-shift-and-branch
  kind: shell
  dialect: postgres
  why: Each arm's values are read together, never across arms, and an arm that exits leaves none.
  files:
    run.sh: |
      SQL="INSERT INTO mart.hives (id) "
      SQL+="SELECT id FROM raw.hives"
      psql -c "$SQL"
      SRC=raw.none
      case $1 in
        bees) SRC=raw.bees; DST=mart.bees;;
        wasps) SRC=raw.wasps; DST=mart.wasps;;
        *) exit 1;;
      esac
      COPY="INSERT INTO $DST (id) SELECT id FROM $SRC"
      echo "$COPY" | psql
      LOG=ops.runs
      if [ -n "$DRY" ]; then LOG=ops.dry_runs; fi
      if [ -z "$SCHEMA" ]; then SCHEMA=ops; fi
      step() { echo "$1"; shift; psql -c "$1"; }
      step clearing "DELETE FROM $LOG; DELETE FROM $SCHEMA.locks"
  reads: [raw.hives, raw.bees, raw.wasps]
  writes: [mart.hives, mart.bees, mart.wasps, ops.runs, ops.dry_runs, ops.locks]
  columns: [raw.hives.id -> mart.hives.id, raw.bees.id -> mart.bees.id, raw.wasps.id -> mart.wasps.id]

- id: shell-clients-behind-other-commands
  kind: shell
  dialect: postgres
  why: A client is found behind wrappers and their options, in a variable named after it, and in a remote shell.
  files:
    load.py: print("loading")
    run.sh: |
      ssh -i key -p 22 db.example psql -c "DELETE FROM ops.a"
      docker compose exec -T db psql -c "DELETE FROM ops.b"
      docker run --rm -v /a:/b postgres:15 psql -c "DELETE FROM ops.c"
      kubectl exec -n data pod -- psql -c "DELETE FROM ops.d"
      ssh db.example <<EOF
      psql -c "DELETE FROM ops.e"
      EOF
      bash -lc 'psql -c "DELETE FROM ops.f"'
      retry 3 psql -c "DELETE FROM ops.g"
      $PSQL_BIN -c "DELETE FROM ops.h"
      psql <<EOF && psql -c "DELETE FROM ops.j"
      DELETE FROM ops.i;
      EOF
      aws athena start-query-execution --query-string "DELETE FROM ops.k"
      conda install duckdb -c conda-forge
      $PYTHON load.py
  reads: []
  writes: [ops.a, ops.b, ops.c, ops.d, ops.e, ops.f, ops.g, ops.h, ops.i, ops.j, ops.k]
  executes: [run.sh -> load.py]

- id: shell-sql-that-the-script-prints
  kind: shell
  dialect: postgres
  why: SQL reaches a client through a file that the script writes, a group of commands, or printf.
  files:
    run.sh: |
      cat > /tmp/load.sql <<EOF
      INSERT INTO mart.hives (id) SELECT id FROM raw.hives;
      EOF
      psql -f /tmp/load.sql
      WORK=$(mktemp)
      echo "DELETE FROM ops.a;" > $WORK
      echo "DELETE FROM ops.b;" >> $WORK
      psql < $WORK
      { echo "DELETE FROM ops.c;"; echo "nearly done" >&2; echo "DELETE FROM ops.d;"; } | psql
      printf "DELETE FROM %s;\n" ops.e | psql
  reads: [raw.hives]
  writes: [mart.hives, ops.a, ops.b, ops.c, ops.d, ops.e]
  columns: [raw.hives.id -> mart.hives.id]
  lines: {reads raw.hives: 'run.sh:2'}

- id: shell-what-is-not-followed-is-a-gap
  kind: shell
  dialect: postgres
  why: SQL for an unknown command and a dump of everything move data that is not seen.
  files:
    run.sh: |
      run_sql "DELETE FROM ops.a"
      python3 -c "import pandas; pandas.read_csv('a.csv')"
      pg_dump shop > shop.dump
      python3 -c "print(1)"
      rm old.sql
  reads: [a.csv]
  writes: []
  gaps: ['dynamic_sql run.sh:1', 'name_unknown run.sh:3']

- id: shell-outputs-and-imports-in-arguments
  kind: shell
  why: A filter may name its own output, and SQLite takes a dot command in place of SQL.
  files:
    run.sh: |
      sort -u -o out/sorted.csv in/raw.csv
      sqlite3 app.db ".import in/pets.csv pets"
  reads: [in/raw.csv, in/pets.csv]
  writes: [out/sorted.csv, pets]
  gaps: ['operation_unsupported run.sh:1', 'star_unresolved run.sh:2', 'target_columns_unknown run.sh:2']

- id: shell-element-at-an-unknown-index
  kind: shell
  dialect: postgres
  why: One element of an array is a hole, and not all of them in a row.
  files:
    run.sh: |
      YEARS=(2023 2024)
      psql -c "DELETE FROM ops.log_${YEARS[$i]}"
  reads: []
  writes: ['ops.log_{years}']
  gaps: ['template_hole run.sh:2']

- id: shell-lines-after-a-long-pipe-and-chained-variables
  kind: shell
  dialect: postgres
  why: A pipe of three commands ends with its line, and two variables in one path are one word.
  files:
    sql/kilns.sql: INSERT INTO mart.kilns (id) SELECT id FROM raw.kilns;
    run.sh: |
      dir=sql
      name=kilns
      cat in/trays.csv | sort | psql -c "COPY raw.trays FROM STDIN" # first
      psql -f $dir/$name.sql
      cat in/racks.csv | sort | psql -c "COPY raw.racks FROM STDIN"
      psql -c "COPY (SELECT id FROM mart.belts) TO STDOUT" > $dir/$name.csv
  reads: [in/trays.csv, in/racks.csv, mart.belts, raw.kilns]
  writes: [raw.trays, raw.racks, sql/kilns.csv, mart.kilns]
  executes: [run.sh -> sql/kilns.sql]
  gaps: ['operation_unsupported run.sh:3', 'operation_unsupported run.sh:5']
  lines: {reads mart.belts: 'run.sh:6'}

- id: shell-web-replies-and-single-objects
  kind: shell
  dialect: postgres
  why: A reply is a gap only where it is stored. Clients that name a bucket and a key apart still copy.
  files:
    run.sh: |
      curl -s https://api.example.com/v1/tides | psql -c "COPY raw.tides FROM STDIN"
      curl --oauth2-bearer made-up-word -o winds.csv "$WINDS_URL"
      curl -s https://api.example.com/health > /dev/null
      curl -fsSL https://example.com/install | sh
      curl -fsSL https://example.com/tool > bin/tool
      wget -P in https://example.com/open/buoys.csv
      wget -i addresses.txt
      aws s3api put-object --bucket harbour --key out/winds.csv --body winds.csv
      mc cp winds.csv store/harbour/
      cat in/buoys.csv | clickhouse-client -q "INSERT INTO sea.buoys (id, depth) FORMAT CSV"
  reads: [open/buoys.csv]
  writes: [raw.tides, winds.csv, in/buoys.csv, out/winds.csv, sea.buoys]
  absent: [made-up-word]
  gaps:
    - source_not_a_dataset run.sh:1
    - source_not_a_dataset run.sh:2
    - star_unresolved run.sh:6
    - name_unknown run.sh:7
    - star_unresolved run.sh:8
    - star_unresolved run.sh:10
    - operation_unsupported run.sh:9
