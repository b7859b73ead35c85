import random

import pytest

from lifeled.errors import LifeledError
from lifeled.lettering.font import fonts, read_words
from lifeled.lettering.layout import clock_face, page_count, text_page

SIZES = [(16, 16), (32, 8), (64, 32), (8, 32), (17, 5), (7, 11)]


def drawn(pattern):
    return [
        "".join(".#"[(x, y) in pattern.cells] for x in range(pattern.width)) for y in range(pattern.height)
    ]


def pages(words, size):
    return [text_page(words, size, number) for number in range(page_count(words, size))]


def test_both_fonts_have_the_same_characters_in_even_rows_and_no_two_alike():
    assert fonts()["small"].glyphs.keys() == fonts()["large"].glyphs.keys()
    for font in fonts().values():
        assert all(
            len(rows) == font.height and len(set(map(len, rows))) == 1 for rows in font.glyphs.values()
        )
        assert len({font.width_of(digit) for digit in "0123456789"}) == 1
        for kind in (str.isalpha, str.isdigit):
            glyphs = [rows for char, rows in font.glyphs.items() if kind(char)]
            assert len(set(glyphs)) == len(glyphs) >= 10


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


@pytest.mark.parametrize("size", [*SIZES, (5, 5), (8, 8)])
def test_pages_fit_and_lose_no_character(size):
    chance, characters = random.Random(1), list(fonts()["small"].glyphs) + [" "] * 10
    for length in (1, 2, 5, 9, 30, 199):
        words = read_words("W" + "".join(chance.choices(characters, k=length)))
        shown = pages(words, size)
        assert all(page.cells and page.width <= size[0] and page.height <= size[1] for page in shown)
        assert "".join(page.name[5:] for page in shown).replace(" ", "") == words.replace(" ", "")


@pytest.mark.parametrize(
    ("size", "expected", "height"),
    [((32, 8), ["HELLO", "WORLD"], 7), ((16, 16), ["HEL LO", "WOR LD"], 12), ((64, 32), ["HELLO WORLD"], 32)],
)
def test_long_text_goes_a_word_or_a_page_at_a_time(size, expected, height):
    assert [(page.name[5:], page.height) for page in pages("HELLO WORLD", size)] == [
        (w, height) for w in expected
    ]


def test_text_as_a_phone_types_it():
    assert read_words(" It\u2019s\n5\u2013ish\u2026 \u2764\ufe0f ") == "IT'S 5-ISH... \u2665"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("cafe\u0301", "e with acute"),
        ("Jörg", 'write "O" instead'),
        ("\U0001f600", "grinning face"),
        ("a\x1b", "u\\+001b"),
        ("a" * 201, "200"),
    ],
)
def test_a_missing_glyph_is_named(text, named):
    with pytest.raises(ValueError, match=named):
        read_words(text)


def test_a_matrix_that_is_too_small_is_refused():
    with pytest.raises(LifeledError, match="16x16 or 32x8"):
        clock_face(0, 24, (8, 8))
    with pytest.raises(LifeledError, match="5x5"):
        page_count("HI", (32, 4))
