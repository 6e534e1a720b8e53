"""Declares the schedulers whose jobs are defined in files of their own."""

from lineage_pipeline.sdk.manifest import ContentTest, Format

FORMATS = (
    Format(
        name="crontab",
        read="lineage_pipeline.formats.schedulers.crontab:read",
        suffixes=(".cron", ".crontab"),
        file_names=("crontab",),
        path_pattern=r"(?:^|/)(?:cron\.d/[^/.]+|crontab\.txt)$",
    ),
    Format(
        name="github_actions",
        read="lineage_pipeline.formats.schedulers.github_actions:read",
        precision=1.0,
        path_pattern=r"(?:^|/)\.github/workflows/[^/]+\.ya?ml$",
    ),
    Format(
        name="control_m",
        read="lineage_pipeline.formats.schedulers.control_m:read",
        precision=1.0,
        content=ContentTest(
            r'<DEFTABLE\b|:(?<!ApplyOn":)\s*\{\s*"Type"\s*:\s*"(?:Simple)?Folder"|^\s*"Type"\s*:\s*"Job:',
            suffixes=(".xml", ".json"),
        ),
    ),
)
