import random

import pytest

from lifeled import Board
from lifeled.life.engines import create_engine
from lifeled.life.geometry import OPEN_PLANE
from lifeled.life.rule import parse_rule
from tests.support.judges import cropped, golly_evolve
from tests.support.rules import TWO_STATE_FAMILIES, random_rule, random_states, whole_board_rle


def both_on_a_board(family, has_dying, edges, seed):
    """Return the spelling of a random rule and a random board's later states, by lifeled and by bgolly."""
    chance = random.Random(f"{family}{has_dying}{edges}{seed}")
    states = [3, 4, 5, 6, chance.randint(7, 255), 256][seed % 6] if has_dying else 2
    rule, generations = random_rule(chance, family, states), chance.randint(1, 12)
    width, height = chance.randrange(3, 24, 2), chance.randint(2, 24)
    cells, dying = random_states(chance, width, height, states)
    board = Board.from_cells(width, height, cells, rule, edges, dying)
    assert (board.cells, board.dying, board.population) == (cells, dying, len(cells))
    later, text = board.step(generations), whole_board_rle(width, height, rule, edges, cells, dying)
    gollys = golly_evolve(text, generations, "Generations" if has_dying else "QuickLife")
    return (str(later.rule), cropped(later.cells, later.dying)), gollys


@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("has_dying", [False, True])
@pytest.mark.parametrize("family", TWO_STATE_FAMILIES)
def test_boards_and_spellings_agree_with_golly(family, has_dying, edges):
    for seed in range(6):
        ours, gollys = both_on_a_board(family, has_dying, edges, seed)
        assert ours == gollys


@pytest.mark.parametrize("family", TWO_STATE_FAMILIES)
def test_the_open_plane_agrees_with_golly(family):
    for seed in range(3):
        chance = random.Random(f"{family}{seed}")
        rule, (cells, _) = random_rule(chance, family), random_states(chance, 13, 9)
        _, expected = golly_evolve(whole_board_rle(13, 9, rule, "infinite", cells, {}), 37)
        for name in ("bitboard", "quicklife", "hashlife"):
            engine = create_engine(name, cells, parse_rule(rule), OPEN_PLANE)
            engine.step(37)
            assert cropped(engine.cells()) == expected, (rule, name)
