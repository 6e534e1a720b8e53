"""What every connector that speaks HTTP must do."""

import json
from contextlib import contextmanager

import pytest

from lineage_pipeline.core.config.services import WEB_TYPES
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context
from lineage_pipeline_tests.sources.services.vendors import VENDORS
from lineage_pipeline_tests.sources.services.vendors.vendor import PLANTED
from lineage_pipeline_tests.trees import write_tree

SECRET = "hG4kPz9vQw"
every_vendor = pytest.mark.parametrize("kind", WEB_TYPES)


@pytest.fixture(autouse=True)
def _secret(monkeypatch):
    monkeypatch.setenv("VENDOR_SECRET", SECRET)


@contextmanager
def account(kind, token_lasts=10**6, tls=None):
    """`server.fault(request)` may answer in the vendor's place. Each token that it gives lasts for so many requests."""
    uses = {}

    def answer(request):
        if request.path == "/token":
            uses[f"Bearer {SECRET}{len(uses)}"] = 0
            return (
                {"access_token": f"{SECRET}{len(uses) - 1}"}
                if request.body["client_secret"] == SECRET
                else Reply({}, 401)
            )
        token = request.headers.get("Authorization")
        uses[token] = uses.get(token, 0 if token == f"Bearer {SECRET}" else 10**6) + 1
        if uses[token] > token_lasts:
            return Reply({"error": f"{token} has expired"}, 401)
        return server.fault(request) or VENDORS[kind].answer(request)

    with serving(answer, tls) as server:
        server.fault = lambda _: None
        yield server


def settings(kind, server, login="token_env: VENDOR_SECRET", more=""):
    keys = ", ".join(filter(None, (f"type: {kind}, connection: it", VENDORS[kind].settings, more)))
    return f"connections:\n  it: {{url: '{server.url}', {login}}}\nsources:\n  vendor: {{{keys}}}\n"


def after(count, reply):
    """Lets so many requests pass."""
    answers = iter([None] * count)
    return lambda _: next(answers, reply)


@every_vendor
@pytest.mark.slow
def test_all_pages_are_read_through_a_429_and_no_secret_is_stored(kind, estate):
    with account(kind) as server:
        refusals = iter([None, Reply({}, 429, {"Retry-After": "0.01"})])
        server.fault = lambda _: next(refusals, None)
        outcome = estate.sweep(settings(kind, server))
    assert (outcome.status, outcome.detail) == ("complete", None)
    assert (estate.facts, estate.gaps) == (VENDORS[kind].facts, VENDORS[kind].gaps)
    assert estate.holds(PLANTED) + estate.holds(SECRET) == []


@every_vendor
@pytest.mark.slow
def test_a_partial_answer_retires_nothing(kind, estate):
    with account(kind) as server:
        estate.sweep(settings(kind, server))
        for reply, status in (
            (Reply({}, 500), "failed"),
            (Reply({}, 429, {"Retry-After": "3600"}), "paused"),
            (Reply("<html>"), "failed"),
        ):
            server.fault = after(1, reply)
            assert (estate.sweep().status, estate.facts) == (status, VENDORS[kind].facts)
            assert ("source_stale", "") in estate.gaps


@every_vendor
@pytest.mark.slow
def test_a_halted_sweep_resumes(kind, estate):
    with account(kind) as server:
        halted = estate.sweep(settings(kind, server, more="budget: {objects: 1}"))
        resumed = estate.sweep(settings(kind, server))
    assert (halted.status, resumed.status, resumed.sweep_id) == ("halted", "complete", halted.sweep_id)
    assert estate.facts == VENDORS[kind].facts


@every_vendor
@pytest.mark.slow
def test_an_expired_token_is_renewed_or_else_named(kind, estate, lineage):
    with account(kind, token_lasts=2) as server:
        estate.sweep(
            settings(kind, server, f"username: app, password_env: VENDOR_SECRET, token_url: '{server.url}/token'")
        )
        assert estate.facts == VENDORS[kind].facts
    with account(kind, token_lasts=0) as server:
        (estate.folder / "lineage.yaml").write_text(settings(kind, server))
        result = lineage("source", "test")
    assert (result.code, "401" in result.out, "The account needs" in result.out) == (3, True, True)
    assert SECRET not in result.out + result.err
    assert estate.holds(SECRET) == []


@pytest.mark.parametrize(
    ("kind", "more", "asked"),
    [
        ("matillion", "", {"audience": "https://api.matillion.com"}),
        ("databricks", "", {"scope": "all-apis"}),
        ("databricks", ", token_scope: sql, token_audience: dw", {"scope": "sql", "audience": "dw"}),
        ("airbyte", ", token_scope: read, token_audience: dw", {"scope": "read", "audience": "dw"}),
    ],
)
def test_a_token_is_asked_for_with_a_scope_and_an_audience(kind, more, asked, estate, lineage):
    with account(kind, tls=server_context(estate.folder / "ca.pem")) as server:
        login = f"username: app, password_env: VENDOR_SECRET, token_url: '{server.url}/token', ssl_ca_file: ca.pem"
        (estate.folder / "lineage.yaml").write_text(settings(kind, server, login + more))
        lineage("source", "test")
    signing_in, first_call = server.requests[:2]
    assert {key: value for key, value in signing_in.body.items() if key in ("scope", "audience")} == asked
    assert first_call.headers["Authorization"] == f"Bearer {SECRET}0"


def test_a_task_keeps_its_schedule_and_a_connection_its_place(estate):
    with account("snowflake") as server:
        estate.sweep(
            settings("snowflake", server, "token_env: VENDOR_SECRET, server: org-acct, deployed_in: eu-west-1")
        )
    task = estate.node('SHOP/RAW/tasks/a"b')
    schedule = {"schedule": "USING CRON 0  2 * * * Europe/Lisbon", "cron": "0 2 * * *", "timezone": "Europe/Lisbon"}
    assert (task.annotations.owners, dict(task.annotations.meta)) == (("LOADER",), schedule | {"warehouse": "ETL"})
    assert estate.node("SHOP.RAW.ORDERS").id.namespace == "snowflake://org-acct"
    assert {f"{job.id.name} deployed_in eu-west-1" for job in estate.graph.jobs} == estate.facts - VENDORS[
        "snowflake"
    ].facts


@pytest.mark.parametrize(("more", "coverage"), [("", "partial"), ("schemas: false", "not_requested")])
def test_power_bi_says_how_much_it_covered(estate, more, coverage):
    with account("powerbi") as server:
        estate.sweep(settings("powerbi", server, more=more))
    assert dict(estate.node("Finance").annotations.meta)["coverage"] == coverage


def test_a_page_is_searchable_text_and_is_associated_by_full_names_alone(estate, lineage):
    write_tree(
        estate.folder / "etl",
        {"a.sql": "CREATE TABLE mart.orders (id int); CREATE TABLE mart.other (id int); CREATE TABLE orders (id int);"},
    )
    with account("jira") as server:
        estate.sweep(settings("jira", server) + "  etl: {type: folder, path: etl}\n")
    assert {fact for fact in estate.facts if "association" in fact} == {"DW-1 association mart.orders"}
    assert estate.node("DW-1").description.splitlines()[:2] == [
        "Late",
        "Fix mart.orders, not orders or old.mart.orders.",
    ]
    assert [row["name"] for row in json.loads(lineage("search", "fix", "--kind", "page", "--json").out)["results"]] == [
        "DW-1"
    ]


def test_a_link_to_another_host_is_not_followed(estate):
    with account("confluence") as server, serving(lambda _: {}) as other:
        server.fault = lambda _: Reply({"results": [], "_links": {"next": f"{other.url}/next"}})
        outcome = estate.sweep(settings("confluence", server))
    assert (outcome.status, other.requests) == ("failed", [])


def test_a_server_that_ignores_the_page_is_not_asked_forever(estate):
    with account("matillion") as server:
        server.fault = lambda request: request.query.update(page=0)
        assert "same page twice" in estate.sweep(settings("matillion", server)).detail
