- id: talend-map-lookup-context-and-child
  kind: talend
  why: >-
    A query's columns meet the schema by position, a variable and a lookup pass through tMap, the default context names
    the file, and a deactivated output writes nothing.
  files:
    process/load_0.1.item: '<ProcessType><node componentName="tOld"/></ProcessType>'
    process/load_0.2.item: |
      <?xml version="1.0" encoding="UTF-8"?>
      <talendfile:ProcessType xmlns:talendfile="t" defaultContext="Prod">
        <context name="Dev"><contextParameter name="dir" value="/dev/data"/></context>
        <context name="Prod"><contextParameter name="dir" value="/srv/data"/><contextParameter name="db_password" value="Zq7wXk2pLm"/></context>
        <node componentName="tMysqlConnection">
          <elementParameter name="UNIQUE_NAME" value="db"/><elementParameter name="HOST" value="&quot;db1&quot;"/>
          <elementParameter name="DBNAME" value="&quot;shop&quot;"/><elementParameter name="PASS" value="&quot;Zq7wXk2pLm&quot;"/>
        </node>
        <node componentName="tMysqlInput">
          <elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="TABLE" value="&quot;stale&quot;"/>
          <elementParameter name="USE_EXISTING_CONNECTION" value="true"/><elementParameter name="CONNECTION" value="db"/>
          <elementParameter name="QUERY" value="&quot;SELECT o.cur, o.net &quot; + &quot;FROM orders o&quot;"/>
          <metadata connector="FLOW" name="in"><column name="currency"/><column name="amount"/></metadata>
        </node>
        <node componentName="tFileInputDelimited">
          <elementParameter name="UNIQUE_NAME" value="rates"/><elementParameter name="FILENAME" value="context.dir + &quot;/rates.csv&quot;"/>
          <metadata connector="FLOW" name="rates"><column name="code"/><column name="rate"/></metadata>
        </node>
        <node componentName="tMap">
          <elementParameter name="UNIQUE_NAME" value="map"/>
          <nodeData>
            <varTables name="Var"><mapperTableEntries name="euros" expression="o.amount * r.rate"/></varTables>
            <outputTables name="out" activateExpressionFilter="true" expressionFilter="o.amount > 0">
              <mapperTableEntries name="euros" expression="Var.euros"/>
              <mapperTableEntries name="kind" expression="o.currency.equals(&quot;r.code&quot;) ? &quot;home&quot; : &quot;abroad&quot;"/>
            </outputTables>
            <inputTables name="o"/>
            <inputTables name="r"><mapperTableEntries name="code" expression="o.currency"/></inputTables>
          </nodeData>
        </node>
        <node componentName="tMysqlOutput">
          <elementParameter name="UNIQUE_NAME" value="write"/><elementParameter name="TABLE" value="&quot;sales&quot;"/>
          <elementParameter name="USE_EXISTING_CONNECTION" value="true"/><elementParameter name="CONNECTION" value="db"/>
          <metadata connector="FLOW" name="write"><column name="euros" originalDbColumnName="AMOUNT_EUR"/><column name="kind"/></metadata>
        </node>
        <node componentName="tFileOutputDelimited">
          <elementParameter name="UNIQUE_NAME" value="off"/><elementParameter name="ACTIVATE" value="false"/>
          <elementParameter name="FILENAME" value="&quot;/tmp/off.csv&quot;"/>
        </node>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="run"/><elementParameter name="PROCESS" value="tidy"/></node>
        <connection connectorName="FLOW" label="o" metaname="in" source="in" target="map"/>
        <connection connectorName="FLOW" label="r" metaname="rates" source="rates" target="map"/>
        <connection connectorName="FLOW" label="out" metaname="out" source="map" target="write"/>
        <connection connectorName="SUBJOB_OK" label="OnSubjobOk" source="in" target="run"/>
      </talendfile:ProcessType>
    process/tidy_0.1.item: |
      <ProcessType>
        <node componentName="tFileInputExcel"><elementParameter name="UNIQUE_NAME" value="a"/><elementParameter name="FILENAME" value="&quot;/in/a.xlsx&quot;"/>
          <metadata connector="FLOW" name="a"><column name="x"/></metadata></node>
        <node componentName="tInHouse"><elementParameter name="UNIQUE_NAME" value="b"/></node>
        <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="c"/><elementParameter name="FILENAME" value="&quot;/out/c.csv&quot;"/>
          <metadata connector="FLOW" name="c"><column name="x"/></metadata></node>
        <connection connectorName="FLOW" label="row1" source="a" target="b"/>
        <connection connectorName="FLOW" label="row2" source="b" target="c"/>
      </ProcessType>
  reads: [shop.orders, /srv/data/rates.csv, /in/a.xlsx]
  writes: [shop.sales, /out/c.csv]
  columns: [shop.orders.net -> shop.sales.amount_eur, /srv/data/rates.csv.rate -> shop.sales.amount_eur]
  indirect:
    - shop.orders.cur -> shop.sales.kind CONDITIONAL
    - shop.orders.cur -> shop.sales JOIN
    - /srv/data/rates.csv.code -> shop.sales JOIN
    - shop.orders.net -> shop.sales FILTER
  editable: {shop.orders.net: "process/load_0.2.item:12:65"}
  executes: [process/load_0.2.item -> process/tidy_0.1.item]
  gaps: ["operation_unsupported process/tidy_0.1.item:4"]
  absent: [Zq7wXk2pLm, stale]

- id: ssis-procedure-lookup-derived-column-and-order
  kind: ssis
  why: >-
    A procedure's result meets the source's columns by position, lineage ids carry columns past a rename, a project's
    connection manager names the server, and a disabled task does nothing.
  files:
    db/get_people.sql: |
      CREATE PROCEDURE dbo.get_people AS SELECT p.full_name, p.city_code FROM dbo.people p;
      GO
    etl/dw.conmgr: |
      <DTS:ConnectionManager xmlns:DTS="d" DTS:ObjectName="dw" DTS:DTSID="{1}" DTS:CreationName="OLEDB"><DTS:ObjectData>
        <DTS:ConnectionManager DTS:ConnectionString="Data Source=sql1;Initial Catalog=dw;Provider=SQLNCLI11.1;Password=Zq7wXk2pLm;"/>
      </DTS:ObjectData></DTS:ConnectionManager>
    etl/obj/Development/Load.dtsx: <Executable/>
    etl/Load.dtsx: |
      <DTS:Executable xmlns:DTS="d" xmlns:SQLTask="s" DTS:refId="Package">
        <DTS:Variables><DTS:Variable DTS:ObjectName="target"><DTS:VariableValue>dbo.person</DTS:VariableValue></DTS:Variable></DTS:Variables>
        <DTS:Executables>
          <DTS:Executable DTS:refId="Package\Clear" DTS:ObjectName="Clear">
            <DTS:PropertyExpression DTS:Name="SqlStatementSource">"TRUNCATE TABLE " + @[User::target]</DTS:PropertyExpression>
            <DTS:ObjectData><SQLTask:SqlTaskData SQLTask:Connection="{1}" SQLTask:SqlStatementSource="TRUNCATE TABLE stale"/></DTS:ObjectData>
          </DTS:Executable>
          <DTS:Executable DTS:refId="Package\Off" DTS:ObjectName="Off" DTS:Disabled="True">
            <DTS:ObjectData><SQLTask:SqlTaskData SQLTask:Connection="{1}" SQLTask:SqlStatementSource="DELETE FROM stale"/></DTS:ObjectData>
          </DTS:Executable>
          <DTS:Executable DTS:refId="Package\Flow" DTS:ObjectName="Flow"><DTS:ObjectData><pipeline><components>
            <component refId="D" name="Destination">
              <properties><property name="AccessMode">4</property><property name="OpenRowsetVariable">User::target</property></properties>
              <connections><connection connectionManagerID="{1}:external"/></connections>
              <inputs><input refId="D.in"><inputColumns>
                <inputColumn refId="D.1" lineageId="X.loud" externalMetadataColumnId="D.e1"/>
                <inputColumn refId="D.2" lineageId="L.key" externalMetadataColumnId="D.e2"/>
              </inputColumns><externalMetadataColumns>
                <externalMetadataColumn refId="D.e1" name="Name"/><externalMetadataColumn refId="D.e2" name="CityKey"/>
              </externalMetadataColumns></input></inputs>
            </component>
            <component refId="S" name="Source">
              <properties><property name="AccessMode">2</property>
                <property name="SqlCommand">EXEC dbo.get_people WITH RESULT SETS (([Who] nvarchar(50), Town decimal(5, 0)))</property></properties>
              <connections><connection connectionManagerID="{1}:external"/></connections>
              <outputs><output refId="S.out"><outputColumns>
                <outputColumn refId="S.2" lineageId="S.town" name="Town" externalMetadataColumnId="S.e2"/>
                <outputColumn refId="S.1" lineageId="S.who" name="Renamed" externalMetadataColumnId="S.e1"/>
              </outputColumns><externalMetadataColumns>
                <externalMetadataColumn refId="S.e2" name="Town"/><externalMetadataColumn refId="S.e1" name="Who"/>
              </externalMetadataColumns></output></outputs>
            </component>
            <component refId="X" name="Derive"><inputs><input refId="X.in"/></inputs>
              <outputs><output refId="X.out" synchronousInputId="X.in"><outputColumns><outputColumn lineageId="X.loud" name="Loud">
                <properties><property name="Expression">UPPER(#{S.who})</property></properties>
              </outputColumn></outputColumns></output></outputs>
            </component>
            <component refId="L" name="Lookup">
              <properties><property name="SqlCommand">SELECT * FROM dbo.city</property></properties>
              <connections><connection connectionManagerID="{1}:external"/></connections>
              <inputs><input refId="L.in"><inputColumns><inputColumn refId="L.1" lineageId="S.town">
                <properties><property name="JoinToReferenceColumn">Code</property></properties>
              </inputColumn></inputColumns></input></inputs>
              <outputs><output refId="L.out" synchronousInputId="L.in"><outputColumns><outputColumn lineageId="L.key" name="Key">
                <properties><property name="CopyFromReferenceColumn">Id</property></properties>
              </outputColumn></outputColumns></output></outputs>
            </component>
          </components><paths>
            <path startId="S.out" endId="X.in"/><path startId="X.out" endId="L.in"/><path startId="L.out" endId="D.in"/>
          </paths></pipeline></DTS:ObjectData></DTS:Executable>
        </DTS:Executables>
        <DTS:PrecedenceConstraints><DTS:PrecedenceConstraint DTS:From="Package\Clear" DTS:To="Package\Flow"/></DTS:PrecedenceConstraints>
      </DTS:Executable>
  reads: [dbo.people, dw.dbo.city]
  writes: [dw.dbo.person]
  columns: [dbo.people.full_name -> dw.dbo.person.name, dw.dbo.city.id -> dw.dbo.person.citykey]
  indirect: [dbo.people.city_code -> dw.dbo.person JOIN, dw.dbo.city.code -> dw.dbo.person JOIN]
  relations:
    - etl/Load.dtsx schedules etl/Load.dtsx#Clear
    - etl/Load.dtsx schedules etl/Load.dtsx#Flow
    - etl/Load.dtsx#Flow depends_on etl/Load.dtsx#Clear
  gaps: []
  absent: [Zq7wXk2pLm, stale]

- id: datastage-transformer-connector-and-sequence
  kind: datastage
  why: A parameter's default names the file, a stage variable is followed, and a sequence runs the job.
  files:
    export.dsx: |
      BEGIN DSJOB
         Identifier "Load"
         BEGIN DSRECORD
            Identifier "ROOT"
            Parameters "CParameters"
            BEGIN DSSUBRECORD
               Name "Dir"
               Default "/in"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S1"
            StageType "PxSequentialFile"
            OutputPins "S1P1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S1P1"
            Name "raw"
            Partner "S2|S2P1"
            Properties "CCustomProperty"
            BEGIN DSSUBRECORD
               Name "file "
               Value "\(2)\(2)0\(1)\(3)file \(2)#Dir#/pay.txt\(2)0"
            END DSSUBRECORD
            Columns "COutputColumn"
            BEGIN DSSUBRECORD
               Name "GROSS"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "KIND"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S2"
            StageType "CTransformerStage"
            InputPins "S2P1"
            OutputPins "S2P2"
            StageVars "CStageVar"
            BEGIN DSSUBRECORD
               Name "Net"
               Expression =+=+=+=
      If raw.KIND = "raw.GROSS" Then 0
      Else raw.GROSS * 0.8
      =+=+=+=
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S2P1"
            Partner "S1|S1P1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S2P2"
            Name "clean"
            Partner "S3|S3P1"
            Constraint "raw.GROSS > 0"
            Columns "COutputColumn"
            BEGIN DSSUBRECORD
               Name "NET"
               Derivation "Net"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S3"
            StageType "OracleConnectorPX"
            InputPins "S3P1"
            Properties "CCustomProperty"
            BEGIN DSSUBRECORD
               Name "XMLProperties"
               Value "<Password><![CDATA[Zq7wXk2pLm]]></Password><GenerateSQL><![CDATA[0]]></GenerateSQL><InsertStatement><![CDATA[INSERT INTO hr.pay (amount) VALUES (ORCHESTRATE.NET)]]></InsertStatement>"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "S3P1"
            Partner "S2|S2P2"
         END DSRECORD
      END DSJOB
      BEGIN DSJOB
         Identifier "Night"
         BEGIN DSRECORD
            Identifier "A1"
            OLEType "CJSJobActivity"
            Name "first"
            Jobname "Load"
         END DSRECORD
      END DSJOB
  reads: [/in/pay.txt]
  writes: [hr.pay]
  columns: [/in/pay.txt.gross -> hr.pay.amount]
  indirect: [/in/pay.txt.kind -> hr.pay.amount CONDITIONAL, /in/pay.txt.gross -> hr.pay FILTER]
  executes: [export.dsx#Night.first -> export.dsx#Load]
  gaps: []
  absent: [Zq7wXk2pLm]

- id: matillion-yaml-pipelines
  kind: matillion
  why: Columns pass a join, two calculations of which one uses the other, and a mapping; a default fills the schema.
  files:
    night.orch.yaml: |
      type: "orchestration"
      version: "1.0"
      pipeline:
        components:
          Run:
            type: "run-transformation"
            parameters: {transformationJob: "sales.tran.yaml"}
          Tidy:
            type: "sql-executor"
            parameters: {sqlScript: "DELETE FROM gold.scratch"}
    sales.tran.yaml: |
      type: "transformation"
      version: "1.0"
      pipeline:
        components:
          Write:
            type: "table-output"
            sources: [Calc]
            parameters: {database: "[Environment Default]", schema: "${layer}", targetTable: SALES, columnMapping: [[GROSS, TOTAL]]}
          Orders:
            type: "table-input"
            parameters: {schema: RAW, targetTable: ORDERS, columnNames: [ITEM, QTY]}
          Prices:
            type: "sql"
            parameters: {query: "SELECT id, price FROM raw.prices"}
          Both:
            type: "join"
            sources: [Orders, Prices]
            parameters:
              mainTable: Orders
              mainTableAlias: o
              joins: [[Prices, p, Left]]
              joinExpressions: [['"o"."ITEM" = "p"."ID"', o_Left_p]]
              columnMappings: [[o.QTY, QTY], [p.PRICE, EACH]]
          Calc:
            type: "calculator"
            sources: [Both]
            parameters: {includeInputColumns: "No", calculations: [['"QTY" * "EACH"', NET], ['"NET" * 1.2', GROSS]]}
        variables:
          layer: {defaultValue: GOLD}
  reads: [raw.orders, raw.prices]
  writes: [gold.sales, gold.scratch]
  columns: [raw.orders.qty -> gold.sales.total, raw.prices.price -> gold.sales.total]
  indirect: [raw.orders.item -> gold.sales JOIN, raw.prices.id -> gold.sales JOIN]
  executes: [night.orch.yaml -> sales.tran.yaml]
  gaps: []

- id: matillion-json-export
  kind: matillion
  why: An export names no types, so components are known by their parameters.
  files:
    export.json: |
      {"dbEnvironment": "redshift", "jobsTree": {"children": [{"jobs": [{"id": 1, "name": "Latest"}]}]},
       "transformationJobs": [{"id": 1, "connectors": {"8": {"sourceID": 2, "targetID": 3}, "9": {"sourceID": 3, "targetID": 4}}, "components": {
        "2": {"parameters": {"1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "In"}}}}},
                             "2": {"name": "Table Name", "elements": {"1": {"values": {"1": {"value": "visits"}}}}},
                             "3": {"name": "Column Names", "elements": {"1": {"values": {"1": {"value": "day"}}}}}}},
        "3": {"parameters": {"1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Max"}}}}},
                             "2": {"name": "Aggregations", "elements": {"1": {"values": {"1": {"value": "day"}, "2": {"value": "Max"}}}}}}},
        "4": {"parameters": {"1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Out"}}}}},
                             "2": {"name": "Target Table Name", "elements": {"1": {"values": {"1": {"value": "latest"}}}}}}}}}]}
  reads: [visits]
  writes: [latest]
  columns: [visits.day -> latest.max_day]
  subtypes: {visits.day -> latest.max_day: AGGREGATION}
  jobs: [export.json#Latest reads visits, export.json#Latest writes latest]

- id: control-m-conditions-across-xml-and-json
  kind: control-m
  why: A job waits for those that add its condition, in any file, and not for one that removes it.
  files:
    host.xml: |
      <DEFTABLE><SMART_FOLDER FOLDER_NAME="PAY">
        <JOB JOBNAME="CALC" MEMNAME="PAYRUN" MEMLIB="PROD.JCL" TASKTYPE="Job"><OUTCOND NAME="CALC-OK" SIGN="+"/></JOB>
        <JOB JOBNAME="RESET" TASKTYPE="Dummy"><OUTCOND NAME="CALC-OK" SIGN="-"/></JOB>
      </SMART_FOLDER></DEFTABLE>
    PAYRUN.jcl: |
      //PAYJOB JOB (1)
      //NOOP   EXEC PGM=IEFBR14
    load.sql: INSERT INTO mart.pay (id) SELECT id FROM raw.pay;
    open.json: |
      {"Db": {"Type": "ConnectionProfile:Database:PostgreSQL", "Password": "Zq7wXk2pLm"},
       "Ship": {"Type": "Folder", "Variables": [{"Day": "monday"}],
        "Get": {"Type": "Job:FileTransfer", "FileTransfers": [{"Src": "/out/%%Day.csv", "Dest": "/in/pay.csv"}],
                "Wait": {"Type": "WaitForEvents", "Events": [{"Event": "CALC-OK"}, "OR", {"Event": "BY-HAND"}]}},
        "Load": {"Type": "Job:Database:SQLScript", "SQLScript": "/opt/load.sql", "ConnectionProfile": "Db"},
        "Flow": {"Type": "Flow", "Sequence": ["Get", "Load"]}}}
  reads: [raw.pay, /out/monday.csv]
  writes: [mart.pay, /in/pay.csv]
  executes: [host.xml#PAY/CALC -> PAYRUN.jcl#PAYJOB, open.json#Ship/Load -> load.sql]
  relations:
    - PAYRUN.jcl#PAYJOB schedules PAYRUN.jcl#PAYJOB.NOOP
    - host.xml#PAY schedules host.xml#PAY/CALC
    - host.xml#PAY schedules host.xml#PAY/RESET
    - open.json#Ship schedules open.json#Ship/Get
    - open.json#Ship schedules open.json#Ship/Load
    - open.json#Ship/Get depends_on host.xml#PAY/CALC
    - open.json#Ship/Load depends_on open.json#Ship/Get
  gaps: ["job_not_found open.json:4"]
  absent: [Zq7wXk2pLm]

- id: pick-files-by-their-variables
  kind: pick
  why: The verbs give the direction, a subroutine at the end opens a file, and a comment or a mere OPEN is no edge.
  files:
    BP/POST.ORDERS: |
      * READ X FROM F.AUDIT, 1 ELSE STOP
      OPEN "","ORDERS" TO F.ORD ELSE STOP
      OPEN "AUDIT" TO F.AUDIT ELSE STOP ;* WRITE X ON F.AUDIT, 1
      GOSUB 100
      EXECUTE "SELECT CUSTOMERS WITH CITY = ":TOWN CAPTURING OUT
      READ REC FROM F.ORD, ID THEN WRITE REC<2> ON F.LEDGER, ID
      CALL TIDY.UP(ID)
      STOP
      100 NAME = "LEDGER"
      OPEN NAME TO F.LEDGER ELSE STOP
      RETURN
    BP/TIDY.UP: |
      SUBROUTINE TIDY.UP(ID)
      CRT ID
      DELETE F.SHARED, ID
  reads: [ORDERS, CUSTOMERS]
  writes: [LEDGER]
  names: [pick://default CUSTOMERS, pick://default LEDGER, pick://default ORDERS]
  executes: [BP/POST.ORDERS -> BP/TIDY.UP]
  gaps: ["name_unknown BP/TIDY.UP:3"]

- id: logs-fold-by-shape-and-keep-no-literal
  kind: log
  why: Statements that differ in their literals are one job; a failed statement, the catalog and prose give no edge.
  files:
    postgresql.log: |
      2026-01-05 02:00:01 UTC [71] etl@shop LOG:  statement: INSERT INTO mart.vip (id)
      	SELECT id FROM raw.people WHERE email = 'ana@example.org' AND tier IN (1, 2, 3)
      2026-01-05 02:00:02 UTC [71] etl@shop LOG:  execute s1: insert into mart.vip (id) select id from raw.people where email = $1 and tier in (4)
      2026-01-05 02:00:02 UTC [71] etl@shop DETAIL:  parameters: $1 = 'ana@example.org'
      2026-01-05 02:00:03 UTC [71] etl@shop STATEMENT:  SELECT x FROM failed
      2026-01-05 02:00:04 UTC [71] etl@shop LOG:  statement: SELECT relname FROM pg_catalog.pg_class
    general.log: "260105  2:00:01\t     9 Init DB\tcrm\n\t\t     9 Query\tUPDATE leads SET note = \"it\\'s ana@example.org\" WHERE id = 7\n"
    app.log: |
      10:00:00 INFO  menu: Select a plan from the list
      10:00:01 DEBUG Hibernate: select u.name from users u where u.id=?
  reads: [shop.raw.people, users]
  writes: [shop.mart.vip, crm.leads]
  jobs:
    - postgresql.log#insert mart.vip reads raw.people
    - postgresql.log#insert mart.vip writes mart.vip
    - general.log#update leads writes crm.leads
    - app.log#select users reads users
  columns: [shop.raw.people.id -> shop.mart.vip.id]
  gaps: []
  absent: [ana@example.org]

- id: talend-file-list-join-and-reshaping
  kind: talend
  why: A list's folder and mask name the files, and columns pass tJoin, tReplace, tNormalize and tXMLMap into a dimension.
  files:
    load_0.1.item: |
      <ProcessType>
        <node componentName="tFileList"><elementParameter name="UNIQUE_NAME" value="tFileList_1"/>
          <elementParameter name="DIRECTORY" value='"/in"'/>
          <elementParameter name="FILES"><elementValue elementRef="FILEMASK" value='"*.csv"'/></elementParameter></node>
        <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="a"/>
          <elementParameter name="FILENAME" value='((String)globalMap.get("tFileList_1_CURRENT_FILEPATH"))'/>
          <metadata connector="FLOW" name="a"><column name="code"/><column name="tags"/></metadata></node>
        <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="b"/>
          <elementParameter name="FILENAME" value='"/ref/cities.csv"'/>
          <metadata connector="FLOW" name="b"><column name="code"/><column name="doc"/></metadata></node>
        <node componentName="tJoin"><elementParameter name="UNIQUE_NAME" value="join"/>
          <elementParameter name="USE_LOOKUP_COLS" value="true"/>
          <elementParameter name="LOOKUP_COLS"><elementValue elementRef="OUTPUT_COLUMN" value="about"/><elementValue elementRef="LOOKUP_COLUMN" value="row2.doc"/></elementParameter>
          <elementParameter name="JOIN_KEY"><elementValue elementRef="INPUT_COLUMN" value="code"/><elementValue elementRef="LOOKUP_COLUMN" value="row2.code"/></elementParameter>
          <metadata connector="FLOW" name="join"><column name="code"/><column name="tags"/><column name="about"/><column name="unset"/></metadata></node>
        <node componentName="tReplace"><elementParameter name="UNIQUE_NAME" value="tidy"/>
          <elementParameter name="SUBSTITUTIONS"><elementValue elementRef="INPUT_COLUMN" value="code"/></elementParameter></node>
        <node componentName="tNormalize"><elementParameter name="UNIQUE_NAME" value="split"/><elementParameter name="NORMALIZE_COLUMN" value="tags"/></node>
        <node componentName="tXMLMap"><elementParameter name="UNIQUE_NAME" value="map"/>
          <metadata connector="FLOW" name="out"><column name="code"/><column name="city"/><column name="body"/><column name="unset"/></metadata>
          <nodeData><inputTrees name="row5"><nodes name="code"/></inputTrees>
          <outputTrees name="out"><nodes name="code" expression="row5.code"/><nodes name="city" expression="[row5.about:/city/name]"/>
            <nodes name="body" expression=""><children name="root"><children name="tag" expression="row5.tags"/></children></nodes>
            <nodes name="unset" expression="row5.unset"/></outputTrees></nodeData></node>
        <node componentName="tMysqlSCD"><elementParameter name="UNIQUE_NAME" value="dim"/><elementParameter name="TABLE" value='"dim_city"'/>
          <elementParameter name="USE_L3" value="true"/><elementParameter name="L3_FIELDS">
            <elementValue elementRef="CURRENT_VALUE" value="city"/><elementValue elementRef="PREV_VALUE" value="was"/></elementParameter>
          <metadata connector="FLOW" name="dim"><column name="code"/><column name="city"/><column name="body"/><column name="unset"/><column name="scd_start"/><column name="was"/></metadata></node>
        <connection connectorName="ITERATE" label="Iterate" source="tFileList_1" target="a"/>
        <connection connectorName="FLOW" label="row2" source="b" target="join"/>
        <connection connectorName="FLOW" label="row1" source="a" target="join"/>
        <connection connectorName="FLOW" label="row3" source="join" target="tidy"/>
        <connection connectorName="FLOW" label="row4" source="tidy" target="split"/>
        <connection connectorName="FLOW" label="row5" source="split" target="map"/>
        <connection connectorName="FLOW" label="out" metaname="out" source="map" target="dim"/>
      </ProcessType>
  reads: [/in/*.csv, /ref/cities.csv]
  writes: [dim_city]
  columns: [/in/*.csv.code -> dim_city.code, /in/*.csv.tags -> dim_city.body, /ref/cities.csv.doc -> dim_city.city, /ref/cities.csv.doc -> dim_city.was]
  indirect: [/in/*.csv.code -> dim_city JOIN, /ref/cities.csv.code -> dim_city JOIN]
  subtypes: {/in/*.csv.code -> dim_city.code: TRANSFORMATION}
  gaps: []

- id: talend-bulk-file-and-load
  kind: talend
  why: One component writes the file that another loads.
  files:
    bulk_0.1.item: |
      <ProcessType>
        <node componentName="tMysqlInput"><elementParameter name="UNIQUE_NAME" value="a"/><elementParameter name="QUERY" value='"select x from raw.t"'/>
          <metadata connector="FLOW" name="a"><column name="x"/></metadata></node>
        <node componentName="tMysqlOutputBulk"><elementParameter name="UNIQUE_NAME" value="b"/><elementParameter name="FILENAME" value='"/out/t.csv"'/>
          <metadata connector="FLOW" name="b"><column name="x"/></metadata></node>
        <node componentName="tMysqlBulkExec"><elementParameter name="UNIQUE_NAME" value="c"/><elementParameter name="FILENAME" value='"/out/t.csv"'/>
          <elementParameter name="TABLE" value='"loaded"'/><metadata connector="FLOW" name="c"><column name="x"/></metadata></node>
        <connection connectorName="FLOW" label="row1" source="a" target="b"/>
      </ProcessType>
  reads: [raw.t]
  writes: [/out/t.csv, loaded]
  columns: [raw.t.x -> /out/t.csv.x, /out/t.csv.x -> loaded.x]
  gaps: []

- id: ssis-file-loop-scopes-and-sinks-without-a-connection
  kind: ssis
  why: >-
    A loop's folder and mask name the files, a variable is the one of the nearest container, a raw file is written, and a
    destination that we do not know is a gap.
  files:
    Load.dtsx: |
      <Executable refId="Package">
        <ConnectionManagers><ConnectionManager refId="csv" CreationName="FLATFILE">
          <PropertyExpression Name="ConnectionString">@[User::file]</PropertyExpression>
          <ObjectData><ConnectionManager ConnectionString="/stale.csv"/></ObjectData></ConnectionManager></ConnectionManagers>
        <Variables><Variable ObjectName="file"><VariableValue>/stale.csv</VariableValue></Variable></Variables>
        <Executables>
          <Executable ObjectName="Each">
            <ForEachEnumerator><ObjectData><ForEachFileEnumeratorProperties>
              <FEFEProperty Folder="/in"/><FEFEProperty FileSpec="*.csv"/><FEFEProperty FileNameRetrievalType="0"/>
            </ForEachFileEnumeratorProperties></ObjectData></ForEachEnumerator>
            <Executables><Executable ObjectName="Flow"><ObjectData><pipeline><components>
              <component refId="S" name="Source"><connections><connection connectionManagerID="csv"/></connections>
                <outputs><output refId="S.out"><outputColumns><outputColumn lineageId="S.a" name="a" externalMetadataColumnId="S.e"/></outputColumns>
                <externalMetadataColumns><externalMetadataColumn refId="S.e" name="a"/></externalMetadataColumns></output></outputs></component>
              <component refId="M" name="Multicast"><inputs><input refId="M.in"/></inputs>
                <outputs><output refId="M.1" synchronousInputId="M.in"/><output refId="M.2" synchronousInputId="M.in"/></outputs></component>
              <component refId="R" name="Raw"><properties><property name="AccessMode">0</property><property name="FileName">/out/a.raw</property></properties>
                <inputs><input refId="R.in"><inputColumns><inputColumn refId="R.1" lineageId="S.a" cachedName="a"/></inputColumns></input></inputs></component>
              <component refId="V" name="Vendor"><inputs><input refId="V.in"/></inputs></component>
            </components><paths>
              <path startId="S.out" endId="M.in"/><path startId="M.1" endId="R.in"/><path startId="M.2" endId="V.in"/>
            </paths></pipeline></ObjectData></Executable></Executables>
            <ForEachVariableMappings><ForEachVariableMapping VariableName="User::file"/></ForEachVariableMappings>
          </Executable>
          <Executable ObjectName="One"><Variables><Variable ObjectName="sql"><VariableValue>DELETE FROM one</VariableValue></Variable></Variables>
            <ObjectData><SqlTaskData SqlStmtSourceType="Variable" SqlStatementSource="User::sql"/></ObjectData></Executable>
          <Executable ObjectName="Two"><Variables><Variable ObjectName="sql"><VariableValue>DELETE FROM two</VariableValue></Variable></Variables>
            <ObjectData><SqlTaskData SqlStmtSourceType="Variable" SqlStatementSource="User::sql"/></ObjectData></Executable>
        </Executables>
      </Executable>
  reads: [/in/*.csv]
  writes: [/out/a.raw, one, two]
  columns: [/in/*.csv.a -> /out/a.raw.a]
  gaps: ["operation_unsupported Load.dtsx:19"]

- id: datastage-code-around-a-job
  kind: datastage
  why: A job runs a command before its stages and a routine after them, and may have BASIC of its own.
  files:
    prepare.sh: "cp /in/a.dat /work/a.dat\n"
    export.dsx: |
      BEGIN DSJOB
         Identifier "Load"
         BEGIN DSRECORD
            Identifier "ROOT"
            BeforeSubr "DSU.ExecSH\\sh prepare.sh"
            AfterSubr "DSU.Publish\\now"
            JobControlCode "Call Other()"
         END DSRECORD
      END DSJOB
  reads: [/in/a.dat]
  writes: [/work/a.dat]
  executes: [export.dsx#Load -> prepare.sh]
  gaps: ["operation_unsupported export.dsx:6", "operation_unsupported export.dsx:7"]

- id: control-m-dummies-and-commands-around-a-job
  kind: control-m
  why: A dummy keeps its script's name but runs nothing, and a command may run before or after a job.
  files:
    host.xml: |
      <DEFTABLE><FOLDER FOLDER_NAME="PAY">
        <JOB JOBNAME="OFF" MEMNAME="main.sh" TASKTYPE="Dummy"/>
        <JOB JOBNAME="ON" MEMNAME="main.sh" TASKTYPE="Job"><VARIABLE NAME="%%POSTCMD" VALUE="sh after.sh"/></JOB>
      </FOLDER></DEFTABLE>
    open.json: |
      {"Ship": {"Type": "Folder",
        "Off": {"Type": "Job:Script", "FileName": "main.sh", "RunAsDummy": true},
        "On": {"Type": "Job:Script", "FileName": "main.sh", "PreCommand": "sh before.sh"}}}
    before.sh: "cp /a.dat /b.dat\n"
    main.sh: "cp /b.dat /c.dat\n"
    after.sh: "cp /c.dat /d.dat\n"
  reads: [/a.dat]
  writes: [/b.dat, /c.dat, /d.dat]
  executes: [host.xml#PAY/ON -> main.sh, host.xml#PAY/ON -> after.sh, open.json#Ship/On -> main.sh, open.json#Ship/On -> before.sh]
  gaps: []

- id: matillion-snowflake-jobs-kept-in-git
  kind: matillion
  why: Snowflake's components call every table the target. Hidden parameters have no effect, and a grid is a gap.
  files:
    Move.TRANSFORMATION: |
      {"info": {"name": "Move"}, "job": {
       "connectors": {"1": {"sourceID": 1, "targetID": 2}, "2": {"sourceID": 2, "targetID": 3}, "3": {"sourceID": 2, "targetID": 4}, "4": {"sourceID": 2, "targetID": 5}},
       "components": {
        "1": {"implementationID": 1, "parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "In"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "VISITS"}}}}},
          "3": {"name": "Column Names", "elements": {"1": {"values": {"1": {"value": "DAY"}}}}}}},
        "2": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Both"}}}}}}},
        "3": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Out"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "DAYS"}}}}},
          "3": {"name": "Column Mapping", "elements": {"1": {"values": {"1": {"value": "DAY"}, "2": {"value": "SEEN"}}}}},
          "4": {"name": "Warehouse"}}},
        "4": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Some"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "PICKED"}}}}},
          "3": {"name": "Column Mapping", "elements": {"1": {"values": {"1": {"type": "GRID", "value": "chosen"}}}}}}},
        "5": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "All"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "COPY"}}}}},
          "3": {"name": "Order By"}}}}}}
    Night.ORCHESTRATION: |
      {"info": {"name": "Night"}, "job": {
       "components": {
        "1": {"implementationID": 1, "parameters": {
          "1": {"name": "Start"}}},
        "2": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Count"}}}}},
          "2": {"name": "Target Table", "visible": false, "elements": {"1": {"values": {"1": {"value": "STALE"}}}}},
          "3": {"name": "SQL Query", "elements": {"1": {"values": {"1": {"value": "SELECT 1 FROM runs"}}}}},
          "4": {"name": "Scalar Variable Mapping"}}},
        "3": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Empty"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "SCRATCH"}}}}}}},
        "4": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Alter"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "UNTOUCHED"}}}}},
          "3": {"name": "Search Optimization Service"}}},
        "5": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Fetch"}}}}},
          "2": {"name": "Source Type"},
          "3": {"name": "Source URL", "elements": {"1": {"values": {"1": {"value": "sftp://files.example.com/v.csv"}}}}},
          "4": {"name": "Source URL", "visible": false, "elements": {"1": {"values": {"1": {"value": "smb://old/v.csv"}}}}},
          "5": {"name": "Target Type"},
          "6": {"name": "Target URL", "elements": {"1": {"values": {"1": {"value": "s3://lake/in/"}}}}},
          "7": {"name": "Target Object Name", "elements": {"1": {"values": {"1": {"value": "v.csv"}}}}}}},
        "6": {"parameters": {
          "1": {"name": "Name", "elements": {"1": {"values": {"1": {"value": "Send"}}}}},
          "2": {"name": "Target Table", "elements": {"1": {"values": {"1": {"value": "DAYS"}}}}},
          "3": {"name": "S3 Object Prefix", "elements": {"1": {"values": {"1": {"value": "s3://lake/out/"}}}}},
          "4": {"name": "File Prefix", "elements": {"1": {"values": {"1": {"value": "days.csv"}}}}}}}}}}
  reads: [visits, runs, "sftp://files.example.com/v.csv"]
  writes: [days, picked, copy, scratch, "s3://lake/in/v.csv", "s3://lake/out/days.csv"]
  columns: [visits.day -> days.seen, visits.day -> copy.day]
  gaps: ["operation_unsupported Move.TRANSFORMATION:15", "operation_unsupported Night.ORCHESTRATION:13", "star_unresolved Night.ORCHESTRATION:25"]

- id: matillion-reshaping-and-merge
  kind: matillion
  why: Columns pass nested data, a split, an offset and a comparison into a merge. A pipeline is named without its suffix.
  files:
    night.orch.yaml: |
      type: "orchestration"
      version: "1.0"
      pipeline:
        components:
          Load: {type: s3-load, parameters: {s3ObjectPrefix: "s3://lake", pattern: 'in/.*\.json', targetTable: RAW}}
          Tidy: {type: sql-script, parameters: {sqlScript: DELETE FROM scratch}}
          Run: {type: run-transformation, parameters: {transformationJob: people/merge}}
    people/merge.tran.yaml: |
      type: "transformation"
      version: "1.0"
      pipeline:
        components:
          Raw: {type: table-input, parameters: {targetTable: RAW, columnNames: [ID, DOC, SEEN]}}
          Old: {type: table-input, parameters: {targetTable: OLD, columnNames: [ID, TOWN]}}
          Nested:
            type: extract-nested-data-sf
            sources: [Raw]
            parameters: {columns: [{name: address, columnName: DOC, aliasName: ADDRESS, include: "true"}]}
          Split: {type: split-field, sources: [Nested], parameters: {inputColumn: ADDRESS, outputColumns: [["2", CITY]]}}
          Named: {type: rename, sources: [Split], parameters: {includeInputColumns: "Yes", columnMapping: [[CITY, TOWN]]}}
          Next: {type: lead-lag, sources: [Named], parameters: {functions: [[Lead, SEEN, "1", UNTIL]]}}
          Changes:
            type: detect-changes
            sources: [Next, Old]
            parameters:
              masterTable: Old
              matchKeys: [ID]
              compareColumns: [TOWN]
              outputColumnMapping: [[compare_ID, ID], [compare_TOWN, TOWN], [master_TOWN, WAS], [compare_UNTIL, UNTIL]]
              indicatorColumn: HOW
          Merge:
            type: table-update
            sources: [Changes]
            parameters:
              targetTable: PEOPLE
              targetAlias: t
              sourceAlias: s
              joinExpression: [['"s"."ID" = "t"."ID"', Case]]
              whenMatched: [["true", Update]]
              updateMapping: [[TOWN, TOWN], [WAS, FORMER], [UNTIL, UNTIL]]
              includeNotMatched: "No"
              insertMapping: [[ID, ID]]
  reads: ["s3://lake/in/*.json", old]
  writes: [raw, scratch, people]
  columns: [raw.doc -> people.town, old.town -> people.former, raw.seen -> people.until]
  indirect: [raw.id -> people JOIN, old.id -> people JOIN, people.id -> people JOIN]
  executes: [night.orch.yaml -> people/merge.tran.yaml]
  gaps: ["operation_unsupported night.orch.yaml:5"]

- id: matillion-rows-to-values-and-back
  kind: matillion
  why: A flattened array, a transposition, the last of a group and a map of values each keep their columns' origins.
  files:
    a.tran.yaml: |
      type: "transformation"
      version: "1.0"
      pipeline:
        components:
          In: {type: table-input, parameters: {targetTable: WIDE, columnNames: [SHOP, DOC, Q1]}}
          Flat:
            type: flatten-variant
            sources: [In]
            parameters: {columnFlattens: [[DOC, later, L]], columnMapping: [[L, q2, NUMBER, Q2]]}
          Narrow:
            type: transpose-columns
            sources: [Flat]
            parameters: {ordinaryColumns: [SHOP], rowLabelName: Q, outputColumns: [[SOLD, NUMBER]], columnToRowMapping: [[one, Q1], [two, Q2]]}
          Last: {type: first-last, sources: [Narrow], parameters: {groupingColumns: [SHOP], firstLastColumns: [[SOLD, Last]]}}
          Size: {type: map-values, sources: [Last], parameters: {valueMap: [[SHOP, Is, Equal to, "1", big]], columnName: SIZE}}
          Out: {type: create-view, sources: [Size], parameters: {viewName: LATEST}}
  reads: [wide]
  writes: [latest]
  columns: [wide.shop -> latest.shop, wide.q1 -> latest.sold, wide.doc -> latest.sold]
  indirect: [wide.shop -> latest GROUP_BY, wide.shop -> latest.size CONDITIONAL]
  gaps: []

- id: datastage-changes-keys-and-parameter-sets
  kind: datastage
  why: A link reads two files, named by a parameter set. Columns pass a change capture, a key generator and a funnel's mapping.
  files:
    sets/Paths.dsx: |
      BEGIN DSPARAMETERSETS
         BEGIN DSRECORD
            Identifier "Paths"
            Parameters "C"
            BEGIN DSSUBRECORD
               Name "dir"
               Default "/in"
            END DSSUBRECORD
         END DSRECORD
      END DSPARAMETERSETS
    load.dsx: |
      BEGIN DSJOB
         Identifier "Load"
         BEGIN DSRECORD
            Identifier "ROOT"
            Parameters "C"
            BEGIN DSSUBRECORD
               Name "Paths"
               ParamType "13"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "A"
            StageType "PxSequentialFile"
            OutputPins "A1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "A1"
            Name "after"
            Partner "C|C1"
            Properties "C"
            BEGIN DSSUBRECORD
               Name "file"
               Value "\(2)\(2)0\(1)\(3)file\(2)#Paths.dir#/north.txt\(2)0\(1)\(3)file\(2)#Paths.dir#/south.txt\(2)0"
            END DSSUBRECORD
            Columns "C"
            BEGIN DSSUBRECORD
               Name "ID"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "PAY"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "B"
            StageType "PxSequentialFile"
            OutputPins "B1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "B1"
            Name "before"
            Partner "C|C2"
            Properties "C"
            BEGIN DSSUBRECORD
               Name "file"
               Value "\(2)\(2)0\(1)\(3)file\(2)/old.txt\(2)0"
            END DSSUBRECORD
            Columns "C"
            BEGIN DSSUBRECORD
               Name "ID"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "PAY"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "C"
            StageType "PxChangeCapture"
            InputPins "C1|C2"
            OutputPins "C3"
            Properties "C"
            BEGIN DSSUBRECORD
               Name "key"
               Value "\(2)\(2)0\(1)\(3)key\(2)ID\(2)0"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "value"
               Value "\(2)\(2)0\(1)\(3)value\(2)PAY\(2)0"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "C1"
            Partner "A|A1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "C2"
            Partner "B|B1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "C3"
            Name "changed"
            Partner "K|K1"
            Columns "C"
            BEGIN DSSUBRECORD
               Name "PAY"
               Derivation "after.PAY"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "CODE"
               Derivation "ChangeCode()"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "K"
            StageType "PxSurrogateKeyGenerator"
            InputPins "K1"
            OutputPins "K2"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "K1"
            Partner "C|C3"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "K2"
            Name "keyed"
            Partner "F|F1"
            Columns "C"
            BEGIN DSSUBRECORD
               Name "SK"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "PAY"
               Derivation "changed.PAY"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "CODE"
               Derivation "changed.CODE"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "F"
            StageType "PxFunnel"
            InputPins "F1"
            OutputPins "F2"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "F1"
            Partner "K|K2"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "F2"
            Name "all"
            Partner "T|T1"
            Columns "C"
            BEGIN DSSUBRECORD
               Name "SK"
               Derivation "SK"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "WAGE"
               Derivation "PAY"
            END DSSUBRECORD
            BEGIN DSSUBRECORD
               Name "CODE"
               Derivation "CODE"
            END DSSUBRECORD
         END DSRECORD
         BEGIN DSRECORD
            Identifier "T"
            StageType "PxSequentialFile"
            InputPins "T1"
         END DSRECORD
         BEGIN DSRECORD
            Identifier "T1"
            Partner "F|F2"
            Properties "C"
            BEGIN DSSUBRECORD
               Name "file"
               Value "\(2)\(2)0\(1)\(3)file\(2)/out.txt\(2)0"
            END DSSUBRECORD
         END DSRECORD
      END DSJOB
  reads: [/in/north.txt, /in/south.txt, /old.txt]
  writes: [/out.txt]
  columns: [/in/north.txt.PAY -> /out.txt.WAGE, /in/south.txt.PAY -> /out.txt.WAGE]
  indirect:
    - /in/north.txt.ID -> /out.txt JOIN
    - /in/north.txt.ID -> /out.txt.CODE CONDITIONAL
    - /in/north.txt.PAY -> /out.txt.CODE CONDITIONAL
    - /in/south.txt.ID -> /out.txt JOIN
    - /in/south.txt.ID -> /out.txt.CODE CONDITIONAL
    - /in/south.txt.PAY -> /out.txt.CODE CONDITIONAL
    - /old.txt.ID -> /out.txt JOIN
    - /old.txt.ID -> /out.txt.CODE CONDITIONAL
    - /old.txt.PAY -> /out.txt.CODE CONDITIONAL
  gaps: []

- id: ssis-procedure-without-exec
  kind: ssis
  why: A batch may start with a procedure's bare name.
  files:
    procedures.sql: |
      CREATE PROCEDURE audit.begin_run @id int AS INSERT INTO audit.runs (id) VALUES (@id)
      GO
      CREATE PROCEDURE audit.tidy AS DELETE FROM audit.old
    Load.dtsx: |
      <Executable><Executables>
        <Executable ObjectName="One"><ObjectData><SqlTaskData SqlStatementSource="audit.begin_run ?"/></ObjectData></Executable>
        <Executable ObjectName="Two"><ObjectData><SqlTaskData SqlStatementSource=" [audit].[tidy]"/></ObjectData></Executable>
        <Executable ObjectName="Three"><ObjectData><SqlTaskData SqlStatementSource="SELECT 1 FROM audit.state"/></ObjectData></Executable>
      </Executables></Executable>
  reads: [audit.state]
  writes: [audit.runs, audit.old]
  executes: [Load.dtsx#One -> procedures.sql#audit.begin_run, Load.dtsx#Two -> procedures.sql#audit.tidy]
  gaps: []

- id: talend-document-field-and-children-in-a-row
  kind: talend
  why: A JSON field holds the columns of its tree. A flow with no columns between child jobs only orders them.
  files:
    child_0.1.item: <ProcessType/>
    send_0.1.item: |
      <ProcessType>
        <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="a"/><elementParameter name="FILENAME" value="&quot;/a.txt&quot;"/>
          <metadata connector="FLOW" name="a"><column name="id"/><column name="net"/><column name="unused"/></metadata></node>
        <node componentName="tWriteJSONField"><elementParameter name="UNIQUE_NAME" value="b"/><elementParameter name="JSONFIELD" value="body"/>
          <elementParameter name="LOOP"><elementValue elementRef="COLUMN" value=""/><elementValue elementRef="COLUMN" value="net"/></elementParameter>
          <elementParameter name="GROUPBYS"><elementValue elementRef="OUTPUT_COLUMN" value="key"/><elementValue elementRef="INPUT_COLUMN" value="id"/></elementParameter>
          <metadata connector="FLOW" name="b"><column name="key"/><column name="body"/></metadata></node>
        <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="c"/><elementParameter name="FILENAME" value="&quot;/c.txt&quot;"/>
          <metadata connector="FLOW" name="c"><column name="key"/><column name="body"/></metadata></node>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="d"/><elementParameter name="PROCESS" value="child"/></node>
        <node componentName="tRunJob"><elementParameter name="UNIQUE_NAME" value="e"/><elementParameter name="PROCESS" value="child"/></node>
        <connection connectorName="FLOW" label="row1" source="a" target="b"/>
        <connection connectorName="FLOW" label="row2" source="b" target="c"/>
        <connection connectorName="FLOW" label="row3" source="d" target="e"/>
      </ProcessType>
  reads: [/a.txt]
  writes: [/c.txt]
  columns: [/a.txt.id -> /c.txt.key, /a.txt.net -> /c.txt.body]
  indirect: [/a.txt.id -> /c.txt GROUP_BY]
  executes: [send_0.1.item -> child_0.1.item]
  gaps: []

- id: ssis-file-moved-to-a-folder-or-a-name
  kind: ssis
  why: A file keeps its name in a folder, and a destination that is a file's name gets no second one.
  files:
    Move.dtsx: |
      <Executable>
        <ConnectionManager ObjectName="in" CreationName="FILE"><ObjectData><C ConnectionString="/in/a.dat"/></ObjectData></ConnectionManager>
        <ConnectionManager ObjectName="done" CreationName="FILE"><ObjectData><C ConnectionString="/done/a.dat"/></ObjectData></ConnectionManager>
        <ConnectionManager ObjectName="old" CreationName="FILE"><ObjectData><C ConnectionString="/old"/></ObjectData></ConnectionManager>
        <ConnectionManager ObjectName="spare" CreationName="FILE"><ObjectData><C ConnectionString="/spare/"/></ObjectData></ConnectionManager>
        <Executables>
          <Executable ObjectName="A"><ObjectData><FileSystemData TaskOperationType="MoveFile" TaskSourcePath="in" TaskDestinationPath="done"/></ObjectData></Executable>
          <Executable ObjectName="B"><ObjectData><FileSystemData TaskOperationType="MoveFile" TaskSourcePath="in" TaskDestinationPath="old"/></ObjectData></Executable>
          <Executable ObjectName="C"><ObjectData><FileSystemData TaskSourcePath="in" TaskDestinationPath="spare"/></ObjectData></Executable>
        </Executables>
      </Executable>
  reads: [/in/a.dat]
  writes: [/done/a.dat, /old/a.dat, /spare/a.dat]
  gaps: []

- id: ssis-name-that-a-query-gives-a-variable
  kind: ssis
  why: Each container binds its own name. A build's copy of a package that is gone is not read.
  files:
    obj/Development/Old.dtsx: |
      <Executable><Executables><Executable ObjectName="Clear"><ObjectData>
        <SqlTaskData SqlStatementSource="DELETE FROM dbo.stale"/></ObjectData></Executable></Executables></Executable>
    Load.dtsx: |
      <Executable><Executables>
        <Executable ObjectName="Birds"><Executables>
          <Executable ObjectName="Name"><ObjectData><SqlTaskData SqlStatementSource="select 'birds' as name">
            <ResultBinding DtsVariableName="User::target"/></SqlTaskData></ObjectData></Executable>
          <Executable ObjectName="Clear">
            <PropertyExpression Name="SqlStatementSource">"DELETE FROM " + @[User::target]</PropertyExpression>
            <ObjectData><SqlTaskData/></ObjectData></Executable>
        </Executables></Executable>
        <Executable ObjectName="Any"><Executables>
          <Executable ObjectName="Name"><ObjectData><SqlTaskData SqlStatementSource="select name from dbo.chores">
            <ResultBinding DtsVariableName="User::target"/></SqlTaskData></ObjectData></Executable>
          <Executable ObjectName="Clear">
            <PropertyExpression Name="SqlStatementSource">"DELETE FROM " + @[User::target]</PropertyExpression>
            <ObjectData><SqlTaskData/></ObjectData></Executable>
        </Executables></Executable>
      </Executables></Executable>
  reads: [dbo.chores]
  writes: [dbo.birds]
  gaps: [name_unknown Load.dtsx:13]
