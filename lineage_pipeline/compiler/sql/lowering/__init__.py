"""From sqlglot's syntax trees to plans: queries, and the statements that change rows."""
