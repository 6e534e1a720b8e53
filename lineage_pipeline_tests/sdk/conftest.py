import importlib
import sys

import pytest

from lineage_pipeline.formats.plugins import plugin_formats, plugin_version
from lineage_pipeline.formats.versions import reader_version
from lineage_pipeline_tests.trees import write_tree


@pytest.fixture
def install(tmp_path, monkeypatch):
    """`install(name=source)` lays out each module as pip would, with an entry point of its name. Gives the folder."""
    site = write_tree(tmp_path / "site", {})
    monkeypatch.syspath_prepend(site)

    def forget():
        for module in site.glob("*.py"):
            sys.modules.pop(module.stem, None)
        importlib.invalidate_caches()
        plugin_formats.cache_clear()
        plugin_version.cache_clear()
        reader_version.cache_clear()

    def install_modules(**sources):
        for name, source in sources.items():
            files = {
                f"{name}.py": source,
                f"{name}-1.0.dist-info/METADATA": f"Name: {name}\nVersion: 1.0\n",
                f"{name}-1.0.dist-info/entry_points.txt": f"[lineage_pipeline.formats]\n{name} = {name}\n",
            }
            write_tree(site, files)
        forget()
        return site

    yield install_modules
    forget()
