import os

import pytest

from lineage_pipeline.core.workers.aside import aside


def test_work_is_done_in_a_copy_and_its_error_is_raised_here():
    with aside(os.getpid, int, wanted=True) as in_a_copy, aside(os.getpid, int, wanted=False) as here:
        assert (in_a_copy() != os.getpid(), here()) == (True, os.getpid())
    with aside(lambda: int("x"), int, wanted=True) as result, pytest.raises(ValueError, match="invalid literal"):
        result()
