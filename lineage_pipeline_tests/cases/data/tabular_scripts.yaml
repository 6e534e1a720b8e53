- id: tmsl-scripts-deploy-tabular-models
  kind: powerbi
  why: An .xmla file in JSON is a whole model under its database's name. Two scripts of one name stay apart, and a refresh is no gap.
  files:
    north/deploy.xmla: |
      {"createOrReplace": {"object": {"database": "Dairy"}, "database": {"name": "Dairy", "model": {
        "dataSources": [{"name": "dw", "connectionString": "Data Source=sql1;Initial Catalog=farm;User ID=etl;Password=Curd-77-whey"}],
        "tables": [{"name": "Milk",
          "columns": [{"name": "Litres", "sourceColumn": "l"}],
          "measures": [{"name": "Yield", "expression": "SUM(Milk[Litres])"}],
          "partitions": [{"name": "all", "source": {"query": "SELECT l FROM dbo.milkings", "dataSource": "dw"}}]}]}}}}
    south/create.tmsl: |
      {"sequence": {"operations": [
        {"create": {"database": {"name": "Dairy", "model": {"tables": [{"name": "Herd", "columns": [{"name": "Tag"}]}]}}}},
        {"refresh": {"type": "full", "objects": [{"database": "Dairy"}]}}]}}
    refresh.xmla: |
      {"refresh": {"type": "full", "objects": [{"database": "Dairy"}]}}
    partition.xmla: |
      {"create": {"parentObject": {"database": "Dairy", "table": "Milk"},
        "partition": {"name": "old", "source": {"query": "SELECT l FROM dbo.archive"}}}}
  reads: [farm.dbo.milkings, dbo.archive]
  writes: [Dairy.Milk]
  columns: [dbo.milkings.l -> Milk.Litres, Milk.Litres -> Milk.Yield]
  names: ["mssql://sql1:1433 farm.dbo.milkings", mssql://default dbo.archive, powerbi://north Dairy.Milk]
  gaps: [operation_unsupported partition.xmla:2]
  absent: [Curd-77-whey]

- id: tabular-models-in-xml
  kind: powerbi
  why: Before SQL Server 2016, a script and a .bim file have a cube's XML, with DAX in its bindings and in its MDX script.
  files:
    deploy.xmla: &in_xml |
      <Alter xmlns="http://schemas.microsoft.com/analysisservices/2003/engine"><ObjectDefinition>
        <Database><Name>Mill</Name><StorageEngineUsed>InMemory</StorageEngineUsed>
          <DataSources><DataSource><ID>s1</ID>
            <ConnectionString>Data Source=sql1;Initial Catalog=grain;Password=Chaff-19-sieve</ConnectionString></DataSource></DataSources>
          <Dimensions>
            <Dimension><ID>t1</ID><Name>Sacks</Name>
              <Attributes>
                <Attribute><ID>n</ID><Name>RowNumber</Name><Type>RowNumber</Type></Attribute>
                <Attribute><ID>a</ID><Name>Kilos</Name><KeyColumns><KeyColumn><Source><ColumnID>kg</ColumnID></Source></KeyColumn></KeyColumns></Attribute>
                <Attribute><ID>b</ID><Name>Farm</Name><KeyColumns><KeyColumn><Source><ColumnID>farm</ColumnID></Source></KeyColumn></KeyColumns></Attribute>
                <Attribute><ID>c</ID><Name>Tonnes</Name><KeyColumns><KeyColumn><Source><Expression>[Kilos] / 1000</Expression></Source></KeyColumn></KeyColumns></Attribute>
              </Attributes>
              <Relationships><Relationship><ID>r</ID>
                <FromRelationshipEnd><DimensionID>t1</DimensionID><Attributes><Attribute><AttributeID>b</AttributeID></Attribute></Attributes></FromRelationshipEnd>
                <ToRelationshipEnd><DimensionID>t2</DimensionID><Attributes><Attribute><AttributeID>k</AttributeID></Attribute></Attributes></ToRelationshipEnd>
              </Relationship></Relationships>
            </Dimension>
            <Dimension><ID>t2</ID><Name>Farms</Name>
              <Attributes><Attribute><ID>k</ID><Name>Code</Name></Attribute></Attributes>
              <DimensionPermissions><DimensionPermission><RoleID>Local</RoleID>
                <AllowedRowsExpression>[Code] = USERNAME()</AllowedRowsExpression></DimensionPermission></DimensionPermissions>
            </Dimension>
          </Dimensions>
          <Cubes><Cube><Name>Model</Name>
            <MeasureGroups><MeasureGroup><ID>t1</ID><Name>Sacks</Name><Partitions><Partition><Name>all</Name>
              <Source><DataSourceID>s1</DataSourceID><QueryDefinition>SELECT kg, farm FROM dbo.sacks</QueryDefinition></Source>
            </Partition></Partitions></MeasureGroup></MeasureGroups>
            <MdxScripts><MdxScript><Commands><Command><Text>CALCULATE;
              -- Measures; do not edit
              CREATE MEASURE 'Sacks'[Ground]=SUM([Tonnes]) CALCULATION PROPERTY NumberDecimal Accuracy=2;
              CREATE MEASURE [Model].'Sacks'[Half]=[Ground] / 2;</Text></Command></Commands></MdxScript></MdxScripts>
          </Cube></Cubes>
        </Database>
      </ObjectDefinition></Alter>
    Quern/Model.bim: *in_xml
  reads: [grain.dbo.sacks, Mill.Farms, Quern.Farms]
  writes: [Mill.Sacks, Quern.Sacks]
  columns:
    - dbo.sacks.kg -> Mill.Sacks.Kilos
    - dbo.sacks.farm -> Mill.Sacks.Farm
    - Mill.Sacks.Kilos -> Mill.Sacks.Tonnes
    - Mill.Sacks.Tonnes -> Mill.Sacks.Ground
    - Mill.Sacks.Ground -> Mill.Sacks.Half
    - dbo.sacks.kg -> Quern.Sacks.Kilos
    - dbo.sacks.farm -> Quern.Sacks.Farm
    - Quern.Sacks.Kilos -> Quern.Sacks.Tonnes
    - Quern.Sacks.Tonnes -> Quern.Sacks.Ground
    - Quern.Sacks.Ground -> Quern.Sacks.Half
  indirect:
    - Mill.Sacks.Farm -> result JOIN
    - Mill.Farms.Code -> result JOIN
    - Mill.Farms.Code -> result FILTER
    - Quern.Sacks.Farm -> result JOIN
    - Quern.Farms.Code -> result JOIN
    - Quern.Farms.Code -> result FILTER
  schemas: {Mill.Sacks: [Kilos, Farm, Tonnes, Ground, Half]}
  absent: [Chaff-19-sieve]

- id: ssrs-datasets-on-a-model-in-the-service
  kind: ssrs
  why: The connection has only the model's id, and its name stands beside it. A script or a .pbix file tells which table has a measure.
  files:
    deploy.xmla: |
      {"create": {"database": {"name": "Kiln", "model": {"tables": [{"name": "Firings",
        "columns": [{"name": "Glaze"}, {"name": "Shelf"}, {"name": "Potter"}, {"name": "Heat"}],
        "measures": [{"name": "Pots", "expression": "1"}]}]}}}}
    Output.rdl: |
      <Report xmlns:rd="http://schemas.microsoft.com/SQLServer/reporting/reportdesigner">
        <DataSources><DataSource Name="Pbi">
          <ConnectionProperties><DataProvider>PBIDATASET</DataProvider>
            <ConnectString>Data Source=pbiazure://api.powerbi.com/;Initial Catalog=sobe_wowvirtualserver-1</ConnectString></ConnectionProperties>
          <rd:PowerBIDatasetName>Kiln</rd:PowerBIDatasetName>
        </DataSource></DataSources>
        <DataSets>
          <DataSet Name="InDax">
            <Query><DataSourceName>Pbi</DataSourceName><CommandText>EVALUATE SUMMARIZECOLUMNS('Firings'[Glaze],
              RSCustomDaxFilter(@Shelf,EqualToCondition,[Firings].[Shelf],String),
              FILTER(Firings, Firings[Potter] = "Marguerite"), "Made", [Pots])</CommandText></Query>
            <Fields>
              <Field Name="Glaze"><DataField>Firings[Glaze]</DataField></Field>
              <Field Name="Made"><DataField>[Made]</DataField></Field>
            </Fields>
            <Filters><Filter><FilterExpression>=Fields!Glaze.Value</FilterExpression></Filter></Filters>
          </DataSet>
          <DataSet Name="InMdx">
            <Query><DataSourceName>Pbi</DataSourceName><CommandText>SELECT [Measures].[Pots] ON 0 FROM [Model]</CommandText></Query>
            <Fields><Field Name="Pots"><DataField>[Measures].[Pots]</DataField></Field></Fields>
          </DataSet>
        </DataSets>
      </Report>
  reads: [Kiln.Firings]
  writes: [Kiln.Firings, Output.InDax, Output.InMdx]
  columns: [Firings.Glaze -> InDax.Glaze, Firings.Pots -> InDax.Made, Firings.Pots -> InMdx.Pots]
  indirect:
    - Firings.Shelf -> Output.InDax FILTER
    - Firings.Potter -> Output.InDax FILTER
    - Firings.Glaze -> Output.InDax FILTER
  absent: [Marguerite]
