"""Alibaba Cloud's object storage, through `oss2` or Airflow's hook, as rows for `clients`."""

from dataclasses import dataclass

from lineage_pipeline.formats.code.python.libraries.endpoints import (
    Bucket,
    DataEndpoint,
    Endpoint,
    FileEndpoint,
    Transfer,
    argument,
)
from lineage_pipeline.formats.code.python.values import Call, Unknown, Value
from lineage_pipeline.sdk.datasets.transfers import End

_OF_A_BUCKET = r"^oss2\.|OSSHook\.get_bucket|^(?![^;]*(?:Bucket=|boto|minio))[^;]*bucket[^;]*;.*\boss2\b"
_OF_THE_HOOK = r"OSSHook\.\w+ "


@dataclass(frozen=True)
class _Object(Endpoint):
    """`oss2.Bucket` takes its name after the login and the endpoint."""

    key: str

    def values(self, callee: Unknown, call: Call) -> list[End | Value]:
        if (made := callee.call_of("Bucket")) is None:
            return Bucket("oss", key=self.key).values(callee, call)
        return Bucket("oss", "0", "1").values(callee, call.given(made.get(2, "bucket_name"), argument(call, self.key)))


_OBJECT, _LOCAL_FILE = _Object("0 key"), FileEndpoint("1 filename file local_file")
_IN_NAMED_BUCKET = Bucket("oss", "2 bucket_name", "0 key")

ROWS = (
    ("get_object", Transfer(_OBJECT, sign=_OF_A_BUCKET)),
    ("put_object", Transfer(DataEndpoint("1 data"), _OBJECT, _OF_A_BUCKET)),
    ("append_object", Transfer(DataEndpoint("2 data"), _OBJECT, _OF_A_BUCKET)),
    ("get_object_to_file", Transfer(_OBJECT, _LOCAL_FILE)),
    ("put_object_from_file", Transfer(_LOCAL_FILE, _OBJECT)),
    (
        "copy_object",
        Transfer(Bucket("oss", "0 source_bucket_name", "1 source_key"), _Object("2 target_key"), _OF_A_BUCKET),
    ),
    ("read_key", Transfer(Bucket("oss", "0 bucket_name", "1 key"), sign=_OF_THE_HOOK)),
    ("load_string", Transfer(DataEndpoint("1 content"), _IN_NAMED_BUCKET, _OF_THE_HOOK)),
    ("upload_local_file", Transfer(_LOCAL_FILE, _IN_NAMED_BUCKET, _OF_THE_HOOK)),
    ("download_file", Transfer(_IN_NAMED_BUCKET, _LOCAL_FILE, _OF_THE_HOOK)),
)
