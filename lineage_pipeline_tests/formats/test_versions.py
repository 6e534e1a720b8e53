"""A change to one reader ends the cache entries that it had a part in, and no others."""

import ast
from pathlib import Path

import pytest

import lineage_pipeline
from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.runtime.resources import resources_in_memory
from lineage_pipeline.core.state import keys
from lineage_pipeline.formats import versions
from lineage_pipeline.formats.built_in import BUILT_IN, INTERNAL
from lineage_pipeline.stages.driver.folder import scan_folder
from lineage_pipeline_tests.trees import write_tree

FILES = {
    "view.sql": "CREATE VIEW v AS SELECT a FROM t",
    "load.py": "import pandas\npandas.read_csv('s3://lake/a.csv').to_csv('s3://lake/b.csv')",
    "copy.py": "import os\nos.system('cp /data/a.csv /data/b.csv')",
    "dbt/dbt_project.yml": "name: shop",
    "dbt/models/orders.sql": "select id from raw.orders",
}


@pytest.fixture
def edit_code(monkeypatch):
    def forget():
        for function in keys.code_version, versions.reader_version, versions._shared_version:
            function.cache_clear()

    def edit(path):
        assert path in keys.source_files()
        monkeypatch.setitem(keys.source_files(), path, b"edited")
        forget()

    yield edit
    forget()


@pytest.mark.parametrize(
    ("module", "read_again", "linked_again"),
    [
        ("/version.py", 0, 0),
        ("outputs/publication.py", 0, 0),
        ("formats/mainframe/cobol/__init__.py", 0, 0),
        ("formats/sql/scripts/__init__.py", 1, 0),
        ("formats/code/python/__init__.py", 2, 0),
        ("formats/code/shell/__init__.py", 1, 0),
        ("formats/dbt/lowering.py", 2, 2),
        ("formats/code/manifest.py", 5, 5),
        ("compiler/resolver/link.py", 5, 5),
    ],
)
def test_only_the_results_of_changed_code_are_worked_out_again(module, read_again, linked_again, edit_code, tmp_path):
    folder, resources = Folder(write_tree(tmp_path, FILES)), resources_in_memory(Limits.from_environment())
    scan_folder(folder, resources)
    whole = keys.code_version()
    edit_code(module)
    run = scan_folder(folder, resources).run
    assert (run.extracted.reworked, run.linked.reworked) == (read_again, linked_again)
    assert keys.code_version() != whole


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_no_code_uses_a_reader_whose_changes_would_not_end_its_entries():
    """So a format's `packages` list all the readers' code that it runs."""
    formats, root = [*BUILT_IN.values(), *INTERNAL.values()], Path(lineage_pipeline.__file__).parent

    def owners(module):
        return {
            format.name for format in formats if any(f"{module}.".startswith(f"{name}.") for name in format.packages)
        }

    strays = set()
    for path in (root / "formats").rglob("*.py"):
        module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        users = owners(module) or {format.name for format in formats}
        strays |= {(module, used) for used in imported_by(path) if owners(used) and not users <= owners(used)}
    # The registry takes dbt's manifest from its package, and changes to a manifest's claims end every listing anyway.
    assert {(module, used) for module, used in strays if not used.endswith(".manifest")} == set()
