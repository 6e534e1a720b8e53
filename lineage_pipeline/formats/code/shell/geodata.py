"""Reads `ogr2ogr` and `shp2pgsql`, which copy geographic data between files and databases."""

import posixpath
import re
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Stream
from lineage_pipeline.sdk.connections import parse_connection
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text, separated

_POSTGRES = Connection("postgres")
_VALUED = frozenset({
    "-f", "-of", "-if", "-nln", "-nlt", "-lco", "-dsco", "-oo", "-doo", "-sql", "-dialect", "-where", "-select",
    "-s_srs", "-t_srs", "-a_srs", "-ct", "-dim", "-gt", "-limit", "-fid", "-geomfield", "-simplify", "-segmentize",
    "-fieldmap", "-fieldtypetostring", "-mapfieldtype", "-zfield", "-mo", "-spat_srs", "-clipsrc", "-clipdst",
    "-clipsrcsql", "-clipsrclayer", "-clipsrcwhere", "-xyres", "--debug", "--config",
})  # fmt: skip
_NUMBER = re.compile(r"-?[\d.]+")
_DATABASE = re.compile(r"(pg|mssql|mysql|oci):|(?=postgres(?:ql)?://)", re.IGNORECASE)
_DIALECTS = {"mssql": "tsql", "mssqlspatial": "tsql", "mysql": "mysql", "oci": "oracle"}
_DATABASE_FORMATS = ("postgresql", "mssqlspatial", "mysql", "oci")
# GDAL's own prefixes for paths, and what each stands for.
_VIRTUAL = re.compile(r"^(?:/vsi(?:zip|gzip|tar|curl)/|(?:CSV|GeoJSON|WFS):)*(?:/vsi(?P<cloud>s3|gs)/)?")
_STANDARD_OUTPUT = ("/vsistdout/", "/dev/stdout")
_CONVERTED = "the columns that {} makes are not followed"


@dataclass
class _Dumps:
    """The table that each SQL file would fill, of those that the file at hand has had made."""

    tables: dict[str, list[Text]] = field(default_factory=dict)


def load_dump(command: Invocation, path: Text, connection: Connection) -> bool:
    """Whether the SQL file that a client runs is such a dump."""
    tables = command.recorder.shared(_Dumps).tables.get(command.key_of(path), [])
    for table in tables:
        rows = command.transfers.frame(command.file(path))
        command.transfers.pour(command.transfers.table(table, connection=connection), [rows])
    return bool(tables)


def _parsed(command: Invocation) -> tuple[dict[str, Text], list[Text]]:
    """Its options have one dash and whole words. Of `-lco KEY=value`, the key is kept as an option's name."""
    options: dict[str, Text] = {}
    plain, words = list[Text](), iter(command.words[1:])
    for word in words:
        if word.lower() in _VALUED and (value := next(words, None)) is not None:
            key, equals, _ = value.partition("=")
            if word == "-lco":
                options[key.upper()] = value.part(len(key) + 1)
            elif word == "--config" and not equals:
                next(words, None)
            else:
                options[word.lower()] = value
        elif word and not word.startswith("-") and not _NUMBER.fullmatch(word):
            plain.append(word)
    return options, plain


def _database(source: Text) -> Connection | None:
    found = _DATABASE.match(source)
    return found and parse_connection(source[found.end() :], _DIALECTS.get((found[1] or "").lower(), "postgres"))


def _file(command: Invocation, path: Text) -> End:
    path = path.sub(_VIRTUAL, lambda found: f"{found['cloud']}://" if found["cloud"] else "")
    return command.file(path)


def _stem(path: Text) -> Text:
    name = path.part(path.rfind("/") + 1)
    return name.part(0, len(posixpath.splitext(name)[0]))


def _rows(command: Invocation, source: Text, layers: list[Text], query: Text | None) -> list[Frame]:
    transfers = command.transfers
    if (connection := _database(source)) is None:
        return [transfers.frame(_file(command, source))]
    if query is not None:
        runner = SqlRunner(command.recorder, command.place, connection)
        rows = runner.run_text_or_file(query.stripped("@"), keeps_rows=True).rows
        return [rows] if rows else []
    return [transfers.frame(transfers.table(layer, connection=connection)) for layer in layers or [None]]  # type: ignore[list-item]


def _ogr2ogr(command: Invocation) -> Stream:
    """`ogr2ogr target source [layer ...]`. A table is named by `-nln`, or else like its layer."""
    options, plain = _parsed(command)
    if len(plain) < 2:
        command.recorder.report(command.place, GapCode.NAME_UNKNOWN, "what ogr2ogr reads and writes is not known")
        return Stream()
    target, source, *layers = plain
    form = (options.get("-f") or options.get("-of") or "").lower()
    connection = _database(target) or (
        Connection(_DIALECTS.get(form, "postgres")) if form in _DATABASE_FORMATS else None
    )
    is_dump, is_piped = form == "pgdump", target in _STANDARD_OUTPUT
    for chosen in [[layer] for layer in layers] or [[]]:
        rows = _rows(command, source, chosen, options.get("-sql"))
        is_named_like_file = _database(source) is None and not source.lower().endswith((".gpkg", ".gdb", ".sqlite"))
        own_name = _stem(source) if is_named_like_file else command.recorder.hole("layer", command.place)
        table = options.get("-nln") or next(iter(chosen), own_name)
        if "." not in table and (schema := options.get("SCHEMA")):
            table = separated(".", [schema, table])
        if connection or (is_dump and is_piped):
            end = command.transfers.table(table, connection=connection or _POSTGRES)
        elif is_piped:
            return Stream(frames=tuple(rows))
        else:
            end = _file(command, target)
        if is_dump and not is_piped:
            command.recorder.shared(_Dumps).tables.setdefault(command.key_of(target), []).append(table)
        command.transfers.pour(end, rows, _CONVERTED.format("ogr2ogr"))
    return Stream()


def _shp2pgsql(command: Invocation) -> Stream:
    """It prints the SQL that fills the table, which is all but always piped into psql."""
    plain = command.options("-s -g -W -N -T -X -m -t").plain
    if not plain:
        command.recorder.report(command.place, GapCode.NAME_UNKNOWN, "what shp2pgsql reads and writes is not known")
        return Stream()
    table = command.transfers.table(plain[1] if plain[1:] else _stem(plain[0]), connection=_POSTGRES)
    command.transfers.pour(table, [command.transfers.frame(command.file(plain[0]))], _CONVERTED.format("shp2pgsql"))
    return Stream()


COMMANDS: dict[str, Command] = {"ogr2ogr": _ogr2ogr, "shp2pgsql": _shp2pgsql}
