"""The connectors' contract for SQL Server and Oracle, through their real drivers."""

import ctypes
import os
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from lineage_pipeline.core.config.services import DRIVER_TYPES
from lineage_pipeline.sources.databases.drivers import DriverConnector
from lineage_pipeline_tests.sources.databases.mocks import oracle_net, tds
from lineage_pipeline_tests.sources.databases.mocks.catalogs import CATALOGS
from lineage_pipeline_tests.sources.databases.mocks.certificate import SERVER_NAME, server_context
from lineage_pipeline_tests.sources.databases.mocks.server import PASSWORD, Database, listening, stay_silent
from lineage_pipeline_tests.sources.services.vendors.vendor import PLANTED

DRIVERS = {"mssql": "mssql_python", "oracle": "oracledb"}
PROTOCOLS = {"mssql": tds.converse, "oracle": oracle_net.converse}
ENDINGS = {"mssql": "/shop?TrustServerCertificate=yes", "oracle": "/shop"}
LIBRARIES = ("libltdl.so.7", "libkrb5.so.3", "libgssapi_krb5.so.2") if sys.platform == "linux" else ()
# The part of the password that no encoding changes.
SECRET = PASSWORD.split()[-1]
every_engine = pytest.mark.parametrize("kind", DRIVER_TYPES)


def settings(kind, more=""):
    return f"connections: {{db: {{url_env: DB_URL}}}}\nsources: {{live: {{type: {kind}, connection: db, {more}}}}}"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    return path, server_context(path)


@pytest.fixture
def start(tmp_path, monkeypatch, certificate):
    """Starts a mock, and makes it the one source of the test's folder."""

    def start(kind, ending=None, scheme=None, converse=None):
        pytest.importorskip(DRIVERS[kind], reason=f"needs a server: {DRIVERS[kind]} is not installed")
        database = Database(CATALOGS[kind].script)
        if kind == "mssql":
            try:
                list(map(ctypes.CDLL, LIBRARIES))
            except OSError as error:
                pytest.skip(f"needs a server: {error}")
            tds.add_functions(database)
            _, database.tls = certificate
        running.enter_context(listening(database, converse or PROTOCOLS[kind]))
        address = f"{scheme or kind}://scan:{quote(PASSWORD, safe='')}@127.0.0.1:{database.port}"
        monkeypatch.setenv("DB_URL", address + (ending or ENDINGS[kind]))
        (tmp_path / "lineage.yaml").write_text(settings(kind))
        return database

    with ExitStack() as running:
        yield start


@every_engine
def test_all_rows_are_read_and_no_secret_is_stored(kind, start, estate):
    database, catalog = start(kind), CATALOGS[kind]
    outcome = estate.sweep()
    assert (outcome.status, outcome.detail) == ("complete", None)
    assert (estate.facts, estate.gaps) == (catalog.facts, {("definition_hidden", path) for path in catalog.hidden})
    table = estate.node("shop.dbo.orders" if kind == "mssql" else "SHOP.HR.PAY")
    assert [column.description for column in table.schema.columns] == [None, "In m²"]
    if kind == "mssql":
        assert len(estate.node("shop.dbo.lake").schema.columns) == 400
    else:
        # Each of the five queries needs one at most, but for the code's 2,504 lines.
        assert database.fetches > 5
    assert estate.holds(PLANTED) + estate.holds(SECRET) == []
    assert database.is_left()


@every_engine
def test_a_halted_sweep_resumes_and_a_complete_one_retires(kind, start, estate):
    database, catalog = start(kind), CATALOGS[kind]
    halted = estate.sweep(settings(kind, "budget: {objects: 1}"))
    resumed = estate.sweep(settings(kind))
    assert (halted.status, resumed.status, resumed.sweep_id) == ("halted", "complete", halted.sweep_id)
    assert estate.facts == catalog.facts
    database.catalog.executescript(catalog.dropping)
    assert (estate.sweep().objects_retired, estate.facts) == (1, catalog.facts - catalog.dropped)


@every_engine
def test_a_partial_answer_retires_nothing(kind, start, estate):
    database, catalog = start(kind), CATALOGS[kind]
    estate.sweep()
    for view, fault in zip(catalog.views, ("error", "cut", "cut"), strict=True):
        database.faults = {view: fault}
        outcome = estate.sweep()
        assert (view, outcome.status, estate.facts) == (view, "failed", catalog.facts)
        assert ("source_stale", "") in estate.gaps
        assert "The account needs" not in outcome.detail


def test_a_cut_between_rows_is_not_taken_for_the_end(start, estate):
    start("mssql").faults = {"sys.columns": "cut"}
    assert "broke off after 201 of 402 rows" in estate.sweep().detail


@pytest.mark.parametrize(
    ("kind", "change", "cause", "names_grants"),
    [
        ("mssql", {"password": "another"}, "Login failed for user 'scan'", True),
        ("mssql", {"state": "expired"}, "has expired", True),
        ("mssql", {"state": "barred"}, "Login failed for user 'scan'", True),
        ("oracle", {"password": "another"}, "ORA-01017", True),
        ("oracle", {"state": "expired"}, "has expired", False),
        ("oracle", {"state": "barred"}, "lacks CREATE SESSION", True),
    ],
)
def test_a_refused_login_is_named(kind, change, cause, names_grants, start, estate):
    vars(start(kind)).update(change)
    outcome = estate.sweep()
    assert (outcome.status, "The account needs" in outcome.detail) == ("failed", names_grants)
    assert cause in outcome.detail
    assert (SECRET in outcome.detail, estate.holds(SECRET)) == (False, [])


def test_a_schema_that_sql_server_hides_is_a_gap_and_is_not_retired(start, estate, lineage):
    database, catalog = start("mssql"), CATALOGS["mssql"]
    estate.sweep()
    database.denied = {"büro", "guest", "sys", "db_owner"}
    assert (estate.sweep().objects_retired, estate.facts) == (0, catalog.facts)
    assert estate.gaps == {("definition_hidden", path) for path in {*catalog.hidden, "büro/"}}
    database.denied.add("dbo")
    assert "The account needs CONNECT and VIEW DEFINITION" in lineage("source", "test").out


def test_a_view_that_oracle_withholds_fails_the_sweep(start, estate):
    database = start("oracle")
    estate.sweep()
    database.catalog.executescript("DROP TABLE all_source")
    outcome = estate.sweep()
    assert (outcome.status, estate.facts) == ("failed", CATALOGS["oracle"].facts)
    assert "The account needs CREATE SESSION" in outcome.detail


@every_engine
@pytest.mark.parametrize("limit", ["login_timeout_s", "query_timeout_s"])
@pytest.mark.slow
def test_a_silent_server_is_given_up(kind, limit, start, lineage, monkeypatch):
    monkeypatch.setattr(DriverConnector, limit, 1)
    database = start(kind, converse=stay_silent if limit == "login_timeout_s" else None)
    database.faults = {"columns": "stall"}
    result = lineage("source", "test")
    assert (result.code, "timed out" in result.out or "Timeout" in result.out) == (3, True), result.out


@pytest.mark.parametrize(
    ("kind", "scheme", "ending", "said"),
    [
        ("mssql", "mssql+pyodbc", "/shop?driver=ODBC+Driver+18&TrustServerCertificate=yes", "locked.sql"),
        ("mssql", "jdbc:sqlserver", "/shop?encrypt=true&trustServerCertificate=true", "locked.sql"),
        ("mssql", "mssql", "/shop", "certificate verify failed"),
        ("mssql", "mssql", "/shop?colour=red", "query of DB_URL: Unknown keyword 'colour'"),
        ("oracle", "oracle+oracledb", "/?service_name=shop", "BLANK.sql"),
        ("oracle", "oracle", "/other", 'Service "other" is not registered'),
        ("oracle", "oracle", "/", "DB_URL must name a service"),
    ],
)
def test_the_forms_of_a_url(kind, scheme, ending, said, start, lineage):
    """One that gets through is told of the first hidden definition."""
    start(kind, ending, scheme)
    assert said in lineage("source", "test").out


def test_oracle_over_tls_needs_a_trusted_certificate(start, estate, certificate, monkeypatch):
    path, start("oracle", "/shop?protocol=tcps").tls = certificate
    assert "certificate verify failed" in estate.sweep().detail
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert (estate.sweep().status, estate.facts) == ("complete", CATALOGS["oracle"].facts)


def test_oracle_uses_tls_where_the_connection_requires_it(start, estate, certificate, monkeypatch):
    path, start("oracle").tls = certificate
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    assert estate.sweep(settings("oracle").replace("DB_URL", "DB_URL, ssl_mode: require")).status == "complete"


def test_oracle_trusts_the_authority_that_the_connection_names(start, estate, certificate):
    path, start("oracle").tls = certificate
    missing = estate.sweep(settings("oracle").replace("DB_URL", "DB_URL, ssl_ca_file: none.pem"))
    assert "none.pem: No such file" in missing.detail
    assert estate.sweep(settings("oracle").replace("DB_URL", f"DB_URL, ssl_ca_file: {path}")).status == "complete"


@pytest.mark.parametrize(
    ("query", "connection", "refusal"),
    [
        (f"HostnameInCertificate={SERVER_NAME}", "ssl_ca_file: {ca}", None),
        (f"HostnameInCertificate={SERVER_NAME}&sslmode=verify-full&sslrootcert={{ca}}", "", None),
        ("HostnameInCertificate=other.test", "ssl_ca_file: {ca}", "does not match host name"),
        ("", "ssl_ca_file: none.pem", "none.pem: No such file"),
        ("", "ssl_mode: require", "certificate verify failed"),
        ("TrustServerCertificate=yes", "ssl_mode: require", None),
        ("TrustServerCertificate=yes", "ssl_mode: verify-full", "certificate verify failed"),
        ("", "ssl_mode: disable", None),
    ],
)
def test_sql_server_trusts_the_authority_that_it_is_given(query, connection, refusal, start, estate, certificate):
    ca_file, _ = certificate
    start("mssql", f"/shop?{query}".format(ca=ca_file))
    earlier = dict(os.environ)
    outcome = estate.sweep(settings("mssql").replace("DB_URL", f"DB_URL, {connection}".format(ca=ca_file)))
    assert refusal in outcome.detail if refusal else outcome.status == "complete"
    assert dict(os.environ) == earlier


def test_oracle_on_another_host_is_not_read_in_plain_text(start, estate, monkeypatch):
    monkeypatch.setattr("lineage_pipeline.sources.databases.tls.is_this_machine", lambda _: False)
    start("oracle", converse=lambda peer, _: peer.recv(4096))  # A plain listener hangs up on a handshake.
    assert "TLS mode is verify-full" in estate.sweep().detail
    start("oracle")
    assert estate.sweep(settings("oracle").replace("DB_URL", "DB_URL, ssl_mode: disable")).status == "complete"


@pytest.mark.parametrize(("query", "status"), [("", "failed"), ("&ssl_server_dn_match=no", "complete")])
def test_oracle_checks_the_hosts_name(query, status, start, estate, certificate, monkeypatch):
    ca_file, context = certificate
    start("oracle", f"/shop?protocol=tcps&ssl_ca={ca_file}{query}").tls = context
    monkeypatch.setenv("DB_URL", os.environ["DB_URL"].replace("@127.0.0.1", "@localhost"))
    assert estate.sweep().status == status


def test_oracle_takes_a_wallet(start, estate, certificate, tmp_path):
    ca_file, start("oracle", f"/shop?wallet_location={tmp_path}").tls = certificate
    (tmp_path / "ewallet.pem").write_text(ca_file.with_suffix(".client").read_text() + ca_file.read_text())
    assert estate.sweep().status == "complete"


def test_native_encryption_is_told_of_thick_mode(start, estate):
    start("oracle").needs_native_encryption = True
    detail = estate.sweep().detail
    assert ("DPY-3001" in detail, "set LINEAGE_ORACLE_THICK_MODE=1" in detail) == (True, True)


def test_thick_mode_loads_the_client_before_it_connects(start, estate, monkeypatch):
    """Instant Client is not installed, so the driver goes on in thin mode."""
    database, sessions_at_load = start("oracle"), []
    monkeypatch.setattr("oracledb.init_oracle_client", lambda: sessions_at_load.append(len(database.sessions)))
    monkeypatch.setenv("LINEAGE_ORACLE_THICK_MODE", "1")
    assert (estate.sweep().status, sessions_at_load) == ("complete", [0])
    with_authority = settings("oracle").replace("DB_URL", "DB_URL, ssl_ca_file: ca.pem")
    assert "`wallet_location`" in estate.sweep(with_authority).detail


@every_engine
def test_a_missing_driver_is_named(kind, start, lineage, monkeypatch):
    start(kind)
    monkeypatch.setitem(sys.modules, DRIVERS[kind], None)
    assert lineage("source", "test").out == f"live: its driver is missing: install lineage-pipeline[{kind}]\n"


@pytest.mark.skipif(not LIBRARIES, reason="only Linux's loader is misled in this way")
@pytest.mark.parametrize(
    ("library", "said"),
    [("libltdl.so.7", "cannot load its system libraries: install libltdl7"), ("libstdc++.so.6", "does not load")],
)
def test_a_driver_that_cannot_load_a_library_says_so(library, said, start, tmp_path):
    start("mssql")
    (tmp_path / library).touch()
    command = [sys.executable, "-m", "lineage_pipeline", "source", "test"]
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, said in result.stdout, result.stderr) == (3, True, ""), result.stdout
