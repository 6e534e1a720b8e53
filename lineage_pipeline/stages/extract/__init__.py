"""The asset `extracted_facts`: each file as units of steps, whose names are still as written."""
