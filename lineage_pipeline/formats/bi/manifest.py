"""Declares the BI tools."""

from lineage_pipeline.sdk.manifest import Format

FORMATS = (
    Format(
        name="powerbi",
        read="lineage_pipeline.formats.bi.powerbi:read",
        precision=1.0,
        suffixes=(".tmdl", ".bim", ".pbir"),
        path_pattern=r"\.report/(?:definition/(?:.*/)?)?(?:report|reportextensions|page|visual)\.json$",
        without_data="lineage_pipeline.formats.bi.powerbi.withholding:model_without_data",
        has_dialect=False,
    ),
)
