import os

import pytest
from PIL import Image

from lifeled import LifeledError, read_pattern
from lifeled.library.folders import Library, classics
from lifeled.library.resolve import resolve_text
from lifeled.patterns.pattern import pattern_of


def test_own_files_add_to_the_library_and_hide_nothing(tmp_path, caplog):
    files = {
        "Mine.rle": "#C Tiny\n3o!",
        "mine.cells": "OO",
        "glider.rle": "o!",
        "bad.rle": "<html>",
        ".x": "o!",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    os.mkfifo(tmp_path / "pipe.rle")
    own = Library([tmp_path, tmp_path / "absent"]).entries()[len(classics()) :]
    assert {entry.name: len(entry.pattern.cells) for entry in own} == {
        "Mine": 3,
        "glider.rle": 1,
        "mine.cells": 2,
    }
    assert all(resolve_text(entry.name, [tmp_path]) == entry.pattern for entry in own)
    assert len(resolve_text("glider", [tmp_path]).cells) == 5
    assert len(caplog.records) == 1
    assert "bad.rle, line 1: this is a web page" in caplog.text


@pytest.mark.parametrize("suffix", ["png", "webp", "tif", "TIFF", "pgm", "ppm"])
def test_a_picture_goes_by_its_name_without_the_extension(tmp_path, suffix):
    Image.new("L", (2, 2)).save(tmp_path / f"heart.{suffix}")
    assert len(resolve_text("heart", [tmp_path]).cells) == 4


def test_keeping_never_overwrites_and_stays_in_the_folder(tmp_path):
    folder, names = tmp_path / "new", ["Mine", "mine", "../../etc/x", "", "glider", "\u8a9e" * 300]
    mask = os.umask(0o077)
    try:
        paths = [
            Library([folder]).keep(pattern_of({(0, 0), (at, 1)}, name=name)) for at, name in enumerate(names)
        ]
    finally:
        os.umask(mask)
    assert [path.stem for path in paths[:5]] == ["mine", "mine-2", "etc-x", "kept", "glider-2"]
    assert sorted(folder.iterdir()) == sorted(paths)
    assert [read_pattern(path).width for path in paths] == [1, 2, 3, 4, 5, 6]
    assert [resolve_text(path.stem, [folder]).width for path in paths] == [1, 2, 3, 4, 5, 6]
    assert {path.stat().st_mode & 0o044 for path in (folder, *paths)} == {0o044}
    with pytest.raises(LifeledError, match="cannot keep the pattern"):
        Library(paths[:1]).keep(pattern_of([]))


def test_a_pipe_is_no_deleted_pattern(tmp_path):
    os.mkfifo(tmp_path / ".deleted-1-pipe.rle")  # to list it would wait forever
    (tmp_path / ".deleted-2-mine.rle").write_text("3o!")
    assert list(Library([tmp_path]).deleted()) == ["mine"]


def test_a_name_that_another_folder_has_is_not_taken_from_it(tmp_path):
    own, service = tmp_path / "own", tmp_path / "service"
    Library([service]).keep(pattern_of({(0, 0)}, name="Dot"))
    assert Library([own, service]).keep(pattern_of({(0, 0), (1, 0)}, name="Dot")) == own / "dot-2.rle"
    assert [resolve_text(name, [own, service]).width for name in ("dot", "dot-2")] == [1, 2]
