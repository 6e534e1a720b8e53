# LookML: views and their fields, derived tables, Liquid, inheritance, projects, explores and dashboards.

- id: looker-fields-of-every-kind
  why: A field need not be named like its column, and one dimension group is many fields.
  dialect: postgres
  files:
    models/zoo.model.lkml: |
      connection: "warehouse"
      include: "/views/*.view"
    views/visits.view.lkml: |
      view: visits {
        sql_table_name: gate.visits ;;
        dimension: id { primary_key: yes }
        dimension: price {
          label: "Price; in {cents}"  # sql: ${TABLE}.ignored ;;
          sql: ${TABLE}.ticket_cents ;;
          html: <b>{{ value }}</b> ;;
        }
        dimension: gate { sql: ${TABLE}."Gate Name" ;; }
        dimension: net { sql: CASE WHEN ${TABLE}.is_paid THEN ${price} - rebate END ;; }
        dimension: band { type: tier tiers: [0, 10] sql: ${price} ;; }
        dimension: season { case: { when: { sql: ${TABLE}.month < 4 ;; label: "low" } else: "high" } }
        dimension: spot { type: location sql_latitude: ${TABLE}.lat ;; sql_longitude: ${TABLE}.lon ;; }
        dimension_group: entered { type: time timeframes: [raw, date] sql: ${TABLE}.entered_at ;; }
        dimension_group: inside { type: duration intervals: [hour] sql_start: ${entered_raw} ;; sql_end: visits.left_at ;; }
        filter: only_gate { type: string }
        parameter: goal { type: number }
        measure: count { type: count drill_fields: [price] }
        measure: takings { type: sum sql: ${net} ;; filters: [gate: "north"] }
        measure: low { type: count filters: { field: season value: "low" } }
        measure: reached { type: number sql: ${takings} / {% parameter goal %} ;; }
      }
  reads: [gate.visits]
  writes: [zoo.visits]
  columns:
    - gate.visits.id -> zoo.visits.id
    - gate.visits.ticket_cents -> zoo.visits.price
    - gate.visits.Gate Name -> zoo.visits.gate
    - zoo.visits.price -> zoo.visits.net
    - gate.visits.rebate -> zoo.visits.net
    - zoo.visits.price -> zoo.visits.band
    - gate.visits.lat -> zoo.visits.spot
    - gate.visits.lon -> zoo.visits.spot
    - gate.visits.entered_at -> zoo.visits.entered_raw
    - gate.visits.entered_at -> zoo.visits.entered_date
    - zoo.visits.entered_raw -> zoo.visits.hours_inside
    - gate.visits.left_at -> zoo.visits.hours_inside
    - zoo.visits.net -> zoo.visits.takings
    - zoo.visits.takings -> zoo.visits.reached
  indirect:
    - gate.visits.is_paid -> zoo.visits.net CONDITIONAL
    - gate.visits.month -> zoo.visits.season CONDITIONAL
    - zoo.visits.gate -> zoo.visits.takings CONDITIONAL
    - zoo.visits.season -> zoo.visits.low CONDITIONAL
  subtypes:
    gate.visits.ticket_cents -> zoo.visits.price: IDENTITY
    gate.visits.entered_at -> zoo.visits.entered_raw: IDENTITY
    gate.visits.entered_at -> zoo.visits.entered_date: TRANSFORMATION
    zoo.visits.net -> zoo.visits.takings: AGGREGATION
  lines:
    gate.visits.ticket_cents -> zoo.visits.price: views/visits.view.lkml:6
    zoo.visits.net -> zoo.visits.takings: views/visits.view.lkml:19
  editable:
    gate.visits: views/visits.view.lkml:2:24
    gate.visits.ticket_cents: views/visits.view.lkml:6:19
    gate.visits.rebate: views/visits.view.lkml:10:68
    gate.visits.id: ""
    zoo.visits.price: views/visits.view.lkml:4:14, views/visits.view.lkml:10:59, views/visits.view.lkml:11:54, views/visits.view.lkml:18:47
  schemas:
    zoo.visits: [id, price, gate, net, band, season, spot, entered_raw, entered_date, hours_inside, only_gate, goal, count, takings, low, reached]
  formats: {views/visits.view.lkml: lookml}

- id: looker-a-view-with-no-table-name
  why: It reads the table of its own name, unless all its fields are made from other views' fields.
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: pens { dimension: size {} }
      view: ratios { measure: mean_size { type: average sql: ${pens.size} ;; } }
      view: keepers { measure: count { type: count } }
  reads: [public.pens, public.keepers]
  writes: [zoo.pens, zoo.ratios, zoo.keepers]
  columns:
    - public.pens.size -> zoo.pens.size
    - zoo.pens.size -> zoo.ratios.mean_size

- id: looker-derived-tables-on-each-other
  why: "`SQL_TABLE_NAME` gives the other view's rows, whose columns are not its fields."
  dialect: snowflake
  files:
    zoo.model.lkml: 'include: "*.view.lkml"'
    meals.view.lkml: |
      view: meals { sql_table_name: "KITCHEN"."MEALS" ;; }
    diet.view.lkml: |
      view: diet {
        derived_table: {
          sql:
            SELECT animal_id, SUM(grams) AS eaten  -- per animal
            FROM ${meals.SQL_TABLE_NAME}
            WHERE {% condition day %} meals.served_on {% endcondition %}
            GROUP BY 1 ;;
          sql_trigger_value: SELECT MAX(loaded_at) FROM kitchen.meals ;;
        }
        filter: day { type: date }
        dimension: food { sql: ${TABLE}."EATEN" ;; }
      }
    hungry.view.lkml: |
      view: hungry {
        derived_table: {
          sql: SELECT a.name, d.eaten FROM ${diet.SQL_TABLE_NAME} d JOIN
            -- if prod -- care.animals
            -- if dev -- sandbox.animals
            a ON a.id = d.animal_id ;;
        }
        dimension: name {}
        measure: least { type: min sql: ${TABLE}.eaten ;; }
      }
  reads: [kitchen.meals, care.animals]
  writes: [zoo.meals, zoo.diet, zoo.hungry]
  columns:
    - kitchen.meals.grams -> zoo.diet.food
    - kitchen.meals.grams -> zoo.hungry.least
    - care.animals.name -> zoo.hungry.name
  indirect:
    - kitchen.meals.served_on -> zoo.diet FILTER
    - kitchen.meals.animal_id -> zoo.diet GROUP_BY
    - kitchen.meals.served_on -> zoo.hungry FILTER
    - kitchen.meals.animal_id -> zoo.hungry GROUP_BY
    - kitchen.meals.animal_id -> zoo.hungry JOIN
    - care.animals.id -> zoo.hungry JOIN
  lines:
    kitchen.meals.grams -> zoo.diet.food: diet.view.lkml:4
  editable:
    kitchen.meals.grams: diet.view.lkml:4:29
    kitchen.meals.loaded_at: diet.view.lkml:8:35

- id: looker-tables-made-by-statements-and-subqueries
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: made {
        derived_table: { sql_create: CREATE TABLE ${SQL_TABLE_NAME} AS SELECT species AS kind FROM care.animals ;; }
        dimension: kind {}
      }
      view: stepped {
        derived_table: {
          create_process: {
            sql_step: CREATE TABLE ${SQL_TABLE_NAME} (who text) ;;
            sql_step: INSERT INTO ${SQL_TABLE_NAME} (who) SELECT badge FROM care.keepers ;;
          }
        }
        dimension: who {}
      }
      view: inline {
        sql_table_name: (SELECT area AS size FROM care.pens) ;;
        dimension: size {}
      }
  reads: [care.animals, care.keepers, care.pens]
  writes: [zoo.made, zoo.stepped, zoo.inline]
  columns:
    - care.animals.species -> zoo.made.kind
    - care.keepers.badge -> zoo.stepped.who
    - care.pens.area -> zoo.inline.size

- id: looker-a-native-derived-table
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: visits {
        sql_table_name: gate.visits ;;
        dimension: gate {}
        dimension: day {}
        measure: takings { type: sum sql: ${TABLE}.cents ;; }
      }
      explore: visits {}
      view: gates {
        derived_table: {
          explore_source: visits {
            column: gate {}
            column: total { field: visits.takings }
            derived_column: euros { sql: total / 100 ;; }
            filters: [visits.day: "7 days"]
          }
        }
        dimension: gate {}
        dimension: euros {}
      }
  reads: [gate.visits]
  writes: [zoo.visits, zoo.explores.visits, zoo.gates]
  columns:
    - gate.visits.gate -> zoo.visits.gate
    - gate.visits.day -> zoo.visits.day
    - gate.visits.cents -> zoo.visits.takings
    - zoo.visits.gate -> zoo.explores.visits.visits.gate
    - zoo.visits.day -> zoo.explores.visits.visits.day
    - zoo.visits.takings -> zoo.explores.visits.visits.takings
    - zoo.explores.visits.visits.gate -> zoo.gates.gate
    - zoo.explores.visits.visits.takings -> zoo.gates.euros
  indirect:
    - zoo.explores.visits.visits.day -> zoo.gates FILTER

- id: looker-constants-and-liquid
  why: Each branch counts, since users choose. An unquoted parameter's values are names.
  dialect: postgres
  files:
    manifest.lkml: |
      project_name: "park"
      constant: schema { value: "gate" }
      constant: tickets { value: "@{schema}.tickets" }
    tickets.view.lkml: |
      view: tickets {
        sql_table_name: @{tickets}{% if tickets.old._in_query %}_archive{% endif %} ;;
        parameter: by {
          type: unquoted
          allowed_value: { label: "Gate" value: "gate_no" }
          allowed_value: { label: "Till" value: "till_no" }
        }
        dimension: chosen { sql: ${TABLE}.{% parameter by %} ;; }
      }
    shops.view.lkml: |
      view: shops {
        sql_table_name: {{ _user_attributes['tenant'] }}.shops ;;
        dimension: town {}
        dimension: place {
          sql: {% assign column = "street" %}
            {% if a._in_query %} {{ town._sql }} {% elsif b._in_query %} {{ column }}
            {% else %} {% case c._parameter_value %} {% when "x" %} zip {% else %} country {% endcase %} {% endif %}
            {% comment %} || unused {% endcomment %} ;;
        }
      }
  reads: [gate.tickets, gate.tickets_archive, "{tenant}.shops"]
  writes: [park.tickets, park.shops]
  columns:
    - gate.tickets.gate_no -> park.tickets.chosen
    - gate.tickets.till_no -> park.tickets.chosen
    - gate.tickets_archive.gate_no -> park.tickets.chosen
    - gate.tickets_archive.till_no -> park.tickets.chosen
    - "{tenant}.shops.town -> park.shops.town"
    - park.shops.town -> park.shops.place
    - "{tenant}.shops.street -> park.shops.place"
    - "{tenant}.shops.zip -> park.shops.place"
    - "{tenant}.shops.country -> park.shops.place"
  editable:
    gate.tickets: manifest.lkml:3:39
    gate.tickets.till_no: tickets.view.lkml:6:44
  gaps: [template_hole shops.view.lkml:2]

- id: looker-extends
  why: An inherited field reads the table of the view that inherits it. A view that must be extended is no dataset.
  dialect: postgres
  files:
    zoo.model.lkml: 'include: "/**/*.view"'
    base/person.view.lkml: |
      view: person {
        extension: required
        dimension: name { sql: ${TABLE}.full_name ;; }
        dimension: town { sql: ${TABLE}.town ;; }
        dimension: greeting { sql: 'Dear ' || ${name} ;; }
      }
    people.view.lkml: |
      view: keepers {
        extends: [person]
        sql_table_name: care.keepers ;;
        dimension: town { sql: ${TABLE}.home_town ;; }
      }
      view: vets {
        extends: [keepers]
        sql_table_name: care.vets ;;
        dimension: name { label: "Vet" }
        dimension: town { sql: ${EXTENDED} || ${TABLE}.district ;; }
      }
  reads: [care.keepers, care.vets]
  writes: [zoo.keepers, zoo.vets]
  columns:
    - care.keepers.full_name -> zoo.keepers.name
    - care.keepers.home_town -> zoo.keepers.town
    - zoo.keepers.name -> zoo.keepers.greeting
    - care.vets.full_name -> zoo.vets.name
    - care.vets.home_town -> zoo.vets.town
    - care.vets.district -> zoo.vets.town
    - zoo.vets.name -> zoo.vets.greeting
  lines:
    care.vets.full_name -> zoo.vets.name: base/person.view.lkml:3
  editable:
    care.vets.full_name: base/person.view.lkml:3:35

- id: looker-refinements-in-the-order-of-includes
  why: The last refinement decides a field's SQL and the view's table. One that no model includes changes nothing.
  dialect: postgres
  files:
    zoo.model.lkml: |
      include: "pens.view"
      include: "z_first.lkml"
      include: "a_second.lkml"
      # include: "unused.lkml"
    pens.view.lkml: |
      view: pens {
        sql_table_name: old.pens ;;
        dimension: size { sql: ${TABLE}.area ;; }
        dimension: kind {}
      }
    z_first.lkml: |
      view: +pens {
        sql_table_name: care.pens ;;
        dimension: size { sql: ${TABLE}.acres ;; }
      }
    a_second.lkml: |
      view: +pens {
        dimension: size { sql: ${TABLE}.hectares ;; }
        measure: total { type: sum sql: ${size} ;; }
      }
    unused.lkml: |
      view: +pens { dimension: kind { sql: ${TABLE}.never ;; } }
  reads: [care.pens]
  writes: [zoo.pens]
  columns:
    - care.pens.kind -> zoo.pens.kind
    - care.pens.hectares -> zoo.pens.size
    - zoo.pens.size -> zoo.pens.total
  schemas: {zoo.pens: [size, kind, total]}
  gaps: [reference_not_found unused.lkml:1]

- id: looker-a-refinement-that-one-of-two-models-includes
  why: The view is one dataset, with the edges that it has in either model.
  dialect: postgres
  files:
    manifest.lkml: 'project_name: "park"'
    plain.model.lkml: 'include: "pens.view"'
    metric.model.lkml: |
      include: "pens.view"
      view: +pens { dimension: size { sql: ${TABLE}.hectares ;; } }
    pens.view.lkml: |
      view: pens { sql_table_name: care.pens ;; dimension: size { sql: ${TABLE}.acres ;; } }
  reads: [care.pens]
  writes: [park.pens]
  columns:
    - care.pens.acres -> park.pens.size
    - care.pens.hectares -> park.pens.size

- id: looker-imports-and-namesakes
  why: Includes decide which of two views a name means, and an importing project may override a constant.
  dialect: postgres
  files:
    hub/manifest.lkml: |
      project_name: "shared"
      constant: schema { value: "sample" export: override_optional }
    hub/north/pens.view.lkml: |
      view: pens { sql_table_name: @{schema}.north_pens ;; dimension: size {} }
    hub/south/pens.view.lkml: |
      view: pens { sql_table_name: @{schema}.south_pens ;; dimension: size {} }
    spoke/manifest.lkml: |
      local_dependency: { project: "shared" override_constant: schema { value: "care" } }
    spoke/zoo.model.lkml: |
      include: "//shared/south/pens.view.lkml"
      view: +pens { dimension: fence {} }
      explore: pens {}
  reads: [care.north_pens, care.south_pens]
  writes: [shared/north.pens, shared/south.pens, zoo.explores.pens]
  columns:
    - care.north_pens.size -> shared/north.pens.size
    - care.south_pens.size -> shared/south.pens.size
    - care.south_pens.fence -> shared/south.pens.fence
    - shared/south.pens.size -> zoo.explores.pens.pens.size
    - shared/south.pens.fence -> zoo.explores.pens.pens.fence

- id: looker-an-import-that-was-not-scanned
  why: A view of the same name in the own project is not the one that is meant, and no table is made up.
  dialect: postgres
  files:
    manifest.lkml: 'project_name: "park"'
    other/pens.view.lkml: |
      view: pens { sql_table_name: care.pens ;; dimension: size {} }
    more.view.lkml: |
      include: "//hub/views/pens.view.lkml"
      view: +pens { dimension: fence {} }
      view: cages { extends: [pens] dimension: bars {} }
  reads: [care.pens]
  writes: [park.pens, park.cages]
  columns:
    - care.pens.size -> park.pens.size
  gaps: [reference_not_found more.view.lkml:2, reference_not_found more.view.lkml:3]

- id: looker-explores-with-aliases
  why: "`from` renames a view within one explore, `view_name` does not, and `fields` leave some out."
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: moves {
        sql_table_name: care.moves ;;
        dimension: origin_id {}
        dimension: cost {}
        dimension: secret {}
      }
      view: pens {
        sql_table_name: care.pens ;;
        dimension: id { primary_key: yes }
        dimension: size {}
        set: short { fields: [size] }
      }
      explore: basic {
        extension: required
        view_name: moves
        fields: [ALL_FIELDS*, -moves.secret]
        join: origin { from: pens foreign_key: origin_id fields: [short*] }
      }
      explore: transport {
        extends: [basic]
        sql_always_where: ${cost} > 0 ;;
        join: target { from: pens sql_on: moves.target_id = ${target.id} ;; fields: [] }
      }
      explore: +transport { access_filter: { field: origin.size user_attribute: size } }
      explore: homes { from: pens fields: [homes.size] }
  reads: [care.moves, care.pens]
  writes: [zoo.moves, zoo.pens, zoo.explores.transport, zoo.explores.homes]
  columns:
    - care.moves.origin_id -> zoo.moves.origin_id
    - care.moves.cost -> zoo.moves.cost
    - care.moves.secret -> zoo.moves.secret
    - care.pens.id -> zoo.pens.id
    - care.pens.size -> zoo.pens.size
    - zoo.moves.origin_id -> zoo.explores.transport.moves.origin_id
    - zoo.moves.cost -> zoo.explores.transport.moves.cost
    - zoo.pens.size -> zoo.explores.transport.origin.size
    - zoo.pens.size -> zoo.explores.homes.homes.size
  indirect:
    - zoo.moves.origin_id -> zoo.explores.transport JOIN
    - zoo.pens.id -> zoo.explores.transport JOIN
    - care.moves.target_id -> zoo.explores.transport JOIN
    - zoo.moves.cost -> zoo.explores.transport FILTER
    - zoo.pens.size -> zoo.explores.transport FILTER
  editable:
    care.moves.target_id: zoo.model.lkml:22:43

- id: looker-nested-views
  why: A view with no table, which an explore joins by UNNEST or which is named after an array, is that array's elements.
  files:
    zoo.model.lkml: |
      view: animals {
        sql_table_name: `park-1.care.animals` ;;
        dimension: shots { hidden: yes }
        dimension: tags { hidden: yes }
        dimension: weight { sql: ${TABLE}.body.weight ;; }
      }
      view: animals__tags { dimension: tag { sql: animals__tags ;; } }
      view: shots { dimension: vaccine { sql: ${TABLE}.vaccine ;; } }
      explore: animals {
        fields: [shots.vaccine]
        join: shots { sql: LEFT JOIN UNNEST(${animals.shots}) AS shots ;; }
      }
  reads: [park-1.care.animals]
  writes: [zoo.animals, zoo.animals__tags, zoo.shots, zoo.explores.animals]
  columns:
    - park-1.care.animals.shots -> zoo.animals.shots
    - park-1.care.animals.tags -> zoo.animals.tags
    - park-1.care.animals.body -> zoo.animals.weight
    - zoo.animals.tags -> zoo.animals__tags.tag
    - zoo.animals.shots -> zoo.shots.vaccine
    - zoo.shots.vaccine -> zoo.explores.animals.shots.vaccine

- id: looker-dashboard-tiles
  why: A tile has its fields, its custom fields and its table calculations. A dashboard may extend another.
  dialect: postgres
  files:
    zoo.model.lkml: |
      include: "*.dashboard"
      view: visits {
        sql_table_name: gate.visits ;;
        dimension: gate {}
        dimension: email { alias: [mail] }
        measure: takings { type: sum sql: ${TABLE}.cents ;; }
      }
      explore: sales { from: visits }
    daily.dashboard.lookml: |
      - dashboard: daily
        title: Daily takings
        elements:
        - name: note
          type: text
          body_text: Hello
        - name: by_gate
          title: By gate
          model: zoo
          explore: sales
          fields: [sales.gate, sales.takings, guests]
          sorts: [sales.takings desc]
          filters: {sales.mail: ada@lovelace.example}
          dynamic_fields:
          - {measure: guests, based_on: sales.email, type: count_distinct}
          - {dimension: not_shown, expression: "upper(${sales.gate})"}
          - {table_calculation: each, expression: "if(${guests} > 0, ${sales.takings}, null)"}
        filters:
        - {name: Gate, type: field_filter, model: zoo, explore: sales, field: sales.gate}
    weekly.dashboard.lookml: |
      - dashboard: weekly
        extends: daily
        elements:
        - name: by_gate
          fields: [sales.takings]
          dynamic_fields: '[{"table_calculation": "twice", "expression": "${sales.takings} * 2"}]'
          listen: {Gate: sales.gate}
  reads: [gate.visits]
  writes: [zoo.visits, zoo.explores.sales, zoo.Daily takings.By gate, zoo.weekly.By gate]
  columns:
    - gate.visits.gate -> zoo.visits.gate
    - gate.visits.email -> zoo.visits.email
    - gate.visits.cents -> zoo.visits.takings
    - zoo.visits.gate -> zoo.explores.sales.sales.gate
    - zoo.visits.email -> zoo.explores.sales.sales.email
    - zoo.visits.takings -> zoo.explores.sales.sales.takings
    - zoo.explores.sales.sales.gate -> zoo.Daily takings.By gate.gate
    - zoo.explores.sales.sales.takings -> zoo.Daily takings.By gate.takings
    - zoo.explores.sales.sales.email -> zoo.Daily takings.By gate.guests
    - zoo.explores.sales.sales.takings -> zoo.Daily takings.By gate.each
    - zoo.explores.sales.sales.takings -> zoo.weekly.By gate.takings
    - zoo.explores.sales.sales.takings -> zoo.weekly.By gate.twice
  indirect:
    - zoo.explores.sales.sales.email -> zoo.Daily takings.By gate FILTER
    - zoo.explores.sales.sales.email -> zoo.Daily takings.By gate.each CONDITIONAL
    - zoo.explores.sales.sales.email -> zoo.weekly.By gate FILTER
    - zoo.explores.sales.sales.gate -> zoo.weekly.By gate FILTER
  lines:
    zoo.explores.sales.sales.gate -> zoo.Daily takings.By gate.gate: daily.dashboard.lookml:11
  absent: [lovelace]

- id: looker-a-tile-of-merged-queries
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: visits { sql_table_name: gate.visits ;; dimension: day {} }
      view: meals { sql_table_name: kitchen.meals ;; dimension: day {} dimension: grams {} }
      explore: visits {}
      explore: meals {}
    both.dashboard.lookml: |
      - dashboard: both
        elements:
        - name: merged
          merged_queries:
          - {model: zoo, explore: visits, fields: [visits.day]}
          - model: zoo
            explore: meals
            fields: [meals.day, meals.grams]
            join_fields: [{field_name: meals.day, source_field_name: visits.day}]
          dynamic_fields: [{table_calculation: kilos, expression: "${meals.grams} / 1000"}]
  reads: [gate.visits, kitchen.meals]
  writes: [zoo.visits, zoo.meals, zoo.explores.visits, zoo.explores.meals, zoo.both.merged]
  columns:
    - gate.visits.day -> zoo.visits.day
    - kitchen.meals.day -> zoo.meals.day
    - kitchen.meals.grams -> zoo.meals.grams
    - zoo.visits.day -> zoo.explores.visits.visits.day
    - zoo.meals.day -> zoo.explores.meals.meals.day
    - zoo.meals.grams -> zoo.explores.meals.meals.grams
    - zoo.explores.visits.visits.day -> zoo.both.merged.visits.day
    - zoo.explores.meals.meals.day -> zoo.both.merged.meals.day
    - zoo.explores.meals.meals.grams -> zoo.both.merged.grams
    - zoo.explores.meals.meals.grams -> zoo.both.merged.kilos
  indirect:
    - zoo.explores.visits.visits.day -> zoo.both.merged FILTER
    - zoo.explores.meals.meals.day -> zoo.both.merged FILTER

- id: looker-what-is-not-found-is-a-gap
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: pens {
        sql_table_name: care.pens ;;
        dimension: size { sql: ${TABLE}.area * ${factor} ;; }
      }
      view: a { extends: [b] }
      view: b { extends: [a] }
      view: loop { derived_table: { sql: SELECT x FROM ${loop.SQL_TABLE_NAME} ;; } dimension: x {} }
      explore: pens { join: fences { sql_on: true ;; } }
    broken.view.lkml: |
      view: broken {
        dimension: x { sql: ${TABLE}.x ; }
      }
    lost.dashboard.lookml: |
      - dashboard: lost
        elements:
        - {name: one, model: zoo, explore: pens, fields: [pens.size, pens.depth]}
        - {name: two, model: farm, explore: pens, fields: [pens.size]}
  reads: [care.pens]
  writes: [zoo.pens, zoo.loop, zoo.explores.pens, zoo.lost.one, zoo.lost.two]
  columns:
    - care.pens.area -> zoo.pens.size
    - zoo.pens.size -> zoo.explores.pens.pens.size
    - zoo.explores.pens.pens.size -> zoo.lost.one.size
  gaps:
    - reference_not_found zoo.model.lkml:3
    - reference_not_found zoo.model.lkml:6
    - reference_not_found zoo.model.lkml:7
    - reference_not_found zoo.model.lkml:8
    - syntax_error broken.view.lkml:2
    - reference_not_found lost.dashboard.lookml:3
    - reference_not_found lost.dashboard.lookml:4

- id: looker-data-and-secrets-stay-out
  dialect: postgres
  files:
    manifest.lkml: |
      project_name: "park"
      constant: api_token { value: "otter-heron-bison-42" }
    guests.view.lkml: |
      view: guests {
        derived_table: {
          sql: SELECT email FROM gate.guests WHERE email <> 'grace@hopper.example' -- ask Wilhelmina
            UNION ALL SELECT 'edsger@dijkstra.example' ;;
        }
        dimension: email {
          link: { url: "https://crm.example/?token=@{api_token}" }
        }
        dimension: is_staff { sql: ${email} = 'alan@turing.example' ;; }
        measure: others { type: count filters: [email: "-barbara@liskov.example"] }
      }
  reads: [gate.guests]
  writes: [park.guests]
  columns:
    - gate.guests.email -> park.guests.email
    - park.guests.email -> park.guests.is_staff
  absent: [hopper, dijkstra, turing, liskov, Wilhelmina, otter-heron]

- id: looker-sql-that-is-no-plain-query
  why: A derived table may go on with Looker's own WITH, or start with a temporary function.
  dialect: bigquery
  files:
    zoo.model.lkml: |
      view: pens { derived_table: { sql: SELECT area FROM care.pens ;; } }
      view: large {
        derived_table: { sql: , doubled AS (SELECT area * 2 AS size FROM ${pens.SQL_TABLE_NAME}) SELECT * FROM doubled ;; }
        dimension: size {}
      }
      view: named {
        derived_table: {
          sql: CREATE TEMP FUNCTION loud(word STRING) AS (UPPER(word));
            SELECT loud(species) AS kind FROM care.animals ;;
        }
        dimension: kind {}
      }
  reads: [care.pens, care.animals]
  writes: [zoo.pens, zoo.large, zoo.named]
  columns:
    - care.pens.area -> zoo.large.size
    - care.animals.species -> zoo.named.kind

- id: looker-a-field-that-does-not-parse
  why: It is one gap, and keeps the columns and the fields that it mentions.
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: pens {
        sql_table_name: care.pens ;;
        dimension: area {}
        dimension: odd { sql: {% if a %} ${area} ) ${TABLE}.depth {% else %} ) ${TABLE}.width {% endif %} ;; }
      }
  reads: [care.pens]
  writes: [zoo.pens]
  columns:
    - care.pens.area -> zoo.pens.area
    - zoo.pens.area -> zoo.pens.odd
    - care.pens.depth -> zoo.pens.odd
    - care.pens.width -> zoo.pens.odd
  gaps: [statement_unreadable zoo.model.lkml:4]

- id: looker-bare-columns-and-arrays-in-an-explore
  dialect: bigquery
  files:
    zoo.model.lkml: |
      view: animals { sql_table_name: care.animals ;; }
      view: shots { dimension: vaccine {} }
      explore: animals {
        sql_always_where: born_on > '2000-01-01' ;;
        join: shots { sql_table_name: UNNEST(animals.shot_list) ;; sql_on: TRUE ;; }
        query: usual { dimensions: [shots.vaccine] }
      }
  reads: [care.animals]
  writes: [zoo.animals, zoo.shots, zoo.explores.animals]
  columns:
    - care.animals.shot_list -> zoo.shots.vaccine
    - zoo.shots.vaccine -> zoo.explores.animals.shots.vaccine
  indirect:
    - care.animals.born_on -> zoo.explores.animals FILTER
  editable:
    zoo.shots.vaccine: zoo.model.lkml:2:26, zoo.model.lkml:6:37

- id: looker-liquid-tests-that-exclude-each-other
  why: Tests of one value in a row are one choice, and to take none of them leaves no table's name.
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: visits {
        sql_table_name: gate.{% if by._parameter_value == "day" %}daily{% endif %}{% if by._parameter_value == "week" %}weekly{% endif %} ;;
        dimension: total {}
      }
  reads: [gate.daily, gate.weekly]
  writes: [zoo.visits]
  columns:
    - gate.daily.total -> zoo.visits.total
    - gate.weekly.total -> zoo.visits.total

- id: looker-a-set-that-lists-itself-and-a-captured-variable
  dialect: postgres
  files:
    zoo.model.lkml: |
      view: pens {
        sql_table_name: care.pens ;;
        dimension: size {
          sql: {% capture a %}area{% endcapture %} {{ a }} ;;
        }
        dimension: kind {}
        set: one { fields: [size, two*] }
        set: two { fields: [one*, one*] }
      }
      explore: pens { fields: [two*] }
  reads: [care.pens]
  writes: [zoo.pens, zoo.explores.pens]
  columns:
    - care.pens.area -> zoo.pens.size
    - care.pens.kind -> zoo.pens.kind
    - zoo.pens.size -> zoo.explores.pens.pens.size

- id: looker-a-cte-called-metrics-does-not-decide-the-engine
  kind: lookml
  why: Its first words are those of a Databricks metric view, which would part the table from the warehouse's own.
  files:
    hives.view.lkml: |
      view: hives {
        derived_table: { sql: WITH metrics AS (SELECT mass FROM `bee-keep.yard.scales`) SELECT mass FROM metrics ;; }
        dimension: mass {}
      }
  reads: [bee-keep.yard.scales]
  writes: [hives]
  columns: [yard.scales.mass -> hives.mass]
  dialects: {hives.view.lkml: bigquery}
