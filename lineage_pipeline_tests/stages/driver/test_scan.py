"""Inventory, sweep and extraction, over a real store."""

import hashlib
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.model.settings import Alias, LinkOptions
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.stages.driver.folder import scan_folder
from lineage_pipeline.stages.extract.extraction import extract_facts
from lineage_pipeline.stages.inventory.listing import take_inventory
from lineage_pipeline.stages.inventory.settings import load_settings
from lineage_pipeline.stages.sweep.draining import Terms, drain, gather
from lineage_pipeline_tests.trees import let_files_rest, write_tree

VIEWS = {f"{name}.sql": f"CREATE VIEW {name} AS SELECT id FROM orders;" for name in "abcd"}
CONFIG = ".lineage/config.yaml"


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "etl", {})


@pytest.fixture
def resources(tmp_path):
    with SqliteDatabase(tmp_path / "store") as database:
        yield StageResources(
            StoredQueue(database), StoredCache(database), InlinePool(), SilentProgress(), Limits.from_environment()
        )


def _swept(folder, resources):
    source = FolderSource(folder)
    inventory, _ = take_inventory(source, resources)
    drain(source, inventory, resources, Terms())
    return gather(source, inventory, resources)


def _extracted(folder, resources):
    return extract_facts(FolderSource(folder), _swept(folder, resources), resources)[0]


def _reworked(root, resources):
    let_files_rest(root)
    run = scan_folder(Folder(root, dialect="postgres"), resources).run
    return run.hashed.reworked, run.extracted.reworked


def _gaps(source):
    return {(gap.file, gap.code) for gap in source.gaps}


def test_every_file_is_read_skipped_or_a_gap(root, resources):
    files = {
        "a.SQL": "SELECT 1",
        "empty.sql": "",
        "load": "INSERT INTO a (id) SELECT id FROM b;".encode("utf-16-le"),
        "rates.csv": "day,rate\n",
        "big.csv": "version https://git-lfs.github.com/spec/v1\n",
        "dump.sql": bytes(range(256)),
        "pkg/empty": "",
        "pkg/job.sas": "run;",
        "README.md": "# etl",
        os.fsdecode(b"caf\xe9.sql"): "SELECT 2",
    }
    source = _extracted(Folder(write_tree(root, files)), resources)
    assert [(record.path, record.status, record.format or record.reason) for record in source.records] == [
        ("README.md", "skipped", "documentation"),
        ("a.SQL", "read", "sql"),
        ("big.csv", "gap", "a Git LFS pointer, whose content has not been fetched"),
        ("caf\\xe9.sql", "read", "sql"),
        ("dump.sql", "gap", "binary, where text was expected"),
        ("empty.sql", "read", "sql"),
        ("load", "read", "sql"),
        ("pkg/empty", "skipped", "empty"),
        ("pkg/job.sas", "gap", "no reader for SAS files"),
        ("rates.csv", "read", "csv"),
    ]
    unreadable = {("big.csv", "file_unreadable"), ("dump.sql", "file_unreadable")}
    assert _gaps(source) == unreadable | {("pkg/job.sas", "language_unsupported")}
    assert {file.path: file.sha256 for file in source.files}["load"] == hashlib.sha256(files["load"]).hexdigest()


def test_what_may_not_be_opened_is_a_gap(root):
    write_tree(root, VIEWS | {"locked/e.sql": "SELECT 1"})
    for name in "a.sql", "locked":
        (root / name).chmod(0)
    program = "import sys, lineage_pipeline as lp; print(*(f'{g.file}:{g.code}' for g in lp.analyze(sys.argv[1]).gaps))"
    # Root opens anything, unless it gives that right up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    printed = subprocess.check_output([*as_a_user, sys.executable, "-c", program, root], text=True)
    (root / "locked").chmod(0o700)
    assert printed.split() == ["a.sql:file_unreadable", "locked/:file_unreadable"]


def test_only_changed_content_is_read_again(root, resources):
    write_tree(root, VIEWS)
    assert _reworked(root, resources) == (4, 4)
    assert _reworked(root, resources) == (0, 0)
    (root / "a.sql").touch()
    (root / "b.sql").rename(root / "renamed.sql")
    (root / "d.sql").unlink()
    assert _reworked(root, resources) == (2, 0)
    times = (root / "c.sql").stat()
    write_tree(root, {"c.sql": VIEWS["c.sql"].replace("id", "no")})
    os.utime(root / "c.sql", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert _reworked(root, resources) == (1, 1)
    write_tree(root, {CONFIG: "rules: [{files: c.sql, dialect: mysql}, {files: a.sql, schema: other}]"})
    assert _reworked(root, resources) == (1, 1)


def test_an_interrupted_sweep_resumes(root, resources):
    class InterruptAtTheThird(SilentProgress):
        done = 0

        def advance(self, count=1):
            self.done += count
            if self.done == 3:
                raise KeyboardInterrupt

    let_files_rest(write_tree(root, VIEWS))
    with pytest.raises(KeyboardInterrupt):
        _swept(Folder(root, dialect="postgres"), replace(resources, progress=InterruptAtTheThird()))
    assert _reworked(root, resources) == (1, 4)


def test_a_file_that_changes_during_the_scan_is_a_gap_and_is_not_cached(root, resources):
    folder = Folder(write_tree(root, VIEWS))
    swept = _swept(folder, resources)
    write_tree(root, {"a.sql": "SELECT 1"})
    (root / "b.sql").unlink()
    assert _gaps(extract_facts(FolderSource(folder), swept, resources)[0]) == {
        ("a.sql", "worker_failed"),
        ("b.sql", "worker_failed"),
    }
    write_tree(root, VIEWS)
    source, rework = extract_facts(FolderSource(folder), swept, resources)
    assert (source.gaps, rework) == ((), Rework(4, 2))


def test_the_size_cap_is_for_files_that_would_be_read_whatever_the_queue_holds(root, resources, monkeypatch):
    files = {"big.sql": "SELECT 1;" * 200, "small.sql": "SELECT 1", "blob": bytes(5000), "big.json": " " * 5000}
    let_files_rest(write_tree(root, files))
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    capped = replace(resources, limits=Limits.from_environment())
    too_large = {("big.sql", "file_too_large")}
    assert [_gaps(_extracted(Folder(root), used)) for used in (capped, resources, capped)] == [
        too_large,
        set(),
        too_large,
    ]


def test_a_scan_out_of_time_is_partial_and_the_next_is_whole(root, resources):
    folder = Folder(write_tree(root, VIEWS))
    late = scan_folder(folder, replace(resources, pool=InlinePool(max_seconds=0))).generation.whole.graph
    assert (late.partial, _gaps(late)) == (True, {(path, "time_limit") for path in VIEWS})
    assert scan_folder(folder, resources).generation.whole.graph.gaps == ()


def test_time_is_kept_for_linking_what_was_read(root, resources):
    folder = Folder(write_tree(root, {"a.sql": VIEWS["a.sql"]}), dialect="postgres")
    let_files_rest(root)
    _extracted(folder, resources)
    write_tree(root, {"b.sql": VIEWS["b.sql"]})
    late = replace(resources, opened_at=resources.opened_at - 0.8 * resources.limits.scan_seconds)
    graph = scan_folder(folder, late).generation.whole.graph
    assert ([job.file for job in graph.jobs], _gaps(graph)) == (["a.sql"], {("b.sql", "time_limit")})


def test_which_dialect_wins(root, resources):
    def dialects(flag=None):
        records = _extracted(Folder(root, dialect=flag), resources).records
        return [(record.dialect, record.dialect_detected) for record in records if record.format]

    write_tree(root, {"a.sql": "SELECT TOP 1 [id] FROM [dbo].[t] WITH (NOLOCK)\nGO\n", "b.sql": "SELECT 1"})
    assert dialects() == [("tsql", True), ("tsql", True)]
    write_tree(root, {CONFIG: "dialect: mysql\nrules: [{files: a.sql, dialect: oracle}]"})
    assert dialects() == [("oracle", False), ("mysql", False)]
    assert dialects("PostgreSQL") == [("oracle", False), ("postgres", False)]


@pytest.mark.parametrize(
    ("sql", "dialect"),
    [
        ("SELECT a AS SortKeyOfItem, b AS sortkey FROM `{{ project }}.{{ dataset }}.t`", "bigquery"),
        ("SELECT rownumber, int64_total FROM dbo.t", "tsql"),
        ("CREATE TABLE t (a int) SORTKEY (a)", "redshift"),
    ],
)
def test_a_mark_of_a_dialect_is_not_seen_within_a_name(sql, dialect, root, resources):
    write_tree(root, {"a.sql": sql})
    assert [record.dialect for record in _extracted(Folder(root), resources).records] == [dialect]


def test_rules_apply_in_order_with_their_captures(root):
    rules = """
        database: dw
        variables: {env: prod, region: eu}
        rules:
        - files: "{dialect}/{dataset}/{table}/query.sql"
          dialect: "{dialect}"
          target: "{dataset}.{table}"
          schema_file: schema.yaml
          variables: {env: "{folder}_{stem}"}
        - {files: [old/, "*.tmp"], format: skip}
        - {files: orders/query.sql, database: never}
        - {files: "**/orders/query.sql", database: shop}
    """
    paths = [f"MSSQL/sales/{table}/{name}" for table in ("old", "orders") for name in ("query.sql", "schema.yaml")]
    settings = load_settings(FolderSource(Folder(write_tree(root, {CONFIG: rules})))).by_path([*paths, "schema.yaml"])
    assert [(file.format, file.dialect, file.database, file.target) for file in settings.values()] == [
        ("skip", "MSSQL", "dw", "sales.old"),
        ("skip", None, "dw", None),
        (None, "tsql", "shop", "sales.orders"),
        ("schema", "tsql", "shop", "sales.orders"),
        (None, None, "dw", None),
    ]
    assert settings["MSSQL/sales/orders/query.sql"].variables == {"env": "orders_query", "region": "eu"}


def test_a_rule_that_matches_nothing_is_noticed(root, resources):
    write_tree(root, VIEWS | {CONFIG: "rules:\n- {files: a.sql, schema: s}\n- {files: z.sql, schema: s}"})
    assert scan_folder(Folder(root), resources).notices == (f"{root / CONFIG}:3: this rule matches no file in etl",)


def test_a_connection_and_aliases_become_link_options(root, resources, monkeypatch):
    monkeypatch.setenv("DW_URL", "mysql://etl:hunter2@db/shop")
    aliases = "aliases: [{from: {name: a}, to: {name: b}}]"
    write_tree(root, {"a.sql": "SELECT 1", CONFIG: "database: other\nschema: s", ".lineage/aliases.yml": aliases})
    [file] = _extracted(Folder(root, url_env="DW_URL"), resources).files
    assert (file.dialect, file.options) == (
        "mysql",
        LinkOptions("db:3306", "shop", "s", (Alias(None, "a", None, "b"),)),
    )


def test_a_subfolders_settings_apply_below_it(root, resources):
    files = {
        CONFIG: "database: main\nschema: s\nrules: [{files: shop/old.sql, database: archive}]",
        f"shop/{CONFIG}": "database: shop\ndialect: oracle\nrules: [{files: '/{name}/*.sql', schema: '{name}'}]",
        f"shop/eu/{CONFIG}": "database: shop_eu",
        **dict.fromkeys(["a.sql", "shop/a.sql", "shop/old.sql", "shop/eu/a.sql", "shopping/a.sql"], "DELETE FROM t"),
    }
    extracted = _extracted(Folder(write_tree(root, files), dialect="postgres"), resources)
    assert {file.path: (file.dialect, file.options.database, file.options.schema) for file in extracted.files} == {
        "a.sql": ("postgres", "main", "s"),
        "shop/a.sql": ("postgres", "shop", "s"),
        "shop/old.sql": ("postgres", "archive", "s"),
        "shop/eu/a.sql": ("postgres", "shop_eu", "eu"),
        "shopping/a.sql": ("postgres", "main", "s"),
    }


def test_a_trees_settings_cannot_be_a_link_out_of_it(root, tmp_path):
    write_tree(tmp_path, {"elsewhere/config.yaml": "schema: s"})
    (root / ".lineage").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(SettingsError, match="a link out of the scanned folder"):
        load_settings(FolderSource(Folder(root)))
    assert load_settings(FolderSource(Folder(root, config=tmp_path / "elsewhere/config.yaml"))).defaults.schema == "s"
