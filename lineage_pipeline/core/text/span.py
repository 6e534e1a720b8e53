"""Where something is written in a file."""

from msgspec import Struct


class Span(Struct, frozen=True, order=True, array_like=True, omit_defaults=True, gc=False):
    """A stretch of a file. Lines count from 1, and so do positions, in characters of the decoded line.

    `end_position` is just past the last character: in `SELECT id`, `id` is `Span(1, 8, 1, 10, verbatim=True)`.
    A `verbatim` span holds the very characters that were read, so they can be edited there. Any other span is where
    they were generated, such as a template's tag. With no `position`, only the line is known: `Span(7)`.
    `file` is a path from the source's root, or empty for the file whose lines the surrounding steps cite.

    Text that is put in from elsewhere has two places. In `f"SELECT * FROM {TABLE}"` the table's span is that of
    `{TABLE}`, which evidence cites, and it is `copied_from` the constant's string, where its name can be edited.

    A name `is_listed` if a template took it from a table's list of columns, so that it follows a rename as a star does.
    """

    line: int
    position: int = 0
    end_line: int = 0
    end_position: int = 0
    verbatim: bool = False
    file: str = ""
    copied_from: tuple["Span", ...] = ()  # One at most. None could not be sorted among spans.
    is_listed: bool = False

    @staticmethod
    def of_name(name: str, line: int, position: int, file: str = "") -> "Span":
        """The span of a name that is written out at this position."""
        return Span(line, position, line, position + len(name), True, file)

    @property
    def spelling(self) -> "Span":
        """Where a reference to the name in this span lies."""
        return self.copied_from[0] if self.copied_from else self

    def cited_at(self, use: "Span") -> "Span":
        """The span of this text where it is put in at `use`."""
        spelling = self.spelling
        copied_from = (spelling,) if spelling.verbatim else ()
        return Span(
            use.line, use.position, use.end_line, use.end_position, False, use.file, copied_from, self.is_listed
        )

    def generated(self) -> "Span":
        """The same place, for text that comes from it but is not spelled there."""
        return Span(self.line, self.position, self.end_line, self.end_position, False, self.file)

    def through(self, last: "Span") -> "Span":
        """From the start of this span to the end of `last`, if that lies further on in the same file."""
        is_further = (last.end_line, last.end_position) > (self.end_line, self.end_position)
        if not (self.position and is_further and last.file == self.file):
            return self.generated()
        return Span(self.line, self.position, last.end_line, last.end_position, False, self.file)
