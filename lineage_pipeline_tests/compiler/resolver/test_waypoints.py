"""A value that passes through a routine or an ephemeral model keeps that step, with its citation."""

import json

import pytest

from lineage_pipeline.cli.text.walks import walk
from lineage_pipeline.core.model.errors import UnknownName
from lineage_pipeline.graph.changes.comparing import compare
from lineage_pipeline.graph.changes.snapshots import of_graphs
from lineage_pipeline_tests.places import Scanned, ends

EPHEMERAL = "{{ config(materialized='ephemeral') }}\n"
DBT = {
    "dbt_project.yml": "name: shop",
    "t.sql": "create table t (id int, price int, paid bool, note text);",
    "models/paid.sql": EPHEMERAL + "with doubled as (\nselect id,\nprice * 2 as gross, note from t\nwhere paid)\n"
    "select id as key,\ngross + 1 as total,\nnote from doubled",
    "models/all.sql": EPHEMERAL + "select * from {{ ref('paid') }}",
    "models/sums.sql": "select key, note, sum(total) as total from {{ ref('all') }} group by 1",
}
ROUTINES = {
    "t.sql": "create table t (id int, price int, rate int); create table u (x int, y int);",
    "f.sql": """\
create function net(p int) returns int language plpgsql as $$
begin
  return p * 2;
end $$;
create function taxed(p int) returns int language sql as $$
  select net(p) + rate from t
$$;
create function again(p int) returns int language sql as $$
  select p + again(p - 1)
$$;
create function doubles() returns table (doubled int) language sql as $$
  select price * 2 from t
  where id > 0
$$;
create procedure store(p int) language sql as $$
  insert into u (y) values (p + 1)
$$;
create procedure fetched(out o int) language plpgsql as $$
begin
  select max(price) into o from t;
end $$;
""",
}
NET, TAXED = "net.net f.sql:3 p * 2", "taxed.taxed f.sql:6 net(p) + rate"


def routes(scanned, job):
    """Of each of the job's edges: the routine or the model, its column, and the code that is cited there."""

    def shown(waypoint):
        name = waypoint.job.name.removesuffix(".sql").replace("#", "/").replace(".", "/").rpartition("/")[2]
        return f"{'.'.join(filter(None, (name, waypoint.column)))} {scanned.cited(waypoint.evidence)}"

    edges = (edge for edge in scanned.graph.column_edges if edge.job.name == job)
    return {f"{ends(edge)} {edge.role.lower()}": [*map(shown, edge.waypoints)] for edge in edges}


def test_ephemeral_models(tmp_path):
    star = "all.sql:2 select * from {{ ref('paid') }}"
    key = ["paid.key paid.sql:6 id as key", f"all.key {star}"]
    assert routes(Scanned(tmp_path, DBT), "models/sums.sql") == {
        "t.id -> sums.key identity": key,
        "t.id -> sums group_by": key,
        "t.note -> sums.note identity": ["paid.note paid.sql:8 note", f"all.note {star}"],
        "t.price -> sums.total aggregation": [
            "paid.total paid.sql:4 price * 2 as gross",
            "paid.total paid.sql:7 gross + 1 as total",
            f"all.total {star}",
        ],
        "t.paid -> sums filter": ["paid paid.sql:5 paid"],
    }


def test_a_star_over_unknown_columns(tmp_path):
    files = {
        "dbt_project.yml": "name: shop",
        "models/e.sql": EPHEMERAL + "select * from t",
        "models/a.sql": "select * from {{ ref('e') }}",
        "models/b.sql": "select x from {{ ref('a') }}",
        "models/c.sql": "select y from {{ ref('e') }}",
    }
    scanned = Scanned(tmp_path, files)
    assert routes(scanned, "models/a.sql") == {"t.x -> a.x identity": ["e.x e.sql:2 select * from t"]}
    assert routes(scanned, "models/c.sql") == {"t.y -> c.y identity": ["e.y e.sql:2 select * from t"]}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "insert into u select net(price), id from t",
            {"t.price -> u.x transformation": [NET], "t.id -> u.y identity": []},
        ),
        (
            "insert into u (x) select taxed(price) from t",
            {"t.price -> u.x transformation": [NET, TAXED], "t.rate -> u.x transformation": [TAXED]},
        ),
        (
            "insert into u (x) select net(price) + again(price) from t",
            {"t.price -> u.x transformation": [NET, "again.again f.sql:9 p + again(p - 1)"]},
        ),
        (
            "insert into u (x) select doubled from doubles()",
            {
                "t.price -> u.x transformation": ["doubles.doubled f.sql:12 price * 2"],
                "t.id -> u filter": ["doubles f.sql:13 id > 0"],
            },
        ),
        (
            "do $$ declare v int; begin call fetched(v); call store(v); end $$",
            {"t.price -> u.y aggregation": ["fetched.o f.sql:20 max(price)", "store f.sql:16 p + 1"]},
        ),
    ],
    ids=["a function", "one inside another", "two, of which one calls itself", "rows", "procedures"],
)
def test_routines(code, expected, tmp_path):
    assert routes(Scanned(tmp_path, ROUTINES | {"a.sql": code}), "a.sql") == expected


def test_answers_show_the_waypoints(tmp_path, capsys):
    queries = Scanned(tmp_path, DBT).lineage.queries()

    def through(answer):
        return [
            [(point["job"], point["expression"], point["evidence"]["line"]) for point in row["through"]]
            for row in answer["results"]
        ]

    route = [("models/paid.sql", "price * 2", 4), ("models/paid.sql", "gross + 1", 7), ("models/all.sql", "*", 2)]
    assert through(queries.upstream("sums.total", direct_only=True)) == [route]
    assert through(queries.downstream("t.price")) == through(queries.impact("t.price")) == [route]
    for answer in queries.upstream("sums"), queries.impact("t"):
        assert [[job for job, *_ in route] for route in through(answer)] == [["models/paid.sql", "models/all.sql"]]
    assert [place["file"] for place in queries.impact("t.price")["mentions"]] == ["t.sql"]
    walk(queries.downstream("t.price"), downstream=True)
    assert "through paid.total: gross + 1  (models/paid.sql:7)" in capsys.readouterr().out


def test_asking_for_an_ephemeral_column_tells_what_it_feeds(tmp_path):
    with pytest.raises(UnknownName, match="paid is an ephemeral model") as error:
        Scanned(tmp_path, DBT).lineage.queries().impact("paid.total")
    assert error.value.candidates == ["public.sums.total"]


def test_a_literal_that_a_routine_compares_with_a_personal_column_is_withheld(tmp_path):
    files = {
        "t.sql": "create table t (alias text); comment on column t.alias is 'PII'; create table u (x bool);",
        "f.sql": "create function is_her(p text) returns bool language sql as $$ select p = 'Adalove' $$;",
        "a.sql": "insert into u select is_her(alias) from t",
    }
    answer = Scanned(tmp_path, files).lineage.queries().upstream("u.x")
    assert [point["expression"] for row in answer["results"] for point in row["through"]] == ["p = '***'"]
    assert "Adalove" not in json.dumps(answer)


@pytest.mark.parametrize(
    ("files", "path", "expected"),
    [
        (
            ROUTINES | {"a.sql": "insert into u (x) select net(id) from t"},
            "f.sql",
            "u.x: p * 2 becomes p * 3, in f.sql:3",
        ),
        (DBT, "models/paid.sql", "sums.total: price * 2 becomes price * 3, in models/paid.sql:4"),
    ],
    ids=["a routine", "an ephemeral model"],
)
def test_a_diff_traces_a_changed_column_to_the_line_inside(files, path, expected, tmp_path):
    edited = files | {path: files[path].replace("* 2", "* 3", 1)}
    base, head = of_graphs(*(Scanned(tmp_path, version).graph for version in (files, edited)))
    assert compare(base, head, allow_partial=False)["changes"]["expressions_changed"] == [f"public.{expected}"]
