# Kettle's and Hop's files, without the settings that say nothing about lineage.

- id: kettle-fields-pass-until-dropped
  kind: kettle
  why: A field passes every step that does not drop it, in any letter case. A disabled hop carries nothing, and a password stays in its file.
  files:
    ships.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>csv</from><to>calc</to><enabled>Y</enabled></hop>
          <hop><from>calc</from><to>text</to><enabled>Y</enabled></hop>
          <hop><from>text</from><to>pick</to><enabled>Y</enabled></hop>
          <hop><from>pick</from><to>keep</to><enabled>Y</enabled></hop>
          <hop><from>keep</from><to>out</to><enabled>Y</enabled></hop>
          <hop><from>keep</from><to>old</to><enabled>N</enabled></hop>
        </order>
        <step><name>csv</name><type>CsvInput</type>
          <filename>/in/ships.csv</filename>
          <fields><field><name>imo</name></field><field><name>title</name></field><field><name>beam</name></field><field><name>length</name></field><field><name>flag</name></field></fields>
        </step>
        <step><name>calc</name><type>Calculator</type>
          <calculation><field_name>two</field_name><calc_type>CONSTANT</calc_type><field_a>flag</field_a><remove>Y</remove></calculation><calculation><field_name>area</field_name><calc_type>MULTIPLY</calc_type><field_a>BEAM</field_a><field_b>length</field_b><field_c>two</field_c></calculation>
        </step>
        <step><name>text</name><type>StringOperations</type>
          <fields><field><in_stream_name>title</in_stream_name><out_stream_name/></field></fields>
        </step>
        <step><name>pick</name><type>SelectValues</type>
          <fields><field><name>imo</name><rename>id</rename></field><select_unspecified>Y</select_unspecified><remove><name>beam</name></remove><remove><name>length</name></remove></fields>
        </step>
        <step><name>keep</name><type>FilterRows</type>
          <compare><condition><leftvalue>flag</leftvalue><function>=</function><value><name>constant</name><text>MT</text></value></condition></compare>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>ships</table>
          <specify_fields>N</specify_fields>
        </step>
        <step><name>old</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>old_ships</table>
          <specify_fields>N</specify_fields>
        </step>
      </transformation>
  reads: [/in/ships.csv]
  writes: [ships]
  columns: [ships.csv.imo -> ships.id, ships.csv.title -> ships.title, ships.csv.flag -> ships.flag,
    ships.csv.beam -> ships.area, ships.csv.length -> ships.area]
  indirect: [ships.csv.flag -> ships FILTER]
  subtypes: {ships.csv.imo -> ships.id: IDENTITY, ships.csv.title -> ships.title: TRANSFORMATION}
  names: [file /in/ships.csv, "postgres://db1:5432 port.public.ships"]
  absent: [2be98afc86aa7f2e4cb79ce10bec3fd89]

- id: kettle-lookups
  kind: kettle
  why: In a key, `name` is the stream's field. In a value it is the looked-up column, and in an update the table's. A second field of one name gets a number.
  files:
    calls.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>calls</from><to>berth</to><enabled>Y</enabled></hop>
          <hop><from>berth</from><to>agent</to><enabled>Y</enabled></hop>
          <hop><from>agent</from><to>save</to><enabled>Y</enabled></hop>
          <hop><from>agents</from><to>agent</to><enabled>Y</enabled></hop>
        </order>
        <step><name>calls</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id, berth_id, agent_code, title FROM calls</sql>
        </step>
        <step><name>agents</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT code, title FROM agents</sql>
        </step>
        <step><name>berth</name><type>DBLookup</type>
          <connection>dw</connection>
          <lookup><schema>ref</schema><table>berths</table><key><name>berth_id</name><field>no</field></key><value><name>depth</name><rename>draught</rename></value></lookup>
        </step>
        <step><name>agent</name><type>StreamLookup</type>
          <from>agents</from>
          <lookup><key><name>agent_code</name><field>code</field></key><value><name>title</name><rename>title</rename></value></lookup>
        </step>
        <step><name>save</name><type>InsertUpdate</type>
          <connection>dw</connection>
          <lookup><table>visits</table><key><name>id</name><field>call_id</field></key><value><name>call_id</name><rename>id</rename></value><value><name>metres</name><rename>draught</rename></value><value><name>ship</name><rename>title</rename></value><value><name>agent</name><rename>title_1</rename></value></lookup>
        </step>
      </transformation>
  reads: [calls, agents, ref.berths]
  writes: [visits]
  columns: [calls.id -> visits.call_id, berths.depth -> visits.metres, calls.title -> visits.ship, agents.title -> visits.agent]
  indirect: [calls.berth_id -> visits JOIN, berths.no -> visits JOIN, calls.agent_code -> visits JOIN, agents.code -> visits JOIN,
    calls.id -> visits FILTER]

- id: kettle-fuzzy-match
  kind: kettle
  why: A fuzzy match gives the value that matched and those beside it, and the stream's own fields pass.
  files:
    ports.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>match</to><enabled>Y</enabled></hop>
          <hop><from>match</from><to>out</to><enabled>Y</enabled></hop>
          <hop><from>known</from><to>match</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id, typed FROM logbook</sql>
        </step>
        <step><name>known</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT title, locode FROM ports</sql>
        </step>
        <step><name>match</name><type>FuzzyMatch</type>
          <from>known</from>
          <lookupfield>title</lookupfield>
          <mainstreamfield>typed</mainstreamfield>
          <outputmatchfield>best</outputmatchfield>
          <outputvaluefield>score</outputvaluefield>
          <lookup><value><name>locode</name></value></lookup>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>stays</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>id</column_name><stream_name>id</stream_name></field><field><column_name>best</column_name><stream_name>best</stream_name></field><field><column_name>locode</column_name><stream_name>locode</stream_name></field><field><column_name>score</column_name><stream_name>score</stream_name></field></fields>
        </step>
      </transformation>
  reads: [logbook, ports]
  writes: [stays]
  columns: [logbook.id -> stays.id, ports.title -> stays.best, ports.locode -> stays.locode, logbook.typed -> stays.score,
    ports.title -> stays.score]
  indirect: [logbook.typed -> stays JOIN, ports.title -> stays JOIN]

- id: kettle-javascript
  kind: kettle
  why: A script is followed through its branches, with or without semicolons. A field that it may replace keeps its own value too.
  files:
    ages.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>script</to><enabled>Y</enabled></hop>
          <hop><from>script</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT * FROM hulls</sql>
        </step>
        <step><name>script</name><type>ScriptValueMod</type>
          <jsScripts><jsScript><jsScript_script>var band
      if (built &lt; 1990)
        band = yard.replace(/old/g, '')
      else if (built === 2000) { band = 'new' }
      if (sunk) label = wreck;
      if (hidden) trans_Status = SKIP_TRANSFORMATION</jsScript_script></jsScript></jsScripts>
          <fields><field><name>band</name></field><field><name>label</name><replace>Y</replace></field></fields>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>fleet</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>band</column_name><stream_name>band</stream_name></field><field><column_name>label</column_name><stream_name>label</stream_name></field></fields>
        </step>
      </transformation>
  reads: [hulls]
  writes: [fleet]
  columns: [hulls.yard -> fleet.band, hulls.label -> fleet.label, hulls.wreck -> fleet.label]
  indirect: [hulls.built -> fleet.band CONDITIONAL, hulls.sunk -> fleet.label CONDITIONAL, hulls.hidden -> fleet FILTER]

- id: kettle-dimensions
  kind: kettle
  why: A dimension that is updated stores the stream's fields, and gives its technical key. The query's table is not declared.
  files:
    facts.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>dim</to><enabled>Y</enabled></hop>
          <hop><from>dim</from><to>junk</to><enabled>Y</enabled></hop>
          <hop><from>junk</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT * FROM cargo</sql>
        </step>
        <step><name>dim</name><type>DimensionLookup</type>
          <connection>dw</connection>
          <table>dim_owner</table>
          <update>Y</update>
          <fields><key><name>owner_no</name><lookup>code</lookup></key><field><name>owner_title</name><lookup>title</lookup></field><field><name/><lookup>changed</lookup><update>DateUpdated</update></field><return><name>tk</name><rename>owner_key</rename></return></fields>
        </step>
        <step><name>junk</name><type>CombinationLookup</type>
          <connection>dw</connection>
          <table>dim_kind</table>
          <fields><key><name>hazard</name><lookup>class</lookup></key><return><name>kind_key</name></return></fields>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>fact_cargo</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>owner</column_name><stream_name>owner_key</stream_name></field><field><column_name>kind</column_name><stream_name>kind_key</stream_name></field><field><column_name>tons</column_name><stream_name>tons</stream_name></field></fields>
        </step>
      </transformation>
  reads: [cargo, dim_owner, dim_kind]
  writes: [dim_owner, dim_kind, fact_cargo]
  columns: [cargo.owner_no -> dim_owner.code, cargo.owner_title -> dim_owner.title, cargo.hazard -> dim_kind.class,
    dim_owner.tk -> fact_cargo.owner, dim_kind.kind_key -> fact_cargo.kind, cargo.tons -> fact_cargo.tons]

- id: kettle-hop-join-group-and-code
  kind: kettle
  why: Hop keeps a connection and variables beside the pipeline. A join numbers the second stream's namesakes.
  files:
    project-config.json: |
      {"config": {"variables": [{"name": "DB_HOST", "value": "db2"}, {"name": "DB_PASSWORD", "value": "s3a-w33d-81xq"}]}}
    metadata/rdbms/dw.json: |
      {"name": "dw", "rdbms": {"MYSQL": {"hostname": "${DB_HOST}", "port": "3306", "databaseName": "port", "password": "${DB_PASSWORD}"}}}
    pipelines/dues.hpl: |
      <pipeline>
        <order>
          <hop><from>a</from><to>join</to><enabled>Y</enabled></hop>
          <hop><from>join</from><to>formula</to><enabled>Y</enabled></hop>
          <hop><from>formula</from><to>script</to><enabled>Y</enabled></hop>
          <hop><from>script</from><to>sum</to><enabled>Y</enabled></hop>
          <hop><from>sum</from><to>file</to><enabled>Y</enabled></hop>
          <hop><from>b</from><to>join</to><enabled>Y</enabled></hop>
        </order>
        <transform><name>a</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id, fee, kind FROM dues</sql>
        </transform>
        <transform><name>b</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id, fee, quay FROM extras</sql>
        </transform>
        <transform><name>join</name><type>MergeJoin</type>
          <transform1>a</transform1>
          <transform2>b</transform2>
          <keys_1><key>id</key></keys_1>
          <keys_2><key>id</key></keys_2>
        </transform>
        <transform><name>formula</name><type>Formula</type>
          <formulas><formula><field_name>due</field_name><formula>IF([kind] = "x"; 0; [fee_1])</formula></formula></formulas>
        </transform>
        <transform><name>script</name><type>ScriptValueMod</type>
          <jsScripts><jsScript><jsScript_script>var base = Math.round(fee); // kind
      var whole = base + due</jsScript_script></jsScript></jsScripts>
          <fields><field><name>whole</name><rename>gross</rename></field></fields>
        </transform>
        <transform><name>sum</name><type>GroupBy</type>
          <group><field><name>quay</name></field></group>
          <fields><field><aggregate>total</aggregate><subject>gross</subject><type>SUM</type></field></fields>
        </transform>
        <transform><name>file</name><type>TextFileOutput</type>
          <file><name>${PROJECT_HOME}/out/dues</name><extension>csv</extension></file>
          <fields><field><name>quay</name></field><field><name>total</name></field></fields>
        </transform>
      </pipeline>
  reads: [dues, extras]
  writes: [out/dues.csv]
  columns: [extras.quay -> dues.csv.quay, dues.fee -> dues.csv.total, extras.fee -> dues.csv.total]
  indirect: [dues.id -> dues.csv JOIN, extras.id -> dues.csv JOIN, extras.quay -> dues.csv GROUP_BY, dues.kind -> dues.csv.total CONDITIONAL]
  names: ["mysql://db2:3306 port.dues", "mysql://db2:3306 port.extras", "file://project out/dues.csv"]
  absent: [s3a-w33d-81xq]

- id: kettle-reshaping
  kind: kettle
  why: Fields become rows and rows fields. A folder's files come from the step that lists them, and an error hop takes the rows as they came in.
  files:
    tides.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>list</from><to>read</to><enabled>Y</enabled></hop>
          <hop><from>read</from><to>split</to><enabled>Y</enabled></hop>
          <hop><from>split</from><to>rows</to><enabled>Y</enabled></hop>
          <hop><from>rows</from><to>wide</to><enabled>Y</enabled></hop>
          <hop><from>wide</from><to>out</to><enabled>Y</enabled></hop>
          <hop><from>split</from><to>bad</to><enabled>Y</enabled></hop>
        </order>
        <step><name>list</name><type>GetFileNames</type>
          <file><name>/in/tides</name><filemask>.*\.txt$</filemask></file>
        </step>
        <step><name>read</name><type>TextFileInput</type>
          <accept_filenames>Y</accept_filenames>
          <fields><field><name>place</name></field><field><name>high</name></field><field><name>low</name></field></fields>
        </step>
        <step><name>split</name><type>FieldSplitter</type>
          <splitfield>place</splitfield>
          <fields><field><name>harbour</name></field><field><name>gauge</name></field></fields>
        </step>
        <step><name>rows</name><type>Normaliser</type>
          <typefield>phase</typefield>
          <fields><field><name>high</name><norm>level</norm></field><field><name>low</name><norm>level</norm></field></fields>
        </step>
        <step><name>wide</name><type>Denormaliser</type>
          <key_field>gauge</key_field>
          <group><field><name>harbour</name></field></group>
          <fields><field><field_name>level</field_name><key_value>N</key_value><target_name>north</target_name></field></fields>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>tides</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>harbour</column_name><stream_name>harbour</stream_name></field><field><column_name>north</column_name><stream_name>north</stream_name></field></fields>
        </step>
        <step><name>bad</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>rejects</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>raw</column_name><stream_name>place</stream_name></field></fields>
        </step>
        <step_error_handling><error><source_step>split</source_step><target_step>bad</target_step><is_enabled>Y</is_enabled></error><error><source_step>read</source_step><target_step/><is_enabled>Y</is_enabled></error></step_error_handling>
      </transformation>
  reads: ["/in/tides/*.txt"]
  writes: [tides, rejects]
  columns: ["*.txt.place -> tides.harbour", "*.txt.high -> tides.north", "*.txt.low -> tides.north", "*.txt.place -> rejects.raw"]
  indirect: ["*.txt.place -> tides GROUP_BY", "*.txt.place -> tides.north CONDITIONAL"]

- id: kettle-sub-transformation
  kind: kettle
  why: A sub-transformation is followed with its caller's fields and variables, and is no job by itself.
  files:
    lib/country.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>find</to><enabled>Y</enabled></hop>
          <hop><from>find</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>MappingInput</type>
          <fields><field><name>code</name></field></fields>
        </step>
        <step><name>find</name><type>DBLookup</type>
          <connection>dw</connection>
          <lookup><table>${LIST}</table><key><name>code</name><field>iso</field></key><value><name>title</name><rename>found</rename></value></lookup>
        </step>
        <step><name>out</name><type>MappingOutput</type></step>
      </transformation>
    crew.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>sub</to><enabled>Y</enabled></hop>
          <hop><from>sub</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT nation, rank FROM crew</sql>
        </step>
        <step><name>sub</name><type>SimpleMapping</type>
          <filename>${Internal.Entry.Current.Directory}/lib/country.ktr</filename>
          <mappings><input><mapping><rename_on_output>Y</rename_on_output><connector><parent>nation</parent><child>code</child></connector></mapping></input><output><mapping><connector><parent>found</parent><child>country</child></connector></mapping></output><parameters><variablemapping><variable>LIST</variable><input>countries</input></variablemapping></parameters></mappings>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>roster</table>
          <specify_fields>N</specify_fields>
        </step>
      </transformation>
  reads: [crew, countries]
  writes: [roster]
  columns: [crew.nation -> roster.nation, crew.rank -> roster.rank, countries.title -> roster.country]
  jobs: [crew.ktr reads crew, crew.ktr reads countries, crew.ktr writes roster]

- id: kettle-job-with-parameters
  kind: kettle
  why: Variables reach a transformation through a job and its child. A shared connection serves all, and an entry behind a disabled hop is never run.
  files:
    .kettle/shared.xml: |
      <sharedobjects>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
      </sharedobjects>
    conf/kettle.properties: |
      STAGE=stage
      DB_PASSWORD=b0llard-77zq
    copy.ktr: |
      <transformation>
        <order>
          <hop><from>in</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id FROM ${FROM}</sql>
        </step>
        <step><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>${STAGE}.${TO}</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>id</column_name><stream_name>id</stream_name></field></fields>
        </step>
      </transformation>
    child.kjb: |
      <job>
        <entries>
          <entry><name>start</name><type>SPECIAL</type>
            <start>Y</start>
          </entry>
          <entry><name>copy</name><type>TRANS</type>
            <filename>${Internal.Job.Filename.Directory}/copy.ktr</filename>
            <parameters><parameter><name>TO</name><value>all_${FROM}</value></parameter></parameters>
          </entry>
        </entries>
        <hops>
          <hop><from>start</from><to>copy</to><enabled>Y</enabled></hop>
        </hops>
      </job>
    night.kjb: |
      <job>
        <entries>
          <entry><name>start</name><type>SPECIAL</type>
            <start>Y</start>
          </entry>
          <entry><name>set</name><type>SET_VARIABLES</type>
            <fields><field><variable_name>FROM</variable_name><variable_value>tugs</variable_value></field></fields>
          </entry>
          <entry><name>clear</name><type>SQL</type>
            <connection>dw</connection>
            <sql>DELETE FROM ${STAGE}.notes</sql>
          </entry>
          <entry><name>child</name><type>JOB</type>
            <filename>D:\etl\child.kjb</filename>
          </entry>
          <entry><name>never</name><type>SQL</type>
            <connection>dw</connection>
            <sql>DELETE FROM tugs</sql>
          </entry>
        </entries>
        <hops>
          <hop><from>start</from><to>set</to><enabled>Y</enabled></hop>
          <hop><from>set</from><to>clear</to><enabled>Y</enabled></hop>
          <hop><from>clear</from><to>child</to><enabled>Y</enabled></hop>
          <hop><from>child</from><to>never</to><enabled>N</enabled></hop>
        </hops>
      </job>
  reads: [tugs]
  writes: [stage.all_tugs, stage.notes]
  columns: [tugs.id -> all_tugs.id]
  relations: [night.kjb schedules night.kjb#set, night.kjb schedules night.kjb#clear, night.kjb schedules night.kjb#child,
    night.kjb#clear depends_on night.kjb#set, night.kjb#child depends_on night.kjb#clear, child.kjb schedules child.kjb#copy]
  names: ["postgres://db1:5432 port.public.tugs", "postgres://db1:5432 port.stage.all_tugs", "postgres://db1:5432 port.stage.notes"]
  absent: [b0llard-77zq, 2be98afc86aa7f2e4cb79ce10bec3fd89]

- id: kettle-hop-workflow
  kind: kettle
  why: A workflow runs a pipeline, a script and a copy. An action that is not known is a gap.
  files:
    load.hpl: |
      <pipeline>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <transform><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id FROM buoys</sql>
        </transform>
        <transform><name>out</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>marks</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>id</column_name><stream_name>id</stream_name></field></fields>
        </transform>
      </pipeline>
    day.hwf: |
      <workflow>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <actions>
          <action><name>start</name><type>SPECIAL</type>
            <start>Y</start>
          </action>
          <action><name>load</name><type>PIPELINE</type>
            <filename>${Internal.Workflow.Filename.Folder}/load.hpl</filename>
          </action>
          <action><name>copy</name><type>COPY_FILES</type>
            <fields><field><source_filefolder>EMPTY_SOURCE_URL-0-/in</source_filefolder><destination_filefolder>EMPTY_DEST_URL-0-/kept</destination_filefolder><wildcard>.*\.zip</wildcard></field></fields>
          </action>
          <action><name>tidy</name><type>SHELL</type>
            <insertScript>Y</insertScript>
            <script>psql -h db1 -d port -c "DELETE FROM lights"</script>
          </action>
          <action><name>win</name><type>SHELL</type>
            <insertScript>Y</insertScript>
            <script>bcp port.dbo.fog out D:\out\fog.dat -S db3 -T</script>
          </action>
          <action><name>tool</name><type>SHELL</type>
            <filename>C:\pg\psql.exe</filename>
            <argument0>-c</argument0>
            <argument1>DELETE FROM horns</argument1>
          </action>
          <action><name>send</name><type>SFTPPUT</type></action>
        </actions>
        <hops>
          <hop><from>start</from><to>load</to><enabled>Y</enabled></hop>
          <hop><from>load</from><to>copy</to><enabled>Y</enabled></hop>
          <hop><from>copy</from><to>tidy</to><enabled>Y</enabled></hop>
          <hop><from>tidy</from><to>win</to><enabled>Y</enabled></hop>
          <hop><from>win</from><to>tool</to><enabled>Y</enabled></hop>
          <hop><from>tool</from><to>send</to><enabled>Y</enabled></hop>
        </hops>
      </workflow>
  reads: [buoys, "/in/*.zip", dbo.fog]
  writes: [marks, "/kept/*.zip", lights, horns, "D:/out/fog.dat"]
  executes: [day.hwf#load -> load.hpl]
  gaps: ["star_unresolved day.hwf:19", "operation_unsupported day.hwf:26"]

- id: kettle-started-by-scripts
  why: Each launcher gives its parameters. The properties above the file count, and not those of tests or of a sibling.
  files:
    .kettle/kettle.properties: STAGE=stage
    tests/.kettle/kettle.properties: STAGE=trial
    old/kettle.properties: STAGE=old
    etl/copy.ktr: |
      <transformation>
        <order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
        <step><name>in</name><type>TableInput</type><sql>SELECT id FROM ${FROM}</sql></step>
        <step><name>out</name><type>TableOutput</type><table>${STAGE}.ids</table></step>
      </transformation>
    bin/ships.sh: |
      PAN=/opt/pdi/pan.sh
      sh $PAN /file $HOME/etl/copy.ktr -param:FROM=ships
    bin/piers.sh: ./pan.sh -file=etl/copy.ktr "-param:FROM=piers" -level=Basic
    bin/docks.bat: call C:\pdi\Pan.bat /file:etl\copy.ktr "/param:FROM=docks"
    bin/tugs.sh: hop-run.sh -r local -f etl/copy.ktr -p DAY=1,FROM=tugs
    bin/stored.sh: kitchen.sh -rep=main -job=nightly
  reads: [ships, piers, docks, tugs]
  writes: [stage.ids]
  columns: [ships.id -> stage.ids.id, piers.id -> stage.ids.id, docks.id -> stage.ids.id, tugs.id -> stage.ids.id]
  executes:
    - bin/ships.sh -> etl/copy.ktr
    - bin/piers.sh -> etl/copy.ktr
    - bin/docks.bat -> etl/copy.ktr
    - bin/tugs.sh -> etl/copy.ktr
  gaps: ["operation_unsupported bin/stored.sh:1"]

- id: kettle-properties-of-tests-are-not-used
  files:
    tests/.kettle/kettle.properties: STAGE=trial
    etl/clear.ktr: |
      <transformation><step><name>clear</name><type>ExecSQL</type><sql>DELETE FROM ${STAGE}.ids</sql></step></transformation>
  reads: []
  writes: ["{stage}.ids"]
  gaps: ["template_hole etl/clear.ktr:1"]

- id: kettle-unknown-steps
  kind: kettle
  why: A step that is not known is a gap that keeps the tables linked. A script that is not followed hides only the fields that it gives.
  files:
    risk.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database><port>5432</port><username>loader</username><password>Encrypted 2be98afc86aa7f2e4cb79ce10bec3fd89</password></connection>
        <order>
          <hop><from>in</from><to>java</to><enabled>Y</enabled></hop>
          <hop><from>java</from><to>one</to><enabled>Y</enabled></hop>
          <hop><from>in</from><to>script</to><enabled>Y</enabled></hop>
          <hop><from>script</from><to>two</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type>
          <connection>dw</connection>
          <sql>SELECT id, notes FROM pilots</sql>
        </step>
        <step><name>java</name><type>UserDefinedJavaClass</type></step>
        <step><name>script</name><type>ScriptValueMod</type>
          <jsScripts><jsScript><jsScript_script>function rate() { return notes.length }
      var score = rate()</jsScript_script></jsScript></jsScripts>
          <fields><field><name>score</name></field></fields>
        </step>
        <step><name>one</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>risks</table>
          <specify_fields>Y</specify_fields>
          <fields><field><column_name>id</column_name><stream_name>id</stream_name></field></fields>
        </step>
        <step><name>two</name><type>TableOutput</type>
          <connection>dw</connection>
          <table>scores</table>
          <specify_fields>N</specify_fields>
        </step>
      </transformation>
  reads: [pilots]
  writes: [risks, scores]
  columns: [pilots.id -> scores.id, pilots.notes -> scores.notes]
  gaps: ["operation_unsupported risk.ktr:13", "operation_unsupported risk.ktr:14"]

- id: kettle-parameter-in-a-formula
  kind: kettle
  why: A parameter may name a field. Inside a string its value is data.
  files:
    tags.ktr: |
      <transformation>
        <info><parameters>
          <parameter><name>FIELD</name><default_value>title</default_value></parameter>
          <parameter><name>OWNER</name><default_value>Ottoline</default_value></parameter>
        </parameters></info>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database></connection>
        <order>
          <hop><from>in</from><to>tag</to><enabled>Y</enabled></hop>
          <hop><from>tag</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type><connection>dw</connection><sql>SELECT title FROM ships</sql></step>
        <step><name>tag</name><type>Formula</type>
          <formula><field_name>tag</field_name><formula_string>[${FIELD}] &amp; "${OWNER}"</formula_string></formula>
        </step>
        <step><name>out</name><type>TableOutput</type><connection>dw</connection><table>tags</table></step>
      </transformation>
  reads: [ships]
  writes: [tags]
  columns: [ships.title -> tags.title, ships.title -> tags.tag]
  absent: [Ottoline]

- id: kettle-damaged-shared-objects
  kind: kettle
  why: A shared connection would replace the file's own.
  files:
    shared.xml: <sharedobjects><connection><name>dw
    ships.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database></connection>
        <step><name>in</name><type>TableInput</type><connection>dw</connection><sql>SELECT title FROM ships</sql></step>
      </transformation>
  reads: [ships]
  writes: []
  gaps: ["syntax_error shared.xml:1"]

- id: kettle-damaged-hop-project
  kind: kettle
  why: The project's variables would name the server.
  files:
    project-config.json: '{"config": {"variables": [{"name": "HOST", "val'
    metadata/rdbms/dw.json: '{"rdbms": {"POSTGRESQL": {"hostname": "${HOST}", "databaseName": "port"}}}'
    ships.hpl: |
      <pipeline>
        <transform><name>in</name><type>TableInput</type><connection>dw</connection><sql>SELECT title FROM ships</sql></transform>
      </pipeline>
  reads: [ships]
  writes: []
  gaps: ["syntax_error project-config.json:1"]

- id: kettle-procedure-call
  kind: kettle
  why: Fields are a procedure's arguments by position. Those that it does not give back pass the step.
  files:
    berth.sql: |
      CREATE PROCEDURE book_berth(p_ship IN VARCHAR2, p_berth OUT NUMBER) AS
      BEGIN
        INSERT INTO bookings (ship) VALUES (p_ship);
      END;
    ships.ktr: |
      <transformation>
        <connection><name>dw</name><type>ORACLE</type></connection>
        <order>
          <hop><from>in</from><to>book</to><enabled>Y</enabled></hop>
          <hop><from>book</from><to>out</to><enabled>Y</enabled></hop>
        </order>
        <step><name>in</name><type>TableInput</type><connection>dw</connection><sql>SELECT title FROM ships</sql></step>
        <step><name>book</name><type>DBProc</type><connection>dw</connection><procedure>book_berth</procedure>
          <lookup>
            <arg><name>title</name><direction>IN</direction></arg>
            <arg><name>berth</name><direction>OUT</direction></arg>
          </lookup>
          <result><name/></result>
        </step>
        <step><name>out</name><type>TableOutput</type><connection>dw</connection><table>arrivals</table></step>
      </transformation>
  reads: [ships]
  writes: [bookings, arrivals]
  columns: [ships.title -> bookings.ship, ships.title -> arrivals.title]
  gaps: ["operation_unsupported ships.ktr:8"]

- id: kettle-placeholder-with-a-cast
  kind: kettle
  why: After a word, PostgreSQL's `?` may be an operator, but not before a cast.
  files:
    ships.ktr: |
      <transformation>
        <connection><name>dw</name><server>db1</server><type>POSTGRESQL</type><database>port</database></connection>
        <order><hop><from>in</from><to>out</to><enabled>Y</enabled></hop></order>
        <step><name>in</name><type>TableInput</type><connection>dw</connection>
          <sql>SELECT ?::date AS seen, title FROM ships</sql>
        </step>
        <step><name>out</name><type>TableOutput</type><connection>dw</connection><table>arrivals</table></step>
      </transformation>
  reads: [ships]
  writes: [arrivals]
  columns: [ships.title -> arrivals.title]
  gaps: []
