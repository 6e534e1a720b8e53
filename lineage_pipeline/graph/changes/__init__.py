"""What differs between two scans, and whether that breaks anything."""
