"""Connectors for schedulers, loaders, BI services and wikis. Each returns its objects as code or as records."""
