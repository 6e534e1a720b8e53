"""The language that every format is lowered to: units of steps, over relations, over expressions."""
