# The expected values are model-labelled. Every project and name here is made up.

- id: default-lakehouse
  why: A table and a file have one node each, however a notebook spells them.
  files:
    load.Notebook/notebook-content.py: |
      # Fabric notebook source

      # METADATA ********************

      # META {"dependencies": {"lakehouse": {"default_lakehouse": "7f3a", "default_lakehouse_name": "bay"}}}

      # CELL ********************

      import pandas
      pandas.read_csv("/lakehouse/default/Files/nets.csv")
      spark.read.csv("Files/nets.csv").select("boat").write.format("delta").save("Tables/boats")
      spark.table("boats").write.synapsesql("quay.dbo.boats")
      spark.read.load("abfss://11aa@onelake.dfs.fabric.microsoft.com/7f3a/Tables/boats").show()

      # CELL ********************

      # MAGIC %%sql
      # MAGIC CREATE TABLE fleet AS SELECT boat FROM boats
    report.py: |
      spark.read.load("abfss://harbour@onelake.dfs.fabric.microsoft.com/bay.Lakehouse/Tables/fleet").show()
  reads: [bay.Lakehouse/Files/nets.csv]
  writes: [bay.boats, bay.fleet, quay.dbo.boats]
  names:
    - abfss://onelake.dfs.fabric.microsoft.com bay.Lakehouse/Files/nets.csv
    - hive://default bay.boats
    - hive://default bay.fleet
    - mssql://default quay.dbo.boats

- id: lakehouse-that-another-notebook-names
  files:
    land.Notebook/notebook-content.py: |
      # Fabric notebook source
      # META {"default_lakehouse": "7f3a", "default_lakehouse_name": "bay"}
      spark.read.csv("s3://quay/nets").select("boat").write.saveAsTable("nets")
    report.py: |
      spark.read.load("abfss://11aa@onelake.dfs.fabric.microsoft.com/7f3a/Tables/dbo/nets").show()
  reads: [quay/nets]
  writes: [bay.nets]
  names: [s3://quay nets, hive://default bay.nets]
