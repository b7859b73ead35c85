import pytest

from lifeled.life.rule import parse_rule, rule_in_words


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("Life", "A cell is born with 3 live neighbors, and survives with 2 or 3."),
        ("B/S", "No cell is born, and none survives."),
        ("tlife", "survives with 2*, 3 or 4*. A * means only in some arrangements."),
        (
            "Star Wars",
            "fades for 2 generations, and meanwhile is no neighbor and cannot be born.",
        ),
        ("B2/S013V", "survives with 0, 1 or 3. A cell has four neighbors: above, below, left and right."),
        ("MAP" + "B" * 86, "and which let a cell survive."),
    ],
)
def test_words(rule, words):
    assert rule_in_words(parse_rule(rule)).endswith(words)
