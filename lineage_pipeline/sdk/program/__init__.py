"""What the readers of programs and of ETL tools share: strings that know their lines, jobs, frames and SQL."""
