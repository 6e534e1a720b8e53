"""Text and its places: bytes to characters, and characters back to lines and positions in a file."""
