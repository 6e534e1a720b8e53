"""The release number, which also keys every cache entry."""

VERSION = "0.2.0"
