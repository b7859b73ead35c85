import pytest

from lifeled import LifeledError
from lifeled.library.resolve import resolve_pattern, resolve_text
from tests.support.tables import VirtualTable


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("honeycomb", "Beehive"),
        ("Medium-weight spaceship", "Middleweight spaceship"),
        ("MWSS", "Middleweight spaceship"),
        ("R pentomino", "R-pentomino"),
        ("Gosper's gun", "Gosper glider gun"),
        ("row_10", "Row of 10"),
    ],
)
def test_names_as_people_type_them(text, title):
    assert resolve_pattern(text, []).name == title


def test_only_resolve_pattern_opens_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("secret", "glider"):
        (tmp_path / name).write_text("7o!")
    for text in ("secret", "./glider", str(tmp_path / "secret")):
        assert resolve_pattern(text, []).width == 7
        with pytest.raises(LifeledError, match="there is no pattern"):
            resolve_text(text, [])
    assert resolve_pattern("glider", []).width == 3
    with pytest.raises(LifeledError, match="there is no pattern"):
        resolve_text("-", [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("glidr", 'did you mean "glider"'),
        ("absent.rle", 'no pattern or file "absent.rle"'),
        ("folder/glider", "cannot read folder/glider"),
        ("https://example.org/gun.rle", "download the file"),
        ("a\0b", "no pattern"),
        ("", "empty"),
        (".", "Is a directory"),
    ],
)
def test_what_is_not_found(text, words):
    with pytest.raises(LifeledError, match=words):
        resolve_pattern(text, [])


@pytest.mark.parametrize(
    ("text", "warns"), [("boboo!", True), ("2oo!", True), ("3o!", False), ("oo$oo!", False)]
)
def test_rle_from_which_a_shell_took_the_rows_gets_a_warning(text, warns, caplog):
    assert resolve_pattern(text, []).cells
    assert ("single quotes" in caplog.text) == warns


@pytest.mark.parametrize(("text", "name"), [("3o!", "My ship"), ("#N Own\n3o!", "Own")])
def test_a_table_calls_a_nameless_pattern_by_its_file(tmp_path, text, name):
    (path := tmp_path / "My ship.rle").write_text(text)
    assert VirtualTable(pattern=str(path)).status["pattern"] == name
    assert VirtualTable(pattern="3o!").status["pattern"] == "pattern"
