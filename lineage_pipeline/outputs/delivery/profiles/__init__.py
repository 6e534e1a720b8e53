"""One profile for each catalog: the form in which it takes events, and how it is told of a removal."""

from lineage_pipeline.outputs.delivery.profiles.datahub import DataHub
from lineage_pipeline.outputs.delivery.profiles.marquez import Marquez
from lineage_pipeline.outputs.delivery.profiles.openmetadata import OpenMetadata
from lineage_pipeline.outputs.delivery.profiles.profile import Profile
from lineage_pipeline.outputs.delivery.profiles.rentgen import Rentgen
from lineage_pipeline.outputs.delivery.profiles.static import Static

PROFILES: dict[str, Profile] = {
    "static": Static(),
    "marquez": Marquez(),
    "datahub": DataHub(),
    "openmetadata": OpenMetadata(),
    "rentgen": Rentgen(),
}
