import pytest

from lifeled import LifeledError
from lifeled.library.resolve import resolve_text
from lifeled.patterns.packing import pack_pattern
from lifeled.patterns.pattern import pattern_of
from tests.patterns.placing import placed
from tests.support.tables import VirtualTable

HOOK = pattern_of({(0, 0), (1, 0), (2, 0), (3, 0), (0, 1)})


def test_centered():
    assert placed(HOOK, 8, 4) == {(2, 1), (3, 1), (4, 1), (5, 1), (2, 2)}


def test_turned_and_not_mirrored_if_only_that_fits():
    assert placed(HOOK, 2, 6) == {(1, 1), (1, 2), (1, 3), (1, 4), (0, 1)}


def test_a_saved_board_comes_back_in_place_only_on_a_board_of_its_size():
    saved = pattern_of({(7, 0)}, board=(8, 4, "dead"))
    assert (placed(saved, 8, 4), placed(saved, 9, 5)) == ({(7, 0)}, {(4, 2)})


def test_too_large_is_refused_with_both_sizes_and_remedies_that_work():
    with pytest.raises(LifeledError, match=r"is 36x9 .* 16x16 board; use --size 36x16 .* --edges infinite"):
        placed(resolve_text("gun", []), 16, 16)
    with pytest.raises(LifeledError, match="board; use --edges infinite"):
        placed(resolve_text("300o!", []), 16, 16)


@pytest.mark.parametrize("left", [-1, 2**40, 2**63 - 1, 2**63, 10**30])
def test_a_place_that_is_off_the_board_is_refused(left):
    with pytest.raises(LifeledError):
        VirtualTable().do("load", pattern=pack_pattern(HOOK) | {"grid": [16, 16, "wrap", left, 0]})
