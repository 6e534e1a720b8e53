import base64
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from lineage_pipeline.core.model.errors import Refused, SourceError, Throttled, Unreachable
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.web.auth import Bearer, Renewed
from lineage_pipeline.core.web.client import Client
from lineage_pipeline_tests.mock_server import HANG_UP, Reply, serving
from lineage_pipeline_tests.sources.databases.mocks.certificate import server_context

SECRET = "plain words"


def in_turn(*replies):
    """The last is given from then on."""
    waiting = iter(replies)
    return lambda _: next(waiting, replies[-1])


def failure(kind, client):
    with pytest.raises(kind) as raised:
        client.get("things")
    return raised.value


def signing_in_at(server):
    return Renewed(lambda: httpx.Request("POST", f"{server.url}/token", data={"client_secret": SECRET}))


def test_requests_share_one_connection():
    with serving(lambda _: {}) as server, Client(server.url) as client:
        for _ in range(3):
            client.get("things")
    assert len({request.client_port for request in server.requests}) == 1


@pytest.mark.parametrize("fault", [HANG_UP, *(Reply({}, status) for status in (408, 429, 500, 502, 503, 504))])
def test_a_passing_fault_is_retried(fault):
    with serving(in_turn(fault, fault, {"ok": True})) as server:
        assert Client(server.url).post("things", {"n": 1}) == {"ok": True}
    assert [request.body for request in server.requests] == [{"n": 1}] * 3


@pytest.mark.parametrize("status", [302, 400, 401, 403, 404, 422, 501])
def test_a_refusal_is_not_retried(status):
    with serving(in_turn(Reply({}, status))) as server:
        assert (failure(Refused, Client(server.url)).status, len(server.requests)) == (status, 1)


@pytest.mark.parametrize(("fault", "kind"), [(HANG_UP, Unreachable), (Reply({}, 503), Refused)])
def test_a_service_that_is_down_is_retried_once_until_it_answers(fault, kind):
    with serving(in_turn(*[fault] * 6, {}, fault, {"ok": True})) as server:
        client = Client(server.url)
        for _ in range(3):
            failure(kind, client)
        assert len(server.requests) == 4 + 1 + 1
        assert [client.get("things"), client.get("things")] == [{}, {"ok": True}]


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_wait_is_left_to_the_caller(status, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True) if as_date else 7200
    with serving(in_turn(Reply({"message": "Slow down"}, status, {"Retry-After": wait}))) as server:
        error = failure(Throttled, Client(server.url))
    assert (str(error), round(error.seconds / 3600), len(server.requests)) == (
        "127.0.0.1 asks us to wait: Slow down",
        2,
        1,
    )


@pytest.mark.parametrize(
    "body",
    [
        {"code": "002003", "message": "No such\nthing."},
        {"error": {"code": 400, "message": "No such thing", "status": "INVALID_ARGUMENT"}},
        {"error": {"code": "005", "message": {"lang": "en", "value": "No such thing"}}},
        {"error": "invalid_request", "error_description": "No such thing"},
        {"errorMessages": ["No such thing"], "errors": {}},
        {"errors": [{"status": 400, "code": "INVALID", "title": "No such thing", "detail": None}]},
        {"status": {"code": 400, "user_message": "No such thing"}, "data": None},
        {"detail": [{"loc": ["query"], "msg": "No such thing"}]},
        "No such thing\n",
    ],
)
def test_an_error_has_the_vendors_message(body):
    with serving(in_turn(Reply(body, 400))) as server:
        assert str(failure(Refused, Client(server.url))) == "/things answered 400 Bad Request: No such thing"


@pytest.mark.parametrize("body", ["<html>Bad</html>", "", {"rows": ["Ada"]}, "[" * 100_000], ids=range(4))
def test_a_body_that_is_no_message_is_left_out(body):
    with serving(in_turn(Reply(body, 400))) as server:
        assert str(failure(Refused, Client(server.url))) == "/things answered 400 Bad Request"


@pytest.mark.parametrize(
    ("auth", "echo"),
    [
        (Bearer(SECRET), SECRET),
        (httpx.BasicAuth("ana", SECRET), SECRET),
        (httpx.BasicAuth("ana", SECRET), base64.b64encode(f"ana:{SECRET}".encode()).decode()),
    ],
)
def test_a_message_holds_no_credential(auth, echo):
    message = f"{echo} cannot open postgres://etl:Zq7wXk2pLm@db1/shop"
    with serving(in_turn(Reply({"message": message}, 401))) as server:
        assert str(failure(Refused, Client(server.url, auth))) == (
            f"/things answered 401 Unauthorized: {MASK} cannot open postgres://etl:{MASK}@db1/shop"
        )


def test_signing_in_is_retried_and_its_failure_is_explained():
    with serving(in_turn(Reply({}, 503), {"access_token": "t"}, {"ok": True})) as server:
        assert Client(server.url, signing_in_at(server)).get("things") == {"ok": True}
    with serving(in_turn(Reply({"error_description": f"{SECRET} has expired"}, 400))) as server:
        assert str(failure(SourceError, Client(server.url, signing_in_at(server)))) == (
            f"signing in failed with 400: {MASK} has expired; check the credentials"
        )


def test_a_private_authority_is_trusted_only_if_it_is_named(tmp_path):
    with serving(lambda _: {"ok": True}, server_context(tmp_path / "ca.pem")) as server:
        error = failure(Unreachable, Client(server.url))
        assert ("`ssl_ca_file`" in str(error), error.was_sent, server.requests) == (True, False, [])
        assert Client(server.url, ca_file=tmp_path / "ca.pem").get("things") == {"ok": True}
    with pytest.raises(SourceError, match=r"none\.pem: No such file"):
        Client(server.url, ca_file=tmp_path / "none.pem")
