import contextlib
import errno
import json
import os
import random
import tempfile
import time
from pathlib import Path

import pytest

from lifeled.show.saved_state import encode_state
from lifeled.system.state import Saver
from tests.support.daemons import daemon
from tests.support.system import lifeled, wait_for
from tests.support.tables import VirtualTable
from tests.system.killing import kill_repeatedly, remembered

FORMAT_1 = Path(__file__).with_name("state-format-1.json")


def saved_bytes(table):
    return encode_state(table.opening.state_of(table.table))


def restarted(data, **flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "state.json").write_bytes(data)
        return VirtualTable(state_dir=folder, **flags)


def stop(table):
    """Save as a daemon does when it stops."""
    Saver(table.daemon, table.opening.state_of, table.state_file.save).close()


def test_the_real_daemon_comes_back_as_it_was_left(tmp_path):
    options = ("--state-dir", tmp_path / "new" / "state", "--audition", "off", "--brightness", 20)
    with daemon(*options) as table:
        table.ask("step", count=7)
        table.ask("brightness", value=63)
        table.ask("speed", value=3)
        left = table.status()
    with daemon(*options) as table:
        assert remembered(table.status()) == remembered(left)
        assert table.status()["soup"] == left["soup"]


def test_a_kill_leaves_the_old_state_or_the_new(tmp_path):
    outcomes = kill_repeatedly(tmp_path, 5, seed=1)
    assert outcomes["old"] + outcomes["new"] == 5


def test_format_1_opens_whole():
    table = restarted(FORMAT_1.read_bytes(), size="8x6")
    keys = ("generation", "paused", "brightness", "speed", "colors", "palette", "rule", "edges", "pattern")
    assert [table.status[key] for key in keys] == [
        5,
        True,
        55,
        3,
        "age",
        "ember",
        "B36/S23",
        "dead",
        "Blinker",
    ]
    assert table.cells == {(3, 1), (3, 2), (3, 3)}
    table.do("replay")
    assert table.cells == {(2, 2), (3, 2), (4, 2)}


def test_the_open_plane_comes_back_with_its_camera():
    table = VirtualTable(edges="infinite", pattern="r-pentomino", speed=100).run(3)
    table.do("zoom", value=4)
    table.do("pan", dx=-3)
    back = restarted(saved_bytes(table), edges="infinite")
    assert [back.status[key] for key in ("rows", "camera", "population")] == [
        table.status[key] for key in ("rows", "camera", "population")
    ]


def test_only_a_changed_setting_overrules_saved_state():
    table = VirtualTable(pattern="glider", brightness=20).run(1)
    table.do("brightness", value=70)
    data = saved_bytes(table)

    def after(**flags):
        status = restarted(data, **flags).status
        return status["pattern"], status["generation"], status["brightness"], status["rule"]

    assert after(pattern="glider", brightness=20) == after() == ("Glider", 8, 70, "B3/S23")
    assert after(pattern="glider", brightness=40) == ("Glider", 8, 40, "B3/S23")
    assert after(pattern="block") == ("Block", 0, 70, "B3/S23")
    assert after(rule="highlife") == ("Glider", 8, 70, "B36/S23")
    assert after(playlist="pulsar") == ("Pulsar", 0, 70, "B3/S23")


def test_a_rule_that_is_removed_from_the_settings_ends_with_the_saved_run():
    table = restarted(saved_bytes(VirtualTable(rule="highlife")))
    assert table.status["rule"] == "B36/S23"
    table.do("fill")
    assert table.status["rule"] == "B3/S23"


def test_a_second_daemon_leaves_the_firsts_state_alone(tmp_path):
    with daemon("--state-dir", tmp_path, "--audition", "off") as table:
        table.ask("pause")
        wait_for((tmp_path / "state.json").exists)
        second = lifeled("--state-dir", tmp_path, "--socket", "none", "--size", "8x8")
        assert (second.returncode, "another lifeled is saving" in second.stderr) == (2, True)
        assert [file.name for file in tmp_path.iterdir()] == ["state.json"]


class Card:
    """Records when each save was asked for, on the virtual clock."""

    def __init__(self, **flags):
        self.times = []
        self.table = VirtualTable(hooks=self._saver, **flags)

    def _saver(self, table):
        self.saver = Saver(table.daemon, lambda _: self.times.append(table.clock.now()), lambda _: True)
        return [self.saver]

    def run(self, seconds, stretch=1):
        for _ in range(seconds // stretch):
            self.table.run(stretch)
            self.saver._writer.submit(time.sleep, 0).result()


def test_saves_come_soon_after_a_change_and_otherwise_seldom():
    card = Card(fps=1)
    card.run(1300, stretch=100)
    assert card.times == pytest.approx([600, 1200], abs=1)
    for name in ("glider", "brighter", "pause"):
        card.table.do(name)
    card.run(1300, stretch=100)
    assert len(card.times) == 3
    assert 1300 < card.times[2] < 1302


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: b"", "is damaged"),
        (lambda data: bytes(len(data)), "is damaged"),
        (lambda data: b"[" * 100_000, "is damaged"),
        (lambda data: b'{"version": 4, "size": "whatever"}', "is from a newer lifeled"),
        (lambda data: data.replace(b"[16,16]", b"[32,16]"), "is of a 32x16 matrix"),
        (lambda data: data.replace(b"B3/S23", b"B9/S23"), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_set_aside_and_never_overwritten(damage, cause, tmp_path, caplog):
    data = damage(saved_bytes(VirtualTable().run(1)))
    for number in (1, 2):
        (tmp_path / "state.json").write_bytes(data)
        table = VirtualTable(state_dir=str(tmp_path))
        assert table.status["generation"] == 0
        stop(table.run(2))
        assert (tmp_path / f"state.set-aside-{number}.json").read_bytes() == data
    assert f"The board was not restored: {tmp_path}/state.json {cause}" in caplog.text
    assert VirtualTable(state_dir=str(tmp_path)).cells == table.cells


@pytest.mark.parametrize("version", [1, 3])
def test_any_damage_gives_a_state_or_a_reason(version, caplog):
    data, chance = FORMAT_1.read_bytes(), random.Random(1)
    if version == 3:
        table = restarted(data, size="8x6", brightness=9)
        table.do("edges", value="infinite")
        data = saved_bytes(table)
    for _ in range(300):
        document = parent = json.loads(data)
        key = chance.choice(list(parent))
        while parent[key] and isinstance(parent[key], dict | list) and chance.random() < 0.7:
            parent = parent[key]
            key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        parent[key] = chance.choice([None, -1, 1e400, 10**40, "x", "infinite", [], {}, [[1]], True])
        assert len(restarted(json.dumps(document).encode(), size="8x6").status["rows"]) == 6
    assert 100 < caplog.text.count("is set aside") < 300


@contextlib.contextmanager
def failing(monkeypatch, code, *names):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        for name in names:
            patch.setattr(os, name, fail)
        yield


def test_a_full_disk_is_reported_once_and_the_old_state_stays(tmp_path, caplog, monkeypatch):
    table = VirtualTable(state_dir=str(tmp_path))
    stop(table)
    old = (tmp_path / "state.json").read_bytes()
    with failing(monkeypatch, errno.ENOSPC, "fsync"):
        for _ in range(3):
            stop(table.run(1))
    assert caplog.text.count("No space left") == 1
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_a_newer_file_that_cannot_be_moved_is_left_alone(tmp_path, caplog, monkeypatch):
    (tmp_path / "state.json").write_text('{"version": 9}')
    with failing(monkeypatch, errno.EROFS, "rename"):
        table = VirtualTable(state_dir=str(tmp_path))
    stop(table)
    assert (tmp_path / "state.json").read_text() == '{"version": 9}'
    assert "Read-only file system" in caplog.text


def test_the_real_daemon_runs_on_where_it_cannot_save(tmp_path):
    (tmp_path / "file").touch()
    with daemon("--state-dir", tmp_path / "file" / "state", "--audition", "off") as table:
        table.ask("glider")
        assert any("Cannot save" in line for line in table.process.stderr)
        generation = table.status()["generation"]
        wait_for(lambda: table.status()["generation"] != generation)
        table.process.terminate()
        assert table.process.wait(30) == 0
        assert "Cannot save" not in table.process.stderr.read()
