import pytest

from lifeled import read_pattern
from lifeled.life.fate.census import NAMES, Species, describe
from lifeled.life.fate.search import find_fate
from lifeled.life.geometry import OPEN_PLANE, Surface
from lifeled.life.rule import parse_rule
from lifeled.life.work import finish
from tests.life.engines.plane import moved
from tests.life.fate.asking import cells_of, counts, fate_of
from tests.support.system import need


@pytest.mark.parametrize("code", NAMES)
def test_a_named_object_is_known_however_it_is_turned(code):
    cells = cells_of(code, -13, 5, flip_x=True)
    for turned in (cells, {(y, x) for x, y in cells}):
        assert [(species.code, count) for species, count in fate_of(turned).census] == [(code, 1)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (cells_of("block") | cells_of("block", 3, 0), {"block": 2}),
        (cells_of("2o$o2bo$2b2o!") | cells_of("block", 5, 1), {"aircraft carrier": 1, "block": 1}),
        (cells_of("2o$2o2$4o$o2bo!"), {"xs10_32qr": 1}),
        (cells_of("pulsar") | cells_of("block", 17, 0), {"pulsar": 1, "block": 1}),
        (cells_of("glider") | cells_of("glider", 5, 0), {"glider": 2}),
    ],
    ids=["two blocks", "an object in two pieces", "a table that needs its block", "a pulsar", "a convoy"],
)
def test_neighbors_count_as_one_only_if_they_need_each_other(cells, expected):
    assert counts(fate_of(cells)) == expected


def test_an_object_without_a_name_is_described_and_its_code_reads_back():
    fate = fate_of(cells_of("2o$2o2$4o$o2bo!"))
    assert fate.summary().endswith(": 1 still life of 10 cells.")
    assert fate_of(cells_of(fate.census[0][0].code)).census == fate.census


def test_words():
    loaf, other = Species("still life", 1, 7, "xs7_2596"), Species("other", 2, 9)
    twins = [(Species("oscillator", 3, 12, code), 1) for code in ("xp3_a", "xp3_b")]
    assert (
        describe([(loaf, 2), *twins, (other, 1)])
        == "2 loaves, 2 period-3 oscillators of 12 cells, 9 other cells"
    )
    many = [(Species("still life", 1, cells), 1) for cells in range(10, 40)]
    assert describe(many).endswith("1 still life of 23 cells, and 16 other kinds")


SHUTTLE_BY_A_BLOCK = "9bo$7bobo$6bobo$2o3bo2bo11b2o12b2o$2o4bobo11b2o12b2o$7bobo$9bo!"


@pytest.mark.parametrize("surface", [OPEN_PLANE, Surface("wrap", 64, 32), Surface("dead", 64, 32)], ids=str)
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (cells_of("queen-bee-shuttle"), {"queen bee shuttle": 1}),
        (cells_of(SHUTTLE_BY_A_BLOCK), {"queen bee shuttle": 1, "block": 1}),
        (cells_of("queen-bee-shuttle") | cells_of("queen-bee-shuttle", 0, 12), {"queen bee shuttle": 2}),
        (cells_of("queen-bee-shuttle") | cells_of("queen-bee-shuttle", 34, 0), {"queen bee shuttle": 2}),
    ],
    ids=["alone", "beside a block", "one above another", "in a row"],
)
def test_a_shuttle_has_its_own_blocks_and_no_others(cells, expected, surface):
    assert counts(fate_of(moved(cells, 4, 6), surface)) == expected


def test_a_shuttle_across_the_edges_of_a_torus_is_still_one():
    cells = {(x % 64, y % 32) for x, y in cells_of("queen-bee-shuttle", -9, -3)}
    assert counts(fate_of(cells, Surface("wrap", 64, 32))) == {"queen bee shuttle": 1}


def test_ships_that_are_mostly_empty_space_are_told_apart():
    need("bgolly", "golly")
    fate = fate_of(read_pattern("/usr/share/golly/Patterns/Life/Spaceships/corderships.rle").cells)
    assert [count for species, count in fate.census if species.period == 96] == [1] * 5


def test_an_object_whose_size_changes_is_described_by_its_fewest_and_most_cells():
    fate = finish(find_fate(read_pattern("acorn").cells, parse_rule("B3/S2-i34q"), OPEN_PLANE))
    assert "with 6 cells: 1 period-5 spaceship of 4 to 7 cells." in fate.summary()
