"""What outlives a process: the queue, the cache and the stages' results. It never holds a file's text."""
