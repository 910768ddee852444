import cv2
import numpy as np
import pytest
import segno
from skimage import data

PAYLOAD = b"https://example.org/abc"


@pytest.fixture(scope="session")
def picture_with():
    """Draws codes at the given corners on a photo, without any of the product's code."""

    def draw(*quads, size=(640, 480), payload=PAYLOAD, margin=3, **options):
        picture = cv2.resize(cv2.cvtColor(data.rocket(), cv2.COLOR_RGB2GRAY), size) // 2 + 100
        matrix = np.array(segno.make_qr(payload, **options).matrix, np.uint8)
        for quad in np.array(quads, np.float32):
            cell = int(np.clip(np.ptp(quad, axis=0).max() / len(matrix) + 1, 2, 30))
            symbol = np.kron(235 - 215 * np.pad(matrix, margin), np.ones((cell, cell), np.uint8))
            square = (np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * len(matrix) + margin) * cell
            pose = cv2.getPerspectiveTransform(square - 0.5, quad - 0.5)
            cv2.warpPerspective(symbol, pose, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
        return picture

    return draw
