"""The models and reports of BI tools."""
