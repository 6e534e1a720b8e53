"""Says whether a measured figure meets its goal."""


def verdict(what: str, value: float, least: float = 0, most: float = float("inf")) -> None:
    goal = f"at least {least:.3g}" if least else f"at most {most:.4g}"
    print(f"{what}: {value:.2f}, of {goal}: {'met' if least <= value <= most else 'NOT MET'}", flush=True)
