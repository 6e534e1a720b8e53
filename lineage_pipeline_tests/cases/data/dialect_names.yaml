# The expected values in this file are model-labelled. Names are made up.

- id: dialect-named-by-a-file-or-a-folder
  why: Twins name their engines. A name that says where the data is from does not, nor one that the marks contradict.
  files:
    oracle/schema.sql: "create table pens (id number(5), name varchar2(20));"
    more.sql: "create table yards (name varchar2(20));"
    checks-mssql.sql: "select id from cages;"
    postgresql/checks.sql: "select id from tanks;"
    copy_from_mysql.sql: "select id from pens;"
    mysql_pens.sql: "select id from pens;"
    snowflake/extract.sql: "select id from pens where rownum < 5;"
  reads: [pens, cages, tanks]
  writes: []
  dialects:
    checks-mssql.sql: tsql
    postgresql/checks.sql: postgres
    copy_from_mysql.sql: oracle
    mysql_pens.sql: oracle
    snowflake/extract.sql: oracle

- id: dialect-not-named-by-the-folder-of-a-source-system
  why: No path names the engine that the marks show, so these folders say where the data is from.
  files:
    setup.sql: "create transient table pens (id int);"
    staging/oracle/pens.sql: "select id from pens;"
    staging/mysql/pens.sql: "select id from pens;"
  reads: [pens]
  writes: []
  dialects: {staging/oracle/pens.sql: snowflake, staging/mysql/pens.sql: snowflake}

- id: tsql-alias-that-other-engines-reserve
  dialect: tsql
  files:
    v.sql: |
      CREATE VIEW zoo.open_gates AS
      SELECT lock.gate, window.opens FROM zoo.locks lock JOIN zoo.windows window ON window.gate = lock.gate
  reads: [zoo.locks, zoo.windows]
  writes: [zoo.open_gates]
  columns: [zoo.locks.gate -> zoo.open_gates.gate, zoo.windows.opens -> zoo.open_gates.opens]

- id: oracle-schema-variable-with-one-dot
  dialect: oracle
  why: A schema is followed by its table with one dot or two, while the dot after a prefix only ends the variable.
  files:
    load.sql: |
      define zoo_schema = zoo
      define prefix = old_
      insert into &&zoo_schema..feeds (id) select id from &&zoo_schema.meals;
      insert into &zoo_schema.feeds (id) select id from &prefix.meals;
  reads: [zoo.meals, old_meals]
  writes: [zoo.feeds]

- id: mysql-alias-behind-its-database
  dialect: mysql
  why: MySQL stores and dumps a view with the database before the alias of another view.
  files:
    dump.sql: |
      CREATE VIEW `zoo`.`fed` AS select `zoo`.`m`.`id` AS `id`,`zoo`.`name` AS `name`
      from (`zoo`.`meals` `m` join `zoo`.`animals` `zoo`);
  reads: [zoo.meals, zoo.animals]
  writes: [zoo.fed]
  columns: [zoo.meals.id -> zoo.fed.id, zoo.animals.name -> zoo.fed.name]
