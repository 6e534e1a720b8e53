- id: ssis-roles-and-citations
  kind: ssis
  why: >-
    A condition only decides, a split filters both of its outputs, and an aggregate has its keys. Each edge cites its own
    expression. Names are edited where they bind to a table, also those that nothing maps and that a variable holds.
  files:
    Load.dtsx: |
      <Executable><Variables><Variable ObjectName="target"><VariableValue>dbo.totals</VariableValue></Variable></Variables>
      <Executables><Executable ObjectName="Flow"><ObjectData><pipeline><components>
      <component name="Source"><properties><property name="AccessMode">0</property>
      <property name="OpenRowset">[dbo].[orders]</property></properties>
      <outputs><output refId="S"><outputColumns>
      <outputColumn lineageId="S.1" name="Shop" externalMetadataColumnId="e1"/>
      <outputColumn lineageId="S.2" name="Net" externalMetadataColumnId="e2"/>
      <outputColumn lineageId="S.3" name="Is Paid" externalMetadataColumnId="e3"/>
      </outputColumns><externalMetadataColumns>
      <externalMetadataColumn refId="e1" name="shop"/>
      <externalMetadataColumn refId="e2" name="net"/>
      <externalMetadataColumn refId="e3" name="paid"/>
      <externalMetadataColumn refId="e4" name="note"/>
      </externalMetadataColumns></output></outputs></component>
      <component name="Derive"><inputs><input refId="D.in"><inputColumns>
      <inputColumn refId="D.i" lineageId="S.3" cachedName="Is Paid"/></inputColumns></input></inputs>
      <outputs><output refId="D" synchronousInputId="D.in"><outputColumns><outputColumn lineageId="D.1" name="Due"><properties>
      <property name="Expression">[ISNULL]([Is Paid]) ? (DT_NUMERIC,8,2)#{S.2} : NULL(DT_NUMERIC,8,2)</property>
      <property name="FriendlyExpression">ISNULL([Is Paid]) ? (DT_NUMERIC,8,2)Net : NULL(DT_NUMERIC,8,2)</property>
      </properties></outputColumn></outputColumns></output></outputs></component>
      <component name="Split"><inputs><input refId="F.in"/></inputs><outputs>
      <output refId="F.1" synchronousInputId="F.in"><properties>
      <property name="Expression">#{S.2} &lt; @[User::limit]</property></properties></output>
      <output refId="F.2" synchronousInputId="F.in"><properties><property name="IsDefaultOut">true</property></properties></output>
      </outputs></component>
      <component name="Sum"><inputs><input refId="A.in"/></inputs><outputs><output refId="A"><outputColumns>
      <outputColumn lineageId="A.1"><properties><property name="AggregationType">0</property><property name="AggregationColumnId">#{S.1}</property></properties></outputColumn>
      <outputColumn lineageId="A.2"><properties><property name="AggregationType">4</property><property name="AggregationColumnId">#{D.1}</property></properties></outputColumn>
      <outputColumn lineageId="A.3"><properties><property name="AggregationType">2</property><property name="AggregationColumnId">#{:invalid}</property></properties></outputColumn>
      </outputColumns></output></outputs></component>
      <component name="Store"><properties><property name="AccessMode">4</property><property name="OpenRowsetVariable">User::target</property></properties>
      <inputs><input refId="W.in"><inputColumns><inputColumn refId="W.1" lineageId="A.1" externalMetadataColumnId="w1"/>
      <inputColumn refId="W.2" lineageId="A.2" externalMetadataColumnId="w2"/><inputColumn refId="W.3" lineageId="A.3" externalMetadataColumnId="w3"/>
      </inputColumns><externalMetadataColumns>
      <externalMetadataColumn refId="w1" name="store"/>
      <externalMetadataColumn refId="w2" name="due"/>
      <externalMetadataColumn refId="w3" name="orders"/>
      <externalMetadataColumn refId="w4" name="loaded"/>
      </externalMetadataColumns></input></inputs></component>
      </components><paths><path startId="S" endId="D.in"/><path startId="D" endId="F.in"/><path startId="F.2" endId="A.in"/>
      <path startId="A" endId="W.in"/></paths></pipeline></ObjectData></Executable></Executables></Executable>
  reads: [dbo.orders]
  writes: [dbo.totals]
  columns: [dbo.orders.shop -> dbo.totals.store, dbo.orders.net -> dbo.totals.due]
  indirect: [dbo.orders.paid -> dbo.totals.due CONDITIONAL, dbo.orders.net -> dbo.totals FILTER, dbo.orders.shop -> dbo.totals GROUP_BY]
  references: []
  subtypes: {dbo.orders.shop -> dbo.totals.store: IDENTITY, dbo.orders.net -> dbo.totals.due: AGGREGATION}
  lines:
    reads dbo.orders: Load.dtsx:4
    dbo.orders.paid -> dbo.totals.due CONDITIONAL: Load.dtsx:19
    dbo.orders.net -> dbo.totals FILTER: Load.dtsx:23
    dbo.orders.shop -> dbo.totals GROUP_BY: Load.dtsx:27
    dbo.orders.net -> dbo.totals.due: Load.dtsx:28
  editable:
    dbo.orders: Load.dtsx:4:36
    dbo.orders.net: Load.dtsx:11:42
    dbo.orders.note: Load.dtsx:13:42
    dbo.totals: Load.dtsx:1:73
    dbo.totals.due: Load.dtsx:36:42
    dbo.totals.loaded: Load.dtsx:38:42

- id: talend-roles-and-citations
  kind: talend
  why: >-
    Each use of a column in Java is a reference, also behind an XML escape and in a variable that nothing uses. An
    expression that does not parse keeps its columns. Code may use the row of a link further up.
  files:
    load_0.1.item: |
      <ProcessType><context name="D"><contextParameter name="table" value="&quot;sales&quot;"/></context>
      <node componentName="tMysqlInput"><elementParameter name="UNIQUE_NAME" value="in"/>
      <elementParameter name="QUERY" value="&quot;SELECT *&#xD;&#xA; FROM orders&quot;"/>
      <metadata connector="FLOW" name="in">
      <column name="net"/><column name="kind"/><column name="tax"/><column name="note"/></metadata></node>
      <node componentName="tLogRow"><elementParameter name="UNIQUE_NAME" value="log"/></node>
      <node componentName="tMap"><elementParameter name="UNIQUE_NAME" value="map"/><nodeData><inputTables name="o"/>
      <varTables name="Var"><mapperTableEntries name="idle" expression="o.note.trim()"/></varTables>
      <outputTables name="out" activateExpressionFilter="true" expressionFilter="o.net != null &amp;&amp; o.net &gt; 0">
      <mapperTableEntries name="due" expression="&quot;x?&quot;.equals(o.kind) ? (Double) o.net : 0"/>
      <mapperTableEntries name="again" expression="out.due * raw.tax"/>
      <mapperTableEntries name="broken" expression="Math.abs(o.tax +"/>
      </outputTables></nodeData></node>
      <node componentName="tMysqlOutput"><elementParameter name="UNIQUE_NAME" value="write"/>
      <elementParameter name="TABLE" value="context.table"/><metadata connector="FLOW" name="write">
      <column name="due" originalDbColumnName="amount"/><column name="again"/><column name="broken"/></metadata></node>
      <connection connectorName="FLOW" label="raw" source="in" target="log"/>
      <connection connectorName="FLOW" label="o" source="log" target="map"/>
      <connection connectorName="FLOW" label="out" source="map" target="write"/></ProcessType>
  reads: [orders]
  writes: [sales]
  columns: [orders.net -> sales.amount, orders.net -> sales.again, orders.tax -> sales.again, orders.tax -> sales.broken]
  indirect: [orders.kind -> sales.amount CONDITIONAL, orders.kind -> sales.again CONDITIONAL, orders.net -> sales FILTER]
  references: [orders.note]
  gaps: ["syntax_error load_0.1.item:12"]
  lines:
    orders.net -> sales FILTER: load_0.1.item:9
    orders.kind -> sales.amount CONDITIONAL: load_0.1.item:10
    orders.tax -> sales.again: load_0.1.item:11
  editable:
    orders: load_0.1.item:3:69
    orders.net: load_0.1.item:5:15, load_0.1.item:9:78, load_0.1.item:9:103, load_0.1.item:10:87
    orders.note: load_0.1.item:5:76, load_0.1.item:8:69
    sales: load_0.1.item:1:76
    sales.amount: load_0.1.item:16:42

- id: talend-java-statements
  kind: talend
  why: >-
    The test of an if, a switch or a loop decides what is assigned below it. A later assignment that always runs
    replaces an earlier one, and a method that is called on a variable adds to it.
  files:
    load_0.1.item: |
      <ProcessType>
      <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="FILENAME" value='"/in.txt"'/>
      <metadata connector="FLOW" name="in"><column name="a"/><column name="b"/><column name="c"/><column name="d"/></metadata></node>
      <node componentName="tJavaRow"><elementParameter name="UNIQUE_NAME" value="java"/><elementParameter name="CODE" value='
      output_row.last = input_row.a; output_row.last = input_row.b; /* output_row.last = input_row.c; */
      if (input_row.a == null) { output_row.either = input_row.b; } else if (row1.d.isEmpty()) output_row.either = "a;"; else { output_row.either = input_row.c; }
      switch (input_row.b) { case 1: output_row.picked = input_row.d; break; default: throw new RuntimeException("no"); }
      StringBuilder all = new StringBuilder(), spare = null;
      for (String part : input_row.c.split(",")) { all.append(part); }
      output_row.parts = all.toString();
      java.util.Map&lt;String, Long> seen = new java.util.HashMap&lt;String, Long>(); long sum = 0;
      for (int i = 0; i &lt; 3; i++) sum += input_row.d;
      output_row.sum = sum; System.out.println(input_row.a);'/>
      <metadata connector="FLOW" name="java"><column name="last"/><column name="either"/><column name="picked"/><column name="parts"/><column name="sum"/></metadata></node>
      <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="out"/><elementParameter name="FILENAME" value='"/out.txt"'/></node>
      <connection connectorName="FLOW" label="row1" source="in" target="java"/>
      <connection connectorName="FLOW" label="row2" source="java" target="out"/></ProcessType>
  reads: [/in.txt]
  writes: [/out.txt]
  columns:
    - /in.txt.b -> /out.txt.last
    - /in.txt.b -> /out.txt.either
    - /in.txt.c -> /out.txt.either
    - /in.txt.d -> /out.txt.picked
    - /in.txt.c -> /out.txt.parts
    - /in.txt.d -> /out.txt.sum
  indirect:
    - /in.txt.a -> /out.txt.either CONDITIONAL
    - /in.txt.d -> /out.txt.either CONDITIONAL
    - /in.txt.b -> /out.txt.picked CONDITIONAL
    - /in.txt.c -> /out.txt.parts CONDITIONAL
  subtypes: {/in.txt.b -> /out.txt.last: IDENTITY, /in.txt.d -> /out.txt.sum: TRANSFORMATION}
  lines: {/in.txt.a -> /out.txt.either CONDITIONAL: "load_0.1.item:6", /in.txt.d -> /out.txt.sum: "load_0.1.item:12"}
  editable: {/in.txt.a: "load_0.1.item:3:52, load_0.1.item:5:29, load_0.1.item:6:15, load_0.1.item:13:52"}

- id: talend-memory-and-iteration
  kind: talend
  why: Rows come back from memory although their writer stands later in the file, and a loop's row is read from globalMap.
  files:
    load_0.1.item: |
      <ProcessType>
      <node componentName="tHashInput"><elementParameter name="UNIQUE_NAME" value="get"/><elementParameter name="LINK_WITH" value="true"/>
      <elementParameter name="LIST" value="put"/><metadata connector="FLOW" name="get"><column name="a"/></metadata></node>
      <node componentName="tFlowToIterate"><elementParameter name="UNIQUE_NAME" value="loop"/></node>
      <node componentName="tRowGenerator"><elementParameter name="UNIQUE_NAME" value="one"/></node>
      <node componentName="tMap"><elementParameter name="UNIQUE_NAME" value="map"/><nodeData><outputTables name="out">
      <mapperTableEntries name="b" expression='((String)globalMap.get("row2.a"))'/></outputTables></nodeData></node>
      <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="out"/><elementParameter name="FILENAME" value='"/out.txt"'/></node>
      <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="FILENAME" value='"/in.txt"'/>
      <metadata connector="FLOW" name="in"><column name="a"/></metadata></node>
      <node componentName="tHashOutput"><elementParameter name="UNIQUE_NAME" value="put"/></node>
      <connection connectorName="FLOW" label="row1" source="in" target="put"/>
      <connection connectorName="FLOW" label="row2" source="get" target="loop"/>
      <connection connectorName="ITERATE" label="Iterate" source="loop" target="one"/>
      <connection connectorName="FLOW" label="row3" source="one" target="map"/>
      <connection connectorName="FLOW" label="out" source="map" target="out"/></ProcessType>
  reads: [/in.txt]
  writes: [/out.txt]
  columns: [/in.txt.a -> /out.txt.b]

- id: datastage-roles-and-citations
  kind: datastage
  why: >-
    Nested Ifs decide and an aggregator aggregates. A backslash is no escape in BASIC, a link's own variable is no column,
    and a file's rejects come from that file.
  files:
    load.dsx: |
      BEGIN DSJOB
      Identifier "Load"
      BEGIN DSRECORD
      Identifier "S"
      StageType "PxSequentialFile"
      OutputPins "S1|S2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "S1"
      Name "in"
      Partner "T|T1"
      file "/in.txt"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "NET"
      END DSSUBRECORD
      BEGIN DSSUBRECORD
      Name "KIND"
      END DSSUBRECORD
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T"
      StageType "CTransformerStage"
      InputPins "T1"
      OutputPins "T2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T1"
      Partner "S|S1"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T2"
      Name "mid"
      Partner "A|A1"
      Constraint "Not(in.REJECTED) And in.NET > 0"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "DUE"
      Derivation "If (If in.KIND = \"\\\" Then 1 Else 0) = 1 Then in.NET Else 0"
      END DSSUBRECORD
      BEGIN DSSUBRECORD
      Name "GRP"
      Derivation "in.KIND[1,2]"
      END DSSUBRECORD
      END DSRECORD
      BEGIN DSRECORD
      Identifier "A"
      StageType "PxAggregator"
      InputPins "A1"
      OutputPins "A2"
      key "GRP"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "A1"
      Partner "T|T2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "A2"
      Name "sums"
      Partner "W|W1"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "TOTAL"
      Derivation "Mean(mid.DUE)"
      END DSSUBRECORD
      BEGIN DSSUBRECORD
      Name "GRP"
      Derivation "GRP"
      END DSSUBRECORD
      END DSRECORD
      BEGIN DSRECORD
      Identifier "W"
      StageType "OracleConnectorPX"
      InputPins "W1"
      XMLProperties "<Usage>\(A)<TableName type=\'string\'><![CDATA[hr.totals]]></TableName></Usage>"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "W1"
      Partner "A|A2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "S2"
      Name "bad"
      Partner "R|R1"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "rejected"
      END DSSUBRECORD
      END DSRECORD
      BEGIN DSRECORD
      Identifier "R"
      StageType "PxSequentialFile"
      InputPins "R1"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "R1"
      Partner "S|S2"
      file "/bad.txt"
      END DSRECORD
      END DSJOB
  reads: [/in.txt]
  writes: [hr.totals, /bad.txt]
  columns: [/in.txt.NET -> hr.totals.total, /in.txt.KIND -> hr.totals.grp, /in.txt.NET -> /bad.txt.rejected, /in.txt.KIND -> /bad.txt.rejected]
  indirect: [/in.txt.KIND -> hr.totals.total CONDITIONAL, /in.txt.NET -> hr.totals FILTER, /in.txt.KIND -> hr.totals GROUP_BY]
  subtypes: {/in.txt.NET -> hr.totals.total: AGGREGATION, /in.txt.KIND -> hr.totals.grp: TRANSFORMATION}
  lines:
    /in.txt.NET -> hr.totals FILTER: load.dsx:35
    /in.txt.KIND -> hr.totals.total CONDITIONAL: load.dsx:39
    /in.txt.KIND -> hr.totals GROUP_BY: load.dsx:51
    /in.txt.NET -> hr.totals.total: load.dsx:64
  editable:
    /in.txt.NET: load.dsx:15:7, load.dsx:35:37, load.dsx:39:64
    hr.totals: load.dsx:75:66
    hr.totals.total: load.dsx:63:7

- id: matillion-roles-and-citations
  kind: matillion
  why: >-
    Calculations are SQL, and SQL may read another component's rows. A component with no input writes no column, and
    components that feed each other are a gap.
  files:
    a.tran.yaml: |
      type: "transformation"
      version: "1.0"
      pipeline:
        components:
          In: {type: table-input, parameters: {targetTable: ORDERS, columnNames: [SHOP, NET, PAID]}}
          Due:
            type: calculator
            sources: [In]
            parameters:
              calculations:
                - ["IFF(\"PAID\", 0, \"NET\")", DUE]
          Big: {type: sql, sources: [Due], parameters: {query: "SELECT * FROM $T{Due} WHERE NET > 9"}}
          Sum: {type: aggregate, sources: [Big], parameters: {groupings: [SHOP], aggregations: [[DUE, Sum]]}}
          Out: {type: table-output, sources: [Sum], parameters: {targetTable: TOTALS, columnMapping: [[SHOP, STORE], [sum_DUE, DUE]]}}
          Loose: {type: table-output, parameters: {targetTable: SPARE, columnMapping: [[A, B]]}}
          One: {type: filter, sources: [Two]}
          Two: {type: filter, sources: [One]}
  reads: [orders]
  writes: [totals, spare]
  columns: [orders.shop -> totals.store, orders.net -> totals.due]
  indirect: [orders.paid -> totals.due CONDITIONAL, orders.net -> totals FILTER, orders.shop -> totals GROUP_BY]
  subtypes: {orders.net -> totals.due: AGGREGATION}
  gaps: ["reference_not_found a.tran.yaml:16"]
  lines:
    orders.paid -> totals.due CONDITIONAL: a.tran.yaml:11
    orders.net -> totals FILTER: a.tran.yaml:12
    orders.net -> totals.due: a.tran.yaml:13
  editable:
    orders: a.tran.yaml:5:55
    orders.net: a.tran.yaml:5:83, a.tran.yaml:11:34, a.tran.yaml:12:87
    orders.shop: a.tran.yaml:5:77, a.tran.yaml:13:69, a.tran.yaml:14:98
    totals.store: a.tran.yaml:14:104
    spare.b: a.tran.yaml:15:86

- id: datastage-lookup-of-a-file-that-it-writes
  kind: datastage
  why: A server job may look up the hashed file that it fills, which is a cycle of stages and none of links.
  files:
    load.dsx: |
      BEGIN DSJOB
      Identifier "Load"
      BEGIN DSRECORD
      Identifier "H"
      StageType "CHashedFileStage"
      InputPins "H1"
      OutputPins "H2"
      FileName "/seen"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "H1"
      Partner "T|T2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "H2"
      Name "old"
      Partner "T|T1"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "N"
      END DSSUBRECORD
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T"
      StageType "CTransformerStage"
      InputPins "T1"
      OutputPins "T2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T1"
      Partner "H|H2"
      END DSRECORD
      BEGIN DSRECORD
      Identifier "T2"
      Name "new"
      Partner "H|H1"
      Columns "C"
      BEGIN DSSUBRECORD
      Name "M"
      Derivation "old.N + 1"
      END DSSUBRECORD
      END DSRECORD
      END DSJOB
  reads: [/seen]
  writes: [/seen]
  columns: [/seen.N -> /seen.M]

- id: ssis-sort-merge-join-union-and-command
  kind: ssis
  why: Sorted inputs are joined on their first key, a converted column is united with another, and a command takes its parameters in order.
  files:
    Load.dtsx: |
      <Executable><Executables><Executable ObjectName="Flow"><ObjectData><pipeline><components>
      <component name="A"><properties><property name="OpenRowset">dbo.a</property></properties><outputs><output id="10"><outputColumns>
      <outputColumn lineageId="11" name="id"/><outputColumn lineageId="12" name="x"/></outputColumns></output></outputs></component>
      <component name="B"><properties><property name="OpenRowset">dbo.b</property></properties><outputs><output id="20"><outputColumns>
      <outputColumn lineageId="21" name="id"/><outputColumn lineageId="22" name="y"/></outputColumns></output></outputs></component>
      <component name="C"><properties><property name="OpenRowset">dbo.c</property></properties><outputs><output id="25"><outputColumns>
      <outputColumn lineageId="26" name="z"/></outputColumns></output></outputs></component>
      <component name="Sort"><inputs><input id="30"><inputColumns>
      <inputColumn id="31" lineageId="11"><properties><property name="NewSortKeyPosition">-1</property></properties></inputColumn>
      <inputColumn id="32" lineageId="12"><properties><property name="NewSortKeyPosition">0</property></properties></inputColumn></inputColumns></input></inputs>
      <outputs><output id="35"><outputColumns>
      <outputColumn lineageId="36"><properties><property name="SortColumnId">11</property></properties></outputColumn>
      <outputColumn lineageId="37"><properties><property name="SortColumnId">12</property></properties></outputColumn></outputColumns></output></outputs></component>
      <component name="Join"><properties><property name="NumKeyColumns">1</property></properties><inputs>
      <input id="40"><inputColumns><inputColumn id="41" lineageId="36" cachedSortKeyPosition="-1"/><inputColumn id="42" lineageId="37"/></inputColumns></input>
      <input id="43"><inputColumns><inputColumn id="44" lineageId="21" cachedSortKeyPosition="1"/><inputColumn id="45" lineageId="22" cachedSortKeyPosition="2"/></inputColumns></input></inputs>
      <outputs><output id="46"><outputColumns>
      <outputColumn lineageId="47"><properties><property name="InputColumnID">42</property></properties></outputColumn>
      <outputColumn lineageId="48"><properties><property name="InputColumnID">45</property></properties></outputColumn></outputColumns></output></outputs></component>
      <component name="Convert"><inputs><input id="50"/></inputs><outputs><output id="51" synchronousInputId="50"><outputColumns>
      <outputColumn lineageId="52" dataType="i4"><properties><property name="SourceInputColumnLineageID">26</property></properties></outputColumn></outputColumns></output></outputs></component>
      <component name="Unite"><inputs><input id="60"><inputColumns>
      <inputColumn id="61" lineageId="47"><properties><property name="OutputColumnLineageID">66</property></properties></inputColumn>
      <inputColumn id="62" lineageId="48"><properties><property name="OutputColumnLineageID">67</property></properties></inputColumn></inputColumns></input>
      <input id="63"><inputColumns><inputColumn id="64" lineageId="52"><properties><property name="OutputColumnLineageID">66</property></properties></inputColumn></inputColumns></input></inputs>
      <outputs><output id="65"><outputColumns><outputColumn lineageId="66"/><outputColumn lineageId="67"/></outputColumns></output></outputs></component>
      <component name="Update"><properties><property name="SqlCommand">UPDATE dbo.d SET note = '?', v = ? WHERE k = ?</property></properties>
      <inputs><input id="70" hasSideEffects="true"><inputColumns><inputColumn id="71" lineageId="67" externalMetadataColumnId="74"/>
      <inputColumn id="72" lineageId="66" externalMetadataColumnId="73"/></inputColumns><externalMetadataColumns>
      <externalMetadataColumn id="73" name="Param_0"/><externalMetadataColumn id="74" name="Param_1"/></externalMetadataColumns></input></inputs>
      <outputs><output id="75" synchronousInputId="70"/></outputs></component>
      </components><paths><path startId="10" endId="30"/><path startId="35" endId="40"/><path startId="20" endId="43"/><path startId="25" endId="50"/>
      <path startId="46" endId="60"/><path startId="51" endId="63"/><path startId="65" endId="70"/></paths></pipeline></ObjectData></Executable></Executables></Executable>
  reads: [dbo.a, dbo.b, dbo.c]
  writes: [dbo.d]
  columns: [dbo.a.x -> dbo.d.v, dbo.c.z -> dbo.d.v]
  indirect: [dbo.a.id -> dbo.d SORT, dbo.a.id -> dbo.d JOIN, dbo.b.id -> dbo.d JOIN, dbo.b.y -> dbo.d FILTER, dbo.d.k -> dbo.d FILTER]
  subtypes: {dbo.a.x -> dbo.d.v: IDENTITY, dbo.c.z -> dbo.d.v: TRANSFORMATION}
  lines: {dbo.c.z -> dbo.d.v: "Load.dtsx:21", dbo.a.id -> dbo.d SORT: "Load.dtsx:9", dbo.b.id -> dbo.d JOIN: "Load.dtsx:16"}

- id: talend-subjobs-run-in-the-order-of-their-links
  kind: talend
  why: The temporary table is made first, although its component stands last in the file.
  files:
    load_0.1.item: |
      <ProcessType>
      <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="out"/><elementParameter name="FILENAME" value='"/out.txt"'/></node>
      <node componentName="tMysqlInput"><elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="QUERY" value='"SELECT b FROM scratch"'/>
      <metadata connector="FLOW" name="in"><column name="c"/></metadata></node>
      <node componentName="tMysqlRow"><elementParameter name="UNIQUE_NAME" value="make"/>
      <elementParameter name="QUERY" value='"CREATE TEMPORARY TABLE scratch AS SELECT a AS b FROM orders"'/></node>
      <connection connectorName="FLOW" label="row1" source="in" target="out"/>
      <connection connectorName="SUBJOB_OK" label="OnSubjobOk" source="make" target="in"/></ProcessType>
  reads: [orders]
  writes: [/out.txt]
  columns: [orders.a -> /out.txt.c]

- id: talend-global-map
  kind: talend
  why: A column reaches a later subjob through globalMap. A counter has no source, and what comes from further down is a gap.
  files:
    load_0.1.item: |
      <ProcessType>
      <node componentName="tRowGenerator"><elementParameter name="UNIQUE_NAME" value="one"/></node>
      <node componentName="tMap"><elementParameter name="UNIQUE_NAME" value="map"/><nodeData><outputTables name="out">
      <mapperTableEntries name="x" expression='(Integer)globalMap.get("top") + 1'/>
      <mapperTableEntries name="y" expression='globalMap.getOrDefault("name", "")'/>
      <mapperTableEntries name="n" expression='globalMap.get("count")'/>
      <mapperTableEntries name="z" expression='globalMap.get("last")'/></outputTables></nodeData></node>
      <node componentName="tJavaRow"><elementParameter name="UNIQUE_NAME" value="after"/><elementParameter name="DATA_AUTO_PROPAGATE" value="true"/>
      <elementParameter name="CODE" value='globalMap.put("last", input_row.x);'/>
      <metadata connector="FLOW" name="after"><column name="x"/><column name="y"/><column name="n"/><column name="z"/></metadata></node>
      <node componentName="tFileOutputDelimited"><elementParameter name="UNIQUE_NAME" value="out"/><elementParameter name="FILENAME" value='"/out.txt"'/></node>
      <node componentName="tFileInputDelimited"><elementParameter name="UNIQUE_NAME" value="in"/><elementParameter name="FILENAME" value='"/in.txt"'/>
      <metadata connector="FLOW" name="in"><column name="a"/><column name="b"/><column name="c"/></metadata></node>
      <node componentName="tSetGlobalVar"><elementParameter name="UNIQUE_NAME" value="set"/><elementParameter name="VARIABLES">
      <elementValue elementRef="KEY" value='"name"'/><elementValue elementRef="VALUE" value="row1.b"/></elementParameter></node>
      <node componentName="tJavaRow"><elementParameter name="UNIQUE_NAME" value="keep"/><elementParameter name="CODE"
      value='if (input_row.c != 0) globalMap.put("top", input_row.a); globalMap.put("count", (Integer)globalMap.get("count") + 1);'/></node>
      <connection connectorName="FLOW" label="row1" source="in" target="set"/>
      <connection connectorName="FLOW" label="row2" source="set" target="keep"/>
      <connection connectorName="SUBJOB_OK" label="ok" source="in" target="one"/>
      <connection connectorName="FLOW" label="row3" source="one" target="map"/>
      <connection connectorName="FLOW" label="out" source="map" target="after"/>
      <connection connectorName="FLOW" label="row4" source="after" target="out"/></ProcessType>
  reads: [/in.txt]
  writes: [/out.txt]
  columns: [/in.txt.a -> /out.txt.x, /in.txt.b -> /out.txt.y]
  indirect: [/in.txt.c -> /out.txt.x CONDITIONAL]
  gaps: ["operation_unsupported load_0.1.item:7"]
