from lineage_pipeline.sdk.testing import Case, load_cases  # noqa: F401
from lineage_pipeline_tests.cases import DATA  # noqa: F401
