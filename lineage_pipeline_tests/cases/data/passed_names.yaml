# The expected values in this file are model-labelled. Names are made up.

- id: tsql-procedure-is-given-its-tables
  dialect: tsql
  why: Each call is run with its own names, so no source is crossed with another call's target.
  files:
    copy.sql: |
      CREATE PROCEDURE etl.copy_rows @Source sysname, @Target sysname, @Note varchar(20) = NULL AS
      DECLARE @quoted sysname = QUOTENAME(@Target)
      DECLARE @sql nvarchar(max) = 'INSERT INTO mart.' + @quoted + ' (id) SELECT id FROM ' + @Source
      EXEC sp_executesql @sql
    night.sql: |
      EXEC etl.copy_rows '[raw].[pens]', 'pens', 'quentin'
      EXEC etl.copy_rows @Target = N'keepers', @Source = N'raw.staff'
  reads: [raw.pens, raw.staff]
  writes: [mart.pens, mart.keepers]
  columns: [raw.pens.id -> mart.pens.id, raw.staff.id -> mart.keepers.id]
  jobs: [night.sql reads raw.pens, night.sql reads raw.staff, night.sql writes mart.pens, night.sql writes mart.keepers]
  lines: {writes mart.keepers: "copy.sql:2"}
  editable: {mart.keepers: "night.sql:2:32"}
  absent: [quentin]
  gaps: [dynamic_sql copy.sql:4, name_unknown copy.sql:2, name_unknown copy.sql:3]

- id: plpgsql-function-hands-a-name-on
  dialect: postgres
  why: A name passes through one routine to the next, also from a loop over constants.
  files:
    wipe.sql: |
      create function etl.clear_table(name text) returns void language plpgsql as $$
      begin
        execute format('truncate stage.%I', name);
      end $$;
    reload.sql: |
      create procedure etl.reload(wanted text) language plpgsql as $$
      begin
        perform etl.clear_table(wanted);
      end $$;
    night.sql: |
      select etl.clear_table('pens');
      do $$ declare t text; begin
        foreach t in array array['feeds', 'vets'] loop call etl.reload(t); end loop;
      end $$;
  reads: []
  writes: [stage.pens, stage.feeds, stage.vets]
  gaps: [dynamic_sql wipe.sql:3, name_unknown wipe.sql:3]

- id: plsql-package-is-given-a-table
  dialect: oracle
  files:
    pkg.sql: |
      create package body zoo.upkeep as
        procedure reset(p_name varchar2) is
        begin
          execute immediate 'truncate table zoo.' || upper(p_name);
        end;
        procedure nightly is
        begin
          reset('visits');
        end;
      end;
      /
  reads: []
  writes: [zoo.visits]
  jobs: [pkg.sql#ZOO.UPKEEP.NIGHTLY writes zoo.visits]
  gaps: [dynamic_sql pkg.sql:4, name_unknown pkg.sql:4]

- id: arguments-that-name-no-table
  dialect: tsql
  why: A parameter that is changed, one that is a value, and two that vary together give no names.
  files:
    procs.sql: |
      CREATE PROCEDURE clear_table @t sysname AS
      SELECT @t = real_name FROM dbo.names WHERE nickname = @t
      EXEC ('TRUNCATE TABLE ' + @t)
      GO
      CREATE PROCEDURE purge_visits @who varchar(20) AS
      EXEC ('DELETE FROM dbo.visits WHERE who = ''' + @who + '''')
      GO
      CREATE PROCEDURE copy_rows @a sysname, @b sysname AS
      EXEC ('INSERT INTO ' + @b + ' (id) SELECT id FROM ' + @a)
    night.sql: |
      EXEC clear_table 'lions'
      EXEC purge_visits 'quentin'
      DECLARE @from sysname = 'a1', @to sysname = 'b1'
      IF DAY(GETDATE()) = 1 BEGIN SET @from = 'a2' SET @to = 'b2' END
      EXEC copy_rows @from, @to
  reads: [dbo.names]
  writes: [dbo.visits]
  absent: [quentin, lions]
  gaps: [dynamic_sql procs.sql:3, name_unknown procs.sql:3, dynamic_sql procs.sql:9, name_unknown procs.sql:9]

- id: snowflake-procedure-is-given-an-identifier
  dialect: snowflake
  files:
    proc.sql: |
      create procedure zoo.ops.archive(name varchar) returns varchar language sql as $$
      begin
        insert into zoo.ops.history (id) select id from identifier(:name);
      end $$;
    night.sql: call zoo.ops.archive('zoo.raw.visits');
  reads: [zoo.raw.visits]
  writes: [zoo.ops.history]
  columns: [zoo.raw.visits.id -> zoo.ops.history.id]
  gaps: [name_unknown proc.sql:3]

- id: mysql-procedure-is-given-a-table-by-python
  dialect: mysql
  files:
    proc.sql: |
      delimiter //
      create procedure zoo.clear_table(in name varchar(64))
      begin
        set @statement = concat('truncate table zoo.', name);
        prepare run from @statement;
        execute run;
      end //
    night.py: |
      import pymysql
      pymysql.connect().cursor().execute("call zoo.clear_table('visits')")
  reads: []
  writes: [zoo.visits]
  gaps: [dynamic_sql proc.sql:6, name_unknown proc.sql:4]

- id: bigquery-procedure-is-given-a-table
  dialect: bigquery
  files:
    proc.sql: |
      create procedure ops.clear_table(name string)
      begin
        execute immediate format('truncate table `%s`', name);
      end;
    night.sql: call ops.clear_table('zoo-prod.raw.visits');
  reads: []
  writes: [zoo-prod.raw.visits]
  gaps: [dynamic_sql proc.sql:3, name_unknown proc.sql:3]
