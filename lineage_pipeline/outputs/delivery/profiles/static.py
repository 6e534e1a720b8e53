"""JobEvents and DatasetEvents, as the specification has them."""

from collections.abc import Iterable, Iterator

from lineage_pipeline.outputs.delivery.profiles.profile import Profile, Shaped, node_of, side_of
from lineage_pipeline.outputs.openlineage.spec import Json


class Static(Profile):
    endpoint = "api/v1/lineage"

    def shaped(self, events: Iterable[Json]) -> Iterator[Shaped]:
        for event in events:
            side = side_of(event)
            yield Shaped(side, node_of(event[side]), event)

    def removal(self, event: Json) -> Json:
        """No event deletes a job or a dataset, so each of its facets is deleted."""
        side = side_of(event)
        facets = {key: facet | {"_deleted": True} for key, facet in event[side]["facets"].items()}
        removal = event | {side: event[side] | {"facets": facets}}
        return removal | {"inputs": [], "outputs": []} if side == "job" else removal
