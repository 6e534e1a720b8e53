"""The formats that we read. A new one is a package with a `read` function, and a line here."""

from typing import Any

from lineage_pipeline.compiler.sql.detection import looks_like_sql
from lineage_pipeline.formats.plugins import plugin_formats
from lineage_pipeline.sdk.manifest import Format, marked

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
            return Format("metadata.read_already")
        return _program("metadata.model_answers") if name == BY_MODEL else plugin_formats()[name]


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
        "sql": Format("sql.scripts", _SQL_SUFFIXES, sniff=looks_like_sql, has_dialect=True, has_outline=True),
        "csv": Format("metadata.csv_file", ".csv .tsv"),
        "csv_with_header": Format("lineage_pipeline.formats.metadata.csv_file:read_with_header"),
        "dbt": Format(
            "dbt.reader",
            ".sql .py .csv .yml .yaml .md manifest.json catalog.json",
            project_file="dbt_project.yml",
            has_outline=True,
            has_dialect=True,
            uses_tree=True,
        ),
        "schema": Format("metadata.schema_file", has_dialect=True),
        "sql_template": _program(
            "lineage_pipeline.formats.sql.scripts:read_composed",
            sniff=marked(r"""\{%[-+]?\s*(?:include|import|from)\s+['"]"""),
            sniffed="",
            refines="sql",
            has_outline=True,
        ),
        "python": _program("code.python", ".py .pyw", interpreters="python"),
        "notebook": _program(
            "code.notebook",
            ".ipynb",
            sniff=marked(
                r"\A(?:#|--|//) (?:Databricks|Fabric|Synapse Analytics) notebook source|"
                r'\A\s*\{(?=(?s:.*?)"nbformat"\s*:\s*\d)(?s:.*?)"cells"\s*:'
            ),
            sniffed=".json",
            refines="python sql jvm",
        ),
        "shell": _program("code.shell", ".sh .bash .ksh .zsh", interpreters="sh bash dash ksh zsh"),
        "crontab": _program(
            "schedulers.crontab", "crontab .cron .crontab", paths=r"(?:^|/)(?:cron\.d/[^/.]+|crontab\.txt)$"
        ),
        "github_actions": _program("schedulers.github_actions", paths=r"(?:^|/)\.github/workflows/[^/]+\.ya?ml$"),
        "jvm": _program("code.jvm", ".java .scala .sc"),
        "powerbi": Format(
            "bi.powerbi",
            ".tmdl .bim .pbir",
            paths=r"\.report/(?:definition/(?:.*/)?)?(?:report|reportextensions|page|visual)\.json$",
            uses_tree=True,
        ),
        "cobol": _program(
            "mainframe.cobol",
            ".cbl .cob .cobol .sqb .pco .cpy .cpb",
            sniff=marked(r"(?i)^.{0,6}\s*(?:ID(?:ENTIFICATION)?\s+DIVISION\s*\.|(?:0[1-5]|10)\s+[\w-]+\s+PIC\s+[SX9])"),
        ),
        "jcl": _program(
            "mainframe.jcl",
            ".jcl",
            sniff=marked(r"\A(?://\*.*\n)*//[\w#$@<>&.]*\s+(?:JOB|PROC|EXEC|DD|SET)\b"),
            refines="sql",
        ),
        "cics": _program("lineage_pipeline.formats.mainframe.jcl.definitions:read", ".csd"),
        "talend": _program("etl.talend", ".item"),
        "ssis": _program("etl.ssis", ".dtsx"),
        "datastage": _program("etl.datastage", ".dsx"),
        "matillion": _program(
            "etl.matillion",
            sniff=marked(
                r'^type: "?(?:orchestration|transformation)"?\s+version:|"(?:jobsTree|jobObject|implementationID)"\s*:'
            ),
            sniffed=".yaml .yml .json .orchestration .transformation",
        ),
        "control_m": _program(
            "schedulers.control_m",
            sniff=marked(
                r'<DEFTABLE\b|(?<!ApplyOn")\s*:\s*\{\s*"Type"\s*:\s*"(?:Simple)?Folder"|^\s*"Type"\s*:\s*"Job:'
            ),
            sniffed=".xml .json",
        ),
        "pick": _program("mainframe.pick", sniff=marked(_PICK), sniffed="* .bas"),
        "records": _program("metadata.records"),
        "run_events": Format(
            "metadata.run_events",
            sniff=marked(r'(?s)\A(?=.*?"eventTime"\s*:)(?=.*?"eventType"\s*:)'),
            sniffed=".ndjson .jsonl .json",
        ),
        "log": _program("sql.log", ".log", paths=r"\.log\.[\d-]+$"),
        "liquibase": _program(
            "sql.liquibase",
            sniff=marked(r'<databaseChangeLog\b|^[ \t{]*"?databaseChangeLog"?\s*:'),
            sniffed=".xml .yaml .yml .json",
        ),
        "embedded_sql": _program("sql.in_settings"),
        "mybatis": _program("sql.mybatis", sniff=marked(r"<(?:mapper|sqlMap)\s+namespace\s*="), sniffed=".xml"),
    }
)
FORMATS.update((name, FORMATS[name]._replace(precision=share)) for name, share in _PRECISION.items())
