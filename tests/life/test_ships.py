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


def at(form, x, y, rule):
    cells, dying = (
        {(x + i, y + j) for i, j in form.cells},
        {(x + i, y + j): s for (i, j), s in form.dying},
    )
    return Board.from_cells(30, 30, cells, rule, dying=dying)


@pytest.mark.parametrize("name", SHIPS)
def test_every_form_of_a_rules_ship_flies_as_it_says(name):
    rule = parse_rule(name)
    ship = ship_for(rule)
    assert (ship.period, min(len(form.cells) for form in ship.forms)) == SHIPS[name]
    assert (ship.name == "glider") == (SHIPS[name] == (4, 5))
    assert len({(form.dx, form.dy) for form in ship.forms}) == 4
    for form in ship.forms:
        assert at(form, 10, 10, rule).step(ship.period) == at(form, 10 + form.dx, 10 + form.dy, rule)
    text = whole_board_rle(*form.size, rule, "infinite", form.cells, dict(form.dying))
    assert golly_evolve(text, ship.period, "Generations" if rule.states > 2 else "QuickLife")[1] == cropped(
        form.cells, dict(form.dying)
    )


def test_the_other_named_rules_have_none():
    others = [*NAMED_RULES.keys() - SHIPS.keys(), "B0/S8", "/2/200"]
    assert [name for name in others if ship_for(parse_rule(name))] == []
