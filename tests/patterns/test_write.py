"""Writing then reading is lossless, Golly opens what is written, and damage never crashes a reader."""

import gzip
import random
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifeled import LifeledError, read_pattern
from lifeled.life.rule import rule_of
from lifeled.patterns.pattern import Pattern, one_line, pattern_of
from lifeled.patterns.read import parse_pattern
from lifeled.patterns.write import to_plaintext, to_rle, write_pattern
from tests.patterns.placing import placed
from tests.patterns.test_read import CLEAN, SAMPLE
from tests.support.system import need

counts = st.frozensets(st.integers(0, 8))
awkward = [
    "Rule: Seeds",
    "Name: x",
    "x = 1, y = 1",
    "[code]",
    "```",
    "a\nb",
    "#r 2/2",
    "!!Rule: x",
    "3o!",
    "OO",
]
words = st.text(max_size=20) | st.sampled_from(awkward)


@st.composite
def patterns(draw):
    width, height = draw(st.integers(1, 90)), draw(st.integers(1, 12))
    cells = draw(st.sets(st.tuples(st.integers(0, width - 1), st.integers(0, height - 1)), max_size=120))
    edges = draw(st.sampled_from([None, "wrap", "dead"]))
    rules = st.builds(rule_of, counts, counts)
    rule = draw(rules if edges else rules | st.none())
    board = edges and (width, height, edges)
    pattern = pattern_of(cells, rule, draw(words), board, draw(st.lists(words, max_size=3)))
    return replace(pattern, author=one_line(draw(words)))


@pytest.mark.parametrize("write", [to_rle, to_plaintext])
@given(pattern=patterns())
def test_writing_then_reading_is_lossless(write, pattern):
    assert parse_pattern(write(pattern).encode(), "f") == pattern


def test_rle_is_written_as_others_write_it():
    pattern = pattern_of({(x - 7, y - 9) for x, y in SAMPLE}, "HighLife", "Sample")
    assert to_rle(pattern) == "#N Sample\nx = 4, y = 5, rule = B36/S23\nbo$2bo$3o2$3bo!\n"
    long = to_rle(pattern_of({(3 * x, 0) for x in range(200)}))
    assert max(map(len, long.splitlines())) == 70


def test_damaged_bytes_give_a_pattern_or_a_lifeled_error():
    chance = random.Random(1)
    texts = [*CLEAN.values(), "xq4_153", "[code]3o![/code]", "0,1\n1,1,0", "x=1,y=1,rule=B3/S23:T8,8\no!"]
    seeds = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-8", "utf-16")]
    seeds += [gzip.compress(text.encode(), mtime=0) for text in CLEAN.values()]
    pieces = [
        b"",
        b"9" * 30,
        "\u0663\u00b2\u0130\u017f".encode(),
        *(bytes([byte]) for byte in b"\n #!$-0:=,.*\t"),
    ]
    read = 0
    for _ in range(12_000):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data) + 1)
            piece = chance.choice(
                [chance.randbytes(1), chance.choice(pieces), chance.choice(seeds)[at : at + 9]]
            )
            data[at : at + chance.choice([0, 0, 1, 1, 3, 99])] = piece
        try:
            outcome = parse_pattern(bytes(data), "f")
        except LifeledError as error:
            outcome = str(error)
        if isinstance(outcome, Pattern):
            read += 1
            outcome = "".join([outcome.name, outcome.author, *outcome.comments])
        assert outcome.isprintable()
    assert 1000 < read < 11_000


@pytest.mark.parametrize(
    ("name", "start"), [("a.rle", b"x ="), ("a", b"x ="), ("a.CELLS", b"!Name"), ("a.rle.gz", b"\x1f\x8b")]
)
def test_the_extension_chooses_the_format(tmp_path, name, start):
    write_pattern(tmp_path / name, pattern_of(SAMPLE))
    assert (tmp_path / name).read_bytes().startswith(start)
    assert read_pattern(tmp_path / name).cells == SAMPLE


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.cells", "too large for plaintext"), ("a.mc", "end the name"), ("no/a.rle", "No such")],
)
def test_what_cannot_be_written_leaves_no_file(tmp_path, name, words):
    with pytest.raises(LifeledError, match=words):
        write_pattern(tmp_path / name, pattern_of({(0, 0), (10**6, 10**6)}))
    assert not list(tmp_path.iterdir())


def golly(*arguments):
    command = [need("bgolly", "golly"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


def cells_in_golly(path, left, top, width, height, algorithm="QuickLife"):
    script = path.with_name("script")
    script.write_text(f"copy {left} {top} {left + width - 1} {top + height - 1}\nshowcut\n")
    lines = map(str.split, golly("-a", algorithm, "--exec", script, path).splitlines())
    return {tuple(map(int, pair)) for pair in lines if len(pair) == 2 and "".join(pair).isdigit()}


@pytest.mark.parametrize(("width", "height", "edges"), [(16, 16, "wrap"), (9, 14, "dead"), (40, 7, "wrap")])
def test_golly_finds_the_same_board_and_lifeled_reads_its_answer(tmp_path, width, height, edges):
    chance = random.Random(width)
    cells = {(chance.randrange(3, width), chance.randrange(height - 2)) for _ in range(40)}
    pattern = pattern_of(cells, "B36/S23", "Mine", (width, height, edges), ["A comment"])
    write_pattern(tmp_path / "a.rle", pattern)
    assert cells_in_golly(tmp_path / "a.rle", -(width // 2), -(height // 2), width, height) == cells
    golly("-a", "HashLife", "-m", "0", "-o", tmp_path / "b.mc", tmp_path / "a.rle")
    again = read_pattern(tmp_path / "b.mc")
    assert (placed(again, width, height), again.rule, again.grid) == (cells, pattern.rule, pattern.grid)


@pytest.mark.parametrize("header", ["x = 4, y = 5", "x = 7, y = 6", "x = 0, y = 0"])
def test_a_pattern_with_no_position_lies_where_golly_puts_it(tmp_path, header):
    (tmp_path / "a.rle").write_text(f"{header}, rule = B3/S23:T11,8\nbo$2bo$3o2$3bo!\n")
    assert placed(read_pattern(tmp_path / "a.rle"), 11, 8) == cells_in_golly(
        tmp_path / "a.rle", -5, -4, 11, 8
    )


@pytest.mark.parametrize("board", [None, (8, 8, "wrap")])
def test_golly_opens_plaintext(tmp_path, board):
    write_pattern(tmp_path / "a.cells", pattern_of(SAMPLE, "Life", "", board, ["O 2 words."]))
    golly("-m", "0", "-o", tmp_path / "b.rle", tmp_path / "a.cells")
    assert read_pattern(tmp_path / "b.rle").cells == SAMPLE


def test_cells_further_apart_than_64_bits_are_written():
    assert to_rle(pattern_of({(-(2**70), 5), (0, 5), (1, 6)})).split()[-1] == f"o{2**70 - 1}bo${2**70 + 1}bo!"
