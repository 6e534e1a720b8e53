- id: dataflow-that-is-not-scanned
  kind: powerbi
  why: An entity is a dataset below its dataflow's id, so two dataflows' entities of one name stay apart.
  files:
    Club.SemanticModel/definition/tables/Members.tmdl: |
      table Members
      	column Paid
      		sourceColumn: paid
      	partition Members = m
      		source =
      			let
      				Flows = PowerPlatform.Dataflows(null){[Id="Workspaces"]}[Data]{[workspaceId="w1"]}[Data],
      				Old = Flows{[dataflowId="f1"]}[Data]{[entity="Subs", version=""]}[Data],
      				New = PowerBI.Dataflows(null){[workspaceId="w1"]}[Data]{[dataflowId="f2"]}[Data]{[entity="Subs"]}[Data]
      			in
      				Table.Combine({Old, New})
  reads: [f1.Subs, f2.Subs]
  writes: [Club.Members]
  columns: [f1.Subs.paid -> Club.Members.Paid, f2.Subs.paid -> Club.Members.Paid]
  names: [powerbi://default f1.Subs, powerbi://default f2.Subs, powerbi://default Club.Members]

- id: dataflow-exports-between-the-warehouse-and-a-model
  kind: powerbi
  why: A query finds a dataflow by an id in its file, or else as the only one with that entity. A linked entity is a copy.
  files:
    flows/Raw.json: |
      {
        "name": "Raw",
        "pbi:mashup": {
          "document": "section Section1;\r\nshared Host = \"sql1\" meta [IsParameterQuery = true];\r\nshared #\"All Subs\" = let\r\n  Rows = Sql.Database(Host, \"club\"){[Schema = \"dbo\", Item = \"subs\"]}[Data], // a; b\r\n  Named = Table.RenameColumns(Rows, {{\"amt\", \"paid\"}})\r\nin\r\n  Named;\r\n"
        },
        "entities": [{
          "$type": "LocalEntity", "name": "All Subs", "attributes": [{"name": "paid", "dataType": "double"}],
          "partitions": [{"location": "https://store.example/11111111-2222-3333-4444-555555555555/a.csv?sig=Zm9vYmFyYmF6cXV4MTIz"}]
        }]
      }
    flows/clean/model.json: |
      {
        "name": "Clean",
        "pbi:mashup": {
          "document": "section Section1;\nshared #\"All Subs\" = PowerPlatform.Dataflows([]){[Id = \"Workspaces\"]}[Data]{[workspaceId = \"w\"]}[Data]{[dataflowId = \"11111111-2222-3333-4444-555555555555\"]}[Data]{[entity = \"All Subs\", version = \"\"]}[Data];\nshared Net = Table.AddColumn(#\"All Subs\", \"net\", each [paid] * 0.8);"
        },
        "entities": [
          {"$type": "ReferenceEntity", "name": "All Subs", "source": "All Subs"},
          {"$type": "LocalEntity", "name": "Net", "attributes": [{"name": "net"}]}
        ]
      }
    Club.SemanticModel/definition/tables/Income.tmdl: |
      table Income
      	column Net
      		sourceColumn: net
      	partition Income = m
      		source = PowerPlatform.Dataflows(null){[workspaceId="w"]}[Data]{[dataflowId="f9"]}[Data]{[entity="Net"]}[Data]
  reads: [club.dbo.subs]
  writes: [Raw.All Subs, Clean.All Subs, Clean.Net, Club.Income]
  columns:
    - dbo.subs.amt -> Raw.All Subs.paid
    - Raw.All Subs.paid -> Clean.All Subs.paid
    - Raw.All Subs.paid -> Clean.Net.net
    - Clean.Net.net -> Club.Income.Net
  confidence: {Raw.All Subs.paid -> Clean.Net.net: grounded, Clean.Net.net -> Club.Income.Net: inferred}
  formats: {flows/Raw.json: powerbi_dataflow}
  absent: [Zm9vYmFyYmF6cXV4MTIz]

- id: dataflow-in-fabric-with-destinations
  kind: powerbi
  why: A query is written to its own destination, by its mappings, or to the default one. A function stores nothing.
  files:
    schema.sql: CREATE TABLE dbo.tides (port varchar(9), metres float);
    Tides.Dataflow/queryMetadata.json: |
      {"queriesMetadata": {"Heights": {"loadEnabled": false}, "Ports": {"loadEnabled": false}, "Raw": {"loadEnabled": false}}}
    Tides.Dataflow/mashup.pq: |
      [DefaultOutputDestinationSettings = [DestinationDefinition = [Kind = "Reference", QueryName = "DefaultDestination"]]]
      section Section1;
      shared Raw = Sql.Database("sql1", "sea"){[Schema = "dbo", Item = "tides"]}[Data];
      shared Feet = (metres) => metres * 3.28;
      [DataDestinations = {[Definition = [Kind = "Reference", QueryName = "Heights_DataDestination"], Settings = [Kind = "Manual", ColumnSettings = [Mappings = {[SourceColumnName = "ft", DestinationColumnName = "feet"]}]]]}]
      shared Heights = Table.AddColumn(Raw, "ft", each Feet([metres]));
      shared Heights_DataDestination = Fabric.Warehouse([]){[workspaceId = "w"]}[Data]{[warehouseId = "h1"]}[Data]{[Schema = "mart", Item = "heights"]}?[Data]?;
      [BindToDefaultDestination = true]
      shared Ports = Table.SelectColumns(Raw, {"port"});
      shared DefaultDestination = Lakehouse.Contents(null){[workspaceId = "w"]}[Data]{[lakehouseId = "l1"]}[Data];
      shared Staged = Table.SelectColumns(Lakehouse.Contents(null){[workspaceId = "w"]}[Data]{[lakehouseId = "l1"]}[Data]{[Id = "moons", ItemKind = "Table"]}[Data], {"phase"});
  dialect: tsql
  reads: [sea.dbo.tides, l1.moons]
  writes: [h1.mart.heights, l1.ports, Tides.Staged]
  columns:
    - dbo.tides.metres -> mart.heights.feet
    - dbo.tides.port -> l1.ports.port
    - l1.moons.phase -> Tides.Staged.phase
  editable: {dbo.tides.metres: "schema.sql:1:42"}

- id: dataflows-with-one-entity-name
  kind: powerbi
  why: Where the id decides nothing and two dataflows have the entity, neither is taken.
  files:
    a.json: '{"name": "A", "pbi:mashup": {"document": "section S; shared E = #table({\"n\"}, {});"}, "entities": [{"name": "E", "attributes": [{"name": "n"}]}]}'
    b.json: '{"name": "B", "pbi:mashup": {"document": "section S; shared E = #table({\"n\"}, {});"}, "entities": [{"name": "E", "attributes": [{"name": "n"}]}]}'
    M.SemanticModel/definition/tables/T.tmdl: |
      table T
      	column n
      	partition T = m
      		source = PowerPlatform.Dataflows(null){[dataflowId="f3"]}[Data]{[entity="E"]}[Data]
  reads: [f3.E]
  writes: [A.E, B.E, M.T]
  columns: [f3.E.n -> M.T.n]
  gaps: [name_ambiguous M.SemanticModel/definition/tables/T.tmdl:4]

- id: dataflow-over-folders-workbooks-and-xml
  kind: powerbi
  why: Navigation leads into subfolders, and what a listing says of a file or a sheet is no column of it.
  files:
    Post.Dataflow/mashup.pq: |
      section Section1;
      shared Letters = let
        Files = Lakehouse.Contents(null){[lakehouseId = "l1"]}[Data]{[Id = "Files", ItemKind = "Folder"]}[Data],
        Folder = Files{[Name = "post"]}[Content]{[Name = "letters"]}[Content],
        Below = Table.ExpandTableColumn(Folder, "Content", {"Content", "Name", "Attributes"}, {"File", "File Name", "Attributes"}),
        Opened = Table.ExpandRecordColumn(Below, "Attributes", {"Size"}),
        Shown = Table.SelectRows(Opened, each [Attributes]?[Hidden]? <> true),
        Parsed = Table.AddColumn(Shown, "Rows", each Table.PromoteHeaders(Csv.Document([File])))
      in
        Table.SelectColumns(Table.ExpandTableColumn(Parsed, "Rows", {"grams"}), {"File Name", "Size", "grams"});
      shared Rates = let
        Sheets = Table.SelectRows(Excel.Workbook(File.Contents("/in/rates.xlsx")), each [Kind] = "Sheet"),
        Cells = Table.ExpandTableColumn(Sheets, "Data", {"Column1", "Column2"}),
        Named = Table.PromoteHeaders(Cells)
      in
        Table.SelectColumns(Named, {"pence"});
      shared Routes = let
        Top = Xml.Tables(File.Contents("/in/routes.xml")){1}[Table],
        Inner = Table.ExpandTableColumn(Top, "Table", {"Table"}, {"Table.1"})
      in
        Table.SelectColumns(Table.ExpandTableColumn(Inner, "Table.1", {"miles"}), {"miles"});
  reads: [l1.Lakehouse/Files/post/letters, in/rates.xlsx, in/routes.xml]
  writes: [Post.Letters, Post.Rates, Post.Routes]
  columns: [letters.grams -> Letters.grams, rates.xlsx.pence -> Rates.pence, routes.xml.miles -> Routes.miles]
  indirect: []

- id: dataflow-with-the-name-of-its-model
  kind: powerbi
  why: The model's tables have the entities' names too, and must not be taken for them.
  files:
    Choir.json: |
      {"name": "Choir",
        "pbi:mashup": {"document": "section Section1;\nshared Singers = Sql.Database(\"sql1\", \"hall\"){[Schema = \"dbo\", Item = \"singers\"]}[Data];"},
        "entities": [{"$type": "LocalEntity", "name": "Singers", "attributes": [{"name": "voice"}]}]}
    Choir.bim: |
      {"model": {"tables": [{"name": "Singers", "columns": [{"name": "Part", "sourceColumn": "voice"}],
        "partitions": [{"name": "all", "source": {"type": "m",
          "expression": "PowerBI.Dataflows(null){[workspaceId=\"w\"]}[Data]{[dataflowId=\"f\"]}[Data]{[entity=\"Singers\"]}[Data]"}}]}]}}
  reads: [hall.dbo.singers]
  writes: [Choir (dataflow).Singers, Choir.Singers]
  columns: [dbo.singers.voice -> Choir (dataflow).Singers.voice, Choir (dataflow).Singers.voice -> Choir.Singers.Part]

- id: dataflow-reordered-columns-and-links
  kind: powerbi
  why: Reordering shows which columns a table without DDL has. A link to a related table is no column, whether it is moved or removed.
  files:
    ddl.sql: CREATE TABLE pier.dbo.berths (depth int);
    Port.Dataflow/mashup.pq: |
      section Section1;
      shared Boats = let
        Rows = Sql.Database("sql1", "pier"){[Schema = "dbo", Item = "boats"]}[Data],
        Less = Table.RemoveColumns(Rows, {"colour", "Berths", "crew.shifts(boat_id)"}),
        Plain = Table.RemoveColumns(Less, Table.ColumnsOfType(Less, {type table, type record, type list, type nullable binary}))
      in Table.ReorderColumns(Plain, {"keel", "hull"});
      shared Berths = let
        Rows = Table.Buffer(Sql.Database("sql1", "pier"){[Schema = "dbo", Item = "berths"]}[Data])
      in Table.ReorderColumns(Rows, {"boats", "depth"});
  dialect: tsql
  reads: [pier.dbo.boats, pier.dbo.berths]
  writes: [Port.Boats, Port.Berths]
  columns: [dbo.boats.keel -> Port.Boats.keel, dbo.boats.hull -> Port.Boats.hull, dbo.berths.depth -> Port.Berths.depth]
  references: [dbo.boats.colour]
  gaps: [star_unresolved Port.Dataflow/mashup.pq:4]

- id: dataflow-single-rows-and-patched-json
  kind: powerbi
  why: The first or the greatest row has its table's columns, and JSON that is mended as text is still its file's.
  files:
    Tides.Dataflow/mashup.pq: |
      section Section1;
      shared Latest = let
        Files = AzureStorage.DataLake("https://sea.dfs.core.windows.net/raw/gauges"),
        Parsed = Table.AddColumn(Files, "Json", each Json.Document(Text.Insert(Text.FromBinary([Content]), 0, "["))),
        Rows = Table.ExpandTableColumn(Table.SelectColumns(Parsed, {"Json"}), "Json", {"gauge", "level", "at"}),
        Groups = Table.Group(Rows, {"gauge"}, {{"All", each _}}),
        Ends = Table.AddColumn(Table.AddColumn(Groups, "first", each Table.First([All])[level]), "last", each Table.Max([All], "at")[level])
      in Table.SelectColumns(Ends, {"first", "last"});
  reads: [gauges]
  writes: [Tides.Latest]
  columns: [gauges.level -> Tides.Latest.first, gauges.level -> Tides.Latest.last]
