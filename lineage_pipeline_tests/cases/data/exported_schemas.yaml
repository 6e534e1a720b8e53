# A schema as a database's own tools export it: one object to a file. The expected values are model-labelled.

- id: objects-in-files-with-a-tools-own-suffixes
  dialect: oracle
  files:
    rings.mv: |
      prompt Creating rings
      create materialized view zoo.rings
      refresh force on demand
      as
      select ring from zoo.birds;
    birds.syn: create or replace synonym zoo.birds for zoo.owls;
    numbers.seq: create sequence zoo.numbers minvalue 1;
    ring.tps: create or replace type zoo.ring as object (code number);
  reads: [zoo.owls]
  writes: [zoo.rings]

- id: a-comment-swallows-the-semicolon-before-a-grant
  dialect: oracle
  files:
    rings.sql: |
      create view rings as
      select o.ring from owls o -- only owls;
      grant select on rings to keeper;
  reads: [owls]
  writes: [rings]
  columns: [owls.ring -> rings.ring]

- id: quoted-names-behind-a-link
  dialect: oracle
  files:
    rings.sql: |
      create view rings as select t."Ring" as ring from "dbo"."Owls"@"aviary" t;
      create view tags as select t."Tag" as tag from "dbo"."Bats"@aviary t;
  reads: [dbo.Owls, dbo.Bats]
  writes: [rings, tags]

- id: an-insert-qualifies-its-columns-by-an-alias
  dialect: oracle
  files:
    rings.sql: insert into rings r (r.ring, r.mass) select ring, grams from owls;
  reads: [owls]
  writes: [rings]
  columns: [owls.ring -> rings.ring, owls.grams -> rings.mass]

- id: two-tables-with-one-alias
  dialect: oracle
  files:
    rings.sql: |
      create table owls (ring number, site number);
      create table sites (id number, name varchar2(9));
      create view rings as select o.ring, o.name from owls o join sites o on o.id = o.site;
  reads: [owls, sites]
  writes: [rings]
  columns: [owls.ring -> rings.ring, sites.name -> rings.name]

- id: a-division-on-a-line-of-its-own
  dialect: oracle
  files:
    rings.sql: |
      create view rings as select round(
        mass
        /
        span
      ) as load from owls
      /
      delete from bats
      /
  reads: [owls]
  writes: [rings, bats]
  columns: [owls.mass -> rings.load, owls.span -> rings.load]

- id: a-hive-script-with-no-suffix
  dialect: hive
  files:
    LOAD_RINGS: |
      USE zoo;
      INSERT OVERWRITE TABLE rings SELECT ring FROM owls;
    rings.hql: CREATE TABLE zoo.rings (ring string);
  reads: [zoo.owls]
  writes: [zoo.rings]
