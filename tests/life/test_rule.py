import pytest

from lifeled import LifeledError
from lifeled.life.rule import NAMED_RULES, parse_rule


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["B3/S23", "b3s23", "S23/B3", "s23b3", "23/3", " B3 / S23 ", "B3/S32", "life", "B3/23"], "B3/S23"),
        (["Conway's Game of Life", "conway life"], "B3/S23"),
        (["B3/S23c4", "b3s23c4"], "B3/S23c4"),
        (["HighLife", "high life", "23/36"], "B36/S23"),
        (["Day & Night", "day and night", "day-and-night"], "B3678/S34678"),
        (["Seeds", "B2/S", "/2", "b2s", "B2"], "B2/S"),
        (["B/S012", "012/"], "B/S012"),
        (["tlife", "b3s2-i34q", "B3_S2acekn34q", "2-i34q/3", "B3/S2-I34Q"], "B3/S2-i34q"),
        (["Star Wars", "345/2/4", "B2/S345/C4", "B2/S345/G4", "B2/S345/4", "g4b2s345", "345_2_4"], "345/2/4"),
        (["Brian's Brain", "brians-brain", "Brian\u2019s Brain", "/2/3", "B2/S/C3", "b2sg3"], "/2/3"),
        (["34/2/4H", "34/2H/4", "B2/S34H/C4"], "34/2/4H"),
        (["MAPARYX/g", "mapARYX/g=="], "MAPARYX/g"),
        (["MAPARYX/g/3", "MAPARYX/g==/3"], "MAPARYX/g/3"),
    ],
)
def test_spellings(spellings, expected):
    assert {str(parse_rule(text)) for text in spellings} == {expected}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("B1a/S", "has 1a, which is no arrangement of neighbors; 1 takes c or e"),
        ("B3/S5z", "has 5z"),
        ("B0c/S", "0 takes no letter"),
        ("B2-a-c/S", "has 2-"),
        ("B3/S1-5", "has 1- with no letter; write out every number"),
        ("B2/S345C4", "put a / before the number of states"),
        ("b2s345c4", "put a / before the number of states"),
        ("B2/S23C8", "put a / before the number of states"),
        ("B22-a/S", "2 twice"),
        ("B2o/S34H", "letters on the hexagonal"),
        ("B7/S1H", "0 to 6 in the hexagonal"),
        ("345/2/4V", "0 to 4 in the von Neumann"),
        ("3/2/257", "2 to 256"),
        ("3/2/1", "2 to 256"),
        ("/02/3", "birth with 0"),
        ("MAPARYXfhZofugWaH7oaIDog", "21 characters after MAP"),
        ("W30", "Wolfram"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B3/S23:T16,16", "--size and --edges"),
        ("B39/S23", "0 to 8"),
        ("Highlfe", 'did you mean "HighLife"'),
        ("WireWorld", "not a rule that lifeled runs"),
        ("", "not a rule"),
    ],
)
def test_an_impossible_or_unknown_rule_is_refused_with_the_cause(text, words):
    with pytest.raises(LifeledError, match=words):
        parse_rule(text)


def test_named_rules_are_spelled_as_they_are_written_back():
    assert {name: str(parse_rule(name)) for name in NAMED_RULES} == NAMED_RULES
