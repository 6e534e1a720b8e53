"""Git sources, against real repositories: on disk, and behind a web server that wants a token."""

import base64
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline.workspace.triggers import open_triggers
from lineage_pipeline_tests.formats.sql.test_second_look import over_the_cap
from lineage_pipeline_tests.operating import views
from lineage_pipeline_tests.trees import git, write_tree

TOKEN = "plain-words-4711"


class Remote:
    def __init__(self, folder):
        self.bare, self._work = folder / "models.git", write_tree(folder / "work", {})
        git(folder, "init", "--bare", "--initial-branch=trunk", self.bare)
        git(self._work, "init")

    def push(self, files, *flags, branch="trunk"):
        git(write_tree(self._work, files), "add", "--all")
        git(self._work, "commit", "--message=Change", *flags)
        git(self._work, "push", "--force", self.bare, f"HEAD:refs/heads/{branch}")
        git(self.bare, "update-server-info")
        return git(self._work, "rev-parse", "HEAD")


@pytest.fixture
def remote(operator, tmp_path_factory):
    remote = Remote(tmp_path_factory.mktemp("remote"))
    remote.push(views("abc") | {".lineage/config.yaml": "schema: shop"})
    operator.configure(f"sources:\n  models: {{type: git, url: '{remote.bare}', dialect: postgres}}")
    return remote


@pytest.fixture
def web(operator, remote):
    """Its `status` is what it answers, if that is set."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            expected = f"Basic {base64.b64encode(f'bot:{TOKEN}'.encode()).decode()}"
            status = server.status or (None if self.headers["Authorization"] == expected else 403)
            self.send_error(status) if status else super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=remote.bare.parent)) as server:
        server.status = None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/models.git"
        source = f"models: {{type: git, url: '{url}', connection: host}}"
        operator.configure(f"connections: {{host: {{token_env: GIT_TOKEN, username: bot}}}}\nsources:\n  {source}")
        yield server
        server.shutdown()


def test_only_changed_blobs_are_read_and_a_force_push_is_survived(operator, remote):
    operator.sweep("models")
    assert "shop.orders.id -> shop.a.id" in operator.columns()
    commit = remote.push(views("d"), "--amend")
    outcome = operator.sweep("models")
    assert (outcome["commit"], outcome["spend"]["objects"], operator.targets()) == (commit, 1, set("abcd"))


def test_a_source_follows_the_remotes_default_branch_unless_it_names_one(operator, remote):
    operator.sweep("models")
    commit = remote.push(views("d"), branch="next")
    with open_triggers(workspace_in(operator.folder)) as triggers:
        assert triggers.remote_heads(["models"]) == {"models": triggers.swept_head("models")}
        git(remote.bare, "symbolic-ref", "HEAD", "refs/heads/next")
        assert triggers.remote_heads(["models"]) == {"models": commit}
    operator.sweep("models")
    assert (operator.ask("status", "models")["branch"], operator.targets()) == ("next", set("abcd"))
    branches = operator.ask("source", "branches", "models")
    assert [(branch["branch"], branch["default"]) for branch in branches] == [("next", True), ("trunk", False)]
    operator.run("source", "update", "models", "--branch", "trunk")
    operator.sweep("models")
    assert operator.targets() == set("abc")


def test_a_renamed_branch_is_followed_and_a_remote_without_a_default_keeps_the_last(operator, remote):
    operator.sweep("models")
    git(remote.bare, "branch", "--move", "trunk", "main")
    assert operator.sweep("models")["status"] == "complete"
    git(remote.bare, "symbolic-ref", "HEAD", "refs/heads/nowhere")
    remote.push(views("d"), branch="main")
    assert (operator.sweep("models")["status"], operator.targets()) == ("complete", set("abcd"))


def test_a_sweep_keeps_to_its_commit(operator, remote):
    operator.run("budget", "set", "models", "--objects", "2")
    commit = operator.sweep("models")["commit"]
    remote.push(views("d"), "--amend")
    remote.push(views("e"), branch="next")
    git(remote.bare, "symbolic-ref", "HEAD", "refs/heads/next")
    operator.run("budget", "set", "models", "--objects", "null")
    assert (operator.sweep("models")["commit"], operator.targets()) == (commit, set("abc"))


def test_a_token_is_sent_and_never_stored(operator, web, monkeypatch):
    monkeypatch.setenv("GIT_TOKEN", "wrong")
    assert (operator.sweep("models")["status"], operator.last.code) == ("failed", 70)
    monkeypatch.setenv("GIT_TOKEN", TOKEN)
    commit = operator.sweep("models")["commit"]
    encoded = base64.b64encode(f"bot:{TOKEN}".encode()).decode()
    assert operator.files_holding(TOKEN) + operator.files_holding(encoded) == []
    events = json.loads((operator.folder / "lineage-out/openlineage.json").read_text())["events"]
    urls = {event["job"]["facets"]["sourceCodeLocation"]["url"] for event in events if "job" in event}
    assert urls == {f"http://127.0.0.1:{web.server_port}/models/blob/{commit}/{name}.sql" for name in "abc"}


def test_throttling_pauses_a_sweep_and_loses_nothing(operator, web, monkeypatch):
    monkeypatch.setenv("GIT_TOKEN", TOKEN)
    operator.sweep("models")
    web.status = 429
    outcome = operator.sweep("models")
    assert (outcome["status"], outcome["stop_reason"], outcome["reschedule_allowed"]) == ("paused", "throttled", True)
    assert operator.targets() == set("abc")


def test_blobs_over_the_cap_are_searched_and_data_among_them_is_no_gap(operator, remote, monkeypatch):
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    with_code, data = over_the_cap()
    remote.push(with_code | data | {"long.sql": "SELECT 1;\n" * 200})
    operator.sweep("models")
    assert operator.gaps() == {("file_too_large", "long.sql"), *(("language_unsupported", path) for path in with_code)}
