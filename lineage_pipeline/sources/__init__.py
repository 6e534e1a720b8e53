"""One package for each kind of system that holds code."""
