"""The one build step that needs code: putting the report's browser libraries into the package."""

import runpy
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

VENDOR = Path("lineage_pipeline/outputs/vendor")


class BuildWithLibraries(build_py):
    def run(self) -> None:
        super().run()
        # Importing the package would need its dependencies, which a build does not have.
        fetch = runpy.run_path(str(VENDOR / "fetch.py"))
        in_tree = VENDOR / "files"
        target = in_tree if self.editable_mode else Path(self.build_lib) / in_tree
        try:
            fetch["fetch_into"](target, at_hand=[in_tree])
        except (fetch["FetchError"], OSError) as error:
            print(f"warning: built without Cytoscape ({error}). `lineage vendor` adds it later.", file=sys.stderr)


setup(cmdclass={"build_py": BuildWithLibraries})
