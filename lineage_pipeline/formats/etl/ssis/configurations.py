"""The values that a package's XML configuration files put in place of those that it was designed with."""

import re
from collections.abc import Iterable
from contextlib import suppress

from lineage_pipeline.sdk.documents import load_xml
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

_TARGET = re.compile(r"\\Package\.(Connections|Variables)\[(?:\w+::)?([^\]]+)\]\.(?:Properties\[)?(\w+)\]?")


def configured_values(files: Iterable[str], tree: Tree) -> dict[tuple[str, str, str], Text]:
    """By what they set, as `("Connections", "Shop", "InitialCatalog")`. A later file wins.

    A package names a file by its path on the server, so the nearest file of that name is taken.
    """
    values = {}
    for file in files:
        name = re.split(r"[\\/]", file)[-1]
        if not name.lower().endswith(".dtsconfig") or not (path := nearest(tree.find(name), tree.path)):
            continue
        with suppress(Unparsable):
            for entry in load_xml(tree.text(path) or "", path).children("Configuration"):
                if (target := _TARGET.fullmatch(entry.get("Path"))) and (value := entry.find("ConfiguredValue")):
                    values[target[1], target[2], target[3]] = value.text.stripped()
    return values
