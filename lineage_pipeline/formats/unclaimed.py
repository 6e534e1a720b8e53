"""What we know of files that no format reads: which can hold no lineage, and which languages are missing.

Names are in lower case. One that starts with a dot is a suffix.
"""

import re


def _by_name(names_by_kind: dict[str, str]) -> dict[str, str]:
    return {name: kind for kind, names in names_by_kind.items() for name in names.split()}


LOCK_FILES = (
    "package-lock.json",
    "npm-shrinkwrap.json",
    "packages.lock.json",
    "pnpm-lock.yaml",
    "go.sum",
    ".terraform.lock.hcl",
)

WITHOUT_LINEAGE = _by_name(
    {
        "documentation": ".md .markdown .mdx .rst .adoc .rd .tex .rtf .pdf .doc .docx .odt .ppt .pptx .vsdx .drawio "
        ".mmd .puml readme license licence copying notice authors contributors changelog codeowners",
        "web page or style sheet": ".html .htm .css .scss .sass .less .map",
        "image, font or media": ".png .jpg .jpeg .gif .bmp .ico .svg .webp .tif .tiff .screenshot .eps .psd .ttf "
        ".otf .woff .woff2 .eot .mp3 .mp4 .mov .wav",
        "archive or compiled file": ".zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .pyc .class .o .so .dll .exe",
        "lock file": " ".join((".lock", *LOCK_FILES)),
        "settings": ".toml .ini .cfg .conf .properties .env .in .editorconfig .gitattributes .gitmodules "
        ".gitkeep .sqlfluff .flake8 .python-version .resx .config .props .targets "
        ".tfvars .tfbackend .tfstate .terraform-version .tflint.hcl root.hcl env.hcl account.hcl region.hcl common.hcl "
        ".conmgr .dtsconfig .params .dtproj .database .user .project .classpath .prefs .gitreview "
        ".dwproj .rptproj .smproj .configsettings .deploymentoptions .deploymenttargets "
        ".pbip .pbism .platform .sln .csproj .sqlproj .rproj pipfile go.mod talend.project",
        "key or certificate": ".pem .key .crt .cer .pub .p12 .pfx",
        "data": ".jsonl .ndjson .geojson .parquet .avro .orc .xls .xlsx .ods .sqlite .duckdb .pkl",
        "backup or patch": ".bak .orig .rej .swp .patch .diff",
    }
)

DBT_LOG = re.compile(r"dbt\.log(?:\.\d+|\.legacy)?")
TOOL_SETTINGS = re.compile(r"\.\w+(?:rc|ignore)|\.env\..*")

LANGUAGES = _by_name(
    {
        "C shell": ".csh",
        "PowerShell": ".ps1 .psm1",
        "R": ".r .rmd .qmd",
        "SAS": ".sas .egp",
        "Kotlin": ".kt .kts",
        "Groovy": ".groovy",
        "C#": ".cs",
        "Visual Basic": ".vb .vbs .bas .xlsm .xlsb",
        "C or C++": ".c .h .cc .cpp .hpp .pc",
        "Go": ".go",
        "Rust": ".rs",
        "Ruby": ".rb",
        "Perl": ".pl .pm",
        "PHP": ".php",
        "JavaScript": ".js .jsx .mjs .cjs",
        "TypeScript": ".ts .tsx",
        "PL/I": ".pli .pl1",
        "REXX": ".rexx .rex",
        "Assembler": ".asm .mac .bms",
        "ABAP": ".abap",
        "Pig": ".pig",
        "SQL*Loader": ".ctl",
        "Alteryx": ".yxmd .yxmc .yxwz .yxzp",
        "SSIS deployment": ".ispac",
        "SQL Server data-tier": ".dacpac .bacpac",
        "Access": ".mdb .accdb",
        "Databricks archive": ".dbc",
        "DataStage archive": ".isx",
        "KNIME": ".knwf",
        "Qlik": ".qvf .qvw .qvs",
        "Crystal Reports": ".rpt",
        "Power BI query": ".dax .pq",
        "Tableau Prep": ".tfl .tflx",
        "HCL": ".hcl",
        "Jenkins": "jenkinsfile",
        "GitLab CI": ".gitlab-ci.yml",
        "Azure Pipelines": "azure-pipelines.yml",
    }
)

# By what the `#!` line runs.
INTERPRETERS = _by_name(
    {
        "C shell": "csh tcsh",
        "Perl": "perl",
        "Ruby": "ruby",
        "R": "rscript",
        "JavaScript": "node",
        "PowerShell": "pwsh",
    }
)

# A template is whatever the rest of its name says.
TEMPLATE_SUFFIXES = frozenset(
    ".j2 .jinja .jinja2 .tmpl .tpl .template .example .sample .tftpl .gotmpl .mustache".split()  # noqa: SIM905
)
# These are passed over only after the suffix of a format that is read.
SECOND_SUFFIXES = frozenset({".in", ".txt", ".dist", ".erb", ".hbs", ".ftl", ".vm", ".m4", ".mako", ".liquid"})


def _marks(patterns: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {language: re.compile(pattern, re.MULTILINE) for language, pattern in patterns.items()}


_YAML_MARKS = _marks(
    {
        "CI workflow": r"^(?:jobs|workflows|pipelines):",
        "Azure Pipelines": r"^[ \t]*- task:[ \t]*[\w.-]+@\d|^steps:\s+- (?:script|bash|pwsh|powershell):",
        "Argo Workflows": r"^kind:[ \t]*(?:Workflow|CronWorkflow)\b",
        "dbt properties": r"^(?:models|sources|seeds|snapshots|exposures):[ \t]*\n(?:[ \t]*(?:#.*)?\n)*[ \t]*- name:",
        "Airflow DAG": r"^[ \t]+(?:schedule_interval|default_args):|^operator:[ \t]*['\"]?\w+\.\w",
        "Databricks job": r"^[ \t]+(?:- )?(?:notebook_task|spark_python_task|pipeline_task):",
        "Kedro catalog": r"^[ \t]+type:[ \t]*[\w.]+Data[sS]et\b",
        "Sling replication": r"\A(?=(?s:.*)^source:)(?=(?s:.*)^target:)(?s:.*)^streams:",
        "Meltano": r"^[ \t]+(?:extractors|loaders):\s+- name:",
    }
)
_JSON_MARKS = _marks(
    {
        "Azure Data Factory": r'"activities"\s*:|"Microsoft\.DataFactory/(?!factories/(?:linkedservices|datasets)")',
        "Step Functions": r'"StartAt"\s*:',
        "Power BI bookmark or mobile layout": r'"visualContainers"\s*:|"visualType"\s*:',
        "Azure data flow": r'"type"\s*:\s*"(?:Mapping|Wrangling)DataFlow"',
        "Kafka Connect": r'"connector\.class"\s*:',
        "Databricks job": r'"(?:notebook_task|spark_python_task|spark_jar_task|pipeline_task)"\s*:',
        "NiFi": r'"flowContents"\s*:|"org\.apache\.nifi\.processors\.',
        "Zeppelin": r'"paragraphs"\s*:\s*\[\s*\{[^\[\]]*"text"\s*:\s*"%',
        "DataX": r'"reader"\s*:\s*\{\s*"name"\s*:\s*"\w+reader"',
        "AWS DMS": r'"rule-type"\s*:\s*"selection"',
    }
)
_XML_MARKS = _marks(
    {
        "NiFi": r"<(?:type|class)>org\.apache\.nifi\.processors\.",
        "Oracle Data Integrator": r"<SunopsisExport\b",
        "Spring Batch": r"<(?:\w+:)?chunk\s[^>]*\breader\s*=|<chunk\b[^>]*>\s*<reader\b",
    }
)
_CONF_MARKS = _marks(
    {
        "Logstash": r"^[ \t]*(?:input|output)\s*\{(?=(?s:.*?)=>)",
        "SeaTunnel": r"\A(?=(?s:.*)^source\s*\{)(?s:.*)^sink\s*\{",
    }
)

# Such a file is often a plain list of steps. Its SQL is read, and the rest of it stays a gap.
MAY_LIST_SQL = ("CI workflow", "Azure Pipelines", "Airflow DAG", "Spring Batch", *_CONF_MARKS)

# These hold settings or data, unless their content marks them as a pipeline's definition.
PIPELINE_MARKS = {
    ".yaml": _YAML_MARKS,
    ".yml": _YAML_MARKS,
    ".json": _JSON_MARKS,
    ".xml": _XML_MARKS,
    ".conf": _CONF_MARKS,
}
