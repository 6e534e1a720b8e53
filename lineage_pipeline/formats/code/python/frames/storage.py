"""Where a value in code reads from or writes to: a path, an open file or a buffer."""

from msgspec.structs import replace

from lineage_pipeline.formats.code.python.values import Call, Unknown, Value, frames_in, listed, options_of
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.files.no_data import is_bookkeeping, may_be_bookkeeping
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_BUFFERS = ("StringIO", "BytesIO", "NamedTemporaryFile", "TemporaryFile", "SpooledTemporaryFile", "mkstemp")
THROUGH_VALUES = "the data passes through code whose columns are not followed"


def buffer_of(value: Value) -> Unknown | None:
    return value.link(*_BUFFERS) if isinstance(value, Unknown) else None


def exact_frame(value: Value) -> Frame | None:
    """The frame whose rows a value holds as they are."""
    holder = buffer if (buffer := buffer_of(value)) and buffer.frames else value
    is_exact = getattr(holder, "is_exact", False) and len(holder.frames) == 1
    return holder.frames[0] if is_exact else None


def frame_of(value: Value, call: Call, reason: str = THROUGH_VALUES) -> Frame:
    """Any value as rows."""
    return exact_frame(value) or call.relational.opaque(frames_in([buffer_of(value), value]), reason)


def holds_data(value: Value) -> bool:
    return buffer_of(value) is not None or (isinstance(value, Unknown) and value.is_exact)


def read_from(value: Value, call: Call) -> Frame:
    """One path or several, or data that is in memory already."""
    call = _where_named(value, call)
    frames = [
        call.recorder.needs(frame_of(given, call)) if holds_data(given) else call.transfers.read(end_of(given, call))
        for option in options_of(value)
        for given in listed(option) or [Unknown("path")]
    ]
    return call.relational.union(frames)


def _where_named(path: Value, call: Call) -> Call:
    """A helper in another file is cited at the call that gives it the path."""
    own = call.recorder.tree.path
    text = path.path_text if isinstance(path, Unknown) else path
    if call.place.file == own or not isinstance(text, Text):
        return call
    files = {span.spelling.file for _, span in text.runs}
    is_from_caller = call.recorder.received is not None and call.place.file not in files
    return replace(call, place=call.recorder.here(call.machine.own_line)) if own in files or is_from_caller else call


def end_of(value: Value, call: Call) -> End:
    return value.sink if isinstance(value, Unknown) and value.sink else call.transfers.file(call.as_text(value))


def write_to(value: Value, frame: Frame, call: Call, mode: WriteMode = WriteMode.OVERWRITE) -> Value:
    """With no path, the rows come back as text."""
    if value is None:
        return Unknown("data", frames=(frame,), is_exact=True)
    call = _where_named(value, call)
    for option in options_of(value):
        if buffer := buffer_of(option):
            buffer.frames, buffer.is_exact = (frame,), True
        elif option is not None and not (isinstance(option, Unknown) and option.name in ("stdout", "stderr")):
            call.transfers.write(end_of(option, call), frame, mode)
    return None


def send(value: Value, target: End, call: Call) -> None:
    """Data of any shape."""
    if frame := exact_frame(value):
        call.transfers.deliver(target, frame)
    else:
        frames = frames_in([buffer_of(value), value]) + call.recorder.frames_in_text(value)
        call.transfers.pour(target, frames, THROUGH_VALUES)


def send_unless_note(value: Value, target: End, call: Call) -> None:
    """A file such as `metadata.json` is a note on a run, unless it gets a dataset's rows."""
    has_rows = bool(frames_in([buffer_of(value), value]) or call.recorder.frames_in_text(value))
    is_note = is_bookkeeping(target.key) if has_rows else may_be_bookkeeping(target.key)
    if not is_note:
        send(value, target, call)
