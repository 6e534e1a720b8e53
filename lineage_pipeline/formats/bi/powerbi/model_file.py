"""Maps one file of a Power BI model to the SDK's tables, fields, relationships and usages."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from lineage_pipeline.formats.bi.powerbi.mentions import field_path, function_body, mentions_in
from lineage_pipeline.formats.bi.powerbi.tmdl import TmdlNode, parse_model, unquoted
from lineage_pipeline.formats.bi.powerbi.xml_models import parse_xml_model
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.semantic import (
    Calculation,
    FieldRef,
    Measure,
    Mentioned,
    ModelField,
    ModelTable,
    Relationship,
    SourceColumn,
    ToolSource,
    Usage,
)
from lineage_pipeline.sdk.text import Text


class PartitionKind(StrEnum):
    """In lower case, since TMDL takes its keywords in any."""

    POWER_QUERY = "m"
    SQL = "query"
    DAX = "calculated"
    DIRECT_LAKE = "entity"
    POLICY_RANGE = "policyrange"  # It is filled by the table's refresh policy.
    CALCULATION_GROUP = "calculationgroup"


@dataclass(frozen=True)
class Partition(ToolSource):
    """A partition or a refresh policy. Its `mode` says which language its `code` is in."""

    mode: str
    code: Text
    node: TmdlNode


@dataclass
class ModelFile:
    """`queries` holds the Power Query of tables and shared expressions, and `functions` the bodies of DAX functions.

    `levels` gives the column behind each table, hierarchy and level, all in lower case.
    """

    tables: list[ModelTable] = field(default_factory=list)
    relationships: list[Relationship] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)
    mentions: list[Mentioned] = field(default_factory=list)
    queries: dict[str, Text] = field(default_factory=dict)
    data_sources: dict[str, TmdlNode] = field(default_factory=dict)
    functions: dict[str, Text] = field(default_factory=dict)
    levels: dict[tuple[str, ...], str] = field(default_factory=dict)


@lru_cache(maxsize=2048)  # Each file of a model needs all the others.
def read_model_file(text: str, path: str) -> ModelFile:
    """Raises `Unparsable`."""
    if path.lower().endswith(".bim") and text.lstrip().startswith("<"):
        return model_file_of(parse_xml_model(text, path))
    return model_file_of(parse_model(text, path))


def model_file_of(root: TmdlNode) -> ModelFile:
    file = ModelFile(mentions=list(mentions_in(root)))
    file.queries = {node.name: node.value for node in root.all("expression") if node.value}
    file.data_sources = {node.name: node for node in root.all("dataSource")}
    file.functions = {node.name.upper(): function_body(node.value) for node in root.all("function") if node.value}
    for table in root.all("table"):
        _add_table(table, file)
    for node in root.all("relationship"):
        if (left := field_path(node, "from")) and (right := field_path(node, "to")):
            file.relationships.append(Relationship(node.place, left, right, node.description))
    for role in root.all("role"):
        rules = [Calculation(rule.value, str(rule.name)) for rule in role.all("tablePermission") if rule.value]
        file.usages.append(Usage(role.place, f"role {role.name}", "role", Role.FILTER, rules, role.description))
    return file


def _add_table(table: TmdlNode, file: ModelFile) -> None:
    fields = [_field(node) for node in table.all("column", "measure") if node.get("type") != "rowNumber"]
    partitions = _partitions(table)
    file.tables.append(ModelTable(table.name, fields, partitions, table.description))
    file.usages += _usages(table)
    if query := next((partition.code for partition in partitions if partition.mode == PartitionKind.POWER_QUERY), None):
        file.queries[table.name] = query
    for hierarchy in table.all("hierarchy"):
        for level in hierarchy.all("level"):
            file.levels[table.name.lower(), hierarchy.name.lower(), level.name.lower()] = unquoted(level.get("column"))


def _field(node: TmdlNode) -> ModelField:
    calculation = Calculation(node.value) if node.value else None
    if node.kind == "measure":
        return Measure(node.name, calculation, description=node.description)
    source = SourceColumn(unquoted(name)) if (name := node.get("sourceColumn")) else None
    return ModelField(node.name, calculation or source, str(node.get("dataType")) or None, node.description)


def _partitions(table: TmdlNode) -> list[Partition]:
    partitions = []
    for node in table.all("partition"):
        mode, code = (node.value or "").lower(), node.get("source") or node.get("query")
        if mode not in (PartitionKind.POLICY_RANGE, PartitionKind.CALCULATION_GROUP):
            partitions.append(Partition(node.place, f"a partition of the kind {node.value}", mode, code, node))
    if all(partition.mode != PartitionKind.POWER_QUERY for partition in partitions):
        for node in table.all("refreshPolicy"):
            code = node.get("sourceExpression")
            partitions.append(Partition(node.place, "a refresh policy", PartitionKind.POWER_QUERY, code, node))
    return partitions


def _usages(table: TmdlNode) -> Iterator[Usage]:
    """A calculation group's items, a hierarchy's levels, and the columns by which others are sorted."""
    name = str(table.name)
    for item in table.all("calculationItem"):
        if item.value:
            code = [Calculation(item.value, name)]
            yield Usage(item.place, f"{name}[{item.name}]", "calculation", Role.FILTER, code, item.description)
    for node in table.all("hierarchy", "column"):
        if node.kind == "hierarchy":
            job, keys = "hierarchy", [level.get("column") for level in node.all("level")]
        else:
            job, keys = "order", [node.get("sortByColumn")]
        if fields := [FieldRef(name, unquoted(key)) for key in keys if key]:
            yield Usage(node.place, f"{name}[{node.name}] {job}", "ordering", Role.SORT, fields, node.description)
