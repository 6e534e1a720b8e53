"""One driver, and one package for each of the seven assets."""
