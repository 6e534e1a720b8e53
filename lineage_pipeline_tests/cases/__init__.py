"""Our own cases. `python -m lineage_pipeline.sdk.testing FILE` runs one file of them."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
