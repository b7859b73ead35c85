import json
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

from lifeled.render.ansi import fit
from tests.support.system import lifeled, running
from tests.support.tables import cells_of, trace


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    def record(name, seed):
        gif, png = tmp_path / f"{name}.gif", tmp_path / f"{name}.png"
        options = ["--seconds", 1, "--press", "0.3:fill", "--press", "0.6:glider", "--seed", seed]
        done = lifeled("simulate", *options, "--gif", gif, "--png", png, "--trace", "-")
        assert done.returncode == 0
        return done.stdout, gif.read_bytes(), png.read_bytes()

    first = record("first", 7)
    assert first == record("again", 7)
    assert all(ours != theirs for ours, theirs in zip(first, record("other", 8), strict=True))
    assert list(json.loads(first[0].splitlines()[0])) == [
        *("t", "run", "generation", "paused", "scene", "rows", "leds", "milliamps")
    ]


def lit_cells(image, width, height):
    pixels = np.asarray(image.convert("RGB"))
    side = len(pixels) // height
    assert pixels.shape == (height * side, width * side, 3)
    return {(x, y) for y, x in np.argwhere(pixels[side // 2 :: side, side // 2 :: side].max(axis=2) > 60)}


@pytest.mark.parametrize("brightness", [1, 100])
def test_pictures_show_the_board_whatever_the_wiring_and_brightness(brightness, tmp_path):
    gif, png = tmp_path / "a.gif", tmp_path / "a.png"
    wiring = "--size 12x6 --first-corner bottom-right --direction columns --color-order BRGW"
    ticks = trace(f"{wiring} --brightness {brightness} --fade 0 --fps 8 --seconds 1 --gif {gif} --png {png}")
    boards = [cells_of(tick["rows"]) for tick in ticks]
    with Image.open(png) as picture, Image.open(gif) as film:
        assert lit_cells(picture, 12, 6) == boards[-1]
        assert [lit_cells(frame, 12, 6) for frame in ImageSequence.Iterator(film)] == boards


@pytest.mark.parametrize("pattern", ["glider", "block"])
def test_a_gif_plays_in_real_time_and_loops(pattern, tmp_path):
    trace(f"--pattern {pattern} --size 8x8 --seconds 2 --gif {tmp_path / 'a.gif'}")
    with Image.open(tmp_path / "a.gif") as film:
        assert film.info["loop"] == 0
        assert 2000 <= sum(frame.info["duration"] for frame in ImageSequence.Iterator(film)) <= 2040


def test_the_last_cell_is_visible_in_every_preview(tmp_path):
    path, gif, png = tmp_path / "corner.rle", tmp_path / "a.gif", tmp_path / "a.png"
    path.write_text("#CXRLE Pos=31,31\nx = 1, y = 1, rule = B3/S23:T64,64\no!")
    trace(f"--size 64x64 --pattern {path} --seconds 0 --gif {gif} --png {png}")
    for file in (gif, png):
        with Image.open(file) as picture:
            assert lit_cells(picture, 64, 64) == {(63, 63)}
    corner = np.zeros((64, 64, 3), np.uint8)
    corner[63, 63] = 255
    for columns, rows in ((200, 100), (80, 21), (20, 5), (3, 2), (1, 1)):
        pixels = fit(corner, columns, rows, half_blocks=True)
        assert pixels.max() == 255
        assert (pixels.shape[1] <= columns, len(pixels) <= 2 * rows) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--press 1:fil", "with the button fill, pause, glider"),
        ("--press soon:fill", "TIME:BUTTON"),
        ("--seconds nan", "--seconds"),
        ("--seconds 86400 --gif a.gif", "from 0 to 3,600"),
        ("--gif no/such/folder.gif", "cannot write no/such/folder.gif"),
        ("--gif a --png a", "the same file"),
        ("--trace /dev/full", "No space left"),
        ("--pattern gosper-glider-gun", "36x9 and does not fit the 16x16"),
        ("--max-milliamps 200", "200 mA is below the 256 mA"),
        ("--sped 4", "--speed"),
    ],
)
def test_bad_options_get_one_clear_line(arguments, cause, tmp_path):
    done = lifeled("simulate", "--audition", "off", *arguments.split(), cwd=tmp_path)
    chatter = ("run 1", "settled", "Simulating")
    errors = [line for line in done.stderr.splitlines() if not line.startswith(chatter)]
    assert (done.returncode, len(errors)) == (2, 1)
    assert cause in errors[0]
    assert not list(tmp_path.iterdir())


def test_a_failed_run_leaves_an_older_picture_as_it_was(tmp_path):
    (tmp_path / "a.gif").write_text("older")
    assert lifeled("simulate", "--gif", "a.gif", "--png", "no/folder.png", cwd=tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_a_long_run_shows_progress_and_stops_with_whole_files(tmp_path):
    with running("simulate", "--seconds", 3000, "--gif", tmp_path / "a.gif") as process:
        assert any(line.startswith("Simulating: ") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    with Image.open(tmp_path / "a.gif") as film:
        assert all(frame.convert("RGB").getbbox() for frame in ImageSequence.Iterator(film))


def test_a_reader_that_has_had_enough_is_no_error():
    with running("simulate", "--seconds", 9999, "--trace", "-", stdout=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["t"] == 0
        process.stdout.close()
        assert process.wait(30) == 0
        assert "Error" not in process.stderr.read()
