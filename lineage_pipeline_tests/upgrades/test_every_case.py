"""An upgrade changes nothing in the cases of several files, whichever file cannot be read again.

Each test takes a sample. `ORACLE_EXAMPLES=2000` takes every file of every case.
"""

import random
import shutil

import pytest

from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline_tests.cases.test_mutations import CASES
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.trees import write_tree
from lineage_pipeline_tests.upgrades.releases import next_release, rows_of

pytestmark = pytest.mark.slow

FILES = [(case, path) for case in CASES if len(case.files) > 1 for path in sorted(case.files) if path[0] != "."]
# Each of these reaches the other files in a way of its own.
ALWAYS = {
    "a-mount-is-its-bucket-in-other-notebooks": "setup.py",
    "airflow-factory-over-a-folder": "dags/factory.py",
    "airflow-sql-operator-file-beside-dag": "dags/overdue.py",
    "chain-from-dag-through-shell-and-python-to-sql": "bin/run.sh",
    "cobol-fields-through-working-storage": "jcl/BILL.jcl",
    "dbt-installed-package-and-second-project": "core/dbt_project.yml",
    "dbt-local-package-of-two-projects": "profiles.yml",
    "dbt-snapshot-sql-block": "dbt_project.yml",
    "dropped-routine-that-a-migration-ran": "db/V2__b.sql",
    "fixtures-of-a-test-suite": "etl_tests/test_assets.py",
    "folder-has-the-columns-of-each-file": "put.sql",
    "folder-reader-spells-a-column-otherwise-than-its-tables-reader": "get.py",
    "global-temporary-table-between-routines": "d.sql",
    "like-copies-expressions-on-request": "b.sql",
    "migration-drops-a-trigger": "db/V2__b.sql",
    "nameless-file-joins-the-folder-that-is-read": "read.py",
    "partitions-attached-as-pg-dump-does": "a.sql",
    "powerbi-every-place-that-names-a-field": "R.Report/definition/pages/p/page.json",
    "production-code-that-lies-in-a-suite": "nightly.py",
    "python-settings-class-and-branches": "conf/feeds.yaml",
    "redshift-external-schemas": "d.sql",
    "renamed-column-keeps-its-data-and-its-views": "m/V2__b.sql",
    "ssis-procedure-lookup-derived-column-and-order": "etl/Load.dtsx",
    "talend-child-by-its-id": "A/process/load_daily_0.1.properties",
    "temporary-table-shared-by-routines": "run.sql",
    "web-reply-under-any-name": "load.sql",
}

# In a second source, each of these names its tables otherwise than the first source does.
ALWAYS_OFFLINE = {
    "a-copy-is-not-its-source": "clients.sql",
    "mysql-ddl-without-its-database": "copy.py",
    "two-engines": "app/open.sql",
    "two-products-each-keep-their-own-table": "shop/schema.sql",
}


def sample(name, always):
    # A new case does not move the others.
    shuffled = sorted(FILES, key=lambda file: random.Random(f"{name} {file[0].id} {file[1]}").random())
    chosen = [shuffled[seed] for seed in seeds(10, 1) if seed < len(shuffled)]
    fixed = [(case, path) for case, path in FILES if always.get(case.id) == path]
    assert len(fixed) == len(always)
    return {f"{case.id} {path}": (case, path) for case, path in (*fixed, *chosen)}


def with_files(name, always=None):
    files = sample(name, always or {})
    return pytest.mark.parametrize(("case", "path"), files.values(), ids=files)


def settings(case, *sources, without=None):
    dialect = f", dialect: {case.dialect}" if case.dialect else ""
    scope = f", scope: {{mode: exclude, patterns: ['/{without}']}}" if without else ""
    folders = "".join(f"  {name}: {{type: folder, path: {name}{dialect}{scope}}}\n" for name in sources)
    return f"vendor: false\nsources:\n{folders}"


@with_files("with the release", ALWAYS)
def test_a_file_that_leaves_the_scope_with_the_release(case, path, estate, tmp_path):
    write_tree(tmp_path / "code", case.files)
    estate.sweep(settings(case, "code"))
    has_no_reader = any(record.path == path and record.status == "gap" for record in estate.graph.files)
    # Out of scope, a file that no reader takes is no gap, in any release.
    expected = {row for row in rows_of(estate.graph) if not (has_no_reader and type(row) is Gap and row.file == path)}
    next_release(tmp_path)
    for _ in range(2):
        estate.sweep(settings(case, "code", without=path))
        assert rows_of(estate.graph) == expected


@with_files("earlier")
def test_a_file_that_left_the_scope_earlier(case, path, estate, tmp_path):
    write_tree(tmp_path / "code", case.files)
    estate.sweep(settings(case, "code"))
    estate.sweep(settings(case, "code", without=path))
    expected = rows_of(estate.graph)
    for _ in range(2):
        next_release(tmp_path)
        estate.sweep()
        assert rows_of(estate.graph) == expected


@with_files("offline", ALWAYS_OFFLINE)
def test_a_file_in_a_second_source_that_is_offline(case, path, estate, tmp_path):
    write_tree(tmp_path / "code", {other: text for other, text in case.files.items() if other != path})
    write_tree(tmp_path / "far", {path: case.files[path]})
    estate.sweep(settings(case, "code", "far"))
    expected = rows_of(estate.graph)
    shutil.rmtree(tmp_path / "far")
    next_release(tmp_path)
    estate.sweep()
    assert rows_of(estate.graph) == expected
