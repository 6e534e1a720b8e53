"""Takes a file's name apart."""

import posixpath
import re

from lineage_pipeline.formats import unclaimed
from lineage_pipeline.formats.built_in import BUILT_IN

FORMAT_BY_SUFFIX = {suffix: name for name, format in BUILT_IN.items() for suffix in format.suffixes}
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?([A-Za-z]+)")


def name_and_suffix(path: str) -> tuple[str, str]:
    """In lower case, and without the suffix that marks a template."""
    name = posixpath.basename(path).lower()
    stem, dot, extension = name.rpartition(".")
    # `views.sql.in` is a template, whereas `requirements.in` and `load.txt` have no other suffix.
    is_second = dot + extension in unclaimed.SECOND_SUFFIXES and posixpath.splitext(stem)[1] in FORMAT_BY_SUFFIX
    if is_second or dot + extension in unclaimed.TEMPLATE_SUFFIXES:
        name = stem
    return name, name[name.rfind(".") :] if "." in name else ""


def is_side_file(name: str) -> bool:
    """What an editor or the system keeps beside a file, such as `._load.sql` or `load.sql~`."""
    return name.startswith(("._", "~$", ".#")) or name.endswith("~")


def interpreter_of(head: str) -> str:
    """What the `#!` line runs, without its version: `python` for `#!/usr/bin/env python3`."""
    shebang = _SHEBANG.match(head)
    return shebang[1].lower() if shebang else ""
