"""The HTTP client for the services that are configured in `lineage.yaml`."""
