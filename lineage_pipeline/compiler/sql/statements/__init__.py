"""Single statements. Their heads and options vary too much for one grammar, so most are read from tokens."""
