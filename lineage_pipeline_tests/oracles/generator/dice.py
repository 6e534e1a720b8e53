"""Seeded choices."""

from random import Random


class Dice(Random):
    def chance(self, probability):
        return self.random() < probability

    def weighted(self, weights):
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, options, most):
        """At least one, in a random order."""
        return self.sample(options, self.randint(1, min(most, len(options))))
