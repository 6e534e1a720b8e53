"""The readers, by family, and the choice among them. Each family's `manifest.py` declares its formats."""
