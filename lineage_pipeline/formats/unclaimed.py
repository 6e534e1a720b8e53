"""What we know of files that no format reads: which can hold no lineage, and which languages are missing.

Names are in lower case. One that starts with a dot is a suffix.
"""

import re


def _by_name(names_by_kind: dict[str, str]) -> dict[str, str]:
    return {name: kind for kind, names in names_by_kind.items() for name in names.split()}


WITHOUT_LINEAGE = _by_name(
    {
        "documentation": ".md .markdown .mdx .rst .adoc .rd .tex .rtf .pdf .doc .docx .odt .ppt .pptx .vsdx .drawio "
        ".mmd .puml readme license licence copying notice authors contributors changelog codeowners",
        "web page or style sheet": ".html .htm .css .scss .sass .less .map",
        "image, font or media": ".png .jpg .jpeg .gif .bmp .ico .svg .webp .tif .tiff .screenshot .eps .psd .ttf "
        ".otf .woff .woff2 .eot .mp3 .mp4 .mov .wav",
        "archive or compiled file": ".zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .pyc .class .o .so .dll .exe",
        "lock file": ".lock package-lock.json pnpm-lock.yaml go.sum",
        "settings": ".toml .ini .cfg .conf .properties .env .in .editorconfig .gitattributes .gitmodules "
        ".gitkeep .sqlfluff .flake8 .python-version .resx .config .props .targets "
        ".conmgr .params .dtproj .pbip .pbism .platform .sln .csproj .sqlproj .rproj pipfile go.mod",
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
        "Windows batch": ".bat .cmd",
        "R": ".r .rmd .qmd",
        "SAS": ".sas",
        "Kotlin": ".kt .kts",
        "Groovy": ".groovy",
        "C#": ".cs",
        "Visual Basic": ".vb .vbs .bas .xlsm",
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
        "Dataform": ".sqlx",
        "SSRS": ".rdl",
        "Pentaho": ".ktr .kjb",
        "Alteryx": ".yxmd",
        "Power BI binary or query": ".pbix .pbit .dax .pq",
        "Tableau": ".twb .twbx .tds",
        "LookML": ".lkml",
        "Terraform": ".tf .hcl",
        "Databricks bundle": "databricks.yml",
        "Docker": "dockerfile .dockerfile docker-compose.yml docker-compose.yaml compose.yml compose.yaml",
        "Make": "makefile .mk",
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
TEMPLATE_SUFFIXES = frozenset({".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".template", ".example", ".sample"})


def _marks(patterns: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {language: re.compile(pattern, re.MULTILINE) for language, pattern in patterns.items()}


_YAML_MARKS = _marks(
    {
        "CI workflow": r"^(?:jobs|workflows|pipelines):",
        "Kubernetes": r"^kind:[ \t]*(?:CronJob|Job|Deployment|StatefulSet|Workflow|CronWorkflow|SparkApplication)\b",
        "dbt properties": r"^(?:models|sources|seeds|snapshots|exposures):[ \t]*\n(?:[ \t]*(?:#.*)?\n)*[ \t]*- name:",
        "CloudFormation": r"^AWSTemplateFormatVersion:",
        "Airflow DAG": r"^[ \t]+(?:schedule_interval|default_args):",
    }
)
_JSON_MARKS = _marks(
    {
        "Azure Data Factory": r'"activities"\s*:|"Microsoft\.DataFactory/',
        "Step Functions": r'"StartAt"\s*:',
        "Power BI bookmark or mobile layout": r'"visualContainers"\s*:|"visualType"\s*:',
        "Kafka Connect": r'"connector\.class"\s*:',
    }
)
_XML_MARKS = _marks(
    {
        "Informatica": r"<POWERMART\b",
        "Liquibase": r"<databaseChangeLog\b",
        "Oozie": r"<workflow-app\b",
    }
)

# These hold settings or data, unless their content marks them as a pipeline's definition.
PIPELINE_MARKS = {".yaml": _YAML_MARKS, ".yml": _YAML_MARKS, ".json": _JSON_MARKS, ".xml": _XML_MARKS}
