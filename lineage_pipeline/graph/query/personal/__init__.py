"""Personal data: where it is declared or likely, and where it flows."""
