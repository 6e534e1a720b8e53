"""Follows commands that copy data between files, buckets and web servers."""

import re

from lineage_pipeline.formats.code.shell import clients
from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Stream
from lineage_pipeline.sdk.files.no_data import holds_no_data
from lineage_pipeline.sdk.files.paths import DATA_ARCHIVE, DATA_FILE
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text, joined

_BUCKET_VALUED = (
    "--sse --acl --profile --region --exclude --include --storage-class --content-type --endpoint-url --sse-kms-key-id "
    "--sse-c --sse-c-key --sse-c-copy-source --sse-c-copy-source-key --grants --expires --expected-size "
    "--content-encoding --content-disposition --content-language --metadata-directive --request-payer --ca-bundle "
    "--source-region --checksum-algorithm --encryption-key --decryption-keys --metadata --cache-control -h -o -x -z -i"
)
# The options that take a value. z/OS gives cp and mv -F, -O and -W.
_COPY_VALUED = {
    **dict.fromkeys(("cp", "mv"), "-t --target-directory -S --suffix -F -O -W"),
    "scp": "-c -F -i -J -l -o -P -S",
    "rsync": "-e -f -B -T --rsh --filter --exclude --include --exclude-from --include-from --files-from --log-file",
}
_WEB_VALUED = {
    "curl": "-o --output -H --header -u --user -d --data --data-raw --data-binary --data-urlencode -X --request "
    "-F --form -T --upload-file -A -b -c -e -m -w -x --retry --max-time --connect-timeout --cacert --url",
    "wget": "-O --output-document -o -P --directory-prefix -i --input-file --header --user --password -t -T -w -U",
}
_HADOOP_VERBS = (
    "-put", "-get", "-cp", "-mv", "-copyFromLocal", "-moveFromLocal", "-copyToLocal", "-getmerge", "-appendToFile",
    "-cat", "-text", "distcp",
)  # fmt: skip
_ADDRESS = re.compile(r"zqhole|[\w.-]+\.[a-z]{2,}(?::\d+)?/|localhost\b")
# What is installed or run is no data.
_SOFTWARE = re.compile(
    r"\.(?:sh|py|sql|jar|deb|rpm|whl|exe|msi|bash|gpg|asc|pem|key|list|ya?ml|tgz|tar\.\w+)$", re.IGNORECASE
)
# A copy of these deploys code.
_CODE = re.compile(
    r"\.(?:egg|ipynb|hql)$|(?:^|/)target/(?:compiled|run)(?:/|$)|^(?:\./)?(?:dags|plugins|schemas)(?:/[*./]*)?$",
    re.IGNORECASE,
)
_AIRFLOW_BUCKET = re.compile(r"(?:gs|s3)://[^/]+/(?:dags|plugins)(?:/|$)")


def _copy(command: Invocation, paths: list[Text]) -> Stream:
    if len(paths) < 2:
        return Stream()
    *sources, target = paths
    for source in sources:
        if _CODE.search(source) or holds_no_data(source) or _AIRFLOW_BUCKET.match(target):
            continue
        stream = (
            command.stdin
            if source == "-"
            else Stream(frames=(command.transfers.frame(command.file(source)),), is_exact=True)
        )
        if target == "-":
            return stream
        name = source.part(source.rfind("/") + 1)
        is_folder = (target.endswith("/") or target == ".") and "." in name
        command.store(
            stream,
            command.file(
                joined([target, Text("/" if target == "." else "", target.place), name]) if is_folder else target
            ),
        )
    return Stream()


def _bucket_tool(*verbs: str) -> Command:
    def run(command: Invocation) -> Stream:
        plain = command.options(_BUCKET_VALUED).plain
        if {"start-query-execution", "execute-statement"} & {*plain[:3]}:
            return clients.run_aws_query(command)
        if {"put-object", "get-object", "blob"} & {*plain[:3]}:
            return _one_object(command)
        at = next((at for at, word in enumerate(plain[:3]) if word in verbs or word == "cat"), None)
        paths = [] if at is None else plain[at + 1 :]
        return _copy(command, [*paths, Text("-", command.place)] if at is not None and plain[at] == "cat" else paths)

    return run


def _hadoop(command: Invocation) -> Stream:
    at = next((at for at, word in enumerate(command.words) if word in _HADOOP_VERBS), None)
    if at is None:
        return Stream()
    paths = command.options("-m -bandwidth -log -strategy", at + 1).plain
    return _copy(command, [*paths, Text("-", command.place)] if command.words[at] in ("-cat", "-text") else paths)


def _local_copy(command: Invocation) -> Stream:
    options = command.options(_COPY_VALUED[command.name])
    paths = options.plain
    if folder := options.get("-t --target-directory"):
        paths.append(folder if folder.endswith("/") else joined([folder, Text("/", folder.place)]))
    return _copy(command, paths) if any(map(DATA_FILE.search, paths)) else Stream()


def _one_object(command: Invocation) -> Stream:
    """`aws s3api` and `az storage blob` name the bucket and the key apart."""
    bucket, key, file = "--bucket -c --container-name", "--key -n --name", "--body -f --file"
    options = command.options(f"{bucket} {key} {file} {_BUCKET_VALUED}")
    verb = next((word for word in options.plain if re.match("put-|get-|upload|download", word)), None)
    if verb is None:
        return Stream()
    remote = command.transfers.in_bucket(
        "wasbs" if command.name == "az" else "s3", options.get(bucket), options.get(key)
    )
    path = options.get(file) or (
        options.plain[-1] if verb == "get-object" else command.recorder.hole("file", command.place)
    )
    ends = (command.file(path), remote)
    command.transfers.copy(*(ends if verb.startswith(("put", "upload")) else ends[::-1]))
    return Stream()


def _minio(command: Invocation) -> Stream:
    """Which of its paths are remote depends on aliases that are set up elsewhere."""
    if {"cp", "mv", "mirror", "cat", "pipe"} & {*command.options("").plain[:1]}:
        command.report_unread()
    return Stream()


def _download(command: Invocation) -> Stream:
    options, recorder, is_wget = command.options(_WEB_VALUED[command.name]), command.recorder, command.name == "wget"
    path = options.get("-O --output-document" if is_wget else "-o --output")
    # Any other word may be the value of an option, such as a token.
    urls = [*options.all("--url"), *(word for word in options.plain if "://" in word)]
    urls += (word for word in reversed(options.plain) if _ADDRESS.match(word))
    if not urls and options.has("-i --input-file"):
        recorder.report(command.place, GapCode.NAME_UNKNOWN, "what wget downloads is listed in a file")
    if not is_wget and clients.is_handed_sql(command):  # As ClickHouse takes its queries.
        recorder.report(command.place, GapCode.DYNAMIC_SQL, "SQL is handed to curl, which may run it")
    if not urls:
        return Stream()
    url = urls[0]
    address = url.part(0, len(url.partition("?")[0]))
    if sent := None if is_wget else options.get("-T --upload-file"):
        return _copy(command, [sent, url])
    saves = is_wget or any(re.fullmatch("-[a-zA-Z]*O[a-zA-Z]*|--remote-name", word) for word in command.words)
    if "://" in url and (DATA_FILE.search(address) or DATA_ARCHIVE.search(address) or DATA_FILE.search(path or "")):
        folder = options.get("-P --directory-prefix") if is_wget else None
        into = joined([folder or Text(".", command.place), Text("/", command.place)])
        return _copy(command, [url, path or (into if saves else Text("-", command.place))])
    if _SOFTWARE.search(address):
        return Stream()
    reason = f"data from a web request to {address} is stored, and that address names no dataset"
    gap = recorder.gap(command.place, GapCode.SOURCE_NOT_A_DATASET, reason)
    reply = Stream(frames=(Relational(recorder, command.place).from_outside([], gap),), is_exact=True)
    path = path or (address.part(address.rfind("/") + 1) if saves else None)
    if path and path != "-":
        command.save_reply(reply, path)
    return reply if path in (None, "-") else Stream()


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(
        ("aws", "az", "gsutil", "gcloud", "azcopy", "s3cmd", "rclone"),
        _bucket_tool("cp", "mv", "sync", "rsync", "copy", "put", "get"),
    ),
    **dict.fromkeys(("hdfs", "hadoop"), _hadoop),
    **dict.fromkeys(_COPY_VALUED, _local_copy),
    **dict.fromkeys(_WEB_VALUED, _download),
    "mc": _minio,
}
