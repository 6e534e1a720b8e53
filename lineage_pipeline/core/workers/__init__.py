"""Worker pools, which run tasks from bytes to bytes in separate processes or in this one."""
