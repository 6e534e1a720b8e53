"""How an HTTP sink signs in, and which certificates it trusts."""

import base64

import pytest

from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline_tests.mock_server import serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context
from lineage_pipeline_tests.trees import write_tree


@pytest.fixture
def deliver(estate, monkeypatch):
    monkeypatch.setenv("CLIENT_SECRET", "tR7mXq2wLc")
    write_tree(estate.folder / "etl", {"a.sql": "DELETE FROM x"})

    def run(url, keys):
        sink = f"{{type: http, url: '{url}', {keys}}}"
        estate.sweep(f"sources: {{etl: {{type: folder, path: etl}}}}\ndeliver: {{hub: {sink}}}")
        return estate.deliveries["hub"]

    return run


def test_a_private_authority_is_trusted_once_its_certificate_is_named(estate, deliver):
    with serving(lambda _: {}, tls=server_context(estate.folder / "ca.pem")) as server:
        untrusted = deliver(server.url, "")
        assert (untrusted.waiting, untrusted.refused, "ssl_ca_file" in untrusted.error) == (2, 0, True)
        assert deliver(server.url, "ssl_ca_file: ca.pem").sent == 2


def test_an_oauth_client_asks_once_for_a_token_with_its_scope_and_audience(estate, deliver):
    with serving(lambda _: {"access_token": "pV5nYd8kBz"}) as issuer, serving(lambda _: {}) as server:
        client = f"username: scanner, password_env: CLIENT_SECRET, token_url: '{issuer.url}/token'"
        assert deliver(server.url, f"{client}, token_scope: lineage.write, token_audience: catalog").sent == 2
    credentials = {"grant_type": "client_credentials", "client_id": "scanner", "client_secret": "tR7mXq2wLc"}
    assert [request.body for request in issuer.requests] == [
        credentials | {"scope": "lineage.write", "audience": "catalog"}
    ]
    assert {request.headers["Authorization"] for request in server.requests} == {"Bearer pV5nYd8kBz"}
    assert estate.holds("tR7mXq2wLc") + estate.holds("pV5nYd8kBz") == []


def test_a_user_without_a_token_url_signs_in_with_basic_authentication(deliver):
    with serving(lambda _: {}) as server:
        deliver(server.url, "username: scanner, password_env: CLIENT_SECRET")
    encoded = base64.b64encode(b"scanner:tR7mXq2wLc").decode()
    assert {request.headers["Authorization"] for request in server.requests} == {f"Basic {encoded}"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("token_scope: write", "`token_url`: is missing, and `token_scope` needs it"),
        ("username: scanner", "`password_env`: is missing, and `username` needs it"),
        ("username: scanner, password_env: A, token_env: B", "`token_env`: cannot be given together with `username`"),
    ],
)
def test_half_a_sign_in_is_an_error(deliver, keys, message):
    with serving(lambda _: {}) as server, pytest.raises(SettingsError, match=message):
        deliver(server.url, keys)
