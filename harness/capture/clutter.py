"""A busy page to put round a code: panels, rings and lines of text."""

from functools import cache

import cv2
import numpy as np

from harness.types import Luma

_SIDE_PX = 1024


@cache
def clutter() -> Luma:
    rng = np.random.default_rng(0)
    page = np.full((_SIDE_PX, _SIDE_PX), 200, np.uint8)
    for index in range(240):
        x, y = rng.integers(-50, _SIDE_PX, 2).tolist()
        width, height, grey = rng.integers([20, 20, 0], [160, 160, 256]).tolist()
        if index < 90:
            cv2.rectangle(page, (x, y), (x + width, y + height), (grey,), cv2.FILLED)
        elif index < 110:
            cv2.circle(page, (x, y), width // 3, (grey,), 6, cv2.LINE_AA)
        else:
            word = rng.integers(ord("a"), ord("z"), 9, np.uint8).tobytes().decode()
            cv2.putText(
                page, word, (x, y), cv2.FONT_HERSHEY_SIMPLEX, height / 120, (grey // 3,), 2, cv2.LINE_AA
            )
    page.setflags(write=False)
    return page
