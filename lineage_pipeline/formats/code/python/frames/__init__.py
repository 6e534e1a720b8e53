"""DataFrames and their columns: pandas, polars, Spark and Snowpark."""
