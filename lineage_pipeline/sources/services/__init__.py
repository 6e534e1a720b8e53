"""Schedulers, loaders, BI services and wikis. A connector only lists objects and reads them: as code, or as records."""
