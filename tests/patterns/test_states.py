import json
import random
import subprocess

import pytest

from lifeled import Board, LifeledError
from lifeled.patterns.packing import pack_pattern, unpack_pattern
from lifeled.patterns.pattern import pattern_of
from lifeled.patterns.place import fits, place
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_plaintext, to_rle
from tests.patterns.placing import placed
from tests.support.judges import cropped, golly_evolve
from tests.support.rules import TWO_STATE_FAMILIES, random_rule, random_states, whole_board_rle
from tests.support.system import need


def parse(text):
    return parse_pattern(text, "sample")


@pytest.mark.parametrize("states", [3, 4, 25, 26, 100, 256])
def test_states_are_read_written_packed_and_placed_without_loss(states):
    chance = random.Random(states)
    for family in TWO_STATE_FAMILIES:
        width, height = chance.randint(2, 60), chance.randint(2, 9)
        rule, (cells, dying) = (
            random_rule(chance, family, states),
            random_states(chance, width, height, states),
        )
        pattern = pattern_of(cells, rule, board=(width, height, "wrap"), dying=dying)
        assert parse(whole_board_rle(width, height, rule, "wrap", cells, dying)) == pattern
        assert parse(to_rle(pattern)) == pattern
        assert unpack_pattern(json.loads(json.dumps(pack_pattern(pattern)))) == pattern
        assert (placed(pattern, width, height), place(pattern, width, height)[1]) == (cells, dying)
        assert golly_evolve(to_rle(pattern), 0, "Generations") == (str(pattern.rule), cropped(cells, dying))


@pytest.mark.parametrize("states", [3, 26, 256])
def test_gollys_macrocell_files_keep_their_states(states, tmp_path):
    text = whole_board_rle(
        21, 13, f"345/2/{states}", "infinite", *random_states(random.Random(1), 21, 13, states)
    )
    (tmp_path / "in.rle").write_text(text)
    command = [need("bgolly", "golly"), "-a", "Generations", "-m", "0", "-o", "out.mc", "in.rle"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    ours, expected = parse((tmp_path / "out.mc").read_text()), parse(text)
    assert (ours.cells, ours.dying, ours.rule) == (expected.cells, expected.dying, expected.rule)


def test_a_line_may_break_anywhere_in_a_run():
    pattern = parse("x = 0, y = 0, rule = /2/99\n1\n2p\nB$bo!")
    assert (pattern.cells, pattern.dying) == ({(1, 1)}, {(x, 0): 26 for x in range(12)})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 2, y = 1, rule = /2/3\nAC!", 'line 2: "C" does not belong .* under /2/3; .* up to B'),
        ("x = 2, y = 1, rule = /2/30\nApF!", '"pF" does not belong'),
        ("x = 2, y = 1, rule = /2/30\nAp!", "line 2"),
        ("x = 2, y = 1, rule = /2/3\nAa!", '"a" does not belong'),
        ("x = 2, y = 1\nAB!", "two-state .* a rule with more states"),
        ("[M2]\n#R /2/3\n1 1 3 0 0", "line 3: .* under /2/3 a cell is 0 to 2"),
        ("x = 2, y = 1, rule = /2/3\n9999999B!", "more than 1,000,000"),
    ],
)
def test_a_state_that_the_rule_lacks_is_refused(text, words):
    with pytest.raises(LifeledError, match=words):
        parse(text)


def test_plaintext_refuses_to_lose_dying_cells():
    with pytest.raises(LifeledError, match=r"write it as \.rle"):
        to_plaintext(parse("x = 2, y = 1, rule = /2/3\nAB!"))


def test_damaged_bytes_give_a_pattern_that_can_be_written_or_an_error():
    chance, outcomes = random.Random(1), set()
    good = whole_board_rle(9, 5, "345/2-a/60", "wrap", *random_states(chance, 9, 5, 60)).encode()
    for _ in range(1500):
        data = bytearray(good)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 3)] = chance.choice(
                [chance.randbytes(1), b"\n#r 2/3\n", b"p", b""]
            )
        try:
            pattern = parse(bytes(data))
        except LifeledError:
            outcomes.add("refused")
        else:
            again = parse(to_rle(pattern))
            assert (again.cells, again.dying, again.rule) == (pattern.cells, pattern.dying, pattern.rule)
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_a_pattern_is_turned_only_as_its_rule_allows():
    hexagonal = parse("x = 5, y = 2, rule = B2/S34H\n2o2bo$b3o!")
    upright, turned = (
        Board.from_cells(*size, placed(hexagonal, *size), hexagonal.rule).step(2) for size in ((6, 4), (4, 6))
    )
    assert turned.cells == {(y, x) for x, y in upright.cells} != set()
    assert not fits(parse("x = 5, y = 1, rule = MAPARYX/g\n5o!"), 4, 6)
