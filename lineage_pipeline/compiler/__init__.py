"""From SQL text to plans, and from plans and schemas to edges."""
