"""`python -m lineage_pipeline` is the `lineage` command."""

import sys

from lineage_pipeline.cli import main

sys.exit(main())
