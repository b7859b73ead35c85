import numpy as np
import pytest

from lifeled import Board
from lifeled.life.rule import NAMED_RULES, parse_rule
from lifeled.life.ships import ship_for
from tests.support.judges import cropped, golly_evolve
from tests.support.rules import whole_board_rle

# The period, and the live cells of the smallest phase.
SHIPS = dict.fromkeys(
    ("Life", "HighLife", "DryLife", "EightLife", "Pedestrian Life", "tlife", "LeapLife"), (4, 5)
)
SHIPS |= dict.fromkeys(("Brian's Brain", "Star Wars", "Cooties", "Spirals", "Sticks", "Transers"), (1, 2))
SHIPS |= {
    "Seeds": (1, 4),
    "Live Free or Die": (1, 4),
    "Just Friends": (6, 3),
    "34 Life": (3, 6),
    "2x2": (8, 6),
}
SHIPS |= {"Snowflakes": (2, 5), "Frogs": (5, 6), "Caterpillars": (2, 8), "Morley": (7, 5), "Amoeba": (3, 9)}
SHIPS |= {"Day & Night": (14, 13), "B25/S4": (1, 4)}


def split(form):
    return {cell for cell, state in form if state == 1}, {cell: state for cell, state in form if state > 1}


def at(form, x, y, rule):
    cells, dying = split({((x + i, y + j), state) for (i, j), state in form})
    return Board.from_cells(30, 30, cells, rule, dying=dying)


@pytest.mark.parametrize("name", SHIPS)
def test_every_form_of_a_rules_ship_flies(name):
    rule, (period, fewest_cells) = parse_rule(name), SHIPS[name]
    forms, moves = ship_for(rule), set()
    assert min(len(split(form)[0]) for form in forms) == fewest_cells
    for form in forms:
        start = at(form, 15, 15, rule)
        later = start.step(period)
        dx, dy = np.subtract(min(later.cells), min(start.cells)).tolist()
        assert later == at(form, 15 + dx, 15 + dy, rule)
        moves.add((dx, dy))
    assert len(moves) == 4
    text = whole_board_rle(30, 30, rule, "infinite", start.cells, start.dying)
    in_golly = golly_evolve(text, period, "Generations" if rule.states > 2 else "QuickLife")[1]
    assert in_golly == cropped(start.cells, start.dying)


def test_the_other_named_rules_have_none():
    others = [*NAMED_RULES.keys() - SHIPS.keys(), "B0/S8", "/2/200"]
    assert [name for name in others if ship_for(parse_rule(name))] == []
