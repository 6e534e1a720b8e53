"""Reads the programs that dump and restore tables or collections, such as `pg_dump` and `mongoimport`."""

from lineage_pipeline.formats.code.shell.clients import CLIENTS, connection_of, options_of
from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Options, Stream
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.text import Text, separated

_MONGO_OPTIONS = "-d --db -c --collection -o --out --file --uri -h --host --port -u -p -f --fields -q --query --type"


def _pg_dump(command: Invocation) -> Stream:
    options = command.options("-t --table -h -p -U -d --dbname -f --file -F -n")
    connection = connection_of(CLIENTS["psql"], options, command)
    return _dump(command, options.all("-t --table"), connection, options.get("-f --file"))


def _mysqldump(command: Invocation) -> Stream:
    options = options_of(CLIENTS["mysql"], command, "-w --where -r --result-file")
    if options.has("-d --no-data"):
        return Stream()
    names = [] if options.has("-B --databases") else options.plain[1:]
    return _dump(command, names, connection_of(CLIENTS["mysql"], options, command), options.get("-r --result-file"))


def _dump(command: Invocation, names: list[Text], connection: Connection, path: Text | None) -> Stream:
    tables = [command.transfers.table(name, connection=connection) for name in names]
    for table in tables:  # Its rows may go nowhere that is followed.
        command.transfers.mention(table, [])
    frames = tuple(map(command.transfers.frame, tables))
    if not frames:
        command.recorder.report(command.place, GapCode.NAME_UNKNOWN, f"which tables {command.name} reads is not known")
    if path and frames:
        command.store(Stream(frames=frames), command.file(path))
    return Stream(frames=frames)


def _pg_restore(command: Invocation) -> Stream:
    """With no database it prints the dump's rows."""
    options = command.options("-t --table -h -p -U -d --dbname -f --file -F -n --schema -j --jobs -L --role")
    dump = Stream(frames=(command.content(options.plain[0]) if options.plain else command.stdin).frames)
    if not options.has("-d --dbname"):
        if (path := options.get("-f --file")) and path != "-":
            command.store(dump, command.file(path))
        return dump
    connection = connection_of(CLIENTS["psql"], options, command)
    for name in (names := options.all("-t --table")):
        command.store(dump, command.transfers.table(options.get("-n --schema"), name, connection=connection))
    if not names:
        command.recorder.report(command.place, GapCode.NAME_UNKNOWN, "which tables pg_restore fills is not known")
    return Stream()


def _mongoexport(command: Invocation) -> Stream:
    options = command.options(_MONGO_OPTIONS)
    documents = Stream(frames=(command.transfers.read(_collection(command, options)),), is_exact=True)
    if path := options.get("-o --out"):
        command.store(documents, command.file(path))
    return documents


def _mongoimport(command: Invocation) -> Stream:
    options = command.options(_MONGO_OPTIONS)
    path = options.get("--file") or next((word for word in options.plain if "://" not in word), None)
    command.store(command.content(path) if path else command.stdin, _collection(command, options))
    return Stream()


def _collection(command: Invocation, options: Options) -> End:
    """It is named as in Python's clients: with its database, if that is known, and no server."""
    name = options.get("-c --collection") or command.recorder.hole("collection", command.place)
    database = options.get("-d --db")
    if database and not any(map(command.recorder.holes.is_whole, (database, name))):
        name = separated(".", [database, name])
    return command.transfers.channel("mongodb", None, name)


COMMANDS: dict[str, Command] = {
    "pg_dump": _pg_dump,
    "pg_restore": _pg_restore,
    "mysqldump": _mysqldump,
    "mongoexport": _mongoexport,
    "mongoimport": _mongoimport,
}
