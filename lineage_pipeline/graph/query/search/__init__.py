"""Search by words, and by meaning where a model is set."""
