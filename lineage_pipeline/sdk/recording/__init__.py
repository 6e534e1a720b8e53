"""Gathers a file's jobs, their steps and the lines that they cite, with secrets masked."""
