"""The readers, by family, and the choice among them. `registry` lists them."""
