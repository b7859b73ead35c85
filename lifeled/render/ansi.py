"""A picture as terminal text. A character is two pixels, one above the other, so cells look square."""

import numpy as np
from numpy.typing import NDArray

_MAX_SCALE = 4
_UNLIT = 22


def leds_per_pixel(width: int, height: int, columns: int, rows: int, half_blocks: bool) -> int:
    """Return how many LEDs, across and down, must share a pixel in this window: 1 if all fit."""
    scale = 1 if half_blocks else 2
    return max(-(-width // max(1, columns // scale)), -(-height // max(1, 2 * rows // scale)))


def fit(picture: NDArray[np.uint8], columns: int, rows: int, half_blocks: bool) -> NDArray[np.uint8]:
    """Return pixels for a window. Where LEDs must share one, the brightest shows, so none is lost."""
    height, width, _ = picture.shape
    picture = np.maximum(picture, _UNLIT)
    scale = min(columns // width, 2 * rows // height, _MAX_SCALE)
    if scale < (smallest := 1 if half_blocks else 2):
        scale = smallest
        shared = leds_per_pixel(width, height, columns, rows, half_blocks)
        padded = np.pad(picture, ((0, -height % shared), (0, -width % shared), (0, 0)))
        picture = padded.reshape(len(padded) // shared, shared, -1, shared, 3).max(axis=(1, 3))
    elif not half_blocks:
        scale -= scale % 2
    pixels = picture.repeat(scale, axis=0).repeat(scale, axis=1)
    if half_blocks and scale >= 3:
        pixels[scale - 1 :: scale] = pixels[:, scale - 1 :: scale] = 0
    return np.pad(pixels, ((0, len(pixels) % 2), (0, 0), (0, 0)))


def to_lines(pixels: NDArray[np.uint8], true_color: bool) -> list[str]:
    wide = pixels.astype(np.int32)
    if true_color:
        codes = wide[..., 0] << 16 | wide[..., 1] << 8 | wide[..., 2]
    else:  # the 6 x 6 x 6 cube that every color terminal has
        levels = np.where(wide < 48, 0, np.clip((wide - 35) // 40, 1, 5))
        codes = 16 + 36 * levels[..., 0] + 6 * levels[..., 1] + levels[..., 2]
    spelled = {
        code: f"2;{code >> 16};{code >> 8 & 255};{code & 255}m" if true_color else f"5;{code}m"
        for code in set(codes.reshape(-1).tolist())
    }
    lines = []
    for uppers, lowers in zip(codes[::2].tolist(), codes[1::2].tolist(), strict=True):
        parts, foreground, background = [], None, None
        for upper, lower in zip(uppers, lowers, strict=True):
            if lower != background:
                background = lower
                parts.append("\x1b[48;" + spelled[lower])
            if upper != lower and upper != foreground:
                foreground = upper
                parts.append("\x1b[38;" + spelled[upper])
            parts.append(" " if upper == lower else "\u2580")
        lines.append("".join(parts) + "\x1b[0m")
    return lines
