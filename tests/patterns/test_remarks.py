"""Words beside a pattern that state its rule, or that may hold cells."""

import pytest

from lifeled.patterns.read import parse_pattern

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
GRID, RUNS, PAIRS = ".O.\n..O\nOOO", "bo$2bo$3o!", "1 0\n2 1\n0 2\n1 2\n2 2"
RLE = f"x = 3, y = 3\n{RUNS}"


@pytest.mark.parametrize("cells", [GRID, RUNS, PAIRS, RLE, f"#Life 1.06\n{PAIRS}", f"```\n{GRID}\n```"])
@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("B36/S23", "B36/S23"),
        ("rule b36/s23", "B36/S23"),
        ("B36S23", "B36/S23"),
        ("5x4 23/36", "B36/S23"),
        ("Rulestring: S23/B36", "B36/S23"),
        ("B2/S345/C4", "345/2/4"),
        ("B3/S2-i34q", "B3/S2-i34q"),
        ("B36/S23:T16,16", "B36/S23"),
    ],
)
def test_a_rule_on_a_line_of_its_own_counts(line, rule, cells, caplog):
    pattern = parse_pattern(f"{line}\n{cells}", "f")
    assert (pattern.cells, str(pattern.rule), caplog.text) == (GLIDER, rule, "")


@pytest.mark.parametrize("start", ["Code: Select all x = 3, y = 3", "= 3, y = 3", "width = 3, height = 3"])
def test_a_header_with_a_spoiled_start_keeps_its_rule(start):
    pattern = parse_pattern(f"{start}, rule = Day & Night\n{RUNS}", "f")
    assert (pattern.cells, str(pattern.rule)) == (GLIDER, "B3678/S34678")


@pytest.mark.parametrize(
    "line",
    ["Run it in B36/S23.", "The rule is 23/36", "rule HighLife", "23/36", "5 4 23/36", "A ship (b36s23)"],
)
def test_a_rule_that_words_only_mention_gets_a_warning(line, caplog):
    assert parse_pattern(f"{line}\n{GRID}", "f").rule is None
    assert "f, line 1: these words mention the rule B36/S23" in caplog.text


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f"A ship in B3/S23\n{GRID}", "None"),
        (f"b3s23-glider\n{RLE}", "None"),
        (f"! It also flies in B36/S23\n{GRID}", "None"),
        (f"One rule for all\n-----\n{RLE}", "None"),
        (f"Unlike in B36/S23\nx = 3, y = 3, rule = Seeds\n{RUNS}", "B2/S"),
        (f"B36/S23\nx = 3, y = 3, rule = Seeds\n{RUNS}", "B2/S"),
        (f"!Rule: Seeds\n{GRID}\n\nB36/S23", "B2/S"),
    ],
)
def test_other_words_change_nothing(text, rule, caplog):
    assert (str(parse_pattern(text, "f").rule), caplog.text) == (rule, "")


@pytest.mark.parametrize("below", [RLE, f"#Life 1.06\n{PAIRS}", f"```\n{GRID}\n```"])
@pytest.mark.parametrize("above", [".OO\nOO.", "7 7\n8 7", "[[0,1,1],[1,1,0]]"])
def test_cells_above_a_header_or_a_code_block_get_a_warning(above, below, caplog):
    assert parse_pattern(f"{above}\n{below}", "f").cells == GLIDER
    assert len(caplog.records) == 1
    assert "f, line 1: this line may hold cells" in caplog.text
