"""Files that deploy code, and so define its jobs: what runs, and with which arguments and environment."""
