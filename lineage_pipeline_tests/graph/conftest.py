import json

import pytest

from lineage_pipeline_tests.trees import write_tree

SHOP = {
    "tables.sql": """
        CREATE TABLE users (id int, email text, "FirstName" text, note text, tier int);
        COMMENT ON COLUMN users.note IS 'Free text that support staff type. @pii:notes';
        CREATE TABLE archive (a int, b text, c text, d text, e int);
        CREATE TABLE signups (id int, email text);
    """,
    "everything.sql": "CREATE VIEW everything AS SELECT * FROM users",
    "gold.sql": "CREATE VIEW gold AS\nSELECT id, upper(note) AS shout, md5(email) AS hashed\n"
    "FROM everything\nWHERE tier > 2",
    "idle.sql": "CREATE VIEW idle AS WITH unused AS (SELECT tier FROM users) SELECT 1 AS one",
    "archive.sql": "INSERT INTO archive SELECT * FROM users",
    "counts.sql": "CREATE TABLE counts AS SELECT count(id) AS n FROM gold",
    "load.sql": "INSERT INTO users (id, email) SELECT id, email FROM signups",
    "nightly.sql": "\\i load.sql",
    "adhoc.sql": "SELECT max(tier) FROM users",
}


@pytest.fixture
def scan(lineage, tmp_path):
    def run(files, to="lineage-out"):
        folder = write_tree(tmp_path / "trees" / to, files)
        flags = ("--dialect=postgres", "--source-name=shop", "--no-vendor", "--parallel=1", "--output-dir", to)
        assert lineage("analyze", folder, *flags).code == 0
        return tmp_path / to

    return run


@pytest.fixture
def ask(lineage):
    return lambda *arguments: json.loads(lineage(*arguments, "--json").out)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    import lineage_pipeline

    with lineage_pipeline.analyze(write_tree(tmp_path_factory.mktemp("shop"), SHOP), "postgres").queries() as queries:
        yield queries


def rows(answer, *keys):
    """Each result as one line: its place without the schema, then the keys."""
    places = (".".join(filter(None, (row["dataset"], row["column"]))) or "-" for row in answer["results"])
    return [
        " ".join([place.removeprefix("public."), *(str(row[key]) for key in keys)])
        for place, row in zip(places, answer["results"], strict=True)
    ]
