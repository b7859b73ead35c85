"""Picture files as patterns."""

import io
import itertools
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFile, ImageOps

from lifeled import LifeledError
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.read import parse_pattern
from tests.patterns.placing import placed
from tests.support.tables import VirtualTable

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def picture(cell="black", background="white", mode="RGB", side=12, zoom=1):
    image = Image.new(mode, (side, side), background)
    for at in GLIDER:
        image.putpixel(at, Image.new(mode, (1, 1), cell).getpixel((0, 0)))
    return image.resize((side * zoom, side * zoom), Image.Resampling.NEAREST)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def screenshot(cell, background):
    """Return a window as a desktop saves it: with round corners, on a clear margin."""
    window = ImageOps.expand(picture(cell, background, "RGBA"), 2, background)
    for corner in itertools.product((0, 15), repeat=2):
        window.putpixel(corner, (0, 0, 0, 0))
    return ImageOps.expand(window, 9, (0, 0, 0, 0))


FILES = {
    **{kind: saved(picture(), kind) for kind in ("PNG", "GIF", "BMP", "TIFF", "PPM")},
    "JPEG": saved(picture(), "JPEG", quality=95),
    "WEBP": saved(picture(), "WEBP", lossless=True),
    "PBM": saved(picture(mode="1", side=3), "PPM"),
    "no margin": saved(picture(side=3)),
    "yellow on white": saved(picture("yellow")),
    "blue on black": saved(picture("blue", "black")),
    "black on red": saved(picture("black", "red")),
    "white on blue": saved(picture("white", "blue")),
    "black on clear": saved(picture("black", (0, 0, 0, 0), "RGBA")),
    "white on clear": saved(picture("white", (0, 0, 0, 0), "RGBA")),
    "light screenshot": saved(screenshot("black", "white")),
    "dark screenshot": saved(screenshot("white", "black")),
    "green screenshot": saved(screenshot("lime", "black")),
    "16 bits": saved(Image.fromarray(np.asarray(picture(mode="L")).astype(np.uint16) * 200 + 3000)),
}


@pytest.mark.parametrize("name", FILES)
def test_a_pixel_is_a_cell(name):
    assert parse_pattern(FILES[name], "f").cells == GLIDER


def test_a_large_picture_is_scaled_to_the_matrix(tmp_path):
    enlarged = saved(picture(zoom=20))
    assert len(parse_pattern(enlarged, "f").cells) == 5 * 400
    assert placed(parse_pattern(enlarged, "f"), 16, 16) == {(x + 6, y + 6) for x, y in GLIDER}
    ring = Image.new("L", (900, 500), "white")
    ImageDraw.Draw(ring).ellipse((50, 50, 849, 449), outline="black", width=3)
    ring.save(tmp_path / "ring.png")
    for flags in (
        {"pattern": str(tmp_path / "ring.png")},
        {"pattern": "ring", "pattern_folder": str(tmp_path)},
    ):
        cells = VirtualTable(size="32x32", **flags).cells
        assert {(0, 15), (31, 15), (15, 8), (15, 23)} <= cells
        assert (15, 15) not in cells


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_cells_with_gaps_between_them_are_found_again(shape):
    image = Image.new("L", (100, 80), "white")
    for x, y in GLIDER:
        getattr(ImageDraw.Draw(image), shape)(
            (16 * x + 7, 16 * y + 9, 16 * x + 20, 16 * y + 22), fill="black"
        )
    assert placed(parse_pattern(saved(image), "f"), 16, 16) == {(x + 6, y + 6) for x, y in GLIDER}


def test_a_picture_with_too_many_cells_still_reaches_a_running_table(caplog):
    disk = Image.new("L", (700, 700), "white")
    ImageDraw.Draw(disk).ellipse((20, 20, 679, 679), fill="black")
    table = VirtualTable()
    table.do("load", pattern=pack_pattern(parse_pattern(saved(disk), "f", 70_000)))
    assert (190 < len(table.cells) < 220, (0, 0) in table.cells, (0, 8) in table.cells) == (True, False, True)
    assert "scaled down" in caplog.text


def test_a_mostly_dark_picture_with_no_clear_background_gets_a_warning(caplog):
    levels = (np.random.default_rng(1).random((20, 20)) < 0.4).astype(np.uint8) * 255
    assert len(parse_pattern(saved(Image.fromarray(levels)), "f").cells) == np.count_nonzero(levels == 0)
    assert "invert it if not" in caplog.text


@pytest.mark.parametrize("color", ["white", "black"])
def test_a_blank_picture_is_refused(color):
    with pytest.raises(LifeledError, match="all one color"):
        parse_pattern(saved(Image.new("RGB", (9, 9), color)), "f")


def test_a_tiny_picture_in_two_strong_colors_is_refused():
    with pytest.raises(LifeledError, match="which color is the background"):
        parse_pattern(saved(picture("lime", "black", side=3)), "f")


@pytest.mark.parametrize("margin", [0, 5])
def test_a_block_is_no_background(margin):
    block = ImageOps.expand(Image.new("RGBA", (2 + margin, 2 + margin), "black"), margin, (0, 0, 0, 0))
    assert len(parse_pattern(saved(block), "f").cells) == (2 + margin) ** 2


@pytest.mark.parametrize("side", [2300, 10_000, 1_000_000])
def test_too_many_pixels_are_refused_before_any_is_decoded(side, monkeypatch, recwarn):
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    data = FILES["PNG"]
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(LifeledError, match="more than 5,000,000 pixels"):
        parse_pattern(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:], "f")
    assert not recwarn


@pytest.mark.parametrize("name", ["PNG", "GIF", "BMP", "TIFF", "PBM", "JPEG", "WEBP"])
def test_damaged_bytes_give_a_pattern_or_an_error(name):
    chance, refused = random.Random(1), 0
    for _ in range(60):
        data = bytearray(FILES[name])
        data[chance.randrange(min(len(data), 120))] = chance.randrange(256)
        try:
            parse_pattern(bytes(data[: chance.choice([None, None, len(data) // 2])]), "f")
        except LifeledError:
            refused += 1
    assert refused
