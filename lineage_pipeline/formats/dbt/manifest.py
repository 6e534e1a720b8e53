"""Declares dbt projects and their artifacts."""

from lineage_pipeline.sdk.manifest import ContentTest, Format, ProjectFile

PROJECT_FILE = "dbt_project.yml"
PACKAGE_FOLDERS = ("dbt_packages", "dbt_modules")
_ARTIFACTS = ("manifest.json", "catalog.json")

FORMATS = (
    Format(
        name="dbt",
        read="lineage_pipeline.formats.dbt.reader:read",
        precision=1.0,
        content=ContentTest(r'"dbt_schema_version"|^[ \t]+outputs:', file_names=(*_ARTIFACTS, "profiles.yml")),
        project=ProjectFile(
            PROJECT_FILE,
            suffixes=(".sql", ".py", ".csv", ".yml", ".yaml", ".md", *_ARTIFACTS),
            generated={**dict.fromkeys(PACKAGE_FOLDERS, ()), "target": _ARTIFACTS},
            source_folders="lineage_pipeline.formats.dbt.layout:source_folders",
        ),
        lower="lineage_pipeline.formats.dbt.lowering:lower",
        read_embedded="lineage_pipeline.formats.dbt.command:run_command",
        without_data="lineage_pipeline.formats.dbt.artifacts:needed_parts",
        packages=("lineage_pipeline.formats.dbt",),
        has_outline=True,
    ),
)
