"""Snowflake's limits, errors and sign-in, as its manual and its SQL API's description have them."""

import base64
import hashlib
import re

import jwt
import pytest
from cryptography.hazmat.primitives import serialization as pem

from lineage_pipeline_tests.mock_server import Reply, serving
from lineage_pipeline_tests.sources.services.test_contract import SECRET, settings

MOST_ROWS = 3
TOO_MUCH = (
    "090030",
    "Information schema query returned too much data. Please repeat query with more selective predicates.",
)
TOO_MANY = "090153", "The result set size exceeded the max number of rows(10000) supported for SHOW statements."
DENIED = "002003", "SQL compilation error:\nDatabase 'CRM' does not exist or not authorized."
INTERNAL = "000603", "SQL execution internal error: Processing aborted."


def failure(code, message):
    return Reply({"code": code, "message": message, "statementHandle": "h"}, 422)


class Account:
    """Answers statements from `tables` and `views`, to a role that owns none of them. No result exceeds `MOST_ROWS`."""

    def __init__(self, tables=(), views=None):
        self.tables = [tuple(name.split(".")) for name in tables]
        self.views = {tuple(name.split(".")): text for name, text in (views or {}).items()}
        self.cuts_short = False
        self.failures = {}

    def __call__(self, request):
        statement = " ".join(request.body["statement"].split())
        if error := next((error for words, error in self.failures.items() if re.search(words, statement)), None):
            return failure(*error)
        rows = self._shown(statement) if statement.startswith("SHOW") else self._selected(statement)
        if len(rows) > MOST_ROWS and not (self.cuts_short and statement.startswith("SHOW")):
            return failure(*(TOO_MANY if statement.startswith("SHOW") else TOO_MUCH))
        about = {"rowType": [{"name": str(name)} for row in rows[:1] for name in row]}
        return {"resultSetMetaData": about, "data": [list(row.values()) for row in rows[:MOST_ROWS]]}

    def _shown(self, statement):
        kind, within = statement.split()[1], tuple(re.findall(r'"(\w+)"', statement))
        depth = {"DATABASES": 1, "SCHEMAS": 2, "VIEWS": 3}.get(kind)
        names = {name[:depth] for name in [*self.views, *(self.tables if kind != "VIEWS" else ())]} if depth else ()
        rows = [
            {"name": name[-1], "schema_name": name[1:2] and name[1], "text": self.views.get(name)}
            for name in sorted(names)
            if name[: len(within)] == within
        ]
        if page := re.search(r"LIMIT (\d+)(?: FROM '(\w+)')?", statement):
            return [row for row in rows if row["name"] > (page[2] or "")][: int(page[1])]
        return rows

    def _selected(self, statement):
        database, named = re.findall(r'"(\w+)"', statement)[:1], set(re.findall(r"'(\w+)'", statement))
        schemas = re.findall(r"schema = '(\w+)'", statement)
        tables = [
            name
            for name in self.tables
            if [name[0]] == database and name[1] in (schemas or name) and (" IN (" not in statement or name[2] in named)
        ]
        if "information_schema.columns" in statement:
            return [
                dict(enumerate([*name[1:], None, None, column, "NUMBER", None])) for name in tables for column in "AB"
            ]
        return [{"table_name": name[2]} for name in tables] if "information_schema.tables" in statement else []


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    monkeypatch.setattr("lineage_pipeline.sources.warehouses.snowflake.sql_api.MOST_SHOWN", MOST_ROWS)


def copies(source, target):
    return {f"{source}.{column} -> {target}.{column}" for column in "AB"}


def column_edges(estate):
    return {fact for fact in estate.facts if "->" in fact}


def test_a_role_that_owns_no_view_reads_plain_and_materialized_ones(estate):
    views = {
        "SHOP.RAW.FAST": "create materialized view FAST as select * from T",
        "SHOP.RAW.SAFE": "",
        "SHOP.INFORMATION_SCHEMA.TABLES": "",
        "SHOP.MART.PLAIN": "create view PLAIN as select * from RAW.T",
    }
    with serving(Account(["SHOP.RAW.T"], views)) as server:
        estate.sweep(settings("snowflake", server))
    assert column_edges(estate) == copies("SHOP.RAW.T", "SHOP.RAW.FAST") | copies("SHOP.RAW.T", "SHOP.MART.PLAIN")
    assert estate.gaps == {("definition_hidden", "SHOP/RAW/views/SAFE.sql")}


@pytest.mark.parametrize(
    "header",
    [
        "create view OLD",
        'CREATE OR REPLACE SECURE VIEW live . raw."V" (A, B)',
        "/* the view of old */ create view if not exists identifier('OLD')",
    ],
)
def test_a_renamed_or_cloned_view_goes_by_its_present_name(estate, header):
    with serving(Account(["SHOP.RAW.T"], {"SHOP.RAW.V": f"{header} as select * from T"})) as server:
        estate.sweep(settings("snowflake", server))
    assert column_edges(estate) == copies("SHOP.RAW.T", "SHOP.RAW.V")


@pytest.mark.parametrize("cuts_short", [False, True])
def test_a_large_database_is_read_by_schema_and_a_large_schema_in_pieces(estate, cuts_short):
    tables = ["SHOP.ONE.T0", *(f"SHOP.RAW.T{n}" for n in range(3))]
    views = {f"SHOP.RAW.V{n}": f"create view V{n} as select * from T{n % 3}" for n in range(7)}
    account = Account(tables, views)
    account.cuts_short = cuts_short
    with serving(account) as server:
        estate.sweep(settings("snowflake", server))
    assert column_edges(estate) == {edge for n in range(7) for edge in copies(f"SHOP.RAW.T{n % 3}", f"SHOP.RAW.V{n}")}
    assert (len(estate.node("SHOP.ONE.T0").schema.columns), estate.gaps) == (2, set())


@pytest.mark.parametrize(
    ("words", "error", "gap"),
    [
        ('"CRM"', DENIED, ("definition_hidden", "CRM/")),
        ('"CRM"', INTERNAL, ("source_stale", "CRM/")),
        ('VIEWS IN (DATABASE "CRM"|SCHEMA "CRM"."A")', INTERNAL, ("source_stale", "CRM/A/")),
        ("query_history", DENIED, ("definition_hidden", "history/")),
    ],
)
def test_what_fails_is_a_gap_of_its_own_and_keeps_its_lineage(estate, words, error, gap):
    account = Account(views={f"{home}.V": "create view V as select A, B from T" for home in ("CRM.A", "CRM.B")})
    with serving(account) as server:
        estate.sweep(settings("snowflake", server))
        before = column_edges(estate)
        account.failures[words] = error
        account.views["SHOP", "RAW", "V"] = "create view V as select A, B from T"
        outcome = estate.sweep()
    assert (outcome.objects_retired, estate.gaps) == (0, {gap})
    assert column_edges(estate) == before | copies("SHOP.RAW.T", "SHOP.RAW.V")
    reason = estate.graph.gaps[0].reason
    assert (error[1][-20:-1] in reason, "The account needs" in reason) == (True, error is DENIED)


def test_the_source_fails_if_no_database_can_be_read(estate):
    account = Account(["SHOP.RAW.T"])
    account.failures['"SHOP"'] = INTERNAL
    with serving(account) as server:
        outcome = estate.sweep(settings("snowflake", server))
    assert (outcome.status, "Processing aborted" in outcome.detail, "needs" in outcome.detail) == (
        "failed",
        True,
        False,
    )


@pytest.mark.parametrize("server_name", ["xy12345.eu-west-1.aws.snowflakecomputing.com", "xy12345"])
@pytest.mark.parametrize("passphrase", ["", ", password_env: VENDOR_SECRET"])
def test_a_key_pair_signs_in_and_a_role_is_taken(estate, key, server_name, passphrase):
    locked = pem.BestAvailableEncryption(SECRET.encode()) if passphrase else pem.NoEncryption()
    (estate.folder / "key.p8").write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, locked))
    login = f"server: {server_name}, username: scanner, key_file: key.p8{passphrase}"
    with serving(Account(["SHOP.RAW.T"])) as server:
        estate.sweep(settings("snowflake", server, login, "role: LINEAGE"))
    assert estate.facts == {"table SHOP.RAW.T"}
    public = key.public_key().public_bytes(pem.Encoding.DER, pem.PublicFormat.SubjectPublicKeyInfo)
    fingerprint = base64.b64encode(hashlib.sha256(public).digest()).decode()
    for request in server.requests:
        claims = jwt.decode(request.headers["Authorization"].removeprefix("Bearer "), key.public_key(), ["RS256"])
        assert (claims["iss"], claims["sub"]) == (f"XY12345.SCANNER.SHA256:{fingerprint}", "XY12345.SCANNER")
        assert claims["exp"] - claims["iat"] <= 3600
        assert (request.headers["X-Snowflake-Authorization-Token-Type"], request.body["role"]) == (
            "KEYPAIR_JWT",
            "LINEAGE",
        )


@pytest.mark.parametrize(
    ("login", "cause"),
    [
        (
            "username: scanner, key_file: key.p8",
            "key.p8 is no RSA key in PEM form, or `password_env` is not its passphrase",
        ),
        ("username: scanner, key_file: none.p8", "none.p8: No such file"),
        ("key_file: key.p8", "needs `username`"),
    ],
)
def test_a_key_that_cannot_be_used_is_named(estate, key, login, cause):
    locked = pem.BestAvailableEncryption(SECRET.encode())
    (estate.folder / "key.p8").write_bytes(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, locked))
    with serving(Account()) as server:
        assert cause in estate.sweep(settings("snowflake", server, login)).detail


def test_a_token_without_a_network_policy_is_explained_in_snowflakes_words(estate):
    with serving(lambda _: Reply({"code": "390432", "message": "Fail : Network policy is required."}, 401)) as server:
        assert "Network policy is required" in estate.sweep(settings("snowflake", server)).detail
