"""The persistent store: the work queue, the cache and the stages' results. It never holds unmasked text."""
