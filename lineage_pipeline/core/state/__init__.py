"""What outlives a process: the queue, the cache and the stages' results. It never holds unmasked text."""
