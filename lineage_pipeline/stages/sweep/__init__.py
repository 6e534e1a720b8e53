"""The asset `swept_objects`: the format and the content hash of each queued object."""
