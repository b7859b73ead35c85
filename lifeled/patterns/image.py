"""Picture files, read by Pillow: a pixel a cell."""

import io
import math
import re
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from lifeled.life.board import MAX_SIDE
from lifeled.patterns.draft import Draft
from lifeled.patterns.lif import numbers_in
from lifeled.patterns.pattern import MAX_PIXELS
from lifeled.patterns.place import scaled_down

_FORMATS = ("PNG", "GIF", "PPM", "BMP", "JPEG", "TIFF", "WEBP")  # PPM is PBM and PGM too
_SMALLEST_WITH_BACKGROUND = 5  # pixels a side; a smaller picture may be mostly cells
_TOO_LARGE = f"the picture has more than {MAX_PIXELS:,} pixels", "make it smaller first"
_Cells = NDArray[np.bool_]


def read_image(data: bytes, draft: Draft) -> None:
    _take_pixels(_live_pixels(*_decode(data, draft), draft), draft)


def _take_pixels(alive: _Cells, draft: Draft) -> None:
    if not alive.any():
        raise draft.error("the picture is all one color, so it has no cells", "draw dark cells on white")
    if np.count_nonzero(alive) > draft.max_cells:
        alive = scaled_down(alive, MAX_SIDE, MAX_SIDE)
        draft.warn(f"the picture has over {draft.max_cells:,} cells", f"it was scaled down to {MAX_SIDE}")
    draft.points, draft.is_picture = np.argwhere(alive)[:, ::-1], True


def _decode(data: bytes, draft: Draft) -> tuple[NDArray[np.uint8], bool]:
    """Return the picture as RGBA, and whether it was a PBM. Its size is checked first."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            is_pbm = (image.format, image.mode) == ("PPM", "1")
            if image.mode.startswith(("I", "F")):  # converting would clip these to 8 bits
                levels = np.asarray(image, np.float32)
                image = Image.fromarray((levels * (255 / max(levels.max(), 1))).astype(np.uint8))
            return np.asarray((ImageOps.exif_transpose(image) or image).convert("RGBA")), is_pbm
    except Image.DecompressionBombError:
        raise draft.error(*_TOO_LARGE) from None
    except Exception:  # Pillow's readers raise all kinds of error on damaged files
        raise draft.error("this picture file is damaged or cut short", "save it again, as PNG") from None


def _live_pixels(pixels: NDArray[np.uint8], is_pbm: bool, draft: Draft) -> _Cells:
    """Cells are dark on a light or clear background, or else unlike a dark or colored one."""
    is_opaque, colors = pixels[..., 3] >= 128, pixels[..., :3]
    if is_opaque.all():
        return _unlike_background(colors, is_pbm, draft)
    # A screenshot of a window has its own background, within round corners and a clear margin.
    box = np.ix_(is_opaque.any(axis=1), is_opaque.any(axis=0))
    shown = is_opaque[box]
    is_window = min(shown.shape) >= _SMALLEST_WITH_BACKGROUND and shown.mean() >= 0.95
    if is_window and any(np.ptp(colors[..., channel][is_opaque]) >= 128 for channel in range(3)):
        alive: _Cells = _unlike_background(colors[box], is_pbm, draft) & shown
        return alive
    dark = ~_above_middle(np.where(is_opaque, colors.min(axis=2), 255))
    return dark if dark.any() else is_opaque


def _unlike_background(colors: NDArray[np.uint8], is_pbm: bool, draft: Draft) -> _Cells:
    dark = ~_above_middle(colors.min(axis=2))
    is_tiny = min(dark.shape) < _SMALLEST_WITH_BACKGROUND
    if is_tiny and dark.all() and np.ptp(colors, axis=(0, 1)).max() >= 128:
        raise draft.error("the picture is too small to show which color is the background", "make that white")
    if is_pbm or is_tiny or dark.mean() <= 0.5:
        return dark
    if _border(dark).mean() >= 0.75:
        background = np.median(_border(colors), axis=0).astype(np.uint8)
        return _above_middle((np.maximum(colors, background) - np.minimum(colors, background)).max(axis=2))
    draft.warn("the picture is mostly dark, and its dark pixels were taken as live cells", "invert it if not")
    return dark


def _border(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _above_middle(levels: NDArray[np.uint8]) -> _Cells:
    """Return the lighter pixels. Where there is little contrast, they are those lighter than mid-gray."""
    low, high = int(levels.min()), int(levels.max())
    above: _Cells = levels > ((low + high) // 2 if high - low >= 32 else 127)
    return above


def read_plain_image(lines: list[str], draft: Draft) -> None:
    """Read a PBM, PGM or PPM that is written as text. Pillow would pass over any pixels too many."""
    text = " ".join(line.partition("#")[0] for line in lines)
    kind, width, height, text = [*text.upper().split(None, 3), ""][:4]
    if stranger := re.search(r"[^01\s]" if kind == "P1" else r"[^0-9\s]|[0-9]{6}", text):
        raise draft.unexpected(stranger[0], "a picture's values", "save it again, as PNG")
    values = numbers_in(text.replace("0", "0 ").replace("1", "1 ") if kind == "P1" else text, 1)[:, 0]
    shape = int(height[:10]), int(width[:10]), 3 if kind == "P3" else 1
    if shape[0] * shape[1] > MAX_PIXELS:
        raise draft.error(*_TOO_LARGE)
    if (stated := math.prod(shape)) != (found := len(values) - (kind != "P1")):
        cause = f"the picture's size calls for {stated:,} values, not {found:,}"
        raise draft.error(cause, "mend one of them")
    levels = values ^ 1 if kind == "P1" else values[1:]
    levels *= 255
    levels //= 1 if kind == "P1" else max(values[0], 1)
    colors = levels.clip(max=255, out=levels).astype(np.uint8).reshape(shape)
    del values, levels
    _take_pixels(_unlike_background(colors, kind == "P1", draft), draft)
