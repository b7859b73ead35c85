import contextlib
import json
import os
import random
import socket
import stat
from pathlib import Path

import pytest

from lifeled import LifeledError, read_pattern
from lifeled.daemon.server import MAX_CLIENTS
from lifeled.patterns.packing import pack_pattern, unpack_pattern
from lifeled.patterns.pattern import pattern_of
from tests.support.daemons import daemon
from tests.support.system import lifeled, running, wait_for
from tests.support.tables import VirtualTable, cells_of

PLAIN = ("--audition", "off", "--seed", "1", "--when-settled", "keep")


def ctl(table, *words, status=0, **options):
    done = lifeled("ctl", "--socket", table.path, *words, **options)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def connect(table):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(30)
    connection.connect(str(table.path))
    return connection


def test_ctl_commands_the_table(tmp_path):
    with daemon(*PLAIN) as table:
        for words in (
            "pause",
            "load blinker",
            "step 3",
            "back 2",
            "brightness 75%",
            "speed 2.5",
            "draw 0,0 1,0",
        ):
            ctl(table, *words.split())
        status = json.loads(ctl(table, "status", "--json"))
        assert [status[key] for key in ("generation", "paused", "brightness", "speed")] == [1, True, 75, 2.5]
        assert cells_of(status["rows"]) == {(0, 0), (1, 0), (7, 6), (7, 7), (7, 8)}
        assert {"fps", "milliamps", "limiting", "soup", "link"} <= set(status)
        assert "generation 1, 5 alive, paused" in ctl(table, "status")

        (tmp_path / "board.rle").write_text("Buy milk.\n")
        assert "--force" in ctl(table, "save", "board.rle", cwd=tmp_path, status=2)
        assert (tmp_path / "board.rle").read_text() == "Buy milk.\n"
        ctl(table, "save", "board.rle", "--force", cwd=tmp_path)
        table.ask("fill")
        ctl(table, "load", "board.rle", cwd=tmp_path)
        assert table.status()["rows"] == status["rows"]


def test_ctl_explains_what_it_cannot_do(tmp_path):
    (tmp_path / "long.rle").write_text("999999o!")
    with daemon(*PLAIN) as table:
        for source in (tmp_path / "long.rle", "999999o!", "-"):
            assert "more than 500,000 live cells" in ctl(table, "load", source, input="999999o!", status=2)
        assert 'did you mean "pause"?' in ctl(table, "puase", status=2)
        assert "from 0 to 100" in ctl(table, "brightness", "101", status=2)
        assert "lifeled ctl speed VALUE" in ctl(table, "speed", status=2)
        assert "36x9" in ctl(table, "load", "gosper-glider-gun", status=2)
        assert "only the open plane" in ctl(table, "pan", "-4", "0", status=2)
    assert "no lifeled is running" in ctl(table, "status", status=1)


def test_a_pattern_that_does_not_fit_loads_as_the_refusal_advises():
    with daemon(*PLAIN, "--edges", "dead") as table:
        assert "--edges infinite" in ctl(table, "load", "gosper-glider-gun", status=2)
        ctl(table, "load", "gosper-glider-gun", "--edges", "infinite")
        assert table.status()["edges"] == "infinite"
        assert "only with load" in ctl(table, "fill", "--edges", "wrap", status=2)
        ctl(table, "fill")
        assert table.status()["edges"] == "dead"


def test_keep_saves_the_start_of_the_run(tmp_path):
    with daemon(*PLAIN, "--speed", "0.1", "--pattern-folder", tmp_path / "kept") as table:
        start = table.status()
        table.ask("step", count=5)
        assert f"kept as fill-{start['soup'].lower()}" in ctl(table, "keep")
        (path,) = (tmp_path / "kept").iterdir()
        assert len(read_pattern(path).cells) == start["population"]
        ctl(table, "load", path.stem)
        assert table.status()["rows"] == start["rows"]


def test_the_daemon_never_opens_a_path_that_a_client_names(tmp_path):
    (tmp_path / "a.rle").write_text("3o!")
    with daemon(*PLAIN) as table:
        for name, key in (("load", "pattern"), ("load", "path"), ("keep", "path"), ("save", "path")):
            with pytest.raises(LifeledError):
                table.ask(name, **{key: str(tmp_path / "a.rle")})
        assert table.status()["run"] == 1
    assert (tmp_path / "a.rle").read_text() == "3o!"


def test_the_default_socket_is_private_and_takes_one_daemon():
    path = Path(os.environ["XDG_RUNTIME_DIR"], "lifeled", "lifeled.sock")
    with running(*PLAIN, "--pattern", "block"):
        wait_for(lambda: "4 alive" in lifeled("ctl", "status").stdout)
        assert stat.S_IMODE(path.stat().st_mode) == 0o660
        second = lifeled(*PLAIN)
        assert second.returncode == 2
        assert "another lifeled is already running" in second.stderr
        assert lifeled("ctl", "pause").returncode == 0
    assert not path.exists()


def test_a_stale_socket_is_replaced_but_a_file_is_not():
    with daemon(*PLAIN) as table:
        table.process.kill()
        table.process.wait()
    assert table.path.exists()
    with daemon(*PLAIN) as table:
        assert table.status()["run"] == 1
    table.path.write_text("mine")
    assert "is not a socket" in lifeled("--socket", table.path).stderr
    assert table.path.read_text() == "mine"


def test_the_stream_carries_frames_and_the_forecast():
    with (
        daemon("--pattern", "blinker", "--size", "5x5", "--speed", "0.1") as table,
        connect(table) as watcher,
    ):
        watcher.sendall(b'{"command": "watch"}\n')
        sights = (json.loads(line)["result"] for line in watcher.makefile())
        first = next(sights)
        assert first["neighbors"] == ["00000", "12321", "11211", "12321", "00000"]
        table.ask("step")
        assert next(sight for sight in sights if sight["status"]["paused"])["status"]["rows"] == first["next"]


def test_silent_stalled_and_babbling_clients_do_not_stop_the_table():
    with daemon(*PLAIN, "--size", "64x64", "--speed", "60") as table, contextlib.ExitStack() as stack:
        stalled, deaf, half = (stack.enter_context(connect(table)) for _ in range(3))
        stalled.sendall(b'{"command": "watch"}\n')
        deaf.sendall(b'{"command": "status"}\n' * 2000)
        half.sendall(b'{"command": "cle')
        for noise in (random.Random(1).randbytes(4000), b"[" * 30_000 + b"\n", b"7" * 5_000_000, b"null\n"):
            with connect(table) as babbler:
                with contextlib.suppress(OSError):
                    babbler.sendall(noise)
                assert "request is" in json.loads(babbler.makefile().readline())["error"][0]
        generation = table.status()["generation"]
        wait_for(lambda: table.status()["generation"] > generation + 60)
        for _ in range(MAX_CLIENTS + 5):
            stack.enter_context(connect(table))
        assert table.status()["run"] == 1


@pytest.mark.parametrize(
    "grid", [[16, 16, "wrap", 99, 0], [16, 16, "klein"], [16], "grid", [16, 16, "wrap", 1e400, 0]]
)
def test_a_malformed_pattern_is_refused(grid):
    packed = pack_pattern(pattern_of({(0, 0)})) | {"grid": grid}
    with pytest.raises(LifeledError):
        VirtualTable().do("load", pattern=packed)


def test_a_pattern_survives_packing():
    for cells in (set(), {(3, 4), (5, 9)}):
        pattern = pattern_of(cells, "highlife", "Two", (16, 12, "dead"))
        assert unpack_pattern(json.loads(json.dumps(pack_pattern(pattern)))) == pattern
