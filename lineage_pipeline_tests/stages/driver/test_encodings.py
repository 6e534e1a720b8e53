"""Files in legacy encodings give the right names, and a gap where a name rests on a guess."""

import csv
import json
import random
from types import SimpleNamespace

import pytest

from lineage_pipeline_tests.trees import write_tree

CONFIG = ".lineage/config.yaml"
NAMES = {
    "cp1252": ("años", "dueño", "señales"),
    "cp1251": ("выручка", "покупатель", "заказы"),
    "gb18030": ("每日汇总", "客户名称", "销售订单"),
    "cp932": ("集計", "顧客名", "売上表"),
    "cp1250": ("sprzedaż", "ilość", "płatności"),
    "cp949": ("매출", "고객", "주문"),
    "koi8_r": ("выручка", "покупатель", "заказы"),
    "cp1253": ("πωλήσεις", "ποσό", "πελάτες"),
}
GERMAN = ("größen", "länge", "maße")
COBOL = """\
       IDENTIFICATION DIVISION.
       PROGRAM-ID. WAGES.
       PROCEDURE DIVISION.
           EXEC SQL INSERT INTO HR.PAID (AMOUNT)
               SELECT AMOUNT FROM HR.DUE END-EXEC.
           STOP RUN.
"""
JCL = """\
//NIGHTLY JOB (1)
//COPY EXEC PGM=IEBGENER
//SYSUT1 DD DSN=HR.TODAY,DISP=SHR
//SYSUT2 DD DSN=HR.KEPT,DISP=(NEW,CATLG)
"""


def load(target, column, source):
    return f"INSERT INTO s.{target} ({column}) SELECT {column} FROM s.{source};\n"


@pytest.fixture
def scan(lineage, tmp_path):
    """Adds files to one tree and scans it, with one cache."""

    def run(files):
        write_tree(tmp_path / "etl", files)
        done = lineage("analyze", "etl", "--dialect=postgres", "--parallel=1")
        assert done.code == 0, done.err
        manifest = json.loads((tmp_path / "lineage-out/manifest.json").read_bytes())
        tables, columns = (
            list(csv.DictReader((tmp_path / f"lineage-out/{name}.csv").read_text("utf-8-sig").splitlines()))
            for name in ("lineage_edges", "column_edges")
        )
        gaps = map(json.loads, (tmp_path / "lineage-out/errors.jsonl").read_bytes().splitlines())
        return SimpleNamespace(
            tables={(row["src_dataset_name"], row["confidence"]) for row in tables if row["edge_kind"] != "schedules"},
            columns={(row["src_column"], row["confidence"]) for row in columns},
            gaps={(row["code"], row["file"]) for row in gaps if row["code"] != "star_unresolved"},
            encodings={file["path"]: file["encoding"] for file in manifest["files"] if file["status"] == "read"},
        )

    return run


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251", "gb18030", "cp932"])
def test_a_guess_gives_the_names_and_a_gap(scan, encoding):
    target, column, source = NAMES[encoding]
    plain = "INSERT INTO s.out (a) SELECT a FROM s.src;\n" * 100
    found = scan({"a.sql": (plain + load(target, column, source) + plain).encode(encoding)})
    assert found.tables == {
        *((f"s.{name}", "inferred") for name in (target, source)),
        *((f"s.{name}", "grounded") for name in ("out", "src")),
    }
    assert found.columns == {(column, "inferred"), ("a", "grounded")}
    assert (found.gaps, found.encodings) == ({("encoding_ambiguous", "a.sql")}, {"a.sql": encoding})


def test_names_that_every_latin_code_page_spells_alike_are_no_guess(scan):
    found = scan({"a.sql": load(*GERMAN).encode("cp1252")})
    assert (found.tables, found.gaps) == ({("s.größen", "grounded"), ("s.maße", "grounded")}, set())


def test_no_garbled_name_is_grounded_or_lacks_its_gap(scan):
    chance = random.Random(8)
    files = {
        f"{encoding}_{number}.sql": load(*chance.choices(names, k=2), "plain").encode(encoding)
        for encoding, names in NAMES.items()
        for number in range(5)
    }
    found = scan(files)
    assert {name for name, tier in found.tables | found.columns if tier == "grounded"} == {"s.plain"}
    assert {file for _, file in found.gaps} == set(files)


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize("settings", ["encoding: %s", "rules: [{files: 'old/', encoding: %s}]"])
@pytest.mark.slow
def test_a_setting_settles_it_and_leaves_unicode_alone(scan, encoding, settings):
    target, column, source = NAMES[encoding]
    scan({"old/a.sql": load(target, column, source).encode(encoding), "old/b.sql": load("next", column, target)})
    found = scan({CONFIG: settings % encoding})
    assert found.tables == {(f"s.{name}", "grounded") for name in (target, source, "next")}
    assert (found.columns, found.gaps) == ({(column, "grounded")}, set())
    assert found.encodings == {"old/a.sql": encoding.replace("_", "-"), "old/b.sql": "utf-8"}


def test_a_file_that_a_reader_asks_for(scan):
    script = "import json\ntable = json.load(open('job.json'))['table']\ncursor.execute('DELETE FROM ' + table)"
    found = scan({"job.py": script, "job.json": '{"table": "s.πωλήσεις"}'.encode("cp1253")})
    assert found.gaps == {("encoding_ambiguous", "job.json")}
    found = scan({CONFIG: "rules: [{files: job.json, encoding: windows-1253}]"})
    assert ({name for name, _ in found.tables}, found.gaps) == ({"s.πωλήσεις"}, set())


def test_a_star_carries_the_doubt(scan):
    found = scan(
        {
            "ddl.sql": "CREATE TABLE s.sales (покупатель text, id int);".encode("cp1251"),
            "copy.sql": "CREATE TABLE s.copy AS SELECT * FROM s.sales;",
        }
    )
    assert found.columns == {("покупатель", "inferred"), ("id", "grounded")}
    assert found.gaps == {("encoding_ambiguous", "ddl.sql")}


def test_a_second_byte_that_is_a_backslash_ends_no_string(scan):
    statement = "INSERT INTO s.out{0} (a) SELECT a FROM s.src WHERE kind = E'{1}';\n"
    text = "".join(statement.format(*pair) for pair in enumerate(["予定表", "x", "性能"]))
    found = scan({"a.sql": text.encode("cp932")})
    assert found.tables == {(f"s.{name}", "grounded") for name in ("src", "out0", "out1", "out2")}
    assert found.gaps == set()


def test_a_stray_byte_matters_only_in_a_name(scan):
    names = GERMAN
    found = scan({"a.sql": b"-- caf\xe9\n" + load(*names).encode()})
    assert (found.tables, found.gaps) == ({("s.größen", "grounded"), ("s.maße", "grounded")}, set())
    found = scan({"a.sql": b'DELETE FROM s."caf\xe9";\n' + load(*names).encode()})
    assert found.tables == {("s.größen", "grounded"), ("s.maße", "grounded"), ("s.caf\ufffd", "inferred")}
    assert found.gaps == {("encoding_ambiguous", "a.sql")}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_no_guess(scan, encoding):
    found = scan({"a.sql": load(*NAMES["cp932"]).encode(encoding)})
    assert found.tables == {("s.集計", "grounded"), ("s.売上表", "grounded")}
    assert (found.gaps, found.encodings) == (set(), {"a.sql": encoding})


@pytest.mark.parametrize("record", ["{:80}", "{}\x85", "{}\r\n", "{:80}\x85"])
@pytest.mark.slow
def test_ebcdic_members(scan, record):
    members = {"WAGES.cbl": COBOL, "NIGHTLY": JCL}
    found = scan(
        {name: "".join(map(record.format, text.splitlines())).encode("cp037") for name, text in members.items()}
    )
    assert {name.upper() for name, _ in found.tables} == {"HR.PAID", "HR.DUE", "HR.TODAY", "HR.KEPT"}
    assert (found.gaps, found.encodings) == (set(), dict.fromkeys(members, "cp037"))


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape"])
def test_an_unknown_encoding_is_an_error_with_its_place(lineage, tmp_path, name):
    write_tree(tmp_path / "etl", {"a.sql": "SELECT 1", CONFIG: f"dialect: mysql\nencoding: {name}"})
    done = lineage("analyze", "etl")
    assert done.code == 64
    assert "config.yaml:2" in done.err
    assert f"unknown encoding '{name}'" in done.err


def test_a_guess_is_named_as_a_cause_of_a_statement_that_is_not_read(scan):
    found = scan({"a.sql": "-- año\nINSERT INTO s.a SELECT FROM WHERE (;".encode("cp1252")})
    assert found.gaps == {("statement_unreadable", "a.sql"), ("encoding_ambiguous", "a.sql")}
