"""Makes a generation from a graph that is held whole, such as an imported one."""

from lineage_pipeline.core.model.redacted_graph import RedactedGraph
from lineage_pipeline.graph.query.personal.spread import facts_by_dataset, personal_columns
from lineage_pipeline.graph.store.generation import Generation


def generation_of(redacted: RedactedGraph) -> Generation:
    return Generation.of(redacted, personal_columns(facts_by_dataset(redacted.graph)))
