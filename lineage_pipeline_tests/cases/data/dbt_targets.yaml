# The expected values in this file are model-labelled. Names are made up.

- id: dbt-naming-macro-falls-back-on-the-default
  why: An override may call the implementation behind dbt's own macro.
  files:
    dbt_project.yml: "{name: zoo, profile: zoo, models: {zoo: {+schema: marts}}}"
    profiles.yml: "zoo: {outputs: {prod: {type: postgres, schema: dw}}}"
    macros/names.sql: |
      {% macro generate_schema_name(custom, node) %}{{ default__generate_schema_name(custom, node) }}{% endmacro %}
      {% macro generate_alias_name(custom, node) %}v_{{ dbt.default__generate_alias_name(custom, node) }}{% endmacro %}
    models/feeds.sql: "select id from raw.feeds"
  reads: [raw.feeds]
  writes: [dw_marts.v_feeds]
  gaps: []

- id: dbt-naming-macro-for-one-adapter
  why: dbt dispatches its naming macros, so the project's version for the adapter wins, and that for another does not.
  files:
    dbt_project.yml: "{name: zoo, profile: zoo, models: {zoo: {+schema: marts}}}"
    profiles.yml: "zoo: {outputs: {prod: {type: postgres, schema: dw}}}"
    macros/names.sql: |
      {% macro postgres__generate_schema_name(custom, node) %}{{ custom }}{% endmacro %}
      {% macro snowflake__generate_alias_name(custom, node) %}other{% endmacro %}
    models/feeds.sql: "select id from raw.feeds"
  reads: [raw.feeds]
  writes: [marts.feeds]
  gaps: []

- id: dbt-model-of-an-absent-package-is-named-by-the-macros
  why: The root project's naming macros apply to its packages' models, and need only the name here.
  files:
    dbt_project.yml: "{name: zoo, profile: zoo}"
    profiles.yml: "zoo: {outputs: {prod: {type: postgres, schema: dw}}}"
    macros/names.sql: |
      {% macro generate_schema_name(custom, node) %}{{ node.name.split('__')[0] }}{% endmacro %}
      {% macro generate_alias_name(custom, node) %}{{ node.name.split('__')[1] }}{% endmacro %}
    models/marts__feeds.sql: "select id from {{ ref('core__animals') }}"
  reads: [core.animals]
  writes: [marts.feeds]
  gaps: [reference_not_found models/marts__feeds.sql:1]

- id: dbt-model-of-an-absent-package-has-no-folder
  why: A macro that needs the model's folder cannot name it, so no schema is made up.
  files:
    dbt_project.yml: "{name: zoo, profile: zoo}"
    profiles.yml: "zoo: {outputs: {prod: {type: postgres, schema: dw}}}"
    macros/names.sql: |
      {% macro generate_schema_name(custom, node) %}{{ node.fqn[1] if node.fqn | length > 2 else 'misc' }}{% endmacro %}
    models/marts/feeds.sql: "select id from {{ ref('animals') }}"
  reads: [dw.animals]
  writes: [marts.feeds]
  gaps: [reference_not_found models/marts/feeds.sql:1]

- id: dbt-model-of-a-second-production-target
  why: What only the second warehouse's production target enables is built there. What only developers enable is not.
  files:
    dbt_project.yml: |
      name: zoo
      profile: zoo
      models:
        zoo:
          fast: {+enabled: "{{ target.type == 'clickhouse' }}"}
          trial: {+enabled: "{{ target.name == 'dev' }}"}
    profiles.yml: |
      zoo:
        target: dev
        outputs:
          dev: {type: postgres, schema: sandbox}
          prod: {type: postgres, schema: dw}
          serving_prod: {type: clickhouse, schema: serving}
    models/feeds.sql: "select id from raw.feeds"
    models/fast/counts.sql: "select id from lake.visits"
    models/trial/sample.sql: "select id from raw.samples"
  reads: [raw.feeds, lake.visits]
  writes: [dw.feeds, serving.counts]
  gaps: []

- id: dbt-source-schema-from-an-unknown-database
  why: The schema is a hole. With none, the table would pass for one in the schema of the view that reads it.
  files:
    dbt_project.yml: "{name: zoo, profile: zoo}"
    profiles.yml: "zoo: {outputs: {prod: {type: snowflake, schema: dw}}}"
    models/sources.yml: |
      sources:
        - {name: lake, database: lake, schema: "{{ target.database | upper }}", tables: [{name: feeds}]}
    models/meals.sql: "select id from {{ source('lake', 'feeds') }}"
  reads: ["LAKE.{target.database}.FEEDS"]
  writes: [DW.MEALS]
  gaps: [template_hole models/meals.sql:1, template_hole models/sources.yml:2]

- id: dbt-adapter-without-a-profile
  why: A requirements file, a linter's settings, the profile's name, a package or a config each say the adapter.
  files:
    a/dbt_project.yml: "{name: a, profile: a}"
    a/requirements.txt: "dbt-core==1.8\ndbt-postgres==1.8\ndbt-redshift==1.8\n# dbt-snowflake\n"
    a/models/one.sql: "select 1 as k"
    b/dbt_project.yml: "{name: b, profile: b}"
    b/.sqlfluff: "[sqlfluff]\ndialect = bigquery\n"
    b/models/two.sql: "select 1::int as k"
    c/dbt_project.yml: "{name: c, profile: zoo_snowflake}"
    c/models/three.sql: "select 1::int as k"
    d/dbt_project.yml: "{name: d, profile: d}"
    d/packages.yml: "packages:\n  - package: starburstdata/trino_utils\n"
    d/models/four.sql: "select 1 as k"
    e/dbt_project.yml: "name: e\nprofile: e\nmodels:\n  e:\n    +transient: false\n"
    e/models/five.sql: "select 1 as k"
  reads: []
  writes: [one, two, three, four, five]
  dialects:
    a/models/one.sql: redshift
    b/models/two.sql: bigquery
    c/models/three.sql: snowflake
    d/models/four.sql: trino
    e/models/five.sql: snowflake

- id: dbt-adapter-that-other-files-do-not-decide
  why: A profile wins over all else, and a file that lists several adapters says nothing.
  files:
    requirements.txt: "dbt-snowflake\ndbt-bigquery\n"
    a/dbt_project.yml: "{name: a, profile: old_redshift}"
    a/profiles.yml: "old_redshift: {outputs: {prod: {type: trino, schema: dw}}}"
    a/models/one.sql: "select 1 as k"
    b/dbt_project.yml: "{name: b, profile: b}"
    b/models/two.sql: "select cast(null as jsonb) as k"
  reads: []
  writes: [one, two]
  dialects: {a/models/one.sql: trino, b/models/two.sql: postgres}

- id: dbt-default-that-is-the-developers-database
  why: Production sets the variable, so its marts are not in the database of the target `dev`.
  files:
    dbt_project.yml: |
      {name: zoo, profile: zoo, models: {zoo: {+database: "{{ env_var('MARTS_DB', 'ZOO_DEV') }}"}}}
    profiles.yml: |
      zoo:
        target: dev
        outputs:
          dev: {type: snowflake, database: ZOO_DEV, schema: dw}
          prd: {type: snowflake, database: ZOO_PRD, schema: dw}
    models/feeds.sql: "select id from {{ env_var('RAW_DB', 'LANDING') }}.raw.feeds"
  reads: [landing.raw.feeds]
  writes: [zoo_prd.dw.feeds]
