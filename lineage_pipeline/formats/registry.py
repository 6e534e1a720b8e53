"""The formats that we read. A new one is a package with an `extract` function, and a line here."""

from typing import Any

from lineage_pipeline.formats.format import Format, marked
from lineage_pipeline.formats.plugins import plugin_formats
from lineage_pipeline.sql.detection import looks_like_sql

_SQL_SUFFIXES = (
    ".sql .ddl .dml .psql .pgsql .plpgsql .mysql .tsql .bqsql .snowsql .sparksql .hql .bteq .btq .db2 "
    ".plsql .pls .pks .pkb .pck .prc .fnc .trg .tpb .vw .viw .udf"
)
_PICK = (
    r"(?i)^[ \t]*(?:OPEN(?:SEQ)?\s.{1,200}\sTO\s+[\w.$]+|(?:MAT)?READ[VU]?\s+[\w.]+\s+FROM\s+[\w.]+\s*,.{1,200})"
    r"\s(?:ELSE|THEN)\b|(?-i:\A(?=(?s:.*?)^[ \t]*(?:SUBROUTINE|PROGRAM) )(?s:.*?)(?:@[AFV]M\b|^[ \t]*CRT |\w<\d+[,>]))"
)
LEAST_PRECISION = 0.85
# What the sweep makes of a file that a model has read.
BY_MODEL = "model"
# And of a service's code that it has read at once, so as not to store it.
READ_ALREADY = "read already"


class _Formats(dict[str, Format]):
    def __missing__(self, name: str) -> Format:
        if name == READ_ALREADY:
            return Format("read_already")
        return _program("model_answers") if name == BY_MODEL else plugin_formats()[name]


def _program(package: str, suffixes: str = "", **claims: Any) -> Format:
    """Code that holds SQL, and that uses other files."""
    return Format(package, suffixes, has_dialect=True, uses_tree=True, **claims)


# The share of right edges in each one's sample, as docs/accuracy.md has it.
_PRECISION = {
    **dict.fromkeys(("powerbi", "jcl", "talend", "ssis", "datastage", "matillion", "control_m", "pick"), 1.0),
    **dict.fromkeys(("shell", "jvm", "mybatis", "dbt", "github_actions"), 1.0),
    **dict.fromkeys(("python", "notebook"), 0.98),
    "cobol": 0.95,
    **dict.fromkeys(("sql", "sql_template"), 0.92),
    "log": 0.9,
}
FORMATS = _Formats(
    {
        "sql": Format("sql", _SQL_SUFFIXES, sniff=looks_like_sql, has_dialect=True, has_outline=True),
        "csv": Format("csv_file", ".csv .tsv"),
        "csv_with_header": Format("lineage_pipeline.formats.csv_file:extract_with_header"),
        "dbt": Format(
            "dbt",
            ".sql .py .csv .yml .yaml .md manifest.json catalog.json",
            project_file="dbt_project.yml",
            has_outline=True,
            has_dialect=True,
            uses_tree=True,
        ),
        "schema": Format("schema_file", has_dialect=True),
        "sql_template": _program(
            "lineage_pipeline.formats.sql:extract_composed",
            sniff=marked(r"""\{%[-+]?\s*(?:include|import|from)\s+['"]"""),
            sniffed="",
            refines="sql",
            has_outline=True,
        ),
        "python": _program("python", ".py .pyw", interpreters="python"),
        "notebook": _program(
            "notebook",
            ".ipynb",
            sniff=marked(
                r"\A(?:#|--|//) (?:Databricks|Fabric|Synapse Analytics) notebook source|"
                r'\A\s*\{(?=(?s:.*?)"nbformat"\s*:\s*\d)(?s:.*?)"cells"\s*:'
            ),
            sniffed=".json",
            refines="python sql jvm",
        ),
        "shell": _program("shell", ".sh .bash .ksh .zsh", interpreters="sh bash dash ksh zsh"),
        "crontab": _program("crontab", "crontab .cron .crontab", paths=r"(?:^|/)(?:cron\.d/[^/.]+|crontab\.txt)$"),
        "github_actions": _program("github_actions", paths=r"(?:^|/)\.github/workflows/[^/]+\.ya?ml$"),
        "jvm": _program("jvm", ".java .scala .sc"),
        "powerbi": Format(
            "powerbi",
            ".tmdl .bim .pbir",
            paths=r"\.report/(?:definition/(?:.*/)?)?(?:report|reportextensions|page|visual)\.json$",
            uses_tree=True,
        ),
        "cobol": _program(
            "cobol",
            ".cbl .cob .cobol .sqb .pco .cpy .cpb",
            sniff=marked(r"(?i)^.{0,6}\s*(?:ID(?:ENTIFICATION)?\s+DIVISION\s*\.|(?:0[1-5]|10)\s+[\w-]+\s+PIC\s+[SX9])"),
        ),
        "jcl": _program(
            "jcl",
            ".jcl",
            sniff=marked(r"\A(?://\*.*\n)*//[\w#$@<>&.]*\s+(?:JOB|PROC|EXEC|DD|SET)\b"),
            refines="sql",
        ),
        "cics": _program("lineage_pipeline.formats.jcl.definitions:extract", ".csd"),
        "talend": _program("talend", ".item"),
        "ssis": _program("ssis", ".dtsx"),
        "datastage": _program("datastage", ".dsx"),
        "matillion": _program(
            "matillion",
            sniff=marked(
                r'^type: "?(?:orchestration|transformation)"?\s+version:|"(?:jobsTree|jobObject|implementationID)"\s*:'
            ),
            sniffed=".yaml .yml .json .orchestration .transformation",
        ),
        "control_m": _program(
            "control_m",
            sniff=marked(
                r'<DEFTABLE\b|(?<!ApplyOn")\s*:\s*\{\s*"Type"\s*:\s*"(?:Simple)?Folder"|^\s*"Type"\s*:\s*"Job:'
            ),
            sniffed=".xml .json",
        ),
        "pick": _program("pick", sniff=marked(_PICK), sniffed="* .bas"),
        "records": _program("records"),
        "run_events": Format(
            "run_events",
            sniff=marked(r'(?s)\A(?=.*?"eventTime"\s*:)(?=.*?"eventType"\s*:)'),
            sniffed=".ndjson .jsonl .json",
        ),
        "log": _program("log", ".log", paths=r"\.log\.[\d-]+$"),
        "liquibase": _program(
            "liquibase",
            sniff=marked(r'<databaseChangeLog\b|^[ \t{]*"?databaseChangeLog"?\s*:'),
            sniffed=".xml .yaml .yml .json",
        ),
        "embedded_sql": _program("embedded_sql"),
        "mybatis": _program("mybatis", sniff=marked(r"<(?:mapper|sqlMap)\s+namespace\s*="), sniffed=".xml"),
    }
)
FORMATS.update((name, FORMATS[name]._replace(precision=share)) for name, share in _PRECISION.items())
