"""Airflow 2 and 3. A DAG is a job that schedules its tasks, and each task is a job."""
