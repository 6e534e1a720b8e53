"""Reads the downloads and uploads of OpenStack's `SwiftService`, which takes a list of objects."""

from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.documents import dig


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name not in ("download", "upload") or callee.called or not callee.link("SwiftService"):
        return MISSING
    transfers, container = call.transfers, call.text(0, "container")
    for given in call.machine.some_elements(call.get(1, "objects"), call):
        described = given.call_of("SwiftUploadObject") if isinstance(given, Unknown) else None
        path = call.as_text(described.get(0, "source") if described else given)
        key = (described.text(1, "object_name") if described else None) or path
        remote = transfers.in_bucket("swift", container, key)
        if callee.name == "upload":
            transfers.copy(transfers.file(path), remote)
        else:
            transfers.copy(remote, transfers.file(call.as_text(dig(call.get(2, "options"), "out_file") or path)))
    return callee.after(call)
