"""A run says what it changed, and the webhook hears of failures and breaking changes."""

import pytest

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.workspace.estate import Estate
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.trees import commit_tree, write_tree

pytestmark = pytest.mark.slow
SETTINGS = """
vendor: false
parallel: 1
webhook: {url_env: ALERT_URL, token_env: ALERT_TOKEN}
sources:
  shop: {type: git, url: shop, dialect: postgres, owner: shop-team}
  marts: {type: folder, path: marts, dialect: postgres}
"""
HOOK_PATH = "/services/plain-words-4711"
MARTS = {
    "dbt_project.yml": "name: marts\n",
    "models/gross.sql": "SELECT total FROM public.orders",
    "models/board.sql": "SELECT total FROM {{ ref('gross') }}",
    "models/apart.sql": "SELECT id FROM public.orders",
    "models/schema.yml": "models:\n- {name: board, meta: {owner: finance}}\n- {name: apart, meta: {owner: others}}",
}


@pytest.fixture
def webhook(workspace, monkeypatch):
    """It answers with its `status`."""
    commit_tree(workspace / "shop", {})
    write_tree(workspace, {"lineage.yaml": SETTINGS})
    with serving(lambda request: Reply("", server.status)) as server:
        server.status = 200
        monkeypatch.setenv("ALERT_URL", f"{server.url}{HOOK_PATH}?sig=abc")
        monkeypatch.setenv("ALERT_TOKEN", "token")
        yield server


def alerts(webhook, *fields):
    return [tuple(request.body[field] for field in fields) for request in webhook.requests]


def test_a_push_shows_its_commit_its_changes_and_what_they_break(webhook, dagster, workspace):
    write_tree(workspace / "marts", MARTS)
    dagster.run("scan", "marts")
    assert dagster.run("scan_and_publish", "shop").shown["redacted_graph"] == {"secrets_masked": 0}
    files = {"orders.sql": "CREATE TABLE orders (id int, tax int);", "ids.sql": "", "new.sql": "CREATE TABLE t (a int)"}
    commit = commit_tree(workspace / "shop", files)
    assert dagster.tick("on_push") == [("scan_and_publish", "shop", "push")]

    run, broken = (
        dagster.last,
        "public.orders.total is removed, and models/gross.sql still uses it (models/gross.sql:1)",
    )
    assert (run.success, run.failed_checks) == (True, {"nothing_broken"})
    assert (run.tags["lineage/commit"], run.tags["lineage/breaking"]) == (commit, "true")
    shown = run.shown["redacted_graph"]
    assert (shown["changed_by"], shown["breaking"], shown["files_changed"]) == (f"shop at {commit[:8]}", 2, 3)
    assert [line for line in shown["changes"].splitlines() if line] == [
        *("**Breaking**", "- public.ids is removed", f"- {broken}"),
        *("**Owners affected**", "- finance", "- shop-team"),
        *("**Files changed**", "- shop: ids.sql (edited)", "- shop: new.sql (added)", "- shop: orders.sql (edited)"),
        *("**Tables removed**", "- public.ids"),
        *("**Tables added**", "- public.t"),
        *("**Columns removed**", "- public.orders.total", "- public.sales.total"),
        *("**Columns added**", "- public.orders.tax", "- public.sales.tax"),
    ]
    [request] = webhook.requests
    assert (request.path, request.query, request.headers["Authorization"]) == (
        HOOK_PATH,
        {"sig": "abc"},
        "Bearer token",
    )
    assert request.body == {
        "id": request.body["id"],
        "event": "breaking_change",
        "text": f"Breaking changes from shop at {commit[:8]}:\n- public.ids is removed\n- {broken}\n"
        "Owners: finance, shop-team",
        "owners": ["finance", "shop-team"],
        "commits": {"shop": commit},
        "breaking": ["public.ids is removed", broken],
        "breaking_count": 2,
        "run_id": run.result.run_id,
    }
    again = dagster.run("publish")
    assert (again.failed_checks, "changes" in again.shown["redacted_graph"], len(webhook.requests)) == (set(), False, 1)


def test_a_failure_is_told_once_and_with_no_secret(webhook, dagster, monkeypatch):
    def refuse(*_):
        raise SourceError("postgresql://bot:hunter2@db/shop refused")

    for _ in range(2):
        with monkeypatch.context() as patch:
            patch.setattr("lineage_pipeline.workspace.sweeper.take_inventory", refuse)
            dagster.run("scan", "shop")
            dagster.run("scan", "shop")
        dagster.run("scan", "shop")
    assert alerts(webhook, "event", "source", "status", "owners") == [("failure", "shop", "failed", ["shop-team"])] * 2
    assert "@db/shop refused" in webhook.requests[0].body["text"]
    assert "hunter2" not in str([request.body for request in webhook.requests])


def test_alerts_wait_while_the_webhook_is_down_and_its_address_is_never_shown(webhook, dagster, lineage, workspace):
    webhook.status = 500
    lineage("budget", "set", "shop", "--objects", "1")
    result = lineage("sweep")
    assert (result.code, "1 alerts wait, since the webhook did not take them" in result.out) == (0, True)
    assert any(line.endswith("did not take them: it answered 500") for line in dagster.run("publish").log)
    assert [path for path in workspace.rglob("*") if path.is_file() and HOOK_PATH.encode() in path.read_bytes()] == []
    webhook.status = 200
    webhook.requests.clear()
    dagster.run("publish"), dagster.run("publish")
    assert alerts(webhook, "text") == [("shop: halted: its budget of objects is spent\nOwners: shop-team",)]


@pytest.mark.parametrize("address", ["", "no address", "http://[", "ftp://127.0.0.1/hook"])
def test_a_wrong_address_fails_no_scan(webhook, dagster, lineage, monkeypatch, address):
    monkeypatch.setenv("ALERT_URL", address)
    lineage("budget", "set", "shop", "--objects", "1")
    run = dagster.run("scan", "shop")
    assert (run.success, any(line.startswith("Alerts wait") for line in run.log)) == (True, True)


def test_the_command_line_tells_of_a_crash_without_its_message(webhook, lineage, monkeypatch):
    monkeypatch.setattr(Estate, "resolve", lambda estate: int("scanned text"))
    assert lineage("sweep").code == 70
    [(text, status)] = alerts(webhook, "text", "status")
    assert (text.startswith("The job publish failed: ValueError at "), status) == (True, "run_failed")
    assert "scanned text" not in text


@pytest.mark.parametrize(
    "section", ["{}", "{url: 'https://example.com/a', url_env: A}", "{url: 'https://a.b/c?key=1'}"]
)
def test_a_webhook_has_one_address_and_no_secret_in_the_file(lineage, workspace, section):
    write_tree(workspace, {"lineage.yaml": f"webhook: {section}"})
    assert lineage("status").code == 64
