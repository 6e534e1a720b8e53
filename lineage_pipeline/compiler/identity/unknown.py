"""Recognises names that are too unknown to identify a dataset.

`{table}`, `public.{table}` and `s3://{bucket}/{key}` could each be any dataset, so two jobs that use one of them need
not mean the same. `sales_{region}` and `{schema}.orders` are patterns, and do join.
"""

import re

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import has_hole, without_holes
from lineage_pipeline.compiler.identity.tables import TableKey

# The resolver carries such a name under this namespace, and keeps it out of the graph.
UNKNOWN_NAMESPACE = "{unknown}"

_WORD = re.compile(r"[^\W_]")
_EXTENSION = re.compile(r"(?<=[}*])(?:\.[A-Za-z]\w{0,7}){1,2}$")
_SCRATCH_FOLDER = re.compile(r"^(?:[a-z]:)?(?:/var|/dbfs)?/?te?mp/", re.IGNORECASE)
# `{PROGRAM.DD}` holds the name of its COBOL program, so no other code can meet it there.
_FILE_OF_A_PROGRAM = re.compile(r"\{[\w$#@-]+\.[\w$#@-]+\}")


def is_wholly_unknown(key: TableKey) -> bool:
    if not key.is_file:
        return not key.name or (has_hole(key.name) and not _has_word(key.name))
    if not has_hole(key.namespace + key.name):
        return False
    if key.namespace.startswith("mvs:") and _FILE_OF_A_PROGRAM.fullmatch(key.name):
        return False
    path = _SCRATCH_FOLDER.sub("", key.name)
    scheme, _, host = key.namespace.partition("://")
    # `{day}.csv` is a pattern in a known bucket, and anywhere else just some CSV file.
    is_in_known_bucket = scheme != "file" and _has_word(host)
    if is_in_known_bucket and not has_hole(key.name):
        return False
    return not _has_word(path if is_in_known_bucket else _EXTENSION.sub("", path))


def unknown_key(key: TableKey) -> TableKey:
    """It keeps the name as written, for messages."""
    is_remote = key.is_file and not key.namespace.startswith("file")
    path = f"{key.namespace}/{key.name.strip('/')}" if is_remote else key.name
    return replace(key, namespace=UNKNOWN_NAMESPACE, name=path)


def _has_word(text: str) -> bool:
    return _WORD.search(without_holes(text)) is not None
