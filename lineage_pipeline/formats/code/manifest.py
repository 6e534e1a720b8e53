"""Declares the programming languages, notebooks of them, and Dataform, whose projects are JavaScript."""

from lineage_pipeline.sdk.manifest import ContentTest, Format, ProjectFile

DATAFORM_SETTINGS = ("workflow_settings.yaml", "dataform.json")
_PYTHON = "lineage_pipeline.formats.code.python"
_JVM = "lineage_pipeline.formats.code.jvm"
_DATAFORM = "lineage_pipeline.formats.code.dataform"
_JAVASCRIPT = "lineage_pipeline.formats.code.javascript"
_SYNTAX_TREES = "lineage_pipeline.formats.code.syntax_trees"
_NOTEBOOK_START = (
    r"\A(?:#|--|//) (?:Databricks|Fabric|Synapse Analytics) notebook source|^(?:#|--|//) COMMAND -{10}\s*$|"
    r'\A\s*\{(?=(?s:.*?)"nbformat"\s*:\s*\d)(?s:.*?)"cells"\s*:'
)

FORMATS = (
    Format(
        name="python",
        read="lineage_pipeline.formats.code.python:read",
        precision=0.98,
        suffixes=(".py", ".pyw"),
        interpreters=("python",),
        read_embedded="lineage_pipeline.formats.code.python.program:run_embedded",
        read_called="lineage_pipeline.formats.code.python:follow",
    ),
    Format(
        name="notebook",
        read="lineage_pipeline.formats.code.notebook:read",
        precision=0.98,
        suffixes=(".ipynb",),
        content=ContentTest(_NOTEBOOK_START, suffixes=(".json",), refines=("python", "sql", "jvm")),
        read_called="lineage_pipeline.formats.code.notebook:follow",
        packages=("lineage_pipeline.formats.code.notebook", _PYTHON, _JVM, _SYNTAX_TREES),
    ),
    Format(
        name="shell",
        read="lineage_pipeline.formats.code.shell:read",
        precision=1.0,
        suffixes=(".sh", ".bash", ".ksh", ".zsh"),
        interpreters=("sh", "bash", "dash", "ksh", "zsh"),
        read_embedded="lineage_pipeline.formats.code.shell.script:run_embedded",
        read_called="lineage_pipeline.formats.code.shell.script:run_file",
        packages=("lineage_pipeline.formats.code.shell", _SYNTAX_TREES),
    ),
    Format(
        name="batch",
        read="lineage_pipeline.formats.code.batch:read",
        suffixes=(".bat", ".cmd"),
        read_embedded="lineage_pipeline.formats.code.batch:run_embedded",
        read_called="lineage_pipeline.formats.code.batch:follow",
    ),
    Format(
        name="jvm",
        read="lineage_pipeline.formats.code.jvm:read",
        precision=1.0,
        suffixes=(".java", ".scala", ".sc"),
        read_called="lineage_pipeline.formats.code.jvm:follow",
        packages=(_JVM, _PYTHON, _SYNTAX_TREES),
    ),
    Format(
        name="dataform",
        read=f"{_DATAFORM}:read",
        precision=1.0,
        suffixes=(".sqlx",),
        project=ProjectFile(
            DATAFORM_SETTINGS[0], (".js", "actions.yaml", *DATAFORM_SETTINGS), older_names=DATAFORM_SETTINGS[1:]
        ),
        lower=f"{_DATAFORM}.linking:lower",
        packages=(_DATAFORM, _JAVASCRIPT, _JVM, _PYTHON, _SYNTAX_TREES),
    ),
)
