"""What a format is written with. Built-in formats and plug-ins use the same parts."""
