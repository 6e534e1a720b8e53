"""How much to generate. ORACLE_EXAMPLES=5000 runs that many examples in each test; ORACLE_SEED starts elsewhere."""

import os
from math import ceil


def seeds(examples, per_seed):
    first = int(os.environ.get("ORACLE_SEED", 0))
    return range(first, first + ceil(int(os.environ.get("ORACLE_EXAMPLES", examples)) / per_seed))
