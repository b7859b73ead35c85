"""Each format, and each way in which people save, paste and type it."""

import gzip
import re
import subprocess
import sys

import pytest

from lifeled import LifeledError, read_pattern
from lifeled.patterns.pattern import Grid
from lifeled.patterns.read import parse_pattern

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
# A glider, a dead row and a lone cell: lopsided, so that a lost row or a mirror shows.
SAMPLE = GLIDER | {(3, 4)}
CLEAN = {
    "rle": "#N Sample\n#C Caf\u00e9\nx = 4, y = 5, rule = B36/S23\nbo$2bo$\n3o2$3bo!\n",
    "plaintext": "!Name: Sample\n!Rule: B36/S23\n!Caf\u00e9\n.O\n..O\nOOO\n\n...O\n",
    "life 1.05": "#Life 1.05\n#D Caf\u00e9\n#R 23/36\n#P -1 -1\n.*\n..*\n***\n#P 2 3\n*\n",
    "life 1.06": "#Life 1.06\n#R 23/36\n0 -1\n1 0\n-1 1\n0 1\n1 1\n2 3\n",
    "macrocell": "[M2] (golly 3.3)\n#R B36/S23\n$$$$$$.......*$\n$$$$$$$*$\n......**$\n*$$.*$\n4 1 2 3 4\n",
}


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


HABITS = {
    "clean": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip twice": lambda text: gzip.compress(gzip.compress(text.encode())),
    "latin-1": lambda text: text.encode("latin-1"),
    "mark before latin-1": lambda text: b"\xef\xbb\xbf" + text.encode("latin-1"),
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bare cr": lambda text: text.replace("\n", "\r"),
    "crlf converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "no last newline": str.rstrip,
    "ctrl-z": lambda text: text + "\x1a",
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "upper case": str.upper,
    "lower case": str.lower,
    "indented": each_line(lambda line: "    " + line),
    "tabs": each_line(lambda line: "\t" + line),
    "trailing spaces": each_line(lambda line: line + " \t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "quoted in mail": each_line(lambda line: "> " + line),
    "title": lambda text: "My best pattern\n===============\n\n" + text,
    "prose": lambda text: "Look what I found! It cost $0, and it moves.\nCode: Select all\n" + text,
    "forum": lambda text: f"Try this:\n[code]{text.rstrip()}[/code]\nWhat do you think?\n",
    "forum in capitals": lambda text: f"[CODE]\n{text}[/CODE]",
    "markdown": lambda text: f"# Notes\n\nTry this:\n\n```rle\n{text}```\n\n***\nThanks, Bob!\n",
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", CLEAN)
def test_every_habit_reads_like_the_clean_file(kind, habit):
    pattern = parse_pattern(HABITS[habit](CLEAN[kind]), "sample")
    assert (pattern.cells, str(pattern.rule)) == (SAMPLE, "B36/S23")


@pytest.mark.parametrize(
    "text",
    [
        "x=3, y=3, rule=B3/S23\nbob$\n2bo$3o!",
        "x  =  3 ,y= 3 , rule = B3 / S23\nb o $ 2 b o $ 3 o !",
        "y = 3; x = 3\nbo$2bo$3o!",
        "x = 0, y = 0\nbo$2bo$3o!",
        "x = 99, y = 99\n5$7bo$8bo$6b3o4$!",
        "x = 3, y = 3\nbo$2bo$3o",
        "x = 3, y = 3\nbo$2bo$3\no!",
        "x = 3, y = 3\nbo$2bo$3o2!",
        "x = 3, y = 3\nbo$\n#C a remark\n2bo$3o! and 3o$ is comment\nSo is this.\n2o$2o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3,\nrule = Life\nbo$2bo$3o!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3\nbx$2by$ozo!",
        "x = 4, y = 3, rule = LifeHistory\nBAD$2FC$AEAB!",
        "#R -1 -1\n#P 4 4\nx = 3, y = 3\nbo$2bo$3o!",
        "#C see [code] tags\nx = 3, y = 3\nbo$2bo$3o!",
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "`bo$2bo$3o!`",
        "A glider\nbo$\n2bo$\n3o!",
        "#N Glider\nBO$2BO$3O!",
        "! A comment\n.*.\n..*\n***",
        ".o.\n..O\noOo",
        "Glider\n.X.\n..X\nXXX\n\nIt moves down and right.",
        ".#.\n..#\n###",
        "# My glider\n.#.\n..#\n###",
        "#####\n# My glider\n#####\n.O.\n..O\nOOO",
        "Row of 10\n.O.\n..O\nOOO",
        "-x-\n--x\nxxx",
        " #\n  #\n###",
        "   O\n    O\n  OOO",
        ".O.\n    ..O\n    OOO",
        "\u2026.O\n\u2026..O\n\u2026OOO",
        ".0.\n..0\n000",
        "010\n001\n111",
        "0 1 0\n0 0 1\n1 1 1",
        ". O .\n. . O\nO O O",
        "0,1,0\n0,0,1\n1,1,1",
        "Glider,,\n,,\n0,1,0\n0,0,1\n1,1,1\n,,\n,,",
        "\tx\t\n\t\tx\nx\tx\tx",
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        "\u2b1c\u2b1b\u2b1c\n\u2b1c\u2b1c\u2b1b\n\u2b1b\u2b1b\u2b1b",
        "#P 0 0\n.*\n#P 0 1\n..*\n***",
        "#Life 1.05\n#N\n#P\n.*\n..*\n***",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "#Life 1.06\n1\t0\n2  1\n0 2\n+1 2\n2 2\n2 2",
        "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4",
        "xq4_456",
        "XQ4_456\n",
    ],
)
def test_ways_to_write_a_glider(text):
    assert parse_pattern(text, "glider").cells == GLIDER


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("2o$bo!", {(0, 0), (1, 0), (1, 1)}),
        ("o3$o!", {(0, 0), (0, 3)}),
        ("#Life 1.06\n-1 -2\n1 0", {(0, 0), (2, 2)}),
        ("3o", {(0, 0), (1, 0), (2, 0)}),
        ("obo", {(0, 0), (2, 0)}),
        ("x = 14, y = 1\no1\n2bo!", {(0, 0), (13, 0)}),
        ("###", {(0, 0), (1, 0), (2, 0)}),
        ("x = 0, y = 0\n!", set()),
        ("xs6_1w1x1y01zz1yz1", {(0, 0), (3, 0), (7, 0), (12, 0), (0, 10), (40, 10)}),
    ],
)
def test_small_cases(text, cells):
    assert parse_pattern(text, "small").cells == cells


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "f: it is empty"),
        (b"\xef\xbb\xbf \r\n", "f: it is empty"),
        (b"\n<!DOCTYPE html>\n<html>404 o$o!</html>", "line 2: this is a web page"),
        (b"404: Not Found", 'line 1: "404: Not Found" does not belong'),
        (b'{"error": "no such file"}', "line 1: this JSON holds no cells"),
        (b"\x89PNG\r\n\x1a\n\0\0", "picture file"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "picture file"),
        (b"PK\x03\x04", "zip archive"),
        (b"{\\rtf1 bo$2bo$3o!}", "rich text"),
        (b"3o$\nab\0\1\2", "line 2: this is binary"),
        (gzip.compress(b"bo$2bo$3o!", mtime=0)[:-9], "damaged or cut short"),
        ("#N Only\n#C comments", "line 2: the text ends with no cells"),
        ("Wait for it\n...", "line 2: .* only the end"),
        ("x = 3, y = 3\n", "line 1: no cells follow"),
        ("x = 3, y = three\n3o!", "line 1: the header .* is damaged"),
        ("x = 3, y = 1, rlue = B36/S23\n3o!", "line 1: .* does not belong in an RLE header"),
        ("x = 3, y = 3\nbo$\n2bq$3o!", 'line 3: "q" does not belong'),
        ("bo$2bq$\n3o!", 'line 1: "q" does not belong'),
        ("x = 3, y = 3\n.A$2.B$3A!", "line 2: .* two-state"),
        ("x = 3, y = 3\nbo$0bo$3o!", 'line 2: "0b"'),
        ("x = 3, y = 3\nbo$2bo", "line 2: .* row 2 of 3 with no !"),
        ("x = 3, y = 3\nbo$2bo$3", "line 2: the count 3"),
        ("x = 3, y = 3\nbo$2bo!3o!", "line 2: more cells follow"),
        ("x = 3, y = 3\n.O.\n..O\nOOO", "one row or several"),
        ("bob\nbbo\nooo", "one row or several"),
        ("101\nbo$2bo$3o!", "line 2: .* does not belong"),
        ("Bob\nbo$2bo$3o!", "line 1: .* may be a title"),
        ("x = 3, y = 1\n3o\nx = 2, y = 1\n2o!", "line 3: a second pattern"),
        ("[code]3o![/code]\nor\n[code]4o![/code]", "line 3: a second pattern"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", "line 3: a second pattern"),
        ("!Name: A\nOO\n!Name: B\nOOO", "line 4: .* one pattern.* comments above it"),
        (".Q.\n..O\nOOO", 'line 1: ".Q." does not belong'),
        (".O.\n..O\nOQO", 'line 3: "OQO" does not belong'),
        (".O.  <- the top row\n..O\nOOO", "line 1: .* may hold cells"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1: .* may hold cells"),
        ("OXO\nOOX\nXXX", 'line 1: both "O" and "X"'),
        ("***\n.O.\n..O\nOOO", 'line 2: both "\\*" and "O"'),
        ("O O\nO O", "line 1: the spaces may be dead cells"),
        (".O\n ..O\nOOO", "line 2: this row is indented"),
        (".O.\n\n..O\n\nOOO", "line 2: this empty row"),
        ("# My glider\n#\n.#.\n..#\n###", "line 2: .* may be cells or only a ruled line"),
        ("0,1,0\n,,\n1,1,1", "line 2: this empty row"),
        ("010\n\n111", "line 2: this empty row"),
        ("0 1\n1 0", "line 1: .* two cells wide"),
        ("#Life 1.06\n0 0\n1 2.5", "line 3: .* two whole numbers"),
        ("#Life 1.05\n#P here\n**", "line 2: .* #P x y"),
        ("[M2]\n**$\n4 1 0 0 7", "line 3: .* earlier nodes"),
        ("[M2]\n**$\n5 1 0 0 1", "line 3: .* one level down"),
        ("[M2]\n*********$", "line 2: .* 8 rows"),
        ("[M2]\n**$\n*$", "line 2: .* cut short"),
        ("[M2]\n1 0 2 0 0", "line 2: .* 0 to 1"),
        ("xs5_33", "promises 5 cells and holds 4"),
        ("xp2_7y", "not a whole two-state apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("#C\nx = 1, y = 1, rule = W30\nA!", "line 2: .* Wolfram"),
        ("!Rule: B1a/S12\nOO", "line 1: .* no arrangement"),
        ("[M2]\n#R WireWorld\n1 0 1 0 0", 'line 2: "WireWorld" is not a rule'),
        ("x = 1, y = 1, rule = B3/S23:K8*,8\no!", "Klein bottle"),
        ("x = 1, y = 1, rule = B3/S23:C8,8\no!", "cross-surface"),
        ("x = 1, y = 1, rule = B3/S23:S8\no!", "sphere"),
        ("x = 1, y = 1, rule = B3/S23:T8+1,8\no!", "shifted torus"),
        ("x = 1, y = 1, rule = B3/S23:T0,8\no!", "endless tube"),
    ],
)
def test_what_is_ambiguous_or_no_pattern_is_refused_with_its_cause(data, words):
    with pytest.raises(LifeledError, match=words) as refusal:
        parse_pattern(data, "f")
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 3, y = 1\n3o!\n\nx = 2, y = 1\n2o!", "f, line 4: a second pattern"),
        ("x = 9, y = 9\n3o\n", "f, line 2: the pattern stops in row 1 of 9"),
    ],
)
def test_what_the_format_allows_but_may_be_a_slip_is_read_with_a_warning(caplog, text, words):
    assert len(parse_pattern(text, "f").cells) == 3
    assert words in caplog.text


@pytest.mark.parametrize(
    ("text", "rule", "grid"),
    [
        ("x = 1, y = 1\no!", "None", None),
        ("#r 23/36\nx = 1, y = 1\no!", "B36/S23", None),
        ("Rule: Day & Night\n```\no!\n```", "B3678/S34678", None),
        ("#Life 1.05\n#N\n*", "B3/S23", None),
        ("x = 1, y = 1, rule = LifeHistory\nA!", "B3/S23", None),
        ("x = 3, y = 1, rule = b3/s23:t16\nbbo!", "B3/S23", Grid(16, 16, "wrap", (9, 8))),
        ("#CXRLE Pos=-4,-2\nx = 1, y = 1, rule = Seeds : P8, 6\no!", "B2/S", Grid(8, 6, "dead", (0, 1))),
        ("#CXRLE Pos=90,0\nx = 1, y = 1, rule = B3/S23:T8,6\no!", "B3/S23", Grid(8, 6, "wrap")),
    ],
)
def test_the_rule_is_kept_apart_from_the_board(text, rule, grid):
    pattern = parse_pattern(text, "f")
    assert (str(pattern.rule), pattern.grid) == (rule, grid)


def test_names_and_comments_are_kept_as_plain_text():
    data = b"#N \x1b[2Jgun\x07\n#O Ren\xe9e\n#C \x93fast\x94\tone\nx = 1, y = 1\no!"
    pattern = parse_pattern(data, "f")
    assert (pattern.name, pattern.author) == ("\\x1b[2Jgun\\x07", "Ren\u00e9e")
    assert pattern.comments == ("\u201cfast\u201d one",)


def test_the_format_is_told_by_content(tmp_path):
    for kind, text in CLEAN.items():
        (tmp_path / f"{kind}.rle").write_bytes(text.encode())
        assert read_pattern(str(tmp_path / f"{kind}.rle")).cells == SAMPLE


@pytest.mark.parametrize(("name", "words"), [("absent", "No such file"), ("", "directory"), ("a\0", "null")])
def test_a_file_that_cannot_be_opened(tmp_path, name, words):
    with pytest.raises(LifeledError, match=f"cannot read {re.escape(str(tmp_path))}.*{words}"):
        read_pattern(tmp_path / name)


def test_the_readers_are_imported_only_when_used():
    script = (
        "import sys, lifeled; print('lifeled.patterns.read' in sys.modules, lifeled.read_pattern.__name__)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False read_pattern\n"
