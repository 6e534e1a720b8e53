"""Tells SQL from other text, and detects its dialect from syntax that only some dialects have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from lineage_pipeline.compiler.identity.engines import GENERIC

_SAMPLE = 60_000
# Ties go to the earliest.
_PREFERENCE = (
    *("postgres", "snowflake", "bigquery", "tsql", "mysql", "oracle", "spark", "databricks"),
    *("redshift", "hive", "trino", "duckdb", "teradata", "clickhouse", "sqlite"),
    *("doris", "starrocks", "flink", "db2", "hana", "informix", "exasol"),
)
_SPARKS = "spark databricks hive"
_PG = "postgres redshift"
_DORIS = "doris starrocks"
# A strong mark alone turns a file against its neighbours, unless their dialect gets `_ALSO` for it.
_STRONG, _ALSO, _WEAK = 3, 2, 1

# A pattern over lower-case code without comments and strings, the dialects that it fits, and its weight.
_MARKS = (
    (r"plpgsql|\\(?:set|ir?|copy|echo|c|connect)\b|search_path|owner to |do \$|perform ", _PG, _STRONG),
    (
        r"jsonb|bigserial|serial (?:primary|not null)|id serial|tablespace pg_\w+|"
        r"create extension|nextval\(|pg_catalog|st_transform",
        "postgres",
        _STRONG,
    ),
    (r"distinct on ?\(|generate_series|on conflict|filter \(where|timestamptz", "postgres duckdb", _WEAK),
    (r"(?:timestamp|time) without time zone|character varying|date_part\(", f"{_PG} duckdb snowflake", _WEAK),
    (r"::\w+", f"{_PG} snowflake duckdb databricks clickhouse", _WEAK),
    (
        r"diststyle |distkey ?\(|sortkey ?\(|iam_role|unload ?\(|encode (?:az64|zstd|lzo)|no schema binding",
        "redshift",
        2 * _STRONG,
    ),
    (r"flatten ?\( ?input|lateral flatten|timestamp_[nl]tz|warehouse ?=|use (?:warehouse|role)", "snowflake", _STRONG),
    (r"semantic view|semantic_view ?\(", "snowflake", _STRONG),
    (r"language yaml", "databricks", 2 * _STRONG),
    (r"create (?:or replace )?(?:stage|pipe|task|stream|transient|dynamic|secure|file format)\b", "snowflake", _STRONG),
    (r"iff\(|object_construct\w*|copy into|(?:from|into) @\w+/|swap with|variant\b", "snowflake databricks", _WEAK),
    (r"qualify ", "snowflake bigquery databricks duckdb teradata redshift", _WEAK),
    (
        r"`[\w${}-]+\.[\w${}*-]+\.?[\w${}*-]*`|int64|float64|safe_(?:cast|divide|offset)|_table_suffix|countif\(",
        "bigquery",
        _STRONG,
    ),
    (r"select as (?:struct|value)|\[offset\(|timestamp_(?:sub|trunc)\(|generate_date_array", "bigquery", _STRONG),
    (r"#legacysql|#standardsql|table_date_range\(", "bigquery", 3 * _STRONG),
    (r"\* except ?\(", "bigquery databricks spark clickhouse", _WEAK),
    (r"unnest ?\(", "bigquery postgres trino duckdb", _WEAK),
    (r"`\w+", f"mysql bigquery {_SPARKS} clickhouse sqlite doris starrocks flink", _WEAK),
    (
        r"\ngo ?\n|\[\w+\]\.\[|dbo\.|nolock|set nocount|declare @|(?:cross|outer) apply|select top ",
        "tsql",
        _STRONG,
    ),
    (
        r"nvarchar|(?:into|table|from) #\w+|object_id\(|identity ?\(\d+|(?:from|join) \[",
        "tsql",
        _STRONG,
    ),
    (r"@@(?:rowcount|error|identity|fetch_status|trancount|servername|procid|spid)\b", "tsql", _STRONG),
    (r"dbo\.|insert overwrite", "snowflake", _ALSO),
    (r"select top |nvarchar|identity ?\(\d+|\(\+\)", "snowflake redshift", _ALSO),
    (r"(?:into|table|from) #\w+|pg_catalog", "redshift", _ALSO),
    (r"table if not exists|view if not exists|create or replace|tblproperties|using delta", "tsql", -_STRONG),
    (r"sysdate|to_date\(|to_char\(|nvl\(", "tsql", -_STRONG),
    (r"create or alter", "tsql snowflake", _STRONG),
    (r"create or alter (?:proc|procedure|view|function|trigger)", "tsql", _WEAK),
    (r"as \$\$|create application", f"{_PG} snowflake", 2 * _WEAK),
    (r"getdate\(|dateadd\(", "tsql redshift snowflake", _WEAK),
    (
        r"delimiter (?:\$|/|;)|engine ?= ?(?:innodb|myisam)|auto_increment|on duplicate key|definer ?=",
        "mysql",
        2 * _STRONG,
    ),
    (r"group_concat|ifnull\(", "mysql sqlite bigquery snowflake spark databricks duckdb", _WEAK),
    (r"varchar2|; ?\n+/ ?\n|dbms_\w+|package body|bulk collect|editionable|pls_integer|\(\+\)", "oracle", _STRONG),
    (r"\n@@?[\w./\\-]+\.sql|\nspool |set serveroutput|whenever sqlerror|rownum", "oracle", _STRONG),
    (r"\n/ ?\n|multiset", "oracle", _ALSO),
    (r"; ?\n+/ ?\n", "exasol", _STRONG),
    (r"\n/ ?\n|rownum", "exasol", _ALSO),
    (r"multiset", "informix", _ALSO),
    (r"trunc\( ?(?:sysdate|to_date)|sysdate ?[-+] ?\d", "oracle", _STRONG),
    (r"trunc\( ?(?:sysdate|to_date)|sysdate ?[-+] ?\d", "redshift snowflake exasol", _ALSO),
    (r"from dual|sysdate|number ?\(|nvl\(|execute immediate|connect by", "oracle snowflake", _WEAK),
    (r"lateral view|stored as |row format|tblproperties|insert overwrite|partitioned by", _SPARKS, _STRONG),
    (r"collect_(?:set|list)\(|explode\(|array_intersect\(|unix_timestamp\(|size\(|`/\w+", _SPARKS, _WEAK),
    (r"using (?:parquet|csv|orc|json)|cache table|spark\.sql", "spark databricks", _STRONG),
    (r"using delta|zorder|streaming table|live table|live view|use catalog|read_files\(", "databricks", _STRONG),
    (r"hive\.exec\w*|hivevar|hiveconf|msck repair", "hive", _STRONG),
    (r"with \( ?format ?=|approx_distinct|date_parse\(|external_location|partitioned_by", "trino", _STRONG),
    (r"read_(?:csv|parquet|json)(?:_auto)?\(|create (?:or replace )?macro \w+\([^)]*\) as table", "duckdb", _STRONG),
    (
        r"\n\.(?:logon|logoff|quit|if|set)\b|multiset (?:\w+ ){0,2}table|volatile table|primary index|"
        r"collect stat\w*|\nsel ",
        "teradata",
        _STRONG,
    ),
    (
        r"engine ?= ?\w*mergetree|uint(?:8|16|32|64)\b|lowcardinality|array join|prewhere|tostartof\w+",
        "clickhouse",
        2 * _STRONG,
    ),
    (r"autoincrement|\npragma \w+ ?=|without rowid|insert or (?:replace|ignore)", "sqlite", _STRONG),
    (r"engine ?= ?olap|duplicate key ?\(|aggregate key ?\(|\) buckets (?:\d+|auto)", _DORIS, 3 * _STRONG),
    (r"with label (?!as\b)\S+|load label|routine load", _DORIS, 3 * _STRONG),
    (r"submit task|from files ?\(|\[_meta_\]|storage volume|refresh async", "starrocks", 4 * _STRONG),
    (r"\)\s+primary key ?\([^()]*\)\s+distributed by hash|create external catalog", "starrocks", 4 * _STRONG),
    (r"distributed by (?:hash|random)", _DORIS, 2 * _STRONG),
    (r"watermark for|proctime\(|descriptor ?\(|statement set|within interval", "flink", 3 * _STRONG),
    # Its options have strings for names, so only their equals signs are left here.
    (r"with ?\(\s*= |create catalog \S+ with|default_catalog\.default_database", "flink", 2 * _STRONG),
    (r"\nset = ;", "flink hana", 2 * _STRONG),
    (r"use catalog", "flink", _ALSO),
    (r"sysibm\.|declare global temporary|runstats|from final table|data initially|mode db2sql", "db2", 3 * _STRONG),
    (r"sysibmadm\.|syscat\.|(?:end|\)) ?@ ?\n|(?:alter|replace) module|set current schema", "db2", 2 * _STRONG),
    (r"dbms_\w+|set serveroutput", "db2", _ALSO),
    (r"with (?:ur|cs|rs|rr)(?! as)(?! ?\()|current (?:date|timestamp)|of (?:del|ixf)|organize by", "db2", _STRONG),
    (
        r"sqlscript|column table|\ndo\s+begin\b|begin\s+\w+ ?=\s*select |;\s+\w+ ?=\s*select ",
        "hana",
        3 * _STRONG,
    ),
    (r"end (?:procedure|foreach)|with no log|lock mode (?:row|page)|unload to|units day", "informix", 3 * _STRONG),
    (r", ?outer ?\(|, ?outer (?!apply)(?!from)(?!as )\w+|year to (?:second|fraction|day)", "informix", _STRONG),
    (r"select (?:first|skip) \d+|(?:from|join) \w+:\w++(?![.:)\[])|table ?\( ?multiset ?\(", "informix", _STRONG),
    (r"default today|default current year|extent size \d+", "informix", 2 * _STRONG),
    (r"open schema|varchar ?\(\d+\) utf8|local csv|from (?:jdbc|exa|ora|csv) at", "exasol", 2 * _STRONG),
    (r"execute script \w+|(?:create|replace|lua|scalar|set|adapter) script \w+", "exasol", 3 * _STRONG),
    (r"local\.\w+ ?[-+*/]|(?:where|and|by|having) local\.\w+", "exasol", _WEAK),
    (r"insert overwrite|lateral view|partitioned by", f"flink {_DORIS}", _ALSO),
    (r"nvarchar|(?:into|table|from) #\w+|select top ", "hana", _ALSO),
)
_DRIVERS = {
    "postgres": ("psycopg", "postgresql", "PostgresHook"),
    "mysql": ("pymysql", "MySQLdb", "mysql.connector", "dialects.mysql", "backends.mysql", "MySqlHook"),
    "tsql": ("mssql", "MsSqlHook"),
    "oracle": ("cx_Oracle", "oracledb", "OracleHook"),
    "snowflake": ("snowflake.",),
    "bigquery": ("bigquery",),
    "redshift": ("redshift_connector", "RedshiftSQL"),
    "clickhouse": ("clickhouse",),
    "trino": ("trino", "pyathena"),
    "duckdb": ("duckdb",),
    GENERIC: ("sqlite", "odbc", "jaydebeapi", "pyspark", "awswrangler", "athena", "databricks", "pyhive", "Hive"),
}
_ENGINE_WORDS = {
    **{name: name for name in _PREFERENCE if name not in ("spark", "hive", "flink", "db2")},
    **dict.fromkeys(("mssql", "sqlserver", "sql_server", "sql-server"), "tsql"),
    **dict.fromkeys(("postgresql", "pgsql"), "postgres"),
    "mariadb": "mysql",
}
# A whole folder's name, or the end of a file's. In `oracle_orders.sql` or `from_oracle.sql` it says where data is from.
_ENGINE_IN_PATH = re.compile(
    rf"(?:^|/|(?<!from)[-_.](?=[^/]*$))({'|'.join(_ENGINE_WORDS)})(?=/|\.(?:sql|ddl)$)",
)
# A string of several lines is mostly code, unless it is a description.
_NOT_CODE = re.compile(
    r"--[^\n]*|/\*.*?\*/|'[^'\n]*'|(?:comment|is)[\s=]*+'(?:[^']++|'')*+'|"
    r'\n[ \t]*(?://|# )[^\n]*|"[^"\n]*"|'
    r"(?P<value>\{\{.*?\}\})|\{%.*?%\}|\{#.*?#\}",
    re.DOTALL,
)
_JOINED = re.compile(r"\w\w")
_BLANKS = re.compile(r"[ \t]+")
_STATEMENT = re.compile(
    r"(?:\s+|--[^\n]*|/\*.*?\*/|go\b|"
    r"(?:use|set|begin|\\\w+|delimiter|prompt|rem|spool|whenever|add\s+(?:jar|file)|(?:create|drop)\s+(?:database|schema)|drop\s+view)\b[^\n]*)*+(?:"
    r"create\s+(?:or\s+\w+\s+)?(?:\w+\s+){0,2}(?:table|view|function|procedure|proc|trigger|package)\s+[^\s;]+\s*"
    r"(?:\(|as\b|is\b|not\b|body\b|@|before\b|after\b|on\b|like\b)|"
    r"insert\s+(?:into|overwrite)\s+(?:table\s+)?\S+\s*(?:\(|select|values|with|partition)|"
    r"create\s+(?:\w+\s+){0,4}(?:table|view)\s+[^\s;]+\s[^;]{1,1000}?\bas\s*\(?\s*(?:select|with)\s|"
    r"create\s+(?:or\s+replace\s+)?(?:\w+\s+){0,2}(?:synonym\s+\S+\s+for|sequence\s+\S+\s*(?:;|start|minvalue|increment)|"
    r"type\s+(?:body\s+)?\S+\s+(?:force\s+)?(?:as|is)\b|index\s+\S+\s+on\s+[^\s(]+\s*\()|"
    r"merge\s+into\s|with\s+(?:recursive\s+)?\w+\s+as\s*\(|select\s[^;]{1,4000}?\bfrom\s+[^\s;]+\s*(?:;|\Z|[^.]*?\b(?:where|join|by)\b)|"
    r"update\s+\S+\s+set\s+\S+\s*=|delete\s+from\s+\S+\s*(?:;|where\b)|(?:alter|drop|truncate)\s+table\s|"
    r"alter\s+(?:proc|procedure|view|function|trigger)\s+[^\s;]+\s*(?:\(|as\b|@|on\b))",
    re.IGNORECASE | re.DOTALL,
)

# These search lower-case text that may be a JSON string, in which a line ends in a backslash and an `n`.
_GAP = r"(?:\s|\\[nrt\n])++"
_NAME = r"[\w.$@{}\[\]`\"\\%<>-]{1,200}+"
_MENTION = re.compile(
    rf"(?:insert|merge|replace){_GAP}(?:into|overwrite|ignore|or)|update{_GAP}{_NAME}{_GAP}(?:\w+{_GAP})?set|"
    rf"(?:create|alter|drop|refresh){_GAP}(?:\w+{_GAP}){{0,4}}(?:table|view|function|proc)|truncate{_GAP}\w|"
    rf"call{_GAP}[\w.]+ ?\(|exec(?:ute)?{_GAP}\[?\w+\]?\.|copy{_GAP}(?:into|{_NAME}{_GAP}(?:\(|from|to))|unload ?\(|"
    rf"load{_GAP}data{_GAP}(?:local|in)|bulk{_GAP}insert|begin{_GAP}\w+\.\w"
)
_BEFORE_FROM = re.compile(rf"(?:delete|select)(?:{_GAP}|\*)")
_FROM = re.compile(r"from(?<![a-mo-su-z_]from)(?![a-z_])")
_CLEAR_STATEMENT = re.compile(
    rf"insert{_GAP}(?:into|overwrite){_GAP}(?:table{_GAP})?{_NAME}(?:{_GAP})?"
    rf"(?:\([^()]{{1,4000}}\)(?:{_GAP})?)?\(?(?:select\b|values ?\(|with{_GAP}\w+{_GAP}as|partition ?\()|"
    rf"merge{_GAP}into{_GAP}{_NAME}{_GAP}(?:\w+{_GAP}){{0,2}}using\b|"
    rf"create{_GAP}(?:\w+{_GAP}){{0,3}}(?:table|view){_GAP}(?:if not exists )?{_NAME}(?:{_GAP})?"
    rf"(?:as(?:{_GAP}|\()+(?:select|with)\b|"
    rf"\((?:{_GAP})?{_NAME}{_GAP}(?:\w*int\w*|\w*char|text|string|date|num|\w*serial))|"
    rf"update{_GAP}{_NAME}{_GAP}set{_GAP}{_NAME}(?:{_GAP})?=|"
    rf"delete{_GAP}from{_GAP}{_NAME}{_GAP}where{_GAP}{_NAME}(?:{_GAP})?[=<>]|"
    rf"select{_GAP}(?:distinct{_GAP})?(?:\*|[\w.]+\([\w.*]*\)|[\w.]++)(?:{_GAP}as{_GAP}\w+)?"
    rf"(?:,[^;]{{1,2000}}?)?{_GAP}from{_GAP}"
    rf"(?:[\w${{}}`\[\]]+[._][\w${{`\[]|"
    rf"\w+{_GAP}(?:\w+{_GAP})?(?:where{_GAP}[\w.]+ ?[=<>]|group{_GAP}by|order{_GAP}by))|"
    rf"select \* from \w|select(?:{_GAP}[\w.]++(?: as \w+)?,){{8}}"
)
_COMMENT_LINE = re.compile(r"^[ \t]*(?:[#;!]|//).*", re.MULTILINE)


@cache
def _compiled() -> list[tuple[re.Pattern[str], list[str], int]]:
    """Each alternative is a pattern of its own, since one that starts with a literal is found far faster."""
    return [
        (re.compile(alternative), dialects.split(), weight)
        for pattern, dialects, weight in _MARKS
        for alternative in re.findall(r"(?:\(\?:[^()]*\)|\\.|\[[^\]]*\]|[^|])+", pattern)
    ]


def looks_like_sql(text: str) -> bool:
    return _STATEMENT.match(text[:_SAMPLE]) is not None


def mentions_sql(text: str) -> bool:
    """A quick and loose test, which much prose passes too."""
    lowered = text.lower()
    verb = _BEFORE_FROM.search(lowered)
    return bool((verb and _FROM.search(lowered, verb.end())) or _MENTION.search(lowered))


def find_statement(text: str) -> int | None:
    """Where a statement starts that no prose would resemble, outside lines that are comments."""
    code = _COMMENT_LINE.sub(lambda comment: " " * len(comment[0]), text).lower()
    return found.start() if (found := _CLEAR_STATEMENT.search(code)) else None


def dialect_hints(text: str) -> dict[str, int]:
    """The weight of the marks in the text that fit each dialect."""
    code = _NOT_CODE.sub(lambda found: "{}" if found["value"] else " ", f"\n{text[:_SAMPLE].lower()}\n")
    code = _BLANKS.sub(" ", code).replace("\n ", "\n")
    if "as rownum" in code or ") rownum" in code:  # An alias, and not Oracle's own column.
        code = code.replace("rownum", "alias")
    hints: Counter[str] = Counter()
    for pattern, dialects, weight in _compiled():
        if any(_is_whole(code, *found.span()) for found in pattern.finditer(code)):
            hints.update(dict.fromkeys(dialects, weight))
    return dict(+hints)


def drivers_in(program: str) -> tuple[str, ...]:
    """The dialects of the drivers and hooks that a Python file names."""
    return tuple(dialect for dialect, words in _DRIVERS.items() if any(word in program for word in words))


def _is_whole(code: str, start: int, end: int) -> bool:
    """Not a part of a longer name, such as `rownumber`."""
    return not (_JOINED.match(code, start - 1) or _JOINED.match(code, end - 1))


class _Votes(NamedTuple):
    """`against` counts the files whose marks strongly suggest another dialect than this one."""

    in_favour: Counter[str]
    against: Counter[str]

    @staticmethod
    def of_file(weights: Mapping[str, int]) -> "_Votes":
        best = max(weights.values(), default=0)
        in_favour = Counter({name: min(best, _STRONG) for name, weight in weights.items() if weight == best})
        return _Votes(in_favour, Counter(name for name in _PREFERENCE if best - weights.get(name, 0) >= _STRONG))

    def dialect(self, inherited: str, drivers: Counter[str]) -> str:
        winner = max(_PREFERENCE, key=lambda name: (self.in_favour[name], drivers[name]))
        outvoted = self.against[inherited] and self.in_favour[winner] > 2 * self.in_favour[inherited]
        return winner if self.in_favour and (inherited == GENERIC or outvoted) else inherited


def choose_dialects(hints: Mapping[str, Mapping[str, int]], drivers: Iterable[str] = ()) -> dict[str, str]:
    """Folders vote, from the root down. A folder or a file leaves its parent's dialect only on strong marks.

    Of dialects that the marks fit equally, the one wins whose `drivers` the most programs use. With no marks
    at all, it wins if there is no other.
    """
    used = Counter(drivers)
    # Files of one folder mostly have the same marks, and those are counted together.
    kinds = {path: (path[: path.rfind("/") + 1], tuple(weights.items())) for path, weights in hints.items()}
    counts = Counter(kinds.values())
    of_files = {kind: _Votes.of_file(dict(kind[1])) for kind in counts}
    of_folders: defaultdict[str, _Votes] = defaultdict(lambda: _Votes(Counter(), Counter()))
    for kind, count in counts.items():
        for folder in _folders_down_to(kind[0]):
            for total, own in zip(of_folders[folder], of_files[kind], strict=True):
                total.update({name: votes * count for name, votes in own.items()})
    dialects: dict[str, str] = {}
    for folder in sorted(of_folders):
        inherited = dialects[_folders_down_to(folder)[-2]] if folder else GENERIC
        dialects[folder] = of_folders[folder].dialect(inherited, used)
    if len(used) == 1 and GENERIC not in used and dialects.get("") == GENERIC:
        dialects = dict.fromkeys(dialects, next(iter(used)))
    chosen = {kind: votes.dialect(dialects[kind[0]], used) for kind, votes in of_files.items()}
    voted = {path: chosen[kind] for path, kind in kinds.items()}
    return voted | _named_by_paths(voted, hints)


def _named_by_paths(voted: Mapping[str, str], hints: Mapping[str, Mapping[str, int]]) -> dict[str, str]:
    """Code for several engines is told apart by paths such as `load-mssql.sql` and `oracle/load.sql`.

    Where no path names the engine that was voted for, the others are taken for the systems that data comes from.
    """
    found = ((path, set(_ENGINE_IN_PATH.findall(path.lower()))) for path in voted)
    named = {path: _ENGINE_WORDS[words.pop()] for path, words in found if len(words) == 1}
    engines = set(named.values())
    return {
        path: dialect
        for path, dialect in named.items()
        if len(engines) > 1 and voted[path] in (*engines, GENERIC)
        if max(hints[path].values(), default=0) - hints[path].get(dialect, 0) < _STRONG
    }


def _folders_down_to(folder: str) -> list[str]:
    """For `a/b/`: the root, `a/` and `a/b/`."""
    return ["", *(folder[: at + 1] for at, character in enumerate(folder) if character == "/")]
