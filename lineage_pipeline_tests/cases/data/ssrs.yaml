- id: ssrs-from-the-table-to-the-tablix
  kind: ssrs
  why: A field need not be named like its column, calculated fields are Visual Basic, and a scope names another dataset.
  dialect: tsql
  files:
    schema.sql: |
      CREATE TABLE gym.visits (member_id int, minutes int, fee money, club int);
      CREATE TABLE gym.members (id int, surname text, has_left bit);
      GO
      CREATE PROCEDURE gym.[Rpt-7 roster] AS SELECT id, surname FROM gym.members WHERE has_left = 0
    reports/Gym.rptproj: <Project />
    reports/bin/Debug/Usage.rdl: <Report><DataSets><DataSet Name="Stale" /></DataSets></Report>
    reports/Main.rds: |
      <RptDataSource Name="Main"><ConnectionProperties><Extension>SQL</Extension>
        <ConnectString>Data Source=sql1;Initial Catalog=Leisure;User ID=coach;Password=Squat-88-rack</ConnectString>
      </ConnectionProperties></RptDataSource>
    reports/Usage.rdl: |
      <Report xmlns="http://schemas.microsoft.com/sqlserver/reporting/2016/01/reportdefinition">
        <DataSources><DataSource Name="Db"><DataSourceReference>/Data Sources/Main</DataSourceReference></DataSource></DataSources>
        <DataSets>
          <DataSet Name="Visits">
            <Query><DataSourceName>Db</DataSourceName>
              <CommandText>SELECT member_id, minutes AS [time spent], fee FROM gym.visits WHERE club IN (@Club)</CommandText></Query>
            <Fields>
              <Field Name="Member"><DataField>member_id</DataField></Field>
              <Field Name="time_spent"><DataField>time spent</DataField></Field>
              <Field Name="Fee"><DataField>fee</DataField></Field>
              <Field Name="Rate"><Value>=IIf(Fields!time_spent.Value > 0, Code.Half(Fields("Fee").Value), Parameters!Fee.Value)</Value></Field>
            </Fields>
            <Filters><Filter><FilterExpression>=Fields!Rate.Value</FilterExpression><FilterValues><FilterValue>73914</FilterValue></FilterValues></Filter></Filters>
          </DataSet>
          <DataSet Name="People">
            <Query><DataSourceName>Db</DataSourceName><CommandType>StoredProcedure</CommandType><CommandText>gym.Rpt-7 roster</CommandText></Query>
            <Fields><Field Name="Id"><DataField>id</DataField></Field><Field Name="Surname"><DataField>surname</DataField></Field></Fields>
          </DataSet>
        </DataSets>
        <ReportSections><ReportSection><Body><ReportItems>
          <Tablix Name="Grid">
            <TablixBody>
              <Textbox Name="a"><Value>=Sum(Fields!Rate.Value)</Value></Textbox>
              <Textbox Name="b"><Value>=Lookup(Fields!Member.Value, Fields!Id.Value, Fields!Surname.Value, "People")</Value></Textbox>
              <Textbox Name="c"><Value>Fields!Fee.Value is only a caption</Value></Textbox>
            </TablixBody>
            <DataSetName>Visits</DataSetName>
            <Filters><Filter><FilterExpression>=Fields!Fee.Value</FilterExpression></Filter></Filters>
          </Tablix>
          <Rectangle Name="Box"><ReportItems>
            <Textbox Name="Title"><Value>="For " &amp; First(Fields!Surname.Value, "People")</Value></Textbox>
          </ReportItems></Rectangle>
        </ReportItems></Body></ReportSection></ReportSections>
        <ReportParameters><ReportParameter Name="Who">
          <DefaultValue><Values><Value>Abernethy</Value></Values></DefaultValue>
          <ValidValues><DataSetReference><DataSetName>People</DataSetName><ValueField>Id</ValueField></DataSetReference></ValidValues>
        </ReportParameter></ReportParameters>
      </Report>
  reads: [gym.visits, gym.members]
  writes: [Usage.Visits, Usage.People, Usage.Grid, Usage.Title]
  columns:
    - gym.visits.member_id -> Usage.Visits.Member
    - gym.visits.minutes -> Usage.Visits.time_spent
    - gym.visits.fee -> Usage.Visits.Fee
    - Usage.Visits.Fee -> Usage.Visits.Rate
    - members.id -> People.Id
    - members.surname -> People.Surname
    - Usage.Visits.Rate -> Grid.Rate
    - Usage.Visits.Member -> Grid.Member
    - People.Id -> Grid.Id
    - People.Surname -> Grid.Surname
    - People.Surname -> Title.Surname
  indirect:
    - gym.visits.club -> Usage.Visits FILTER
    - gym.visits.minutes -> Usage.Visits FILTER
    - gym.visits.fee -> Usage.Visits FILTER
    - Usage.Visits.time_spent -> Usage.Visits.Rate CONDITIONAL
    - members.has_left -> result FILTER
    - members.has_left -> Usage.People FILTER
    - Usage.Visits.Fee -> Usage.Grid FILTER
    - People.Id -> result FILTER
  subtypes: {Usage.Visits.Rate -> Grid.Rate: AGGREGATION}
  editable: {gym.visits.fee: "schema.sql:1:54"}
  absent: [Squat-88-rack, coach, Abernethy, "73914"]

- id: ssrs-batches-and-queries-that-are-built
  kind: ssrs
  why: A report takes a batch's first rows, from either branch. An expression may build the query, and a column may have no name.
  files:
    Stock.rdl: |
      <Report xmlns="http://schemas.microsoft.com/sqlserver/reporting/2005/01/reportdefinition">
        <DataSets>
          <DataSet Name="Batch"><Query><CommandText>CREATE TABLE #t (n int)
            INSERT INTO #t SELECT jars FROM shop.shelf
            IF @Old = 1 SELECT n FROM #t ELSE SELECT tins AS n FROM shop.cellar
            DROP TABLE #t</CommandText></Query>
            <Fields><Field Name="N"><DataField>n</DataField></Field></Fields></DataSet>
          <DataSet Name="Built"><Query><CommandText>="SELECT label FROM " &amp; IIf(Parameters!Old.Value, "shop.shelf", "shop.cellar") &amp;
            vbCrLf &amp; "WHERE aisle = '" &amp; Parameters!Aisle.Value &amp; "'"</CommandText></Query>
            <Fields><Field Name="Label"><DataField>label</DataField></Field></Fields></DataSet>
          <DataSet Name="Unnamed"><Query><CommandText>SELECT max(jars) FROM shop.shelf</CommandText></Query>
            <Fields><Field Name="ID"><DataField /></Field></Fields></DataSet>
          <DataSet Name="Whole"><Query><CommandType>TableDirect</CommandType><CommandText>shop.cellar</CommandText></Query>
            <Fields><Field Name="Tins"><DataField>Tins</DataField></Field></Fields></DataSet>
        </DataSets>
        <Body><ReportItems><Table Name="List"><DataSetName>Batch</DataSetName><Textbox><Value>=Fields!N.Value</Value></Textbox></Table></ReportItems></Body>
      </Report>
  reads: [shop.shelf, shop.cellar]
  writes: [Stock.Batch, Stock.Built, Stock.Unnamed, Stock.Whole, Stock.List]
  columns:
    - shelf.jars -> Batch.N
    - cellar.tins -> Batch.N
    - shelf.label -> Built.Label
    - cellar.label -> Built.Label
    - shelf.jars -> Unnamed.ID
    - cellar.tins -> Whole.Tins
    - Batch.N -> List.N
  indirect: [shelf.aisle -> Stock.Built FILTER, cellar.aisle -> Stock.Built FILTER]

- id: ssrs-a-linked-server-and-a-missing-procedure
  kind: ssrs
  why: A linked server's query may be in Db2's dialect, and its table is still one node. A procedure that no file has is a gap.
  files:
    Mail.rdl: |
      <Report><DataSets>
        <DataSet Name="Recent"><Query><CommandText>SELECT * FROM OPENQUERY(AS400, 'SELECT #01 AS spare, p.ref# AS tag FROM post.parcels p WHERE sent > current date - 2 days')</CommandText></Query>
          <Fields><Field Name="Tag"><DataField>TAG</DataField></Field></Fields></DataSet>
        <DataSet Name="Every"><Query><CommandText>SELECT * FROM OPENQUERY(AS400, 'SELECT grams FROM post.parcels')</CommandText></Query>
          <Fields><Field Name="Grams"><DataField>GRAMS</DataField></Field></Fields></DataSet>
        <DataSet Name="Lost"><Query><CommandType>StoredProcedure</CommandType><CommandText>undelivered</CommandText></Query></DataSet>
        <DataSet Name="Last"><Query><CommandText>DECLARE @Ref# int; SELECT @Ref# = ref# FROM post.sacks; SELECT @Ref# AS tag</CommandText></Query>
          <Fields><Field Name="Tag"><DataField>tag</DataField></Field></Fields></DataSet>
      </DataSets></Report>
  reads: [post.parcels, post.sacks]
  writes: [Mail.Recent, Mail.Every, Mail.Lost, Mail.Last]
  columns: [parcels.ref# -> Recent.Tag, parcels.grams -> Every.Grams, sacks.ref# -> Last.Tag]
  indirect: [parcels.sent -> Mail.Recent FILTER]
  gaps: [routine_not_found Mail.rdl:6]

- id: ssrs-shared-datasets-and-subreports
  kind: ssrs
  why: A shared dataset is one node for all its reports, and a subreport has the columns of all that the other report shows. A field that is passed to it filters it.
  files:
    shared/Boats.rsd: |
      <SharedDataSet xmlns="http://schemas.microsoft.com/sqlserver/reporting/2010/01/shareddatasetdefinition">
        <DataSet Name="DataSet1">
          <Query><DataSourceReference>OnTheServer</DataSourceReference><CommandText>SELECT hull, [keel depth] FROM yard.boats</CommandText></Query>
          <Fields><Field Name="Hull"><DataField>hull</DataField></Field><Field Name="Keel"><DataField>keel depth</DataField></Field></Fields>
        </DataSet>
      </SharedDataSet>
    Fleet.rdl: |
      <Report>
        <DataSets><DataSet Name="All">
          <SharedDataSet><SharedDataSetReference>/Datasets/Boats</SharedDataSetReference></SharedDataSet>
          <Fields><Field Name="Boat"><DataField>Hull</DataField></Field></Fields>
        </DataSet></DataSets>
        <Body><ReportItems><Tablix Name="Rows"><Subreport Name="Inner"><ReportName>Detail</ReportName>
          <Parameters><Parameter Name="Hull"><Value>=Fields!Boat.Value</Value></Parameter></Parameters>
        </Subreport></Tablix></ReportItems></Body>
      </Report>
    Detail.rdl: |
      <Report>
        <DataSets><DataSet Name="One">
          <SharedDataSet><SharedDataSetReference>Boats</SharedDataSetReference></SharedDataSet>
          <Fields><Field Name="Depth"><DataField>keel depth</DataField></Field></Fields>
        </DataSet></DataSets>
        <Body><ReportItems>
          <Chart Name="Bars"><Y>=Fields!Depth.Value</Y></Chart>
          <Subreport Name="Again"><ReportName>Detail</ReportName></Subreport>
        </ReportItems></Body>
      </Report>
  reads: [yard.boats]
  writes: [Shared Datasets.Boats, Fleet.All, Fleet.Rows, Fleet.Inner, Detail.One, Detail.Bars, Detail.Again]
  columns:
    - yard.boats.hull -> Shared Datasets.Boats.Hull
    - yard.boats.keel depth -> Shared Datasets.Boats.Keel
    - Shared Datasets.Boats.Hull -> All.Boat
    - Shared Datasets.Boats.Keel -> One.Depth
    - All.Boat -> Rows.Boat
    - One.Depth -> Bars.Depth
    - Bars.Depth -> Inner.Depth
    - Bars.Depth -> Again.Depth
  indirect: [Fleet.All.Boat -> Fleet.Inner FILTER]

- id: ssrs-a-dataset-in-mdx-joins-its-cube
  kind: ssrs
  why: A field names a measure, a level or a property under the cube's own names for its dimensions, here through a perspective.
  files:
    Rail.asdatabase: |
      <Database xmlns="http://schemas.microsoft.com/analysisservices/2003/engine"><Name>Rail</Name>
        <Dimensions><Dimension><Name>Station</Name>
          <Attributes><Attribute><Name>Stop</Name></Attribute><Attribute><Name>Zone</Name></Attribute><Attribute><Name>Line</Name></Attribute><Attribute><Name>Kind</Name></Attribute></Attributes>
          <Hierarchies><Hierarchy><Name>Network</Name><Levels><Level><Name>Halt</Name><SourceAttributeID>Stop</SourceAttributeID></Level></Levels></Hierarchy></Hierarchies>
        </Dimension></Dimensions>
        <Cubes><Cube><Name>Journeys</Name>
          <Dimensions><Dimension><Name>Origin</Name><DimensionID>Station</DimensionID></Dimension></Dimensions>
          <Perspectives><Perspective><Name>Peak</Name></Perspective></Perspectives>
          <MdxScripts><MdxScript><Commands><Command><Text>CREATE [Riders] = 1; CREATE [Seats] = 2;</Text></Command></Commands></MdxScript></MdxScripts>
        </Cube></Cubes>
      </Database>
    Load.rdl: |
      <Report>
        <DataSources><DataSource Name="Olap"><ConnectionProperties>
          <DataProvider>OLEDB-MD</DataProvider><ConnectString>Data Source=olap1;Initial Catalog=Rail</ConnectString>
        </ConnectionProperties></DataSource></DataSources>
        <DataSets><DataSet Name="Busy">
          <Query><DataSourceName>Olap</DataSourceName><CommandText>WITH MEMBER [Measures].[Share] AS [Measures].[Riders] / [Measures].[Seats], FORMAT_STRING = "0%"
            SELECT NON EMPTY { [Measures].[Riders], [Measures].[Share] } ON COLUMNS,
              NON EMPTY { FILTER([Origin].[Network].[Halt].ALLMEMBERS, [Measures].[Riders] > 0) } DIMENSION PROPERTIES MEMBER_CAPTION, [Origin].[Network].[Halt].[Zone] ON ROWS
            FROM ( SELECT ( { [Origin].[Line].&amp;[Bluebell] } ) ON COLUMNS FROM [Peak])
            WHERE ( STRTOMEMBER("[Origin].[Kind].&amp;[" + @Kind + "]") ) CELL PROPERTIES VALUE</CommandText></Query>
          <Fields>
            <Field Name="Halt"><DataField>&lt;?xml version="1.0"?&gt;&lt;Field xsi:type="Level" UniqueName="[Origin].[Network].[Halt]" /&gt;</DataField></Field>
            <Field Name="Zone"><DataField>&lt;Field xsi:type="MemberProperty" LevelUniqueName="[Origin].[Network].[Halt]" PropertyName="Zone" /&gt;</DataField></Field>
            <Field Name="Riders"><DataField>[Measures].[Riders]</DataField></Field>
            <Field Name="Share"><DataField>&lt;Field xsi:type="Measure" UniqueName="[Measures].[Share]" /&gt;</DataField></Field>
          </Fields>
          <Filters><Filter><FilterExpression>=Fields!Zone.Value</FilterExpression></Filter></Filters>
        </DataSet></DataSets>
      </Report>
  reads: [Rail.Station]
  writes: [Rail.Journeys, Load.Busy]
  columns:
    - Station.Stop -> Busy.Halt
    - Station.Zone -> Busy.Zone
    - Journeys.Riders -> Busy.Riders
    - Journeys.Riders -> Busy.Share
    - Journeys.Seats -> Busy.Share
  indirect:
    - Journeys.Riders -> Load.Busy FILTER
    - Station.Stop -> result SORT
    - Station.Line -> Load.Busy FILTER
    - Station.Kind -> Load.Busy FILTER
    - Station.Zone -> Load.Busy FILTER
  confidence: {Journeys.Riders -> Busy.Riders: grounded}
  absent: [Bluebell]

- id: ssrs-datasets-on-a-tabular-model
  kind: ssrs
  why: DAX and MDX both join the model's columns and measures. A query's own variables and measures lead to what they use.
  files:
    Bakery/Model.bim: |
      {"model": {"tables": [{"name": "Bakes",
        "columns": [{"name": "Loaf"}, {"name": "Oven"}, {"name": "Grams"}],
        "measures": [{"name": "Batches", "expression": "1"}]}]}}
    Ovens.rdl: |
      <Report>
        <DataSources><DataSource Name="Tab"><ConnectionProperties>
          <DataProvider>OLEDB-MD</DataProvider><ConnectString>Data Source=olap1;Initial Catalog=Bakery</ConnectString>
        </ConnectionProperties></DataSource></DataSources>
        <DataSets>
          <DataSet Name="InDax">
            <Query><DataSourceName>Tab</DataSourceName><CommandText>DEFINE
              MEASURE Bakes[Mass] = VAR g = SUM(Bakes[Grams]) RETURN g / 1000
              VAR hot = FILTER(VALUES('Bakes'[Oven]), 'Bakes'[Oven] = @Oven || 'Bakes'[Oven] = "Inglenook")
              EVALUATE SUMMARIZECOLUMNS('Bakes'[Loaf], hot, "Runs", [Batches], "Kilos", [Mass]) ORDER BY [Runs]</CommandText></Query>
            <Fields>
              <Field Name="Loaf"><DataField>&lt;Field xsi:type="Level" UniqueName="Bakes[Loaf]" /&gt;</DataField></Field>
              <Field Name="Runs"><DataField>[Runs]</DataField></Field>
              <Field Name="Kilos"><DataField>[Kilos]</DataField></Field>
            </Fields>
          </DataSet>
          <DataSet Name="InMdx">
            <Query><DataSourceName>Tab</DataSourceName><CommandText>SELECT [Measures].[Batches] ON 0, [Bakes].[Oven].[Oven] ON 1 FROM [Model]</CommandText></Query>
            <Fields>
              <Field Name="Oven"><DataField>[Bakes].[Oven].[Oven].[MEMBER_CAPTION]</DataField></Field>
              <Field Name="Batches"><DataField>[Measures].[Batches]</DataField></Field>
            </Fields>
          </DataSet>
        </DataSets>
      </Report>
  reads: []
  writes: [Bakery.Bakes, Ovens.InDax, Ovens.InMdx]
  columns:
    - Bakes.Loaf -> InDax.Loaf
    - Bakes.Batches -> InDax.Runs
    - Bakes.Grams -> InDax.Kilos
    - Bakes.Oven -> InMdx.Oven
    - Bakes.Batches -> InMdx.Batches
  indirect: [Bakes.Oven -> Ovens.InDax FILTER]
  absent: [Inglenook]

- id: ssrs-what-is-not-followed-is-a-gap
  kind: ssrs
  why: A cube or a shared dataset that is not among the files is read by its name. Rows that are typed in are data.
  files:
    Odd.rdl: |
      <Report>
        <DataSources>
          <DataSource Name="List"><ConnectionProperties><DataProvider>SHAREPOINTLIST</DataProvider></ConnectionProperties></DataSource>
          <DataSource Name="Typed"><ConnectionProperties><DataProvider>ENTERDATA</DataProvider></ConnectionProperties></DataSource>
          <DataSource Name="Olap"><ConnectionProperties><DataProvider>OLEDB-MD</DataProvider><ConnectString>Initial Catalog=Far</ConnectString></ConnectionProperties></DataSource>
        </DataSources>
        <DataSets>
          <DataSet Name="A"><Query><DataSourceName>List</DataSourceName><CommandText>&lt;RSSharePointList /&gt;</CommandText></Query></DataSet>
          <DataSet Name="B"><Query><DataSourceName>Typed</DataSourceName><CommandText>&lt;Row&gt;Perpetua&lt;/Row&gt;</CommandText></Query></DataSet>
          <DataSet Name="C"><Query><DataSourceName>Olap</DataSourceName><CommandText>SELECT [Measures].[Sum] ON 0 FROM [Away]</CommandText></Query>
            <Fields><Field Name="Sum"><DataField>[Measures].[Sum]</DataField></Field></Fields></DataSet>
          <DataSet Name="D"><SharedDataSet><SharedDataSetReference>Lost</SharedDataSetReference></SharedDataSet>
            <Fields><Field Name="X"><DataField>X</DataField></Field></Fields></DataSet>
          <DataSet Name="E"><Query><CommandText>=Parameters!Sql.Value</CommandText></Query></DataSet>
        </DataSets>
        <Body><ReportItems>
          <Tablix Name="T"><DataSetName>D</DataSetName><Value>=Fields!X.Value + Fields!Gone.Value</Value>
            <Value>=Fields(Parameters!Pick.Value).Value</Value></Tablix>
          <Subreport Name="S"><ReportName>/Elsewhere/Nowhere</ReportName></Subreport>
        </ReportItems></Body>
      </Report>
    Cut.rdl: <Report><DataSets>
  reads: [Far.Away, Shared Datasets.Lost]
  writes: [Odd.C, Odd.D, Odd.T]
  columns: [Away.Sum -> C.Sum, Lost.X -> D.X, D.X -> T.X]
  gaps:
    - operation_unsupported Odd.rdl:8
    - reference_not_found Odd.rdl:10
    - reference_not_found Odd.rdl:12
    - dynamic_sql Odd.rdl:14
    - reference_not_found Odd.rdl:17
    - operation_unsupported Odd.rdl:18
    - reference_not_found Odd.rdl:19
    - syntax_error Cut.rdl:1
  absent: [Perpetua]
