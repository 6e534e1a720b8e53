"""The jobs of graphical ETL tools."""
