"""SQL scripts and stored routines. The work is in `sql/`, which other formats use for the SQL that they hold."""

import posixpath
import re

from msgspec.structs import replace

from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.model.unread import A_TEST
from lineage_pipeline.plan.facts import FileFacts
from lineage_pipeline.sql.extraction import extract_sql, read_sql

_PGTAP_PLAN = re.compile(r"^select (?:\* from no_plan\(\)|plan\( *\d+ *\));", re.IGNORECASE | re.MULTILINE)


def extract(text: str, options: ReadOptions) -> FileFacts:
    is_pgtap = "finish(" in text[-200:] and _PGTAP_PLAN.search(text)
    return FileFacts(unread=A_TEST) if is_pgtap else extract_sql(text, options)


def extract_composed(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    """A template that names others. It is a format apart, since other SQL can be read without its neighbours."""
    return replace(read_sql(text, options, Templates(tree.path, tree).load)[0], read_as="sql")


class Templates:
    """Finds what the template at `path` includes or imports. `loaded` are the paths of those that it found."""

    def __init__(self, path: str, tree: Tree) -> None:
        self.loaded: list[str] = []
        self._folders = path.split("/")[:-1]
        self._tree = tree

    def load(self, name: str) -> str | None:
        """Jinja's search path is set elsewhere. So: beside the file or above it, else the one whose path ends so."""
        paths = ["/".join([*self._folders[:depth], name]) for depth in range(len(self._folders), -1, -1)]
        ending_so = self._tree.find(posixpath.normpath(name).lstrip("/"))
        for path in map(posixpath.normpath, [*paths, *(ending_so if len(ending_so) == 1 else ())]):
            if (text := self._tree.text(path)) is not None:
                self.loaded.append(path)
                return text
        return None
