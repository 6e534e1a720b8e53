"""BigQuery's sign-in, errors and kinds of table, as Google's own client library has them."""

import json
import socket

import jwt
import pytest
from cryptography.hazmat.primitives import serialization as pem

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context
from lineage_pipeline_tests.sources.services.test_contract import SECRET, account, settings
from lineage_pipeline_tests.sources.services.vendors import VENDORS
from lineage_pipeline_tests.trees import write_tree


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch, tmp_path):
    """google-auth must find a file at once, and can reach no other host if it ever looks further."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            pytest.fail(f"{host} was about to be called")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "default.json"))


def issuing(_):
    return {"access_token": SECRET, "expires_in": 3600}


def service_account(key, issuer):
    text = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()).decode()
    return json.dumps(
        {"type": "service_account", "client_email": "scan@acme", "token_uri": issuer.url, "private_key": text}
    )


@pytest.mark.parametrize("login", ["key_file: default.json", "default_credentials: true"])
def test_a_service_account_key_is_traded_for_a_token(estate, key, login):
    with account("bigquery") as server, serving(issuing, server_context(estate.folder / "ca.pem")) as issuer:
        write_tree(estate.folder, {"default.json": service_account(key, issuer)})
        estate.sweep(settings("bigquery", server, f"{login}, ssl_ca_file: ca.pem"))
    claims = jwt.decode(issuer.requests[0].body["assertion"], key.public_key(), ["RS256"], {"verify_aud": False})
    assert (claims["iss"], estate.facts) == ("scan@acme", VENDORS["bigquery"].facts)


def test_default_credentials_federate_an_identity_with_no_key(estate):
    with account("bigquery") as server, serving(issuing) as issuer:
        federation = {
            "type": "external_account",
            "audience": "pool",
            "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
            "token_url": issuer.url,
            "credential_source": {"file": str(estate.folder / "identity")},
            "quota_project_id": "billing",
        }
        write_tree(estate.folder, {"default.json": json.dumps(federation), "identity": "who we are"})
        estate.sweep(settings("bigquery", server, "default_credentials: true"))
    assert (issuer.requests[0].body["subject_token"], estate.facts) == ("who we are", VENDORS["bigquery"].facts)
    assert server.requests[0].headers["X-Goog-User-Project"] == "billing"


def test_default_credentials_are_not_used_unless_they_are_chosen(estate, key):
    with account("bigquery") as server, serving(issuing) as issuer:
        write_tree(estate.folder, {"default.json": service_account(key, issuer)})
        outcome = estate.sweep(settings("bigquery", server, "server: google"))
    assert ("`default_credentials`" in outcome.detail, issuer.requests, server.requests) == (True, [], [])


@pytest.mark.parametrize(
    ("login", "cause"),
    [
        ("key_file: key.json", "signing in failed: invalid_grant: Invalid JWT Signature"),
        ("key_file: lineage.yaml", "lineage.yaml is not a service account's key"),
        ("default_credentials: true", "default.json was not found"),
    ],
)
def test_credentials_that_do_not_work_are_explained(estate, key, login, cause):
    refusal = Reply({"error": "invalid_grant", "error_description": "Invalid JWT Signature."}, 400)
    with account("bigquery") as server, serving(lambda _: refusal) as issuer:
        write_tree(estate.folder, {"key.json": service_account(key, issuer)})
        assert cause in estate.sweep(settings("bigquery", server, login)).detail


def forbidden(reason):
    return Reply({"error": {"code": 403, "message": "Not now", "errors": [{"reason": reason}]}}, 403)


@pytest.mark.parametrize(("times", "status"), [(2, "complete"), (99, "paused")])
def test_a_rate_limit_is_no_missing_grant(estate, times, status):
    refusals = iter([forbidden("rateLimitExceeded")] * times)
    with account("bigquery") as server:
        server.fault = lambda _: next(refusals, None)
        outcome = estate.sweep(settings("bigquery", server))
    assert (outcome.status, "needs" in (outcome.detail or "")) == (status, False)


def project(datasets):
    """`datasets` has the tables of each by name, or the reply to any question about it."""

    def answer(request):
        match request.path.split("/")[4:]:
            case []:
                return {"projects": [{"projectReference": {"projectId": "acme"}}]}
            case [_, "datasets"]:
                return {"datasets": [{"datasetReference": {"datasetId": name}} for name in datasets]}
            case [_, _, dataset, *_] if isinstance(datasets[dataset], Reply):
                return datasets[dataset]
            case [_, _, dataset, "tables"]:
                tables = datasets[dataset].items()
                return {"tables": [{"tableReference": {"tableId": n}, "type": t["type"]} for n, t in tables]}
            case [_, _, dataset, "tables", name]:
                return datasets[dataset][name]
        return {}

    return answer


def table(*columns, **more):
    return {"type": "TABLE", "schema": {"fields": [{"name": name, "type": "STRING"} for name in columns]}} | more


def view(query, **more):
    return {"type": "VIEW", "view": {"query": query}} | more


def column_edges(estate):
    return {fact for fact in estate.facts if "->" in fact}


def test_shards_are_one_table_with_the_newest_ones_columns(estate):
    tables = {f"events_2026010{day}": table("id", *["geo"][: day // 3]) for day in (1, 3, 2)}
    tables |= {"every": view("SELECT * FROM `web.events_*`"), "one": view("SELECT id FROM web.events_20260102")}
    with serving(project({"web": tables | {"backup_20260101": table("id")}})) as server:
        estate.sweep(settings("bigquery", server))
    assert column_edges(estate) == {
        "acme.web.events_*.id -> acme.web.every.id",
        "acme.web.events_*.geo -> acme.web.every.geo",
        "acme.web.events_*.id -> acme.web.one.id",
    }
    names = {dataset.id.name.removeprefix("acme.web.") for dataset in estate.graph.datasets}
    assert (names, estate.gaps) == ({"events_*", "every", "one", "backup_20260101"}, set())
    assert len([request for request in server.requests if "/events_" in request.path]) == 1


def test_external_tables_snapshots_and_clones_keep_their_origins(estate):
    base = {"baseTableReference": {"projectId": "acme", "datasetId": "dw", "tableId": "base"}}
    tables = {
        "base": table("id"),
        "raw": table("id", type="EXTERNAL", externalDataConfiguration={"sourceUris": ["gs://in/a/*.csv", "gs://in/b"]}),
        "frozen": table("id", type="SNAPSHOT", snapshotDefinition=base),
        "trial": table("id", "added", cloneDefinition=base),
    }
    with serving(project({"dw": tables})) as server:
        estate.sweep(settings("bigquery", server))
    assert set(estate.node("acme.dw.raw").symlinks) == {NodeId("gs://in", "a/*.csv"), NodeId("gs://in", "b")}
    assert estate.facts == {
        "table acme.dw.raw",
        *(f"acme/dw/tables/{name} reads acme.dw.base" for name in ("frozen", "trial")),
        *(f"acme/dw/tables/{name} writes acme.dw.{name}" for name in ("frozen", "trial")),
        "acme.dw.base.id -> acme.dw.frozen.id",
    }
    assert (len(estate.node("acme.dw.trial").schema.columns), estate.gaps) == (2, set())


def test_a_view_keeps_its_description_and_those_of_its_columns(estate):
    about = 'Today\'s "big" orders; DROP TABLE base \\ café'
    fields = [{"name": "Id", "type": "STRING", "description": "The key"}]
    big = view("SELECT id FROM dw.base -- all", description=about, schema={"fields": fields})
    with serving(project({"dw": {"base": table("id"), "big": big}})) as server:
        estate.sweep(settings("bigquery", server))
    node = estate.node("acme.dw.big")
    assert (node.description, [column.description for column in node.schema.columns]) == (about, ["The key"])
    assert (column_edges(estate), estate.gaps) == ({"acme.dw.base.id -> acme.dw.big.id"}, set())


@pytest.mark.parametrize(
    ("reply", "code"), [(forbidden("accessDenied"), "definition_hidden"), (Reply({}, 500), "source_stale")]
)
def test_a_failing_dataset_is_a_gap_of_its_own_and_keeps_its_tables(estate, reply, code):
    datasets = {"crm": {"leads": table("id")}, "dw": {}}
    with serving(project(datasets)) as server:
        estate.sweep(settings("bigquery", server))
        datasets |= {"crm": reply, "dw": {"new": table("id")}}
        estate.sweep()
    assert (estate.facts, estate.gaps) == ({"table acme.crm.leads", "table acme.dw.new"}, {(code, "acme/crm/")})


def test_a_forbidden_dataset_is_reported_under_a_scope_that_names_its_tables(estate, lineage):
    with serving(project({"crm": forbidden("accessDenied"), "dw": {"new": table("id")}})) as server:
        estate.sweep(settings("bigquery", server, more="scope: {mode: include, patterns: '*.leads'}"))
        tested = lineage("source", "test")
    assert estate.gaps == {("definition_hidden", "acme/crm/")}
    assert " ".join(tested.out.split()).count("metadataViewer") == 1
