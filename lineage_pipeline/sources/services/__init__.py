"""Warehouses and services. A connector only lists objects and reads them: as code, or as records."""
