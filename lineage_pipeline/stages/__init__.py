"""One module or package for each asset. Dagster, the command line and the Python API all call these."""
