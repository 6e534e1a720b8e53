"""SQL scripts and stored routines. `compiler/sql` does the work, as it does for SQL inside other formats."""

import re

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.extraction import extract_sql, read_sql
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import A_TEST
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.templates import Templates
from lineage_pipeline.sdk.tree import Tree

_PGTAP_PLAN = re.compile(r"^select (?:\* from no_plan\(\)|plan\( *\d+ *\));", re.IGNORECASE | re.MULTILINE)


def extract(text: str, options: ReadOptions) -> FileFacts:
    is_pgtap = "finish(" in text[-200:] and _PGTAP_PLAN.search(text)
    return FileFacts(unread=A_TEST) if is_pgtap else extract_sql(text, options)


def extract_composed(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    """A template that names others. It is a format apart, since other SQL can be read without its neighbours."""
    return replace(read_sql(text, options, Templates(tree.path, tree).load)[0], read_as="sql")
