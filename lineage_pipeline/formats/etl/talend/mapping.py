"""Components that compute columns in Java: tMap, tXMLMap and tJavaRow."""

import re
from collections.abc import Mapping

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.formats.etl.talend.nodes import Node
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.program.expressions import mentioned, without_literals
from lineage_pipeline.sdk.program.formulas import Formula, column, computed
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.relational import Condition
from lineage_pipeline.sdk.program.text import Text

_REFERENCE = re.compile(r"(?<![\w.])([A-Za-z_]\w*)(?:\.(\w+))?")
_XML_PATH = re.compile(r"\[(\w+\.\w+):/[^\]]*\]")
_ASSIGNMENT = re.compile(r"(?<![\w.])((?:\w+\.)?\w+)\s*(\+?)=(?!=)([^;]*)")


def java(code: Text, inputs: Mapping[str, Frame], variables: Mapping[str, Formula], name: str = "") -> Formula:
    def resolve(found: re.Match[str]) -> Formula | None:
        if found[2] and found[1] in inputs:
            return column(found[2], code.place, inputs[found[1]])
        return variables.get(found[0]) or (
            computed(found[0], (Role.TRANSFORMATION, [variables[found[1]]])) if found[1] in variables else None
        )

    return mentioned(code, _REFERENCE, resolve, name=name)


def run_map(node: Node) -> dict[str, Frame]:
    variables: dict[str, Formula] = {}
    conditions: list[Condition] = []

    def formula(element: Element, attribute: str = "expression") -> Formula:
        code = node.text(element, attribute)
        return java(code.changed(_XML_PATH.sub(r"xpath(\1)", code)), node.inputs, variables, element.get("name"))

    def document(entry: Element) -> Formula:
        """An XML column holds all that is mapped into its tree."""
        parts = [formula(descendant) for descendant in entry.descendants("children")]
        return computed("XML document", (Role.TRANSFORMATION, parts), name=entry.get("name"))

    def tables_of(side: str) -> list[Element]:
        return [*node.element.find_all(f"nodeData/{side}Tables"), *node.element.find_all(f"nodeData/{side}Trees")]

    def filters(table: Element) -> list[Condition]:
        is_active = table.get("activateExpressionFilter") == "true"
        return [(Role.FILTER, formula(table, "expressionFilter"))] if is_active else []

    for table in tables_of("input"):
        conditions += filters(table)
        for key in (entry for entry in table.children() if entry.get("expression").strip()):
            own = java(node.text(key, "name").changed(f"{table.get('name')}.{key.get('name')}"), node.inputs, {})
            text = f"{table.get('name')}.{key.get('name')} = {key.get('expression')}"
            conditions.append((Role.JOIN, computed(text, (Role.IDENTITY, [own, formula(key)]))))
    for table in tables_of("var"):
        for entry in table.children():
            variables[f"{table.get('name')}.{entry.get('name')}"] = formula(entry)
    tables, outputs = tables_of("output"), dict[str, list[Frame]]()
    for table in tables:
        others = (condition for other in tables if table.get("reject") == "true" for condition in filters(other))
        formulas = [
            document(entry) if entry.children("children") else formula(entry)
            for entry in table.children("mapperTableEntries", "nodes")
        ]
        frame = node.component.relational.select(
            None, formulas, [*conditions, *filters(table), *others], beside=list(node.inputs.values())
        )
        outputs.setdefault(table.get("isJoinTableOf") or table.get("name"), []).append(frame)
    return {name: node.component.relational.union(frames) for name, frames in outputs.items()}


def run_java_row(node: Node) -> dict[str, Frame]:
    """Where a column is assigned twice, either may be the one that runs."""
    code, variables = node.setting("CODE", "CODE_MAIN"), dict[str, Formula]()
    inputs = node.inputs | dict.fromkeys(["input_row"] * bool(node.inputs), next(iter(node.inputs.values()), None))
    named = {name: frame for name, frame in inputs.items() if frame}
    for found in _ASSIGNMENT.finditer(without_literals(code)):
        value, earlier = java(code.part(*found.span(3)), named, variables), variables.get(found[1])
        variables[found[1]] = computed(value.text, (Role.IDENTITY, [earlier, value])) if earlier else value

    def output(link: Element, name: Text) -> Formula:
        assigned = variables.get(f"output_row.{name}") or variables.get(f"{link.get('label')}.{name}")
        passes = node.setting("DATA_AUTO_PROPAGATE") == "true" and "input_row" in named
        return (assigned or (column(name, name.place, named["input_row"]) if passes else Formula())).named(name)

    select, beside = node.component.relational.select, list(node.inputs.values())
    return {
        link.get("label"): select(None, [output(link, name) for name in node.names(link)], beside=beside)
        for link in node.outgoing
    }
