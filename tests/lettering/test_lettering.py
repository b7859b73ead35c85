import string
import unicodedata

import numpy as np
import pytest

from lifeled.errors import LifeledError
from lifeled.lettering.font import Font, read_words
from lifeled.lettering.layout import clock_face, lay_out

SIZES = [(16, 16), (32, 8), (64, 32), (8, 32), (17, 5), (7, 11)]
MATRICES = [(8, 8), (16, 16), (32, 8), (64, 32)]


def letters(first, last):
    return "".join(filter(str.isalpha, map(chr, range(first, last + 1))))


GREEK, CYRILLIC = letters(0x391, 0x3A9), letters(0x400, 0x42F) + "\u0490"
LATIN = letters(0xC0, 0x137) + letters(0x139, 0x17F) + letters(0x218, 0x21B) + letters(0x1EA0, 0x1EF9)
BDF = """STARTFONT 2.1
CHARSET_REGISTRY "ISO10646"
CHARSET_ENCODING "1"
STARTCHAR mountain
ENCODING 23665
DWIDTH 6 0
BBX 5 3 0 0
BITMAP
20
A8
F8
ENDCHAR
STARTCHAR alef
ENCODING 1488
DWIDTH 3 0
BBX 2 2 0 -1
BITMAP
80
40
ENDCHAR
ENDFONT
"""


def drawn(pattern):
    return [
        "".join(".#"[(x, y) in pattern.cells] for x in range(pattern.width)) for y in range(pattern.height)
    ]


def ink(words, size, font=None):
    cells = lay_out(words, size, font).cells
    (top, left), (bottom, right) = np.argwhere(cells).min(axis=0), np.argwhere(cells).max(axis=0)
    return tuple("".join(".#"[cell] for cell in row) for row in cells[top : bottom + 1, left : right + 1])


def font_of(text):
    return Font(text.encode(), "my.bdf")


@pytest.mark.parametrize("size", [(8, 8), (8, 12)])
@pytest.mark.parametrize(
    "alphabet", [string.ascii_uppercase + "ÀÁÂÃÄÅÆÇÐØÞŁŒŠŻ", GREEK, CYRILLIC, "$€£¥¢₹₽₴₩"]
)
def test_no_two_letters_of_an_alphabet_look_alike(alphabet, size):
    assert len({ink(char, size) for char in alphabet}) == len(alphabet)


@pytest.mark.parametrize("size", MATRICES)
def test_every_letter_and_sign_shows_on_every_common_matrix(size):
    for text in (LATIN, GREEK.lower() + letters(0x3AC, 0x3CE), CYRILLIC.lower(), string.punctuation):
        layout = lay_out(text, size)
        assert (layout.scrolls, len(layout.cells)) == (True, size[1])
        assert layout.cells.shape[1] > 3 * len(text)


def test_accents_stand_clear_of_their_letters_in_eight_rows():
    assert ink("\u00e9", (8, 8)) == ("..#", ".#.", "...", "###", "#..", "##.", "#..", "###")
    assert ink(unicodedata.normalize("NFD", "Zoë"), (32, 8)) == ink("ZOË", (32, 8)) != ink("ZOE", (32, 8))
    assert ink("\u03ad", (8, 8)) == ink("E", (8, 8))  # Greek capitals drop the tonos


def test_text_as_a_phone_types_it():
    words = read_words(" It\u2019s\n\u201c5\u2013ish\u201d\u2026\u200e \u2764\ufe0f ")
    assert ink(words, (32, 8)) == ink('IT\'S "5-ISH"... \u2665', (32, 8))


@pytest.mark.parametrize(
    ("words", "size", "height", "scrolls"),
    [
        ("Hello world", (64, 32), 32, False),
        ("Hi you", (16, 16), 12, False),
        ("Hello", (32, 8), 7, False),
        ("Hello world", (32, 8), 7, True),
        ("Congratulations", (16, 16), 7, True),
        ("Congratulations on it all", (64, 32), 12, False),
        ("Congratulations" * 2, (64, 32), 14, True),
    ],
)
def test_words_stand_still_if_they_fit_unbroken_and_else_scroll(words, size, height, scrolls):
    layout = lay_out(words, size)
    assert (len(ink(words, size)), layout.scrolls, len(layout.cells)) == (height, scrolls, size[1])
    assert layout.cells.shape[1] > size[0] if scrolls else layout.cells.shape[1] == size[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_bdf_font_gives_what_it_has_and_the_built_in_font_the_rest(line_end):
    font = font_of(BDF.replace("\n", line_end))
    assert ink("山!", (9, 5), font) == ("......#", "......#", "..#...#", "#.#.#..", "#####.#")
    with pytest.raises(LifeledError, match=r"neither my.bdf nor the built-in font has .*5ddd"):
        lay_out("川", (16, 16), font)


def test_a_font_in_another_encoding_gives_the_right_letter():
    font = font_of(BDF.replace("ISO10646", "KOI8").replace('"1"', '"R"').replace("23665", "251"))
    assert ink("Ш", (5, 5), font) == ("..#..", "#.#.#", "#####")


def test_right_to_left_text_runs_leftward_and_its_numbers_do_not():
    font, alef = font_of(BDF), "\u05d0"
    assert lay_out(f"{alef} 17", (32, 8), font).right_to_left
    shown = ink(f"{alef} 17", (32, 8), font)
    assert tuple(row[:10] for row in shown[:7]) == ink("17", (10, 8))
    assert shown[-1].endswith(".#")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\0\1\0\0", "my.bdf is not a BDF font"),
        (BDF[:150], "cut short"),
        (BDF.replace("ISO10646", "JISX0208.1983"), "encoded in .JISX0208.1983-1"),
        (BDF.replace("BBX 5 3", "BBX 5 9"), "its .山. .* is damaged"),
        (BDF.replace("BBX 5 3 0 0", "BBX 5 3 0 9999999"), "is damaged"),
        (BDF.replace("DWIDTH 6 0", ""), "is damaged"),
    ],
)
def test_a_bad_font_is_refused_with_its_cause(text, words):
    with pytest.raises(LifeledError, match=words):
        lay_out("山", (16, 16), font_of(text))


def test_the_time_is_drawn_as_it_is_written():
    assert drawn(clock_face(20 * 60 + 47, 24, (17, 5))) == [
        "###.###...#.#.###",
        "..#.#.#.#.#.#...#",
        "###.#.#...###..#.",
        "#...#.#.#...#..#.",
        "###.###.....#..#.",
    ]


@pytest.mark.parametrize(
    ("minute", "on_12", "on_24"), [(5, "12:05", "00:05"), (720, "12:00", "12:00"), (781, "1:01", "13:01")]
)
def test_12_and_24_hours(minute, on_12, on_24):
    assert [clock_face(minute, hours, (32, 8)).name for hours in (12, 24)] == [
        f"clock {on_12}",
        f"clock {on_24}",
    ]


@pytest.mark.parametrize("size", SIZES)
def test_times_fit_and_differ(size):
    faces = [clock_face(minute, 24, size) for minute in range(0, 1440, 13)]
    assert all(face.width <= size[0] and face.height <= size[1] for face in faces)
    assert len({face.cells for face in faces}) == len(faces)


@pytest.mark.parametrize(("text", "named"), [("a\x1b", "u\\+001b"), ("a" * 201, "200")])
def test_words_that_cannot_be_shown_in_any_font(text, named):
    with pytest.raises(ValueError, match=named):
        read_words(text)


def test_a_missing_glyph_is_named():
    with pytest.raises(LifeledError, match=r"has no .* \(grinning face\); .*--font"):
        lay_out("Hi \U0001f600", (16, 16))


def test_a_matrix_that_is_too_small_is_refused():
    with pytest.raises(LifeledError, match="16x16 or 32x8"):
        clock_face(0, 24, (8, 8))
    with pytest.raises(LifeledError, match="needs 5 rows"):
        lay_out("HI", (32, 4))
