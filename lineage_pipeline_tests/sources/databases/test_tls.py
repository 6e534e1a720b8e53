"""How a database is reached: the choice of a mode, and handshakes with real servers."""

import os
from pathlib import Path
from urllib.parse import parse_qsl, unquote

import pytest
import sqlalchemy as sa

from lineage_pipeline.core.config.sources import LiveDatabase
from lineage_pipeline.core.model.errors import SettingsError, SourceError
from lineage_pipeline.sources.databases.engines import ENGINES
from lineage_pipeline.sources.databases.tls import Mode, chosen_tls
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.sources.databases.mocks.certificate import write_certificates
from lineage_pipeline_tests.sources.databases.test_engines import live

SPELLINGS = {
    "disable": (
        "sslmode=disable ssl-mode=DISABLED sslMode=None ssl=false useSSL=false tls=false ssl_disabled=true Encrypt=no "
        "protocol=tcp useSSL=false&verifyServerCertificate=false"
    ),
    "prefer": "sslmode=prefer sslmode=allow ssl-mode=PREFERRED tls=preferred",
    "require": (
        "sslmode=require ssl-mode=REQUIRED ssl_mode=required ssl=require sslMode=trust tls=skip-verify "
        "sslmode=no-verify ssl=true&sslmode=require ssl=true&sslaccept=accept_invalid_certs "
        "useSSL=true&verifyServerCertificate=false useSSL=true&trustServerCertificate=true"
    ),
    "verify-ca": (
        "sslmode=verify-ca sslMode=VERIFY_CA sslmode=require&sslrootcert=ca ssl_ca=ca&ssl_check_hostname=false"
    ),
    "verify-full": (
        "sslmode=verify-full ssl-mode=VERIFY_IDENTITY ssl=true ssl=1 useSSL=true useSSL=false&requireSSL=true tls=true "
        "sslaccept=strict ssl_verify_identity=true ssl-ca=ca sslrootcert=ca protocol=tcps sslmode=prefer&ssl=true"
    ),
}


@pytest.fixture(autouse=True)
def _no_settings_of_libpq(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.parametrize("default", [Mode.PREFER, Mode.VERIFY_FULL])
def test_each_clients_spelling(default):
    expected = {query: mode for mode, queries in SPELLINGS.items() for query in queries.split()}
    assert {query: str(chosen_tls(dict(parse_qsl(query)), None, None, default).mode) for query in expected} == expected


def test_the_stricter_of_the_connection_and_the_url_holds():
    for in_url, in_connection in ("disable", "verify-ca"), ("verify-ca", "disable"):
        assert chosen_tls({"sslmode": in_url}, in_connection, None, Mode.PREFER).mode is Mode.VERIFY_CA
    assert chosen_tls({"ssl_ca": "a"}, None, Path("b"), Mode.PREFER).ca_file == "b"


class NotConnected(Exception):
    """Carries what the driver would have been called with."""


@pytest.fixture
def driver_keywords(monkeypatch):
    """Stops short of the driver, so nothing is looked up or sent."""

    def stop(dialect, record, arguments, keywords):
        raise NotConnected(keywords)

    def driver_keywords(url, ssl_mode=None):
        monkeypatch.setenv("DB_URL", url)
        engine = url.partition(":")[0]
        source = ENGINES[engine](LiveDatabase(engine, ssl_mode, url_env="DB_URL"))
        sa.event.listen(source._engine, "do_connect", stop)
        with pytest.raises(NotConnected) as stopped:
            source.list()
        return stopped.value.args[0]

    return driver_keywords


@pytest.fixture
def mode_for(driver_keywords):
    def mode_for(url, ssl_mode=None):
        keywords = driver_keywords(url, ssl_mode)
        if context := keywords.get("ssl"):
            return "verify-full" if context.check_hostname else "verify-ca" if context.verify_mode else "require"
        return keywords.get("sslmode") or ("disable" if keywords["ssl_disabled"] else "prefer")

    return mode_for


@pytest.mark.parametrize("engine", ENGINES)
def test_only_this_machine_may_be_reached_without_verified_tls(engine, mode_for):
    here = ("localhost", "127.0.0.1", "127.0.0.9", "[::1]", "")
    elsewhere = ("db.test", "localhost.test", "192.0.2.1", "localhost/shop?host=db.test")
    assert {host: mode_for(f"{engine}://u@{host}") for host in (*here, *elsewhere)} == (
        dict.fromkeys(here, "prefer") | dict.fromkeys(elsewhere, "verify-full")
    )
    assert [mode_for(f"{engine}://u@db.test", str(mode)) for mode in Mode] == list(map(str, Mode))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("password", ["Tr0ub@dor", "Tr0ub%40dor", "Tr0ub@d:or"])
def test_no_part_of_a_password_is_taken_for_the_host(engine, password, driver_keywords):
    keywords = driver_keywords(f"{engine}://u:{password}@localhost:/shop")
    assert (keywords["host"], keywords["password"]) == ("localhost", unquote(password))


def test_the_other_ways_to_tell_libpq(mode_for, monkeypatch):
    queries = ("host=/run/postgresql", "host=localhost&host=db.test", "host=localhost&hostaddr=192.0.2.1", "service=dw")
    assert [mode_for(f"postgres:///shop?{query}") for query in queries] == ["prefer", *["verify-full"] * 3]
    monkeypatch.setenv("PGHOST", "db.test")
    assert mode_for("postgres:///shop") == "verify-full"
    monkeypatch.setenv("PGSSLMODE", "require")
    assert mode_for("postgres:///shop") == "require"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("ssl-mode=sure", "`ssl-mode` in the database's URL must be disable, prefer"),
        ("trustCertificateKeyStoreUrl=file:a.jks", "`trustCertificateKeyStoreUrl` .* is not supported"),
        ("ssl_ca=none.pem", "none.pem: No such file"),
        ("ssl_cert=none.pem", "none.pem or its key: No such file"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(query, said, mode_for):
    with pytest.raises((SettingsError, SourceError), match=said):
        mode_for(f"mysql://u@localhost/shop?{query}")


@pytest.fixture
def sweep(estate, monkeypatch):
    """Sweeps a loopback server as if it were on another host. Gives the cause of a failure."""
    monkeypatch.setattr("lineage_pipeline.sources.databases.tls.is_this_machine", lambda _: False)

    def sweep(url, connection=""):
        monkeypatch.setenv("DB_URL", url)
        outcome = estate.sweep(live("mysql" if "mysql:" in url else "postgres", connection))
        assert outcome.detail or estate.facts
        return outcome.detail

    return sweep


@pytest.fixture(params=["postgres_18", "mysql_9"])
def with_tls(request):
    """The server, a URL, and that of an account which has to show a certificate."""
    server = request.getfixturevalue(request.param)
    if request.param == "postgres_18":
        url = server.new_database()
        run_sql(url, "CREATE TABLE orders (id int); DROP ROLE IF EXISTS certified; CREATE ROLE certified LOGIN")
        return server, url, url.replace("postgres@", "certified@")
    server.run("CREATE DATABASE shop", "CREATE TABLE shop.orders (id int)")
    server.run("GRANT ALL ON shop.* TO reader", "ALTER USER reader REQUIRE X509")
    return server, server.url(database="shop"), server.url("reader", "shop")


@pytest.mark.server
def test_another_host_must_show_a_certificate_of_a_trusted_authority(with_tls, sweep, monkeypatch, tmp_path):
    server, url, _ = with_tls
    write_certificates(tmp_path / "other.pem")
    for connection in "", "ssl_ca_file: other.pem":
        cause = sweep(url, connection)
        assert ("certificate verify failed" in cause, "`ssl_ca_file`" in cause) == (True, True), cause
    assert sweep(url, f"ssl_ca_file: {server.ca_file}") is None
    assert sweep(url, "ssl_mode: require") is None
    monkeypatch.setenv("SSL_CERT_FILE", str(server.ca_file))
    assert sweep(url) is None


@pytest.mark.server
def test_the_certificate_must_be_for_that_host(with_tls, sweep):
    server, url, _ = with_tls
    url, authority = url.replace("127.0.0.1", "localhost"), f"ssl_ca_file: {server.ca_file}"
    assert "match" in sweep(url, authority)
    assert sweep(url, f"{authority}, ssl_mode: verify-ca") is None


@pytest.mark.server
def test_options_in_the_url_reach_the_server(with_tls, sweep):
    server, _, url = with_tls
    ca, own = server.ca_file, server.client_file
    assert sweep(f"{url}?sslmode=verify-full&sslrootcert={ca}")
    assert sweep(f"{url}?sslmode=verify-full&sslrootcert={ca}&sslcert={own}&sslkey={own}") is None
    assert sweep(f"{url}?ssl-mode=VERIFY_IDENTITY&ssl-ca={ca}&ssl-cert={own}&ssl-key={own}") is None
    assert sweep(f"{url}?ssl=true&ssl_ca={ca}&ssl_cert={own}&ssl_key={own}") is None
    assert sweep(f"jdbc:{url}?useSSL=true&verifyServerCertificate=false&sslcert={own}&sslkey={own}") is None


def test_a_server_without_tls_is_refused_unless_the_operator_allows_it(postgres, mariadb, sweep):
    postgres_url = postgres.new_database()
    run_sql(postgres_url, "CREATE TABLE orders (id int)")
    mariadb.run("CREATE DATABASE shop", "CREATE TABLE shop.orders (id int)")
    for url in postgres_url, mariadb.url():
        assert "set another `ssl_mode`" in sweep(url)
        assert sweep(url, "ssl_mode: disable") is None
    assert sweep(f"jdbc:{mariadb.url()}?useSSL=false&serverTimezone=UTC&allowPublicKeyRetrieval=true") is None
