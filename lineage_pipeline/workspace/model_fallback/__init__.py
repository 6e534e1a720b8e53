"""The model fallback: asks a language model about files that no parser can read."""
