"""Recognises a component's kind by its parameters, since a Matillion export names no types."""

from collections.abc import Set

# The first that fits counts. Snowflake's and BigQuery's call any table the target, also one that is read.
_MARKS = {
    "table-iterator": "Table Name, Break on Failure | Target Table, Break on Failure",
    "iterator": "Break on Failure",
    "query-to-scalar": "Scalar Variable Mapping",
    "query-to-grid": "Grid Variable Mapping, SQL Query",
    "table-metadata-to-grid": "Grid Variable Mapping, Target Table",
    "append-to-grid": "Target Grid Variable",
    "table-input": "Table Name, Column Names | Target Table, Column Names",
    "multi-table-input": "Pattern, Column Names | Pattern, Pattern Type",
    "table-update": "Target Table Name, Update Strategy | Target Table, Update Mapping",
    "unload": "Table Name, S3 Object Prefix | Target Table, File Prefix",
    "load": "Target Table Name, S3 Object Prefix | Target Table, Load Columns, Pattern | Table, Load Columns",
    "table-output": "Target Table Name | Target Table, Column Mapping",
    "export": "Source Table, Target Table",
    "delete-tables": "Tables, Ignore Missing | Target Table, Ignore Missing",
    "extract": "Target Table, Data Source | Target Table, SQL Query | Target Table, S3 Staging Area | "
    "Target Table, Load Options",
    "create-external-table": "New Table Name, Partition Columns",
    "create-table": "New Table Name",
    "create-view": "View Name",
    "create-stream": "Stream Name, Table",
    "create-file-format": "File Format Name",
    "data-transfer-object": "Source Type, Target Type, Target Object Name",
    "aggregate": "Aggregations",
    "calculator": "Calculations",
    "convert-type": "Conversions",
    "detect-changes": "Master Table, Match Keys",
    "extract-nested-data": "Columns, Array Prefix",
    "first-last": "First/Last Columns",
    "fixed-flow": "Columns, Values",
    "flatten-variant": "Column Mapping, Column Flattens",
    "generate-sequence": "Increment Value, Output Column",
    "filter": "Filter Conditions",
    "join": "Main Table, Joins",
    "map-values": "Value Map",
    "split-field": "Input Column, Delimiter, Output Columns",
    "transpose-columns": "Column to Row Mapping",
    "sql": "SQL Query",
    "unite": "Method, Cast Types",
    "except": "Primary Table, Cast Types",
    "window-calculation": "Functions",
    "run-transformation": "Transformation Job",
    "run-orchestration": "Orchestration Job",
    "sql-executor": "SQL Script",
    "python-script": "Script, Interpreter",
    "bash-script": "Script",
    "truncate-table": "Tables to Truncate",
    "schema-copy": "Tables to copy",
    "alter-warehouse": "Warehouse, Command Type",
    "if": "Mode, Condition",
    "retry": "Number of Retries",
    "sns-message": "Topic Name, Message | Queue Name, Message",
}
_OF_ANY = {
    "",
    "Name",
    "Start",
    "Warehouse",
    "Database",
    "Schema",
    "Project",
    "Dataset",
    "Order By",
    "Include Input Columns",
}
# Those that take rows, and have no other parameter of their own.
_BY_ONE = {
    "Target Table": "rewrite-table",
    "Columns": "distinct",
    "Column Mapping": "rename",
    "Cast Types": "intersect",
}


def kind_of(parameters: Set[str], *, takes_rows: bool) -> str:
    """Its type in a YAML pipeline, or nothing."""
    for kind, marks in _MARKS.items():
        if any(parameters >= set(needed.split(", ")) for needed in marks.split(" | ")):
            return kind
    own = parameters - _OF_ANY
    if not own:
        return "replicate" if takes_rows else "start"
    if takes_rows:
        return _BY_ONE.get(min(own), "") if len(own) == 1 else ""
    return "truncate-table" if own == {"Target Table"} else ""
