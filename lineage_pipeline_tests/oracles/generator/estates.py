"""Small estates whose columns can be dropped mechanically, as SQL scripts or as a dbt project."""

from dataclasses import dataclass, field, replace

# Each is a query over `{a}` and perhaps `{b}`. `{items}` is its select list, and `{key}` a column of `{a}`.
SHAPES = {
    "plain": "SELECT {items} FROM {a} AS a",
    "filter": "SELECT {items} FROM {a} AS a WHERE a.{key} > 0",
    "join": "SELECT {items} FROM {a} AS a JOIN (SELECT DISTINCT {other} AS k FROM {b} AS b) AS b ON a.{key} = b.k",
    "exists": "SELECT {items} FROM {a} AS a WHERE EXISTS (SELECT * FROM {b} AS b WHERE b.{other} = a.{key})",
    "count": "SELECT {items} FROM {a} AS a WHERE (SELECT count(*) FROM {b} AS b) > 1",
    "distinct": "SELECT DISTINCT {items} FROM {a} AS a",
    "distinct_star": "SELECT {items} FROM (SELECT DISTINCT * FROM {a} AS s) AS a",
    "import": "WITH a AS (\nSELECT * FROM {a} AS s\n)\nSELECT {items} FROM a",
    "unused_cte": "WITH idle AS (\nSELECT {other} FROM {b} AS b\n)\nSELECT {items} FROM {a} AS a",
    "union": "SELECT {items} FROM {a} AS a UNION SELECT {items} FROM {a} AS a WHERE a.{key} = 1",
    "union_all": "SELECT {items} FROM {a} AS a UNION ALL SELECT {items} FROM {a} AS a WHERE a.{key} = 1",
    "except": "SELECT {items} FROM {a} AS a EXCEPT SELECT {items} FROM {a} AS a WHERE a.{key} = 1",
    "group": "SELECT {items} FROM {a} AS a GROUP BY 1",
    "star": "SELECT * FROM {a} AS a",
    "star_union": "SELECT * FROM {a} AS a UNION ALL SELECT * FROM {a} AS a",
}
_WEIGHTS = dict.fromkeys(SHAPES, 1) | {"plain": 4, "filter": 4, "import": 3, "star": 2}
_EXPRESSIONS = {
    "a.{0}": 8,
    "a.{0} + a.{1}": 3,
    "CASE WHEN a.{0} > 1 THEN a.{1} ELSE 0 END": 2,
    "max(a.{0}) OVER (PARTITION BY a.{1})": 2,
    "7": 1,
    "unnest(ARRAY[a.{0}, 1])": 0.3,
}


@dataclass
class Table:
    """`items` maps each column to its expression, or for a source to its values. A source has no `shape`."""

    name: str
    items: dict
    shape: str = ""
    stored_as: str = "table"
    inputs: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)

    def query(self, relation):
        items = ",\n".join(f"{expression} AS {column}" for column, expression in self.items.items())
        inputs = {slot: relation(name) for slot, name in self.inputs.items()}
        return SHAPES[self.shape].format(items=items, **inputs, **self.keys)

    def source_sql(self, name):
        rows = ", ".join(f"({', '.join(map(str, row))})" for row in zip(*self.items.values(), strict=True))
        columns = ", ".join(self.items)
        return f"CREATE TABLE {name} ({self.typed_columns()});\nINSERT INTO {name} ({columns}) VALUES {rows}"

    def typed_columns(self):
        return ", ".join(f"{column} bigint" for column in self.items)


@dataclass
class Estate:
    """`consumed` and `checked` are pairs of a table and a column: what people use, and what has an index or a test."""

    tables: list
    consumed: list
    checked: list

    def without(self, dropped):
        """`dropped` has pairs of a table and a column, or None for all of it. Nothing else is mended."""
        tables = [
            replace(
                table, items={name: item for name, item in table.items.items() if (table.name, name) not in dropped}
            )
            for table in self.tables
            if (table.name, None) not in dropped
        ]
        return replace(self, tables=tables)


def new_estate(dice, models, ways_to_store):
    tables = [
        Table(f"raw_{number}", {f"r{number}_{at}": dice.choices(range(3), k=12) for at in range(6)})
        for number in range(models // 4)
    ]
    for number in range(models):
        tables.append(_model(dice, f"model_{number}", tables, dice.weighted(ways_to_store)))

    def some_columns(count):
        stored = [table for table in tables[models // 4 :] if table.stored_as != "ephemeral"]
        return [(table.name, dice.choice(list(table.items))) for table in dice.sample(stored, count)]

    return Estate(tables, some_columns(models // 5), some_columns(models // 8))


def _model(dice, name, earlier, stored_as):
    first, second, shape = dice.choice(earlier), dice.choice(earlier), dice.weighted(_WEIGHTS)
    columns = list(first.items)
    if shape.startswith("star"):
        items = dict.fromkeys(columns)
    else:
        forms = [dice.weighted(_EXPRESSIONS) for _ in range(dice.randint(3, 6))]
        if shape == "group":
            forms = ["a.{0}", *(dice.choice(["max(a.{0})", "count(*)"]) for _ in forms[1:])]
        items = {f"{name}_{at}": form.format(*dice.choices(columns, k=2)) for at, form in enumerate(forms)}
    keys = {"key": dice.choice(columns), "other": dice.choice(list(second.items))}
    inputs = {"a": first.name, "b": second.name} if "{b}" in SHAPES[shape] else {"a": first.name}
    return Table(name, items, shape, stored_as, inputs, keys)
