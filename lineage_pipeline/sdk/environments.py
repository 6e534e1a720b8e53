"""Tells production from staging and development, by the words in a name or a path."""

from lineage_pipeline.compiler.identity.environments import Environment, environment_of, words_in

__all__ = ["Environment", "environment_of", "words_in"]
