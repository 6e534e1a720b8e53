"""YAML, JSON and XML as values that know where they are written.

Every string is a `Text`, so a name or a piece of SQL that is taken from a document is cited at its own characters:

    job = load_yaml("steps:\\n  - sql: SELECT a FROM t", "job.yaml")
    text_at(entries(job, "steps")[0], "sql").place   # line 2, positions 10 to 25
"""

from lineage_pipeline.sdk.documents.json import load_json
from lineage_pipeline.sdk.documents.properties import load_properties
from lineage_pipeline.sdk.documents.values import PlacedMapping, dig, entries, key_path, listed, section, text_at, texts
from lineage_pipeline.sdk.documents.xml import Element, load_xml
from lineage_pipeline.sdk.documents.yaml import load_yaml

__all__ = [
    "Element",
    "PlacedMapping",
    "dig",
    "entries",
    "key_path",
    "listed",
    "load_json",
    "load_properties",
    "load_xml",
    "load_yaml",
    "section",
    "text_at",
    "texts",
]
