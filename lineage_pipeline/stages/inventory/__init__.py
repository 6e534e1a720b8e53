"""The asset `source_inventory`: what a source holds, and what of it is new or changed."""
