"""Runs generated pandas and polars pipelines, changes one input column at a time, and compares with our edges."""

import io
import random

import pandas as pd
import pytest

from lineage_pipeline import analyze
from lineage_pipeline.core.model.edges import ROW_ROLES, Role
from lineage_pipeline_tests.trees import write_tree

PIPELINES, STEPS, ROWS, MOST_DRAWS = 60, 6, 40, 20
INPUTS = {"left": ("k", "g", "a", "b", "c"), "right": ("k", "d", "e"), "more": ("k", "g", "a", "b", "c")}
# Each step takes the columns x and y and a new name n, as pandas and as polars spell it.
COLUMN_STEPS = [
    ("df['{n}'] = df['{x}'] + df.{y}", "df = df.with_columns((pl.col('{x}') + pl.col('{y}')).alias('{n}'))"),
    ("df = df.assign({n}=lambda d: d.{x} * 2)", "df = df.with_columns({n}=pl.col('{x}') * 2)"),
    ("df['{x}'] = df['{y}'].abs()", "df = df.with_columns(pl.col('{y}').abs().alias('{x}'))"),
    ("df = df.rename(columns={{'{x}': '{n}'}})", "df = df.rename({{'{x}': '{n}'}})"),
    ("df = df.drop(columns='{x}')", "df = df.drop('{x}')"),
    ("df = df[df['{x}'] > df['{x}'].min()].copy()", "df = df.filter(pl.col('{x}') > pl.col('{x}').min())"),
    (
        "df['{n}'] = df['{x}'].where(df['{y}'] % 7 > 2, 1)",
        "df = df.with_columns(pl.when(pl.col('{y}') % 7 > 2).then('{x}').otherwise(1).alias('{n}'))",
    ),
    (
        "df['{n}'] = df.groupby('g')['{x}'].transform('sum')",
        "df = df.with_columns(pl.col('{x}').sum().over('g').alias('{n}'))",
    ),
]
JOIN = ("df = df.merge(read('right'), on='k', how='left')", "df = df.join(read('right'), on='k', how='left')")
STACK = ("df = pd.concat([df, read('more')], ignore_index=True)", "df = pl.concat([df, read('more')])")
GROUP = (
    "df = df.groupby('g', as_index=False).agg(p=('{x}', 'sum'), q=('{y}', 'mean'))",
    "df = df.group_by('g').agg(p=pl.col('{x}').sum(), q=pl.col('{y}').mean())",
)
FRAME = (
    "import pandas as pd\nread = lambda name: pd.read_csv(f'{{name}}.csv')\n{}\ndf.to_csv('out.csv', index=False)\n",
    "import polars as pl\nread = lambda name: pl.read_csv(f'{{name}}.csv')\n{}\ndf.write_csv('out.csv')\n",
)


def pipeline(dice, library):
    columns, lines = ["a", "b", "c"], ["df = read('left')"]
    if dice.random() < 0.3:
        lines.append(STACK[library])
    if dice.random() < 0.5:
        lines.append(JOIN[library])
        columns += ["d", "e"]
    for number in range(STEPS):
        (x, y), name = dice.sample(columns, 2), f"n{number}"
        step = dice.choice(COLUMN_STEPS)
        if "drop" in step[0] and len(columns) == 2:
            continue
        lines.append(step[library].format(x=x, y=y, n=name))
        columns = [column for column in columns if column != x or not ("drop" in step[0] or "rename" in step[0])]
        if "{n}" in step[0]:
            columns.append(name)
    if dice.random() < 0.4:
        x, y = dice.sample(columns, 2)
        lines.append(GROUP[library].format(x=x, y=y))
    return FRAME[library].format("\n".join(lines))


def values(dice, column):
    if column == "k":
        return dice.sample(range(ROWS + 2), ROWS)
    return [dice.randrange(4) if column == "g" else dice.randrange(1, 10**9) for _ in range(ROWS)]


def outcome(code, tables, folder):
    """Each output column's values, in no order."""
    write_tree(folder, {f"{name}.csv": pd.DataFrame(table).to_csv(index=False) for name, table in tables.items()})
    exec(code, {})  # The code is this test's own.
    result = pd.read_csv(io.BytesIO((folder / "out.csv").read_bytes()))
    return {column: sorted(result[column].fillna(-1).round(3)) for column in result}


def effects(code, table, column, dice, folder, expected):
    """The outputs that change with one input column. On some data a true edge shows no effect, so more is drawn."""
    found = set()
    for _ in range(MOST_DRAWS):
        tables = {name: {column: values(dice, column) for column in columns} for name, columns in INPUTS.items()}
        before = outcome(code, tables, folder)
        after = outcome(code, tables | {table: tables[table] | {column: values(dice, column)}}, folder)
        found |= {output for output in before if before[output] != after[output]}
        if found >= expected:
            break
    return found


@pytest.mark.parametrize("library", [0, 1], ids=["pandas", "polars"])
@pytest.mark.slow
def test_a_changed_input_changes_what_our_edges_say(library, tmp_path, monkeypatch):
    dice, compared = random.Random(library), 0
    scripts = [pipeline(dice, library) for _ in range(PIPELINES)]
    headers = {f"{name}.csv": ",".join(columns) for name, columns in INPUTS.items()}
    files = {f"{number}.py": code.replace("out.csv", f"out{number}.csv") for number, code in enumerate(scripts)}
    graph = analyze(write_tree(tmp_path / "tree", headers | files)).graph
    assert graph.gaps == ()
    monkeypatch.chdir(write_tree(tmp_path / "run", headers))
    for number, code in enumerate(scripts):
        edges = [e for e in graph.column_edges if e.job.name == f"{number}.py" and e.src and e.role != Role.REFERENCE]
        for table, column in [(name, field) for name in INPUTS for field in INPUTS[name] if f"'{name}'" in code]:
            own = [edge for edge in edges if (edge.src.name, edge.src_column) == (f"{table}.csv", column)]
            # What decides the rows can change any column.
            if not any(edge.role in ROW_ROLES for edge in own):
                ours = {edge.dst_column for edge in own}
                assert effects(code, table, column, dice, tmp_path / "run", ours) == ours, code
                compared += 1
    assert compared > 3 * PIPELINES
