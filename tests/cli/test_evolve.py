import json
import signal
import subprocess

import pytest
from click.testing import CliRunner

from lifeled import read_pattern
from lifeled.cli import group
from lifeled.cli.evolve import read_generations
from lifeled.errors import LifeledError
from tests.support.system import lifeled, need, running


def evolve(*arguments, **options):
    return (
        CliRunner().invoke(group, ["evolve", *map(str, arguments)], catch_exceptions=False, **options).stdout
    )


@pytest.mark.parametrize(
    ("name", "generations", "population"),
    [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("gosper-glider-gun", 10**9, 166_666_713)],
)
def test_known_populations(name, generations, population):
    answer = json.loads(evolve(name, "--generations", generations, "--json"))
    assert (answer["generation"], answer["population"]) == (generations, population)


def test_a_result_too_wide_to_read_back_comes_with_a_warning():
    done = lifeled("evolve", "r-pentomino", "-n", "1e9")
    assert done.returncode == 0
    assert done.stdout.endswith("!\n")
    assert "lifeled reads back 100,000,000 at most" in done.stderr


def test_the_result_is_rle_on_standard_output():
    done = lifeled("evolve", "-", "--generations", 1, input="3o!")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("#C Generation 1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n")


def test_bounds_show_where_the_pattern_went():
    answer = json.loads(evolve("bo$2bo$3o!", "-n", 400, "--json"))
    assert answer["bounds"] == {"left": 100, "top": 100, "width": 3, "height": 3}


def test_a_pattern_that_dies_is_an_empty_result():
    assert json.loads(evolve("2o!", "-n", 1, "--json")) == {"generation": 1, "population": 0, "bounds": None}
    assert evolve("2o!", "-n", 1).endswith("\n!\n")


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_a_saved_board_goes_on_where_it_stopped(tmp_path, edges):
    board, halfway = ("--size", "15x12", "--edges", edges, "--rule", "HighLife"), tmp_path / "halfway.rle"
    assert evolve("acorn", *board, "-n", 9, "-o", halfway) == ""
    resumed, whole = evolve(halfway, "-n", 11), evolve("acorn", *board, "-n", 20)
    assert resumed.replace("Generation 11", "Generation 20") == whole


def test_golly_opens_the_result_and_gets_the_same_itself(tmp_path):
    start, ours, theirs = (tmp_path / name for name in ("start.rle", "ours.rle", "theirs.rle"))
    evolve("acorn", "-n", 0, "-o", start)
    answer = json.loads(evolve("acorn", "-n", 100_000, "-o", ours, "--json"))
    golly = [need("bgolly", "golly"), "-a", "HashLife", "-m", "100000", "-o", theirs, start]
    subprocess.run(golly, capture_output=True, check=True)
    assert read_pattern(ours).cells == read_pattern(theirs).cells
    assert answer["population"] == 633


def test_json_goes_to_a_json_file(tmp_path):
    assert evolve("glider", "-n", 8, "--json", "-o", tmp_path / "later.json") == ""
    assert json.loads((tmp_path / "later.json").read_text())["population"] == 5


def test_too_many_cells_for_a_file_leaves_the_old_one(tmp_path):
    old = tmp_path / "old.rle"
    old.write_text("3o!")
    with pytest.raises(LifeledError, match=r"166,666,713 cells.*--json"):
        evolve("gosper-glider-gun", "-n", "1e9", "-o", old)
    assert old.read_text() == "3o!"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--engine", "quiklife"], "quicklife"),
        (["--engine", "hashlife", "--size", "8x8"], "hashlife engine does not support wrap edges"),
        (["--rule", "B0/S"], "open plane cannot run B0/S"),
        (["-o", "."], "is a folder"),
        (["-o", "no/such/folder.rle"], "folder does not exist"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(LifeledError, match=message):
        evolve("glider", "-n", 1, *arguments)


@pytest.mark.parametrize("text", ["1000000", " 1,000,000", "1_000_000", "1 000 000", "1e6", "0.1E+7", "10^6"])
def test_a_million_as_people_type_it(text):
    assert read_generations(text) == 10**6


def test_large_counts_are_exact():
    assert (read_generations("1e30"), read_generations("2**70")) == (10**30, 2**70)


@pytest.mark.parametrize(
    "text", ["", "-1", "1.5", "1.000", "1,5", "1.25e1", "1e101", "9^999", "9" * 5000, "inf"]
)
def test_other_counts_are_refused(text):
    with pytest.raises(LifeledError, match=r"from 0 to 10\^100"):
        read_generations(text)


def test_long_work_shows_progress_and_ctrl_c_stops_it_cleanly(tmp_path):
    arguments = ("evolve", "acorn", "--rule", "Seeds", "-n", "1e9", "-o", tmp_path / "never.rle")
    with running(*arguments) as process:
        assert process.stderr.readline().startswith("Evolving: 0% (")
        process.send_signal(signal.SIGINT)
        errors = process.stderr.read()
        assert process.wait(30) == 0
    assert errors.endswith("lifeled: stopped.\n")
    assert "Traceback" not in errors
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", b"Buy milk.\n"),
        ("my.toml", b'# My table\n[life]\npattern = "bo$2bo$3o!"\n'),
        ("post.md", b"# Notes\n```\nbo$2bo$3o!\n```\nAnd much more.\n"),
        ("letter.txt", b"Dear Ann, see what I drew.\n.O.\n..O\nOOO\n"),
        ("photo.pgm", b"P5 2 1 255\n\x00\xff"),
        ("package.json", b'{"name": "mine"}'),
    ],
)
def test_a_file_that_is_more_than_a_pattern_needs_force(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content)
    arguments = ("glider", "-n", "0", "--json", "-o", str(path))
    with pytest.raises(LifeledError, match=r"is already there.*--force"):
        evolve(*arguments)
    assert path.read_bytes() == content
    evolve(*arguments, "--force")
    assert path.read_bytes() != content
    evolve(*arguments)  # what it has written itself, it replaces


@pytest.mark.parametrize("suffix", [".rle", ".cells"])
def test_the_name_author_and_comments_are_kept(tmp_path, suffix):
    (tmp_path / "0").write_text("#N Ship\n#O Ann\n#C Found in a soup.\nx = 3, y = 3\nbo$2bo$3o!\n")
    source, path = tmp_path / "0", tmp_path / f"out{suffix}"
    for count, added in (("0", ()), ("4", ("Generation 4",)), ("8", ("Generation 8",))):
        evolve(str(source), "-n", count, "-o", str(path))
        written = read_pattern(source := path)
        assert (written.name, written.author, written.comments) == (
            "Ship",
            "Ann",
            ("Found in a soup.", *added),
        )
