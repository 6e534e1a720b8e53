"""Declares the files that describe datasets and runs, and hold no code."""

from lineage_pipeline.sdk.manifest import ContentTest, Format

FORMATS = (
    Format(
        name="csv",
        read="lineage_pipeline.formats.metadata.csv_file:read",
        suffixes=(".csv", ".tsv"),
        uses_tree=False,
        has_dialect=False,
    ),
    Format(
        name="csv_with_header",
        read="lineage_pipeline.formats.metadata.csv_file:read_with_header",
        uses_tree=False,
        has_dialect=False,
    ),
    Format(name="schema", read="lineage_pipeline.formats.metadata.schema_file:read", uses_tree=False),
    Format(name="records", read="lineage_pipeline.formats.metadata.records:read"),
    Format(
        name="run_events",
        read="lineage_pipeline.formats.metadata.run_events:read",
        content=ContentTest(
            r'(?s)\A(?=.*?"eventTime"\s*:)(?=.*?"eventType"\s*:)', suffixes=(".ndjson", ".jsonl", ".json")
        ),
        uses_tree=False,
        has_dialect=False,
    ),
)

# A sweep stores these in a file's place, and no setting can name them.
# The first is what a model made of a file; the second is code from a service, read at once so as not to store it.
MODEL_ANSWERS = Format(name="model", read="lineage_pipeline.formats.metadata.model_answers:read")
STORED_FACTS = Format(name="read already", read="lineage_pipeline.formats.metadata.read_already:read", uses_tree=False)
