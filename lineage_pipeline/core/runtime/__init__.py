"""What a stage runs with: a queue, a cache, workers, limits, a progress display and a clock."""
