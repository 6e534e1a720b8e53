"""Gives one spelling to the paths of Microsoft Fabric's lakehouses, in which a folder below `Tables` is a table."""

import re
from typing import NamedTuple

from lineage_pipeline.sdk.text import Text

_HOST = "onelake.dfs.fabric.microsoft.com"
_IN_DEFAULT = re.compile(r"(?:(?:file:)?/+lakehouse/default/|\./)?(?=(?:Files|Tables)/)")
_IN_ITEM = re.compile(rf"abfss://(?:[^/@]+@)?{re.escape(_HOST)}/(?P<item>[^/]+)/")
_TABLE = re.compile(r"(?P<lakehouse>\w+)\.[Ll]akehouse/Tables/(?:(?P<schema>\w+)/)?(?P<table>\w+)/?$")


class Lakehouse(NamedTuple):
    """A notebook's default. Both are empty where it is not stated."""

    name: str = ""
    id: str = ""


def in_onelake(path: Text, default: Lakehouse | None) -> Text:
    """`Files/a.csv`, `/lakehouse/default/Files/a.csv` and a URL with the default lakehouse's id are one file."""
    if default is None:
        return path
    found = _IN_DEFAULT.match(path)
    if found is None and (item := _IN_ITEM.match(path)) and item["item"] == default.id:
        found = item
    if found is None:
        return path
    root = f"abfss://{_HOST}/{default.name}.Lakehouse/" if default.name else "/lakehouse/default/"
    return path.substituted([(0, found.end(), root)])


def lakehouse_table(path: Text) -> list[Text]:
    """The parts of the name of the table that is stored at this path. There are none for any other path."""
    item = _IN_ITEM.match(path)
    found = item and _TABLE.match(path, item.start("item"))
    return [path.group(found, part) for part in found.groupdict() if found[part]] if found else []
