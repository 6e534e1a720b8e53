"""Stand-ins for AutomateDV (dbtvault). Its macros take the names of models and columns, and give a whole model."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lineage_pipeline.formats.dbt.documents import listed, mapping
from lineage_pipeline.formats.dbt.packages.core import function
from lineage_pipeline.formats.dbt.packages.utils import all_but, columns_of


def _relation(context: Any, model: Any) -> object:
    """A model's name, or `{source: table}`."""
    if isinstance(model, dict):
        return context.names["source"](*next(iter(model.items())))
    return context.names["ref"](model)


def _flat(values: Iterable[Any]) -> list[Any]:
    return [item for value in values if value for item in listed(value)]


def _value(written: Any) -> str:
    """A column, an expression, a `!constant`, or a list of these that are joined."""
    if isinstance(written, dict):
        quote = '"' if written.get("escape") else ""
        names = listed(written["source_column"])
        return _value([name if str(name).startswith("!") else f"{quote}{name}{quote}" for name in names])
    values = ["''" if str(item).startswith("!") else str(item) for item in listed(written)]
    return values[0] if len(values) == 1 else f"concat({', '.join(values)})"


def _hash(context: Any, relation: object, written: Any) -> str:
    columns = listed(written.get("columns") if isinstance(written, dict) else written)
    if mapping(written).get("exclude_columns"):
        columns = [column.quoted for column in columns_of(context, relation, columns)]
    return f"dbt_hash({', '.join(map(_value, columns))})"


def _rank(written: Any) -> str:
    keys, order = listed(written["partition_by"]), listed(written["order_by"])
    order = [next(iter(key)) if isinstance(key, dict) else key for key in order]
    return f"rank() over (partition by {', '.join(keys)} order by {', '.join(order)})"


def _filled(null_columns: Any) -> Iterator[tuple[str, str]]:
    for name in _flat(mapping(null_columns).values()):
        yield f"{name}_ORIGINAL", name
        yield name, f"coalesce({name}, '')"


def _stage(
    context: Any,
    include_source_columns: bool | None = None,
    source_model: Any = None,
    hashed_columns: Any = None,
    derived_columns: Any = None,
    null_columns: Any = None,
    ranked_columns: Any = None,
) -> str:
    """Each layer sees the columns of those before it, and replaces any of the same name."""
    relation = _relation(context, source_model)
    layers = (
        {name: _value(definition) for name, definition in mapping(derived_columns).items()},
        dict(_filled(null_columns)),
        {name: _hash(context, relation, definition) for name, definition in mapping(hashed_columns).items()},
        {name: _rank(definition) for name, definition in mapping(ranked_columns).items()},
    )
    columns = columns_of(context, relation)
    is_open, present = any(column.is_rest for column in columns), {column.name.lower() for column in columns}
    sql, made = f"select * from {relation}", dict[str, None]()
    for layer in filter(None, layers):
        replaced = [name for name in layer if is_open or name.lower() in present]
        items = ", ".join(f"{value} as {name}" for name, value in layer.items())
        sql = f"select {all_but(replaced)}, {items} from ({sql}) as staged"
        present |= {name.lower() for name in layer}
        made |= dict.fromkeys(layer)
    return f"select {', '.join(made)} from ({sql}) as staged" if include_source_columns is False else sql


def _copy(parameters: str) -> Callable[..., str]:
    """A table that takes the columns which its arguments name, in their order, from each of its models."""
    names = [f"src_{parameter}" for parameter in parameters.split()]

    def call(context: Any, *arguments: Any, **named: Any) -> str:
        given = dict(zip((*names, "source_model"), arguments, strict=False)) | named
        relations = [_relation(context, model) for model in listed(given["source_model"])]
        if isinstance(payload := given.get("src_payload"), dict):  # It names the columns to leave out.
            taken = _flat([payload.get("columns"), *(given.get(name) for name in names if name != "src_payload")])
            taken = [mapping(column).get("source_column", column) for column in taken]
            given["src_payload"] = [column.quoted for column in columns_of(context, relations[0], taken)]
        items = dict.fromkeys(
            f"{column['source_column']} as {column['alias']}" if isinstance(column, dict) else str(column)
            for column in _flat(given.get(name) for name in names)
        )
        return " union all ".join(f"select {', '.join(items)} from {relation}" for relation in relations)

    return call


_TRANSACTIONS = _copy("pk fk payload extra_columns eff ldts source")

MACROS: dict[str, Callable[..., Any]] = {
    "stage": _stage,
    "hub": _copy("pk nk extra_columns ldts source"),
    "link": _copy("pk fk extra_columns ldts source"),
    "t_link": _TRANSACTIONS,
    "nh_link": _TRANSACTIONS,
    "sat": _copy("pk hashdiff payload extra_columns eff ldts source"),
    "ma_sat": _copy("pk cdk hashdiff payload extra_columns eff ldts source"),
    "eff_sat": _copy("pk dfk sfk extra_columns start_date end_date eff ldts source"),
    "ref_table": _copy("pk extra_columns ldts source"),
    "hash": lambda context, columns, alias, *_, **__: f"{function('dbt_hash', 'columns')(context, columns)} as {alias}",
}
