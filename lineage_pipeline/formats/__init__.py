"""One package for each format, and the choice among them. `registry` lists them."""
