"""SQL text to plans. All that imports sqlglot is here."""
