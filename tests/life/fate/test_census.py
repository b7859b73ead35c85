import pytest

from lifeled.life.fate.census import Species, describe
from lifeled.life.fate.object_names import NAMES
from tests.life.fate.asking import cells_of, counts, fate_of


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
