"""How long to wait before trying again."""


def backed_off(seconds: float, faults: int, most: float, doublings: int = 4) -> float:
    """`seconds`, doubled for each fault in a row, up to that many times and up to `most`."""
    return min(seconds * 2.0 ** min(faults, doublings), max(seconds, most))
