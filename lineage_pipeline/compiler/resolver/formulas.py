"""Generated columns: which columns each is computed from."""

from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.definitions import GeneratedColumn, Operand
from lineage_pipeline.compiler.resolver.environment import FoundTable
from lineage_pipeline.compiler.resolver.expressions import Expressions
from lineage_pipeline.compiler.resolver.findings import Findings
from lineage_pipeline.compiler.resolver.reads import named_after
from lineage_pipeline.compiler.resolver.scope import Scope
from lineage_pipeline.compiler.resolver.values import ANY, PARAMETERS, Origin, Relation, Row, Slot, Value
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.nodes import Schema
from lineage_pipeline.core.plan.columns import Generate


def formula_of(
    generate: Generate, schema: Schema, table: FoundTable | None, expressions: Expressions, findings: Findings
) -> GeneratedColumn:
    """The table's own columns stand in as parameters, so that the formula fits a renamed or copied table too."""
    item = generate.item
    if item is None:
        return GeneratedColumn(generate.column, (), "", findings.script.job, findings.cite(0))
    any_column = Slot("", Value((Origin(PARAMETERS, ANY, Role.IDENTITY, findings.site, item.line),)), open=True)
    known = schema.columns if schema.complete else ()
    row = Row([any_column, *(Slot(column.name, any_column.take(column.name)) for column in known)])
    row = named_after(row, table, findings.site) if table else row
    origins = expressions.value(item.value, Scope(Relation(row)), item.text).origins
    declared = {column.name.lower(): column.name for column in schema.columns}
    operands = []
    for origin in origins:
        if origin.table.namespace and origin.column:  # A function of the estate reads it.
            operands.append(Operand(origin.table, origin.column, origin.role, origin.basis))
        elif origin.table == PARAMETERS and (origin.column.lower() in declared or not schema.complete):
            name = declared.get(origin.column.lower(), origin.column)
            operands.append(Operand(None, name, origin.role, origin.basis))
    evidence = findings.cite(item.line, span=item.span)
    formula = GeneratedColumn(generate.column, tuple(operands), item.text, findings.script.job, evidence)
    return replace(formula, stored=generate.stored)
