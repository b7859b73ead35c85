import json
import tracemalloc

import pytest

from lifeled import LifeledError, read_pattern
from lifeled.patterns.pattern import MAX_BYTES
from lifeled.patterns.read import parse_pattern
from tests.patterns.oversize import OVERSIZE, gzip_bomb


def peak_while_refusing(action, words):
    tracemalloc.start()
    try:
        with pytest.raises(LifeledError, match=words):
            action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("case", OVERSIZE)
def test_a_small_file_of_a_huge_pattern_is_refused_in_little_memory(case):
    text, words = OVERSIZE[case]
    assert peak_while_refusing(lambda: parse_pattern(text, "f"), words) < 2_000_000


def test_a_lower_limit_refuses_before_the_cells_are_built():
    assert peak_while_refusing(lambda: parse_pattern("999999o!", "f", 70_000), "70,000") < 2_000_000


@pytest.mark.parametrize(
    "block",
    [
        "2o$2o!",
        "OO\nOO\n",
        "#Life 1.05\n**\n**\n",
        "#Life 1.06\n0 0\n1 0\n0 1\n1 1\n",
        "[M2]\n**$**$\n",
        "xs4_33",
    ],
)
def test_every_format_keeps_to_a_lower_limit(block):
    assert len(parse_pattern(block, "f", max_cells=4).cells) == 4
    with pytest.raises(LifeledError, match="more than 3 live cells"):
        parse_pattern(block, "f", max_cells=3)


def test_a_json_grid_is_refused_before_its_cells_are_listed():
    text = json.dumps([[1] * 500] * 500)
    assert peak_while_refusing(lambda: parse_pattern(text, "f", 1000), "1,000 live") < 10 * len(text)


def test_a_gigabyte_of_gzip_is_not_unpacked():
    bomb = gzip_bomb()
    assert peak_while_refusing(lambda: parse_pattern(bomb, "f"), "unpacks to more than 16 MB") < 3 * MAX_BYTES


def test_an_endless_file_is_not_read_to_its_end():
    assert peak_while_refusing(lambda: read_pattern("/dev/zero"), "larger than 16 MB") < 3 * MAX_BYTES


def test_the_widest_pattern_allowed_is_read():
    assert parse_pattern("o99999998bo!", "f").width == 100_000_000


def test_a_refusal_that_somebody_holds_does_not_hold_the_text():
    text = "some words\n" * 10_000
    with pytest.raises(LifeledError):
        parse_pattern("words", "f")  # so that the readers are imported
    tracemalloc.start()
    with pytest.raises(LifeledError) as refusal:
        parse_pattern(text, "f")
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert (refusal.value.cause[:9], kept < len(text)) == ("f, line 1", True)
