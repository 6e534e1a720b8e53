"""Maps a tabular model of before SQL Server 2016 to the objects of TMDL.

Its XML is that of a cube: a table is a dimension with a measure group, and the measures are in the MDX script.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from lineage_pipeline.formats.bi.mdx.syntax import split
from lineage_pipeline.formats.bi.powerbi.tmdl import TmdlNode, unquoted
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.text import Text

_END_OF_STATEMENT = re.compile(";")
_MEASURE = re.compile(
    r"CREATE\s+MEASURE\s+(?:\[[^\]]*\]\.)?(?P<table>'(?:[^']|'')*'|\w+)\[(?P<name>(?:[^\]]|\]\])*)\]\s*=\s*"
    r"(?P<dax>.*?)(?:\bCALCULATION\s+PROPERTY\b.*)?",
    re.IGNORECASE | re.DOTALL,
)
_BRACKET = re.compile(r"\]\]")
_BINDING = "KeyColumns/KeyColumn/Source"


def is_tabular(database: Element) -> bool:
    return database.text_at("StorageEngineUsed") == "InMemory"


def parse_xml_model(text: str, path: str) -> TmdlNode:
    """Of a .bim file. Raises `Unparsable`."""
    root = load_xml(text, path)
    if (database := next(iter(root.descendants("Database")), None)) is None:
        raise Unparsable(root.line, "it is no tabular model")
    return model_from_xml(database)


def model_from_xml(database: Element) -> TmdlNode:
    dimensions = {str(dimension.text_at("ID")): dimension for dimension in database.find_all("Dimensions/Dimension")}
    parts = defaultdict[str, list[TmdlNode]](list)
    for table, part in (*_partitions(database, dimensions), *_measures(database)):
        parts[table.lower()].append(part)
    model = TmdlNode("file", database.text_at("Name"))
    for source in database.find_all("DataSources/DataSource"):
        model.children.append(
            _node("dataSource", source.text_at("ID"), connectionString=source.text_at("ConnectionString"))
        )
    for dimension in dimensions.values():
        name = dimension.text_at("Name")
        children = [*_columns(dimension), *_hierarchies(dimension), *parts[name.lower()]]
        model.children.append(TmdlNode("table", name, None, str(dimension.text_at("Description")) or None, children))
        model.children += (*_relationships(dimension, dimensions), *_roles(dimension))
    return model


def _node(kind: str, name: Text, value: Text | None = None, **properties: Text) -> TmdlNode:
    children = [TmdlNode(key, stated.part(0, 0), stated) for key, stated in properties.items() if stated]
    return TmdlNode(kind, name, value or None, children=children)


def _columns(dimension: Element) -> Iterator[TmdlNode]:
    for attribute in dimension.find_all("Attributes/Attribute"):
        if attribute.text_at("Type") != "RowNumber":
            yield _node(
                "column",
                attribute.text_at("Name"),
                attribute.text_at(f"{_BINDING}/Expression"),
                sourceColumn=attribute.text_at(f"{_BINDING}/ColumnID"),
                sortByColumn=_column_name(dimension, attribute.text_at("OrderByAttributeID")),
            )


def _column_name(dimension: Element, attribute_id: Text) -> Text:
    attributes = dimension.find_all("Attributes/Attribute") if attribute_id else []
    names = (attribute.text_at("Name") for attribute in attributes if attribute.text_at("ID") == attribute_id)
    return attribute_id.changed(next(names, attribute_id))


def _hierarchies(dimension: Element) -> Iterator[TmdlNode]:
    for hierarchy in dimension.find_all("Hierarchies/Hierarchy"):
        levels = [
            _node("level", level.text_at("Name"), column=_column_name(dimension, level.text_at("SourceAttributeID")))
            for level in hierarchy.find_all("Levels/Level")
        ]
        yield TmdlNode("hierarchy", hierarchy.text_at("Name"), children=levels)


def _relationships(owner: Element, dimensions: dict[str, Element]) -> Iterator[TmdlNode]:
    for relationship in owner.find_all("Relationships/Relationship"):
        ends = {}
        for side, end in ("from", "FromRelationshipEnd"), ("to", "ToRelationshipEnd"):
            table_id = relationship.text_at(f"{end}/DimensionID")
            column_id = relationship.text_at(f"{end}/Attributes/Attribute/AttributeID")
            if dimension := dimensions.get(table_id):
                ends[f"{side}Table"] = table_id.changed(dimension.text_at("Name"))
                ends[f"{side}Column"] = _column_name(dimension, column_id)
        yield _node("relationship", relationship.text_at("ID"), None, **ends)


def _roles(dimension: Element) -> Iterator[TmdlNode]:
    for permission in dimension.find_all("DimensionPermissions/DimensionPermission"):
        rule = _node("tablePermission", dimension.text_at("Name"), permission.text_at("AllowedRowsExpression"))
        yield TmdlNode("role", permission.text_at("RoleID"), children=[rule])


def _partitions(database: Element, dimensions: dict[str, Element]) -> Iterator[tuple[str, TmdlNode]]:
    """A table's measure group has its id. One that is not filled by a query is of a kind that is not read."""
    for group in database.find_all("Cubes/Cube/MeasureGroups/MeasureGroup"):
        table = dimensions.get(group.text_at("ID"), group).text_at("Name")
        for partition in group.find_all("Partitions/Partition"):
            name, query = partition.text_at("Name"), partition.text_at("Source/QueryDefinition")
            kind = Text("query" if query else "table binding", name.place)
            yield (
                table,
                _node("partition", name, kind, query=query, dataSource=partition.text_at("Source/DataSourceID")),
            )


def _measures(database: Element) -> Iterator[tuple[str, TmdlNode]]:
    for command in database.find_all("Cubes/Cube/MdxScripts/MdxScript/Commands/Command/Text"):
        for statement in split(command.text, _END_OF_STATEMENT):
            if found := _MEASURE.fullmatch(statement):
                name = statement.group(found, "name").sub(_BRACKET, lambda _: "]")
                yield unquoted(statement.group(found, "table")), _node("measure", name, statement.group(found, "dax"))
