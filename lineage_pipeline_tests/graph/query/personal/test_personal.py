import json

import pytest

from lineage_pipeline.graph.query.personal.signs import Rules
from lineage_pipeline_tests.graph.conftest import SHOP, rows
from lineage_pipeline_tests.trees import write_tree

NOTES = ["archive.d", "everything.note", "gold.shout", "users.note"]


def test_declared_tags_are_facts_and_names_are_suggestions(shop):
    assert rows(shop.pii(), "basis", "category", "masked") == [
        *(f"{name} declared notes False" for name in NOTES),
        "archive.b suggested email False",
        "archive.c suggested name False",
        "everything.FirstName suggested name False",
        "everything.email suggested email False",
        "gold.hashed suggested email True",
        "signups.email suggested email False",
        "users.FirstName suggested name False",
        "users.email suggested email False",
    ]


def test_a_copy_that_keeps_its_name_keeps_its_path(scan, ask):
    sql = "CREATE TABLE a AS SELECT email FROM z; CREATE TABLE b AS SELECT MD5(email) AS email FROM a"
    scan({"a.sql": sql})
    found = {row["dataset"]: (len(row["path"]), row["masked"]) for row in ask("pii")["results"]}
    assert found == {"public.z": (1, False), "public.a": (2, False), "public.b": (3, True)}


def test_a_long_path_keeps_its_start_and_its_end(scan, ask):
    scan({"a.sql": "".join(f"CREATE VIEW v{at + 1} AS SELECT email FROM v{at};" for at in range(40))})
    found = {row["dataset"]: (row["path"], row.get("path_omits")) for row in ask("pii")["results"]}
    names = [f"public.v{at}.email" for at in range(41)]
    assert found["public.v29"] == (names[:30], None)
    assert found["public.v40"] == ([names[0], *names[12:]], 11)


def test_every_copy_of_a_key(shop):
    assert rows(shop.pii("gold.id")) == ["archive.a", "everything.id", "gold.id", "signups.id", "users.id"]


def test_a_file_of_rules(shop, tmp_path):
    rules = "names: {email: null, name: null}\nmasking: [UPPER]\ndeclared: {users.tier: rank}\nmasked: [archive.d]"
    answer = shop.pii(rules=write_tree(tmp_path, {"r.yaml": rules}) / "r.yaml")
    assert rows(answer, "masked") == [
        "archive.d True",
        "archive.e False",
        "everything.note False",
        "everything.tier False",
        "gold.shout True",
        "users.note False",
        "users.tier False",
    ]


@pytest.mark.parametrize(
    ("expression", "masks"),
    [
        ("LOWER(email) → TO_HEX(SHA256(CONCAT(e, salt)))", True),
        ("MD5(email) → CAST(h AS TEXT)", True),
        ("MD5(email) || email", False),
        ("MD5(email) → h || plain", False),
        ("'md5(' || email || ')'", False),
        ("COALESCE(MD5(email), …", False),
        ("email", False),
    ],
)
def test_evident_masking(expression, masks):
    assert Rules().masks(expression) is masks


def test_what_names_suggest():
    names = (
        "CustomerEmail",
        "phone_2",
        "address_line_1",
        "ip_address",
        "table_name",
        "has_email",
        "email_sent_at",
        "headphone",
    )
    assert [Rules().suggestion(name) for name in names] == ["email", "phone", "address", "ip_address", *[None] * 4]


def test_facts_reach_the_tags_facet(scan):
    events = json.loads((scan(SHOP) / "openlineage.json").read_text())["events"]
    datasets = [event["dataset"] for event in events if "tags" in event.get("dataset", {}).get("facets", {})]
    tags = {
        (f"{dataset['name']}.{tag['field']}", tag["key"], tag["value"], tag["source"])
        for dataset in datasets
        for tag in dataset["facets"]["tags"]["tags"]
    }
    assert tags == {(f"public.{name}", "pii", "notes", "DECLARED" if "users" in name else "LINEAGE") for name in NOTES}


def test_checks(scan, lineage, ask):
    scan(
        SHOP
        | {
            "e.R": "x <- 1",
            "empty.sql": "CREATE PROCEDURE nothing() LANGUAGE sql AS $$ SELECT 1 $$; CALL nothing()",
            "bad.sql": "INSERT INTO (",
        }
    )
    answer = ask("check", "--require-lineage", "--max-gaps=0", "--require-owner=gold", "--forbid-pii=public.g*")
    assert [failure["message"].partition("lineage:")[0] for failure in answer["failures"]] == [
        "empty.sql#nothing reads, writes and runs nothing",
        "code in bad.sql gives no ",
        "there are 2 gaps, and 0 are allowed",
        "public.gold has no owner",
        "declared notes: public.users.note -> public.everything.note -> public.gold.shout",
    ]
    flags = (
        [],
        ["--max-gaps=2", "--forbid-pii=signups"],
        ["--forbid-pii=signups", "--with-suggestions"],
        ["--forbid-pii=typo"],
    )
    assert [lineage("check", *arguments).code for arguments in flags] == [3, 0, 3, 64]


def test_a_declared_column_keeps_its_kind_and_a_flag_has_none(scan, ask, lineage):
    people = """
        CREATE TABLE people (email text, quirk text, phone text, show_email_address int, send_to_email text,
            marketing_email boolean);
        COMMENT ON COLUMN people.email IS '@pii';
        COMMENT ON COLUMN people.quirk IS '@pii';
        CREATE VIEW contacts AS SELECT email AS contact FROM people;
    """
    scan({"people.sql": people})
    assert rows(ask("pii", "--category=EMAIL", "--category=pii"), "basis", "category") == [
        "contacts.contact declared email",
        "people.email declared email",
        "people.quirk declared pii",
        "people.send_to_email suggested email",
    ]
    assert lineage("pii", "--category=emial").code == 64
