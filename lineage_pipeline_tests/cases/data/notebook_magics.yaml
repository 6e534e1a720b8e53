# Cell magics in notebooks that have lost their platform's metadata.

- id: plain-kernel-sql-cell
  kind: notebook
  why: IPython could not run this cell, so it is Databricks' SQL, and shares its tables with Spark's.
  files:
    a.ipynb: |
      {"metadata": {"kernelspec": {"language": "python", "name": "python3"}}, "cells": [
       {"cell_type": "code", "source": ["%sql\n", "-- By branch\n", "CREATE TABLE lib.gold.loans AS\n",
         "SELECT branch FROM lib.silver.loans"]},
       {"cell_type": "code", "source": ["spark.table('lib.gold.loans').select('branch').write.saveAsTable('lib.gold.copy')"]}]}
  reads: [lib.silver.loans, lib.gold.loans]
  writes: [lib.gold.loans, lib.gold.copy]
  columns: [silver.loans.branch -> gold.loans.branch, gold.loans.branch -> gold.copy.branch]
  lines: {silver.loans.branch -> gold.loans.branch: "a.ipynb:3"}
  names: [unitycatalog://default lib.silver.loans, unitycatalog://default lib.gold.loans, unitycatalog://default lib.gold.copy]

- id: plain-kernel-sql-starts-on-the-magics-line
  kind: notebook
  why: The second line is no Python, so it belongs to the statement. So it does after `%%sql`.
  files:
    a.ipynb: |
      {"cells": [{"cell_type": "code", "source": ["%SQL INSERT INTO x (p)\n", "SELECT a FROM t"]}]}
    b.ipynb: |
      {"cells": [{"cell_type": "code", "source": ["%%sql INSERT INTO y (p)\n", "SELECT a FROM u"]}]}
  reads: [t, u]
  writes: [x, y]
  columns: [t.a -> x.p, u.a -> y.p]

- id: plain-kernel-line-magics-stay-line-magics
  kind: notebook
  why: For ipython-sql, Python follows `%sql`, and the server is the one that it connects to.
  files:
    a.ipynb: |
      {"cells": [
       {"cell_type": "code", "source": ["%sql postgresql://db/shop\n", "%sql DELETE FROM t\n", "import pandas as pd"]},
       {"cell_type": "code", "source": ["%sql\n", "pd.read_csv('/data/in.csv')"]}]}
  reads: [data/in.csv]
  writes: [shop.public.t]

- id: plain-kernel-other-languages
  kind: notebook
  why: Each cell is read in its own language, also where its code starts on the magic's line.
  files:
    a.ipynb: |
      {"cells": [
       {"cell_type": "code", "source": ["%md\n", "INSERT INTO never SELECT a FROM never"]},
       {"cell_type": "code", "source": ["%python spark.sql('INSERT INTO x (p) SELECT a FROM t')"]},
       {"cell_type": "code", "source": ["%scala\n", "val rows = spark.sql(\"INSERT INTO y (p) SELECT a FROM u\")"]},
       {"cell_type": "code", "source": ["%sh cp /in/a.csv /out/a.csv"]},
       {"cell_type": "code", "source": ["%r\n", "rows <- sql('SELECT a FROM w')"]},
       {"cell_type": "code", "source": ["%fs cp -r s3://landing/day s3://lake/day"]},
       {"cell_type": "code", "source": ["%fs ls s3://never"]},
       {"cell_type": "code", "source": ["%run\n", "./b"]}]}
    b.ipynb: |
      {"cells": [{"cell_type": "code", "source": ["day = 1"]}]}
  reads: [t, u, in/a.csv, landing/day]
  writes: [x, y, out/a.csv, lake/day]
  executes: [a.ipynb -> b.ipynb]
  gaps: ["star_unresolved a.ipynb:5", "language_unsupported a.ipynb:6"]

- id: databricks-python-after-pip
  kind: notebook
  why: "`%pip` takes its own line alone."
  files:
    a.py: |
      # Databricks notebook source
      # MAGIC %pip install requests
      # MAGIC spark.sql("INSERT INTO x (p) SELECT a FROM t")
  reads: [t]
  writes: [x]

- id: converted-script-keeps-its-magic-prefixes
  kind: notebook
  why: Jupytext leaves Databricks' prefix on each line, which is no comment.
  files:
    a.ipynb: |
      {"cells": [{"cell_type": "code", "source": ["# MAGIC %sql\n", "# MAGIC INSERT INTO x (p) SELECT a FROM t"]}]}
  reads: [t]
  writes: [x]
  columns: [t.a -> x.p]
