"""The SET list of an update."""

from collections.abc import Iterable

from sqlglot import exp

from lineage_pipeline.plan.query import Item, Select, Subquery, With
from lineage_pipeline.sql.lowering.expressions import Expressions
from lineage_pipeline.sql.tokens import Unreadable


def assignments(nodes: Iterable[exp.Expr], expressions: Expressions) -> list[tuple[exp.Expr, Item]]:
    """Each column that is set, as it is written, with its value."""
    assigned: list[tuple[exp.Expr, Item]] = []
    for node in nodes:
        if expressions.is_unknown(node):
            continue
        if not isinstance(node, exp.EQ):
            raise Unreadable("its SET list holds something that is no assignment")
        if isinstance(node.this, exp.Parameter):  # T-SQL can set a variable on the way, as in `@v = a = b`
            assigned += assignments([node.expression], expressions) if isinstance(node.expression, exp.EQ) else []
            continue
        targets = node.this.expressions if isinstance(node.this, exp.Tuple) else [node.this.unnest()]
        columns = [next(target.find_all(exp.Column), target) for target in targets]
        names = [expressions.name(column) for column in columns]
        items = _values(names, node.expression, expressions)
        assigned += zip(columns, items, strict=True)
    return assigned


def _values(names: list[str], value: exp.Expr, expressions: Expressions) -> list[Item]:
    if len(names) == 1:
        return [expressions.item(names[0], value)]
    if isinstance(value, exp.Tuple | exp.Anonymous) and len(value.expressions) == len(names):
        return [expressions.item(name, each) for name, each in zip(names, value.expressions, strict=True)]
    whole = expressions.item("", value)
    plan = whole.value.plan if isinstance(whole.value, Subquery) else None
    select = plan.body if isinstance(plan, With) else plan
    if not isinstance(select, Select) or len(select.items) != len(names):
        raise Unreadable("it sets several columns from a row whose columns are not listed")
    items = []
    for name, item in zip(names, select.items, strict=True):
        one = Select(select.input, (item,), select.clauses)
        items.append(Item(name, Subquery(With(plan.ctes, one) if isinstance(plan, With) else one), "", item.line))
    return items
