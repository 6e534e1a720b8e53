"""All that imports Dagster: assets, jobs, the resource behind them, and the instance that they run on."""
