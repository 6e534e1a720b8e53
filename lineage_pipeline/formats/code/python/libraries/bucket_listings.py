"""The objects that a bucket's listing gives. Each lies below the listing's prefix, as in `landing/{key}`."""

import re

from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import Text, joined

# Each method that lists objects, and the position of its prefix.
_LISTINGS = {
    **dict.fromkeys(("list_objects", "list_objects_v2", "paginate", "filter", "list_blobs", "list"), None),
    "list_keys": 1,
    "get_paths": 0,
}
_FOLDER = re.compile(r"[A-Za-z_-]*[A-Za-z]")
_PREFIX = ("Prefix", "prefix", "name_starts_with", "path")


def rule(callee: Unknown, call: Call) -> Value:
    """Airflow's hooks list the keys themselves, and boto3 has each under `Key`."""
    if callee.name in ("__getitem__", "get") and call.get(0) == "Key":
        return listed_key(callee, call) or MISSING
    if callee.name == "list_keys" or (callee.name == "list" and callee.link("GCSHook")):
        return [key] if (key := listed_key(callee.after(call), call)) else MISSING
    return MISSING


def key_of_object(attribute: Unknown, at: Call) -> Text | None:
    is_key = attribute.name in ("key", "name", "object_name") and attribute.parent is not None
    return listed_key(attribute, at) if is_key and attribute.parent and attribute.parent.name == "element" else None


def listed_key(value: Unknown, at: Call) -> Text | None:
    listing = next((link for link in value.chain() if link.called and link.name in _LISTINGS), None)
    prefix = listing.called.get(_LISTINGS[listing.name], *_PREFIX) if listing and listing.called else None
    is_other_filter = listing is not None and listing.name == "filter" and not listing.link("objects")
    if not isinstance(prefix, Text) or not prefix or is_other_filter:
        return None
    # A prefix that is a folder's name often lacks its slash.
    slash = "/" if _FOLDER.fullmatch(prefix.rpartition("/")[2]) else ""
    return joined([prefix, Text(slash, at.place), at.recorder.hole("key", at.place)])
