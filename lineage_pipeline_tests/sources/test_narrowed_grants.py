"""An object that the account may no longer see keeps its lineage, and one that was dropped is retired."""

import pytest

from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.sources.databases.mocks.catalogs import CATALOGS
from lineage_pipeline_tests.sources.databases.test_drivers import certificate, start  # noqa: F401
from lineage_pipeline_tests.sources.services.test_contract import SECRET, account, settings
from lineage_pipeline_tests.sources.services.vendors import VENDORS, warehouses
from lineage_pipeline_tests.sources.services.vendors.vendor import by_offset

LIVE = "connections: {{db: {{url_env: DB_URL}}}}\nsources: {{live: {{type: {}, connection: db}}}}"
SHOP = """
    CREATE DATABASE shop; CREATE DATABASE crm;
    CREATE TABLE shop.orders (id int, total int); CREATE TABLE shop.`100% log` (id int);
    CREATE TABLE crm.leads (id int);
    CREATE VIEW shop.big AS SELECT total FROM shop.orders;
    CREATE EVENT crm.tidy ON SCHEDULE EVERY 1 DAY DO DELETE FROM crm.leads;
    GRANT ALL ON shop.* TO reader; GRANT ALL ON crm.* TO reader
"""


def hidden(estate):
    return {file for code, file in estate.gaps if code == "definition_hidden" and file and not file.endswith("/")}


@pytest.fixture
def as_root(every_mysql, estate, monkeypatch):
    """Runs statements, after a first sweep of two databases with every right."""

    def run(statements):
        default_role = f"SET DEFAULT ROLE scanning {'FOR' if every_mysql.is_mariadb else 'TO'} reader"
        every_mysql.run(*statements.format(default_role=default_role).split(";"))

    run(SHOP)
    monkeypatch.setenv("DB_URL", every_mysql.url("reader"))
    estate.sweep(LIVE.format("mysql"))
    assert (len(estate.graph.datasets), estate.gaps) == (4, set())
    return run


@pytest.mark.parametrize(
    ("narrowing", "paths"),
    [
        (
            "REVOKE ALL ON shop.* FROM reader; GRANT SELECT ON shop.orders TO reader",
            {"shop/tables/100% log", "shop/views/big"},
        ),
        (
            "REVOKE ALL ON shop.* FROM reader; GRANT SELECT (id) ON shop.orders TO reader",
            {"shop/tables/100% log", "shop/views/big", "shop/tables/orders"},
        ),
        ("REVOKE ALL ON crm.* FROM reader", {"crm/tables/leads", "crm/events/tidy"}),
    ],
    ids=["tables", "columns", "a database"],
)
def test_mysql_retires_nothing_that_it_hides(as_root, estate, narrowing, paths):
    facts, datasets = estate.facts, estate.graph.datasets
    as_root(narrowing)
    for _ in range(2):
        assert estate.sweep().objects_retired == 0
        assert (estate.facts, estate.graph.datasets, hidden(estate)) == (facts, datasets, paths)
    as_root("GRANT ALL ON shop.* TO reader; GRANT ALL ON crm.* TO reader")
    estate.sweep()
    assert (estate.facts, estate.gaps) == (facts, set())


@pytest.mark.parametrize(
    "grants",
    [
        "GRANT ALL ON shop.* TO reader",
        "GRANT SELECT ON shop.`100% log` TO reader; GRANT SELECT ON shop.orders TO reader",
        "CREATE ROLE scanning; GRANT ALL ON shop.* TO scanning; GRANT scanning TO reader; {default_role}",
    ],
    ids=["on the database", "on tables", "through a role"],
)
def test_mysql_retires_what_was_dropped(as_root, estate, grants):
    as_root(f"REVOKE ALL ON shop.* FROM reader; {grants}; DROP TABLE shop.`100% log`; DROP DATABASE crm")
    assert estate.sweep().objects_retired == 3
    assert {dataset.id.name for dataset in estate.graph.datasets} == {"shop.orders", "shop.big"}


def test_rights_through_a_role_show_everything(as_root, estate):
    as_root("REVOKE ALL ON crm.* FROM reader; CREATE ROLE scanning; GRANT ALL ON `cr_`.* TO scanning")
    as_root("GRANT scanning TO reader; {default_role}; DROP EVENT crm.tidy")
    assert (estate.sweep().objects_retired, estate.gaps) == (1, set())


def test_what_a_partial_revoke_hides_is_not_retired(mysql_9, estate, monkeypatch):
    mysql_9.run(*SHOP.split(";"), "REVOKE ALL PRIVILEGES, GRANT OPTION FROM reader")
    mysql_9.run("CREATE PROCEDURE crm.wipe() DELETE FROM crm.leads")
    mysql_9.run("GRANT SELECT, SHOW VIEW, TRIGGER, EVENT, SHOW_ROUTINE ON *.* TO reader")
    monkeypatch.setenv("DB_URL", mysql_9.url("reader"))
    estate.sweep(LIVE.format("mysql"))
    facts = estate.facts
    assert ({"crm/procedures/wipe#wipe writes crm.leads"} - facts, estate.gaps) == (set(), set())
    try:
        mysql_9.run("SET GLOBAL partial_revokes = ON", "REVOKE EVENT ON crm.* FROM reader")
        assert (estate.sweep().objects_retired, estate.facts) == (0, facts)
        assert estate.gaps == {("definition_hidden", "crm/events/")}
    finally:
        mysql_9.run("DROP USER reader", "SET GLOBAL partial_revokes = OFF")


def test_a_confirmation_retires_what_the_account_cannot_see(as_root, estate, lineage):
    as_root("REVOKE ALL ON crm.* FROM reader; DROP DATABASE crm")
    estate.sweep()
    assert "--confirm-deletion" in estate.graph.gaps[0].reason
    assert lineage("sweep", "--confirm-deletion").code == 0
    estate.sweep()
    assert ({dataset.id.name.split(".")[0] for dataset in estate.graph.datasets}, estate.gaps) == ({"shop"}, set())


def test_postgres_lists_everything_whatever_the_grants(every_postgres, estate, monkeypatch):
    url = every_postgres.new_database()
    role = url.rpartition("/")[2]
    run_sql(url, "CREATE SCHEMA shop; CREATE TABLE shop.a (id int); CREATE VIEW shop.b AS TABLE shop.a")
    run_sql(url, f"CREATE ROLE {role} LOGIN; GRANT ALL ON SCHEMA shop TO {role}; GRANT ALL ON shop.a, shop.b TO {role}")
    monkeypatch.setenv("DB_URL", url.replace("postgres@", f"{role}@"))
    estate.sweep(LIVE.format("postgres"))
    facts = estate.facts
    run_sql(url, f"REVOKE ALL ON SCHEMA shop FROM {role}; REVOKE ALL ON shop.a, shop.b FROM {role}")
    assert (estate.sweep().objects_retired, estate.facts, estate.gaps, len(facts)) == (0, facts, set(), 3)


NO_ANY = "DELETE FROM session_privs WHERE privilege LIKE '%ANY%'"
DICTIONARY = "CREATE TABLE dba_objects (owner, object_name)"


@pytest.mark.parametrize(
    ("rights", "is_kept"),
    [
        (NO_ANY, True),
        ("DELETE FROM session_privs WHERE privilege = 'SELECT ANY TABLE'", True),
        ("DELETE FROM session_privs WHERE privilege = 'DEBUG ANY PROCEDURE'", False),
        (f"{NO_ANY}; UPDATE user_users SET username = 'BÜRO'", False),
        (f"{NO_ANY}; {DICTIONARY}", False),
        (f"{NO_ANY}; {DICTIONARY}; INSERT INTO dba_objects VALUES ('BÜRO', '注文')", True),
    ],
)
@pytest.mark.slow
def test_oracle_retires_a_view_only_where_the_account_would_see_it(start, estate, rights, is_kept):  # noqa: F811
    database, catalog = start("oracle"), CATALOGS["oracle"]
    estate.sweep()
    database.catalog.executescript(f"{rights}; {catalog.dropping}")
    estate.sweep()
    assert estate.facts == (catalog.facts if is_kept else catalog.facts - catalog.dropped)
    assert hidden(estate) - catalog.hidden == ({"BÜRO/views/注文.sql"} if is_kept else set())


def test_oracle_is_read_from_the_dba_views_with_no_right_on_any_table(start, estate):  # noqa: F811
    database, catalog = start("oracle"), CATALOGS["oracle"]
    views = ("tab_columns", "col_comments", "tab_cols", "views", "mviews", "source", "synonyms", "dependencies")
    for view in views:
        database.catalog.execute(f"ALTER TABLE all_{view} RENAME TO dba_{view}")
        database.catalog.execute(f"CREATE VIEW all_{view} AS SELECT * FROM dba_{view} WHERE 0")
    database.catalog.executescript(f"{NO_ANY}; {DICTIONARY}")
    estate.sweep()
    assert estate.facts == catalog.facts
    database.catalog.executescript(catalog.dropping.replace("all_", "dba_"))
    assert (estate.sweep().objects_retired, estate.facts) == (1, catalog.facts - catalog.dropped)
    database.catalog.executescript("ALTER TABLE dba_objects RENAME TO revoked; ALTER TABLE dba_views RENAME TO v")
    assert (estate.sweep().objects_retired, estate.facts) == (0, catalog.facts - catalog.dropped)


def test_an_object_that_sql_server_denies_is_not_retired(start, estate):  # noqa: F811
    database, catalog = start("mssql"), CATALOGS["mssql"]
    estate.sweep()
    database.catalog.executescript("INSERT INTO database_permissions VALUES (1, 5, 'VW  ', 'D')")
    assert (estate.sweep().objects_retired, estate.facts) == (0, catalog.facts)
    assert hidden(estate) - catalog.hidden == {"büro/views/注文.sql"}


@pytest.fixture
def _secret(monkeypatch):
    monkeypatch.setenv("VENDOR_SECRET", SECRET)


EMPTY_LISTS = {
    "airflow": ("/api/v1/dags", {"dags": []}),
    "airbyte": ("/connections", {"data": []}),
    "bigquery": ("/bigquery/v2/projects/acme/datasets", {}),
    "databricks": ("/api/2.1/unity-catalog/schemas", {}),
    "dbt_cloud": ("/api/v2/accounts/1/jobs/", {"data": []}),
    "fivetran": ("/v1/connections", {"data": {"items": []}}),
    "sap": ("/sap/opu/odata/IWFND/CATALOGSERVICE;v=2/ServiceCollection", {"d": {"results": []}}),
    "jira": ("/rest/api/3/project/search", {"values": []}),
    "confluence": ("/wiki/api/v2/spaces", {"results": []}),
}


def answering(kind, status):
    """The list is empty, and each object is answered with this status."""
    path, empty = EMPTY_LISTS[kind]
    objects = ("/dagSources/", "/connections/", "/datasets/", "/tables/", "/artifacts/", "metadata")
    return lambda request: (
        Reply(empty) if request.path == path else Reply({}, status) if any(map(request.path.count, objects)) else None
    )


@pytest.mark.usefixtures("_secret")
@pytest.mark.parametrize("kind", EMPTY_LISTS)
@pytest.mark.slow
def test_what_a_service_refuses_is_kept_and_what_it_does_not_find_is_gone(kind, estate):
    with account(kind) as server:
        estate.sweep(settings(kind, server))
        server.fault = answering(kind, 403)
        for _ in range(2):
            outcome = estate.sweep()
            assert (outcome.status, outcome.objects_retired, estate.facts) == ("complete", 0, VENDORS[kind].facts)
        withheld = hidden(estate)
        assert withheld
        server.fault = answering(kind, 404)
        outcome = estate.sweep()
    # These two answer alike for what is gone and for what is forbidden.
    assert hidden(estate) == (withheld if kind in ("jira", "confluence") else set())


@pytest.mark.usefixtures("_secret")
@pytest.mark.parametrize(("usage", "retired"), [(None, 0), (["SHOP", "RAW", "BIG"], 0), (["SHOP", "RAW", "ORDERS"], 1)])
@pytest.mark.slow
def test_snowflake_retires_what_account_usage_shows_to_be_gone(estate, monkeypatch, usage, retired):
    with account("snowflake") as server:
        estate.sweep(settings("snowflake", server))
        monkeypatch.setitem(warehouses.SNOWFLAKE_ROWS, "SHOW VIEWS", [])
        if usage:
            monkeypatch.setitem(warehouses.SNOWFLAKE_ROWS, "account_usage.tables", [dict(enumerate(usage))])
        else:
            server.fault = lambda request: "account_usage.tables" in str(request.body) and Reply({}, 422)
        assert estate.sweep().objects_retired == retired
    assert hidden(estate) == (set() if retired else {"SHOP/RAW/views/BIG.sql"})


@pytest.mark.usefixtures("_secret")
def test_a_pipeline_that_has_not_run_lately_is_not_retired(estate):
    with account("matillion") as server:
        estate.sweep(settings("matillion", server))
        server.fault = lambda _: Reply({"results": []})
        assert (estate.sweep().objects_retired, estate.facts) == (0, VENDORS["matillion"].facts)


@pytest.mark.usefixtures("_secret")
def test_a_dag_that_airflow_cannot_import_keeps_its_edges(estate, monkeypatch):
    routes = VENDORS["airflow"].routes
    with account("airflow") as server:
        estate.sweep(settings("airflow", server))
        monkeypatch.setitem(routes, "/api/v1/dags", by_offset([], "dags"))
        errors = [{"filename": f"/dags/{name}.py"} for name in "abc"]
        monkeypatch.setitem(routes, "/api/v1/importErrors", by_offset(errors, "import_errors"))
        estate.sweep()
    assert estate.facts == VENDORS["airflow"].facts
    assert estate.gaps == {("file_unreadable", f"dags/{name}.py") for name in "abc"}


@pytest.mark.usefixtures("_secret")
def test_an_account_that_sees_nothing_or_not_what_is_selected_has_a_gap(estate):
    with account("jira") as server:
        server.fault = answering("jira", 403)
        estate.sweep(settings("jira", server))
        assert estate.gaps == {("definition_hidden", "")}
        server.fault = lambda _: None
        estate.sweep(settings("jira", server, more="select: [dw, Typo]"))
    assert (estate.facts, estate.gaps) == (VENDORS["jira"].facts, {("definition_hidden", "select/Typo")})
