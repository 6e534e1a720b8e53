# The expected values in this file are model-labelled. Every project, name and credential here is made up.

- id: connections-ssis-expressions-replace-parts
  kind: ssis
  why: Expressions set a manager's server and database, and an expression task the variable that names the table.
  files:
    Load.dtsx: |
      <DTS:Executable xmlns:DTS="d" xmlns:SQLTask="s" DTS:refId="Package">
        <DTS:ConnectionManagers><DTS:ConnectionManager DTS:ObjectName="Mart" DTS:DTSID="{1}" DTS:CreationName="OLEDB">
          <DTS:PropertyExpression DTS:Name="ServerName">@[User::server]</DTS:PropertyExpression>
          <DTS:PropertyExpression DTS:Name="InitialCatalog">"Mart_" + "Live"</DTS:PropertyExpression>
          <DTS:ObjectData><DTS:ConnectionManager DTS:ConnectionString="Data Source=laptop;Initial Catalog=Scratch;"/></DTS:ObjectData>
        </DTS:ConnectionManager></DTS:ConnectionManagers>
        <DTS:Variables>
          <DTS:Variable DTS:ObjectName="server"><DTS:VariableValue>barn</DTS:VariableValue></DTS:Variable>
          <DTS:Variable DTS:ObjectName="sql"><DTS:VariableValue>DELETE FROM dbo.stale</DTS:VariableValue></DTS:Variable>
        </DTS:Variables>
        <DTS:Executables>
          <DTS:Executable DTS:ObjectName="Set"><DTS:ObjectData>
            <ExpressionTask Expression="@[User::sql] = &quot;DELETE FROM dbo.&quot; + &quot;goats&quot;"/>
          </DTS:ObjectData></DTS:Executable>
          <DTS:Executable DTS:ObjectName="Clear"><DTS:ObjectData>
            <SQLTask:SqlTaskData SQLTask:Connection="{1}" SQLTask:SqlStmtSourceType="Variable" SQLTask:SqlStatementSource="User::sql"/>
          </DTS:ObjectData></DTS:Executable>
        </DTS:Executables>
      </DTS:Executable>
  reads: []
  writes: [mart_live.dbo.goats]
  names: ["mssql://barn:1433 mart_live.dbo.goats"]

- id: connections-ssis-configuration-file
  kind: ssis
  why: A configuration that the package names replaces a connection and a variable. One that it does not name does nothing.
  files:
    Load.dtsx: |
      <DTS:Executable xmlns:DTS="d" xmlns:SQLTask="s" DTS:refId="Package" DTS:EnableConfig="True">
        <DTS:ConnectionManagers><DTS:ConnectionManager DTS:ObjectName="Mart" DTS:DTSID="{1}" DTS:CreationName="OLEDB">
          <DTS:ObjectData><DTS:ConnectionManager DTS:ConnectionString="Data Source=laptop;Initial Catalog=Scratch;"/></DTS:ObjectData>
        </DTS:ConnectionManager></DTS:ConnectionManagers>
        <DTS:Configurations><DTS:Configuration DTS:ConfigurationString="D:\etl\Live.dtsConfig"/></DTS:Configurations>
        <DTS:Variables><DTS:Variable DTS:ObjectName="table"><DTS:VariableValue>stale</DTS:VariableValue></DTS:Variable></DTS:Variables>
        <DTS:Executables><DTS:Executable DTS:ObjectName="Clear">
          <DTS:PropertyExpression DTS:Name="SqlStatementSource">"DELETE FROM " + @[User::table]</DTS:PropertyExpression>
          <DTS:ObjectData><SQLTask:SqlTaskData SQLTask:Connection="{1}"/></DTS:ObjectData>
        </DTS:Executable></DTS:Executables>
      </DTS:Executable>
    config/Live.dtsConfig: |
      <DTSConfiguration>
        <Configuration Path="\Package.Connections[Mart].Properties[ConnectionString]">
          <ConfiguredValue>Data Source=barn;Initial Catalog=Farm Mart;User ID=etl;Password=made-up-Q7w9z;</ConfiguredValue>
        </Configuration>
        <Configuration Path="\Package.Variables[User::table].Properties[Value]"><ConfiguredValue>sheep</ConfiguredValue></Configuration>
      </DTSConfiguration>
    config/Other.dtsConfig: |
      <DTSConfiguration>
        <Configuration Path="\Package.Variables[User::table].Properties[Value]"><ConfiguredValue>wolves</ConfiguredValue></Configuration>
      </DTSConfiguration>
  reads: []
  writes: [farm mart.dbo.sheep]
  names: ["mssql://barn:1433 farm mart.dbo.sheep"]
  absent: [made-up-Q7w9z]

- id: connections-talend-empty-schema
  kind: talend
  why: A schema that the context leaves empty is none, so an output and a query name one table.
  files:
    process/Herd_0.1.item: |
      <ProcessType defaultContext="Default">
        <context name="Default"><contextParameter name="schema" value=""/></context>
        <node componentName="tPostgresqlInput">
          <elementParameter name="UNIQUE_NAME" value="in"/>
          <elementParameter name="QUERY" value="&quot;SELECT id FROM cows&quot;"/>
          <metadata connector="FLOW" name="in"><column name="id"/></metadata>
        </node>
        <node componentName="tPostgresqlOutput">
          <elementParameter name="UNIQUE_NAME" value="out"/>
          <elementParameter name="SCHEMA_DB" value="context.schema"/>
          <elementParameter name="TABLE" value="&quot;cows&quot;"/>
          <metadata connector="FLOW" name="out"><column name="id"/></metadata>
        </node>
        <connection connectorName="FLOW" label="row1" source="in" target="out"/>
      </ProcessType>
  reads: [public.cows]
  writes: [public.cows]
  names: ["postgres://default public.cows"]

- id: connections-that-name-no-server
  kind: shell
  why: An option that has slipped into the host's place is no server, and neither is an example's placeholder.
  files:
    run.sh: |
      psql -h -U keeper -c "DELETE FROM farm.ducks"
      psql -h your-db-host -d your_database -c "DELETE FROM farm.geese"
      psql -h pond -d birds -c "DELETE FROM farm.swans"
  reads: []
  writes: [farm.ducks, farm.geese, birds.farm.swans]
  names: ["postgres://default farm.ducks", "postgres://default farm.geese", "postgres://pond:5432 birds.farm.swans"]
