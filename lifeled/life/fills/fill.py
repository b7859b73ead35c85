"""Random fills that a short code replays exactly.

Users keep these codes, so nothing here may change what an existing code gives. The cells come from
SHAKE-128, which is the same on every platform, and not from a random number generator. numpy is loaded only
when cells are drawn, because every command reads the settings, and they check fill codes.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lifeled.errors import LifeledError, quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SYMMETRIES = ("none", "mirror", "kaleidoscope", "rotate")
# A code names one of these. "cross" is a kaleidoscope without its diagonal mirrors.
_CODED_SYMMETRIES = (*SYMMETRIES, "cross")
SEED_BITS = 28

# Diagonal mirrors shorten a small board's life: the best 16x16 fills last 40 generations, not 100.
_EIGHTFOLD_SIDE = 32
_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no letter that reads as another
_LOOKALIKES = str.maketrans("OIL", "011")
_FIELD_BITS = (SEED_BITS, 8, 8, 8, 3)


class Recipe(NamedTuple):
    """Everything about a fill but its seed. A cell is alive with a chance of `threshold` in 256."""

    width: int
    height: int
    threshold: int
    symmetry: str = "none"

    def cells(self, seeds: Iterable[int]) -> "NDArray[np.bool_]":
        """Return one fill for each seed, indexed [fill, y * width + x]."""
        import hashlib

        import numpy as np

        size = self.width * self.height
        noise = b"".join(hashlib.shake_128(seed.to_bytes(4, "big")).digest(size) for seed in seeds)
        alive = np.frombuffer(noise, np.uint8).reshape(-1, size) < self.threshold
        if self.symmetry == "none":
            return alive
        return alive.take(_sources(self.width, self.height, self.symmetry), axis=1)


class Fill(NamedTuple):
    """One random fill of a board. The same recipe and seed always give the same cells."""

    recipe: Recipe
    seed: int

    @property
    def bits(self) -> int:
        from lifeled.life.arrays import to_bits

        return to_bits(self.recipe.cells([self.seed]))

    @property
    def code(self) -> str:
        """The code to replay it: eleven digits of seed, size, density and symmetry, and a check digit."""
        recipe, number = self.recipe, 0
        symmetry = _CODED_SYMMETRIES.index(recipe.symmetry)
        parts = (self.seed, recipe.width - 1, recipe.height - 1, recipe.threshold, symmetry)
        for part, bits in zip(parts, _FIELD_BITS, strict=True):
            number = number << bits | part
        digits = "".join(_DIGITS[number >> shift & 31] for shift in range(50, -1, -5))
        digits += _check_digit(digits)
        return f"{digits[:4]}-{digits[4:8]}-{digits[8:]}"


def threshold_for(percent: float) -> int:
    """Return a recipe's `threshold` for a density in percent."""
    return round(percent * 256 / 100)


def symmetry_for(asked: str, width: int, height: int) -> str:
    """Return a recipe's `symmetry`. On a small board, even the best eightfold fill is over in seconds."""
    return "cross" if asked == "kaleidoscope" and width == height < _EIGHTFOLD_SIDE else asked


def parse_fill_code(code: object) -> Fill:
    """Return the fill that `code` names, in any letter case, with or without its dashes."""
    digits = re.sub(r"[\s-]", "", str(code)[:100]).upper().translate(_LOOKALIKES)
    if re.fullmatch(f"[{_DIGITS}]{{12}}", digits) and digits[-1] == _check_digit(digits[:-1]):
        number, parts = 0, []
        for digit in digits[:-1]:
            number = number << 5 | _DIGITS.index(digit)
        for bits in reversed(_FIELD_BITS):
            number, part = divmod(number, 1 << bits)
            parts.append(part)
        symmetry, threshold, height, width, seed = parts
        if symmetry < len(_CODED_SYMMETRIES):
            return Fill(Recipe(width + 1, height + 1, threshold, _CODED_SYMMETRIES[symmetry]), seed)
    raise LifeledError(
        f"{quoted(code)} is not a fill code",
        "check it against the 12 letters and digits that the log or the status shows",
        "check its 12 letters and digits",
    )


def _check_digit(digits: str) -> str:
    # Odd weights, so that any one wrong digit changes the sum.
    return _DIGITS[sum((2 * place + 1) * _DIGITS.index(digit) for place, digit in enumerate(digits)) % 32]


@lru_cache(maxsize=4)
def _sources(width: int, height: int, symmetry: str) -> "NDArray[np.intp]":
    """Return, for each cell, the first cell that the symmetry ties it to."""
    import numpy as np

    index = np.arange(width * height, dtype=np.intp).reshape(height, width)
    if symmetry == "rotate":
        images = [np.rot90(index, turns) for turns in (range(4) if width == height else (0, 2))]
    else:
        images = [index, index[:, ::-1]]
        if symmetry in ("cross", "kaleidoscope"):
            images += [image[::-1] for image in images]
        if symmetry == "kaleidoscope" and width == height:
            images += [image.T for image in images]
    first: NDArray[np.intp] = np.min(images, axis=0).reshape(-1)
    return first
