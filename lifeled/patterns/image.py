"""Picture files, read by Pillow: a pixel a cell."""

import io
import re
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from lifeled.life.board import MAX_SIDE
from lifeled.patterns.draft import Draft
from lifeled.patterns.pattern import MAX_PIXELS
from lifeled.patterns.place import scaled_down

_FORMATS = ("PNG", "GIF", "PPM", "BMP", "JPEG", "TIFF", "WEBP")  # PPM is PBM and PGM too
_SMALLEST_WITH_BACKGROUND = 5  # pixels a side; a smaller picture may be mostly cells
_Cells = NDArray[np.bool_]


def read_image(data: bytes, draft: Draft) -> None:
    image, is_pbm = _decode(data, draft)
    alive = _live_pixels(image, is_pbm, draft)
    if not alive.any():
        raise draft.error("the picture is all one color, so it has no cells", "draw dark cells on white")
    draft.is_picture = True
    points = np.argwhere(alive)[:, ::-1].astype(np.int64)
    if len(points) > draft.max_cells:
        points = scaled_down(points - points.min(axis=0), MAX_SIDE, MAX_SIDE)
        draft.warn(f"the picture has over {draft.max_cells:,} cells", f"it was scaled down to {MAX_SIDE}")
    draft.points = points


def _decode(data: bytes, draft: Draft) -> tuple[Image.Image, bool]:
    """Return the picture as RGBA, and whether it was a PBM. Its size is checked first."""
    too_large = draft.error(f"the picture has more than {MAX_PIXELS:,} pixels", "make it smaller first")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height <= MAX_PIXELS:
                is_pbm = (image.format, image.mode) == ("PPM", "1")
                if image.mode.startswith(("I", "F")):  # converting would clip these to 8 bits
                    levels = np.asarray(image, np.float32)
                    image = Image.fromarray((levels * (255 / max(levels.max(), 1))).astype(np.uint8))
                return (ImageOps.exif_transpose(image) or image).convert("RGBA"), is_pbm
    except Image.DecompressionBombError:
        pass
    except Exception:  # Pillow's readers raise all kinds of error on damaged files
        raise draft.error("this picture file is damaged or cut short", "save it again, as PNG") from None
    raise too_large


def _live_pixels(image: Image.Image, is_pbm: bool, draft: Draft) -> _Cells:
    """Cells are dark on a light or clear background, or else unlike a dark or colored one."""
    pixels = np.asarray(image)
    is_opaque, colors = pixels[..., 3] >= 128, pixels[..., :3]
    if is_opaque.all():
        return _unlike_background(colors, is_pbm, draft)
    # A screenshot of a window has its own background, within round corners and a clear margin.
    box = np.ix_(is_opaque.any(axis=1), is_opaque.any(axis=0))
    shown = is_opaque[box]
    is_window = min(shown.shape) >= _SMALLEST_WITH_BACKGROUND and shown.mean() >= 0.95
    if is_window and _has_contrast(colors[is_opaque]):
        alive: _Cells = _unlike_background(colors[box], is_pbm, draft) & shown
        return alive
    dark = ~_above_middle(np.where(is_opaque, colors.min(axis=2), 255))
    return dark if dark.any() else is_opaque


def _unlike_background(colors: NDArray[np.uint8], is_pbm: bool, draft: Draft) -> _Cells:
    dark = ~_above_middle(colors.min(axis=2))
    is_tiny = min(dark.shape) < _SMALLEST_WITH_BACKGROUND
    if is_tiny and dark.all() and _has_contrast(colors.reshape(-1, 3)):
        raise draft.error("the picture is too small to show which color is the background", "make that white")
    if is_pbm or is_tiny or dark.mean() <= 0.5:
        return dark
    if _border(dark).mean() >= 0.75:
        background = np.median(_border(colors), axis=0).astype(np.uint8)
        return _above_middle((np.maximum(colors, background) - np.minimum(colors, background)).max(axis=2))
    draft.warn("the picture is mostly dark, and its dark pixels were taken as live cells", "invert it if not")
    return dark


def _has_contrast(colors: NDArray[np.uint8]) -> bool:
    return bool(np.ptp(colors, axis=0).max() >= 128)


def _border(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _above_middle(levels: NDArray[np.uint8]) -> _Cells:
    """Return the lighter pixels. Where there is little contrast, they are those lighter than mid-gray."""
    low, high = int(levels.min()), int(levels.max())
    above: _Cells = levels > ((low + high) // 2 if high - low >= 32 else 127)
    return above


def read_plain_image(text: str, draft: Draft) -> None:
    """Read a PBM, PGM or PPM that is written as text. Pillow would pass over any pixels too many."""
    kind, width, height, values = [*re.sub("#.*", "", text).upper().split(None, 3), ""][:4]
    values = " ".join("".join(values.split())) if kind == "P1" else values
    stated = int(width[:10]) * int(height[:10]) * (3 if kind == "P3" else 1)
    found = len(values.split()) - (kind != "P1")
    if stated != found and int(width[:10]) * int(height[:10]) <= MAX_PIXELS:
        raise draft.error(
            f"the picture's size calls for {stated:,} values, not {found:,}", "mend one of them"
        )
    read_image(f"{kind} {width} {height} {values}\n".encode(errors="replace"), draft)
