# The expected values in this file are model-labelled. Names are made up.

- id: dbt-shared-folder-is-built-by-each-project
  why: Each project builds the shared model in its own schema, with its own variables, and refs find its own copy.
  files:
    north/dbt_project.yml: |
      name: shop
      profile: north
      model-paths: [models, ../shared/models]
      macro-paths: [../shared/macros]
      seed-paths: [../shared/seeds]
      vars: {region: north}
    south/dbt_project.yml: |
      name: shop
      profile: south
      model-paths: [models, ../shared/models]
      macro-paths: [../shared/macros]
      vars: {region: south}
    deploy/profiles.yml: |
      north:
        target: dev
        outputs:
          dev: {type: postgres, schema: north}
      south:
        target: dev
        outputs:
          dev: {type: postgres, schema: south}
    shared/macros/raw.sql: "{% macro raw(name) %}raw_{{ var('region') }}.{{ name }}{% endmacro %}"
    shared/models/orders.sql: "select id from {{ raw('orders') }}"
    shared/seeds/rates.csv: "code,rate\na,1\n"
    north/models/totals.sql: "select id from {{ ref('orders') }}"
    south/models/sums.sql: "select id from {{ ref('orders') }}"
  reads: [raw_north.orders, raw_south.orders, shared/seeds/rates.csv]
  writes: [north.orders, south.orders, north.totals, south.sums, north.rates]
  columns:
    - raw_north.orders.id -> north.orders.id
    - raw_south.orders.id -> south.orders.id
    - north.orders.id -> north.totals.id
    - south.orders.id -> south.sums.id
    - rates.csv.code -> north.rates.code
    - rates.csv.rate -> north.rates.rate

- id: dbt-shared-macros-reach-only-the-projects-that-name-them
  dialect: postgres
  why: The other project keeps dbt's own naming, and a folder that no project names is plain SQL.
  files:
    a/dbt_project.yml: "name: a\nprofile: p\nmacro-paths: [../common]"
    b/dbt_project.yml: "name: b\nprofile: p"
    profiles.yml: "p:\n  outputs:\n    only: {type: postgres, schema: base}"
    common/names.sql: "{% macro generate_schema_name(custom, node) %}{{ custom }}{% endmacro %}"
    a/models/x.sql: "{{ config(schema='marts') }} select 1 as k"
    b/models/y.sql: "{{ config(schema='marts') }} select 1 as k"
    commonplace/z.sql: create table plain.z as select 1 as k
  reads: []
  writes: [marts.x, base_marts.y, plain.z]
  formats: {commonplace/z.sql: sql}

- id: dbt-local-package-of-two-projects
  why: A package with no profile is built by each project that installs it, also through another package.
  files:
    core/dbt_project.yml: "name: core"
    core/models/people.sql: "select id from raw.{{ var('tenant') }}"
    kit/dbt_project.yml: "name: kit"
    kit/packages.yml: "packages: [{local: ../core}]"
    red/dbt_project.yml: "name: red\nprofile: red\nvars: {tenant: reds}"
    red/packages.yml: "packages: [{local: ../core}]"
    red/models/team.sql: "select id from {{ ref('people') }}"
    blue/dbt_project.yml: "name: blue\nprofile: blue\nvars: {tenant: blues}"
    blue/packages.yml: "packages: [{local: ../kit}]"
    blue/models/team.sql: "select id from {{ ref('core', 'people') }}"
    profiles.yml: |
      red:
        outputs:
          prod: {type: postgres, schema: red}
      blue:
        outputs:
          prod: {type: postgres, schema: blue}
  reads: [raw.reds, raw.blues]
  writes: [red.people, blue.people, red.team, blue.team]
  columns:
    - raw.reds.id -> red.people.id
    - raw.blues.id -> blue.people.id
    - red.people.id -> red.team.id
    - blue.people.id -> blue.team.id

- id: dbt-path-outside-the-scanned-folder
  dialect: postgres
  why: The macros that are missing may decide names, so that is said.
  files:
    dbt_project.yml: "name: p\nmacro-paths: [macros, ../../common]"
    models/a.sql: select k from raw.t
  reads: [raw.t]
  writes: [a]
  gaps: ["include_not_found dbt_project.yml:2"]

- id: dbt-production-target-wins-over-the-default
  why: A profile's default is for developers. `pre_prod` is not production.
  files:
    dbt_project.yml: "name: p\nprofile: p"
    profiles.yml: |
      p:
        target: "{{ env_var('STAGE', 'dev') }}"
        outputs:
          dev: {type: snowflake, database: sandbox, schema: dbt_kim}
          pre_prod: {type: snowflake, database: trial, schema: core}
          prod_eu: {type: snowflake, database: analytics, schema: core}
    models/a.sql: select 1 as k
  reads: []
  writes: [analytics.core.a]

- id: dbt-settings-name-the-target
  why: The variable that the profile takes its target from wins over the rule.
  files:
    .lineage/config.yaml: "variables: {STAGE: dev}"
    dbt_project.yml: "name: p\nprofile: p"
    profiles.yml: |
      p:
        target: "{{ env_var('STAGE') }}"
        outputs:
          dev: {type: snowflake, database: sandbox, schema: dbt_kim}
          prod: {type: snowflake, database: analytics, schema: core}
    models/a.sql: select 1 as k
  reads: []
  writes: [sandbox.dbt_kim.a]

- id: dbt-without-a-profile-is-read-for-production
  dialect: snowflake
  why: Production's profile is seldom in the repository, and the code says what production does.
  files:
    dbt_project.yml: "name: p\nprofile: p"
    macros/names.sql: |
      {% macro generate_schema_name(custom, node) %}
      {% if target.name in ('production', 'release') %}{{ custom }}{% else %}scratch{% endif %}
      {% endmacro %}
    models/a.sql: "{{ config(schema='marts') }} select k from {{ 'sample' if target.name != 'prod' else 'raw' }}.t"
  reads: [raw.t]
  writes: [marts.a]

- id: dbt-unset-variables-are-reported-once
  why: One gap for each variable, however many names it decides. A password decides none.
  files:
    dbt_project.yml: "name: p\nprofile: p"
    profiles.yml: |
      p:
        outputs:
          prod: {type: snowflake, database: "{{ env_var('MAIN_DB') }}", schema: core, password: "{{ env_var('PW') }}"}
    models/sources.yml: |
      sources:
        - name: shop
          database: "{{ var('raw_db') }}"
          tables: [{name: orders}, {name: users}]
    models/a.sql: "select id from {{ source('shop', 'orders') }}"
    models/b.sql: "select id from {{ source('shop', 'users') }}"
  reads: [shop.orders, shop.users]
  writes: [core.a, core.b]
  gaps: ["template_hole dbt_project.yml:1", "template_hole dbt_project.yml:1"]

- id: dbt-unset-schema-stays-a-hole
  dialect: snowflake
  why: Without their schemas the source and the model would be one table.
  files:
    dbt_project.yml: "name: p"
    models/sources.yml: |
      sources:
        - name: shop
          schema: "{{ env_var('Stage') }}_raw"
          tables: [{name: orders}]
    models/orders.sql: "{{ config(schema=env_var('Stage')) }}\nselect id from {{ source('shop', 'orders') }}"
  reads: ["{Stage}_raw.orders"]
  writes: ["{Stage}.orders"]
  columns: ["{Stage}_raw.orders.id -> {Stage}.orders.id"]
  absent: [zqhole, ZQHOLE]
  gaps:
    - template_hole dbt_project.yml:1
    - template_hole models/orders.sql:2
    - template_hole models/orders.sql:2
    - template_hole models/sources.yml:4

- id: dbt-listing-takes-any-declared-table-that-fits
  dialect: snowflake
  why: DDL and models count too. What is excluded, what is in another database and the model itself do not.
  files:
    .lineage/config.yaml: "database: lake\nschema: web"
    dbt_project.yml: "name: p"
    ddl/events.sql: |
      create table lake.web.events_eu (id int);
      create table lake.web.events_old (id int);
      create table lake.web.users (id int);
      create table other.web.events_asia (id int);
    models/events_us.sql: select 1 as id
    models/events_all.sql: |
      {% set found = dbt_utils.get_relations_by_prefix(target.schema, 'events_', exclude='%old') %}
      {{ dbt_utils.union_relations(found, source_column_name=None) }}
  reads: [lake.web.events_eu]
  writes: [events_us, events_all]
  columns: [events_eu.id -> events_all.id, events_us.id -> events_all.id]
  confidence: {reads lake.web.events_eu: inferred}

- id: dbt-listing-by-query-by-adapter-and-by-graph
  dialect: bigquery
  why: The other ways to loop over a schema's tables.
  files:
    dbt_project.yml: "name: p"
    models/sources.yml: |
      sources:
        - name: shop_eu
          database: lake
          tables: [{name: orders, tags: [sales]}, {name: users}]
        - name: shop_us
          database: lake
          tables: [{name: orders}]
    models/by_query.sql: |
      {% set tables = run_query(dbt_utils.get_tables_by_pattern_sql('shop_%', 'orders', database='lake')) %}
      {% for row in tables %}select id from lake.{{ row.table_schema }}.{{ row[1] }} {{ 'union all' if not loop.last }}
      {% endfor %}
    models/by_adapter.sql: |
      {% for table in adapter.list_relations_without_caching(api.Relation.create('lake', 'shop_eu')) %}
      select id from {{ table }} {{ 'union all' if not loop.last }}
      {% endfor %}
    models/by_graph.sql: |
      {% for node in graph.sources.values() if 'sales' in node.tags or node.schema == 'shop_us' %}
      select id from {{ source(node.source_name, node.name) }} {{ 'union all' if not loop.last }}
      {% endfor %}
  reads: [shop_eu.orders, shop_eu.users, shop_us.orders]
  writes: [by_query, by_adapter, by_graph]
  columns:
    - shop_eu.orders.id -> by_query.id
    - shop_us.orders.id -> by_query.id
    - shop_eu.orders.id -> by_adapter.id
    - shop_eu.users.id -> by_adapter.id
    - shop_eu.orders.id -> by_graph.id
    - shop_us.orders.id -> by_graph.id

- id: dbt-listing-of-tables-that-nothing-declares
  dialect: snowflake
  why: An empty answer would be made up, so it is a gap.
  files:
    dbt_project.yml: "name: p"
    models/a.sql: |
      {% set found = dbt_utils.get_relations_by_pattern('shop_%', 'orders') %}
      {{ dbt_utils.union_relations(found) }}
  reads: []
  writes: [a]
  gaps: ["reference_not_found models/a.sql:1", "name_unknown models/a.sql:2"]

- id: published-manifest-adds-no-second-copy
  dialect: postgres
  files:
    dbt/dbt_project.yml: "name: orchard"
    dbt/models/crops.sql: select kilos from raw.pickings
    docs/manifest.json: |
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "orchard"},
       "nodes": {"model.orchard.crops": {"unique_id": "model.orchard.crops", "resource_type": "model", "package_name": "orchard",
         "name": "crops", "database": "dev", "schema": "ada", "original_file_path": "models/crops.sql",
         "compiled_code": "select kilos from raw.pickings"}}}
  reads: [raw.pickings]
  writes: [public.crops]
