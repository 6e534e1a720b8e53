"""Reads the SQL that a script prints or puts in a file, and is not seen to run. Its caller or a later script does."""

from lineage_pipeline.formats.code.shell.state import Shell
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql, was_run
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.sql.detection import find_statement

_NOT_RUN = Basis(Confidence.SPECULATIVE, "the script makes this SQL, and nothing is seen to run it")


def read_unrun_sql(recorder: Recorder, shell: Shell) -> None:
    """In a script that runs SQL too, a single printed line is taken for a message."""
    printed = (text for text in shell.printed if "\n" in text.strip() or not recorder.sql_lines)
    own = (text for text in (*shell.written.values(), *printed) if text.main_file() == recorder.tree.path)
    for text in [text for text in own if is_sql(text) and not was_run(text, recorder)]:
        if (start := find_statement(text)) is not None:
            place = text.place_at(start)
            recorder.report(place, GapCode.DYNAMIC_SQL, "the script makes SQL here, and nothing is seen to run it")
            SqlRunner(recorder, place).run(text.weakened(_NOT_RUN))
