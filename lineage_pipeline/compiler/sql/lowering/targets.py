"""Finds the table that a statement changes through a CTE or a subquery."""

from sqlglot import exp

from lineage_pipeline.compiler.sql.tokens import Unreadable

_DEEPEST = 20


def tables_in(source: exp.Expr) -> list[exp.Expr]:
    """A source and those joined to it."""
    return [source, *(table for join in source.args.get("joins") or () for table in tables_in(join.this))]


def stored_at(target: exp.Expr, column: exp.Expr | None, ctes: dict[str, exp.Expr]) -> tuple[exp.Expr, exp.Expr | None]:
    """The table behind a target, and the name that a column of the target has there."""
    for _ in range(_DEEPEST):
        is_cte = isinstance(target, exp.Table) and not target.db and target.name.lower() in ctes
        if not is_cte and not isinstance(target, exp.Subquery):
            return target, column
        holder = ctes[target.name.lower()] if is_cte else target
        ctes = {name: cte for name, cte in ctes.items() if cte is not holder}
        select = holder.this.unnest()
        if not isinstance(select, exp.Select) or not select.args.get("from_"):
            break
        inputs = [*tables_in(select.args["from_"].this), *(join.this for join in select.args.get("joins") or ())]
        qualifier, column = _selected(holder, select, column) if column else ("", None)
        owners = [table for table in inputs if qualifier in ("", table.alias_or_name.lower())]
        if column is None and len(owners) > 1:  # Rows cannot be deleted from a joined subquery.
            owners = [owner for owner in owners if isinstance(owner, exp.Table)]
        if len(owners) != 1:
            break
        target = owners[0]
    raise Unreadable("it changes rows through a query, and it is unclear in which table")


def _selected(holder: exp.Expr, select: exp.Select, column: exp.Expr) -> tuple[str, exp.Expr]:
    names = holder.alias_column_names or [item.alias_or_name for item in select.expressions]
    named = [item for name, item in zip(names, select.expressions, strict=False) if name.lower() == column.name.lower()]
    if named and isinstance(inner := named[0].unalias(), exp.Column):
        return inner.table.lower(), inner
    stars = [item for item in select.expressions if item.is_star]
    if named or len(stars) != 1:
        raise Unreadable("it sets a column that a query computes")
    return stars[0].text("table").lower(), column
