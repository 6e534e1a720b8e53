"""Declares the BI tools."""

from lineage_pipeline.sdk.manifest import ContentTest, Format, Packing

LOOKML_SQL = r"\bsql\w*:((?:[^;]++|;(?!;))*+)"

FORMATS = (
    Format(
        name="powerbi",
        read="lineage_pipeline.formats.bi.powerbi:read",
        precision=1.0,
        suffixes=(".tmdl", ".bim", ".pbir", ".pbix", ".pbit"),
        packing=Packing((".pbix", ".pbit"), "lineage_pipeline.formats.bi.powerbi.packed.unpacking:unpack"),
        path_pattern=r"\.report/(?:definition/(?:.*/)?)?(?:report|reportextensions|page|visual)\.json$",
        content=ContentTest(r"\A\s*(?://.*\s*)*+\{", suffixes=(".xmla", ".tmsl", ".asdatabase")),
        packages=("lineage_pipeline.formats.bi.powerbi", "lineage_pipeline.formats.bi.mdx"),
        without_data="lineage_pipeline.formats.bi.powerbi.withholding:model_without_data",
        has_dialect=False,
    ),
    Format(
        name="powerbi_dataflow",
        read="lineage_pipeline.formats.bi.powerbi.dataflows:read",
        without_data="lineage_pipeline.formats.bi.powerbi.withholding:dataflow_without_data",
        precision=1.0,
        path_pattern=r"\.dataflow/mashup\.pq$",
        content=ContentTest(r'"pbi:mashup"\s*:|"pbi:refreshPolicy"\s*:', suffixes=(".json",)),
        packages=("lineage_pipeline.formats.bi.powerbi", "lineage_pipeline.formats.bi.mdx"),
        has_dialect=False,
    ),
    Format(
        name="tableau",
        read="lineage_pipeline.formats.bi.tableau:read",
        read_late="lineage_pipeline.formats.bi.tableau.published:read_late",
        precision=1.0,
        suffixes=(".twb", ".twbx", ".tds", ".tdsx"),
        packing=Packing((".twbx", ".tdsx"), "lineage_pipeline.formats.bi.tableau.document:unpack"),
        has_dialect=False,
    ),
    Format(
        name="lookml",
        read="lineage_pipeline.formats.bi.looker:read",
        read_late="lineage_pipeline.formats.bi.looker:read_late",
        precision=1.0,
        suffixes=(".lkml", ".lookml"),
        sql_pattern=LOOKML_SQL,
    ),
    Format(
        name="ssas",
        read="lineage_pipeline.formats.bi.ssas:read",
        precision=1.0,
        content=ContentTest(
            r"schemas\.microsoft\.com/analysisservices/2003/engine",
            suffixes=(".cube", ".dim", ".dsv", ".ds", ".partitions", ".role", ".dmm", ".xmla", ".asdatabase"),
        ),
        packages=tuple(f"lineage_pipeline.formats.bi.{name}" for name in ("ssas", "mdx", "powerbi")),
        has_dialect=False,
    ),
    Format(
        name="ssrs",
        read="lineage_pipeline.formats.bi.ssrs:read",
        read_late="lineage_pipeline.formats.bi.ssrs.late_queries:read_late",
        precision=1.0,
        suffixes=(".rdl", ".rdlc", ".rsd"),
        content=ContentTest(r"<(?:RptDataSource|DataSourceDefinition)\b", suffixes=(".rds", ".rsds")),
        packages=tuple(f"lineage_pipeline.formats.bi.{name}" for name in ("ssrs", "mdx", "powerbi")),
        has_dialect=False,
    ),
)
