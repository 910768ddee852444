"""Wilson's 95% interval for a rate."""

import numpy as np

Z = 1.959964


def wilson(rate: np.ndarray | float, count: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    with np.errstate(invalid="ignore", divide="ignore"):
        weight = Z**2 / np.asarray(count, float)
        centre = (rate + weight / 2) / (1 + weight)
        half_width = np.sqrt(weight * (rate * (1 - rate) + weight / 4)) / (1 + weight)
    return np.where(rate == 0, 0, centre - half_width), np.where(rate == 1, 1, centre + half_width)
