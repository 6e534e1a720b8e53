"""The codes that a package stores, by the names that its designer shows."""

from enum import StrEnum


class SourceAccess(StrEnum):
    """`AccessMode` of a source."""

    NAME = "0"
    NAME_FROM_VARIABLE = "1"
    SQL_COMMAND = "2"
    SQL_COMMAND_FROM_VARIABLE = "3"


class DestinationAccess(StrEnum):
    """`AccessMode` of a destination."""

    NAME = "0"
    NAME_FROM_VARIABLE = "1"
    SQL_COMMAND = "2"
    FAST_LOAD = "3"
    FAST_LOAD_FROM_VARIABLE = "4"


class AggregationType(StrEnum):
    GROUP_BY = "0"
    COUNT = "1"
    COUNT_ALL = "2"
    COUNT_DISTINCT = "3"
    SUM = "4"
    AVG = "5"
    MIN = "6"
    MAX = "7"


class DimensionColumn(StrEnum):
    """`ColumnType` of a slowly changing dimension's input."""

    OTHER = "0"
    KEY = "1"
    CHANGING = "2"
    HISTORICAL = "3"
    FIXED = "4"


class FileNameRetrieval(StrEnum):
    """What a loop over files gives its variable."""

    FULLY_QUALIFIED = "0"
    NAME_AND_EXTENSION = "1"
    NAME_ONLY = "2"


class SqlSource(StrEnum):
    """Where a SQL task has its statement."""

    DIRECT_INPUT = "DirectInput"
    FILE_CONNECTION = "FileConnection"
    VARIABLE = "Variable"


class FileOperation(StrEnum):
    """Those of a file system task that move data."""

    COPY_FILE = "CopyFile"
    COPY_DIRECTORY = "CopyDirectory"
    MOVE_FILE = "MoveFile"
    MOVE_DIRECTORY = "MoveDirectory"
    RENAME_FILE = "RenameFile"


TRUE = ("True", "-1")  # Packages from before 2012 have the number.
