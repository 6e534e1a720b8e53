import sys

from lineage_pipeline.sdk.testing.__main__ import main

sys.exit(main())
