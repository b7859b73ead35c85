import asyncio
import base64
import contextlib
import gzip
import json
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from lifeled.web.api import Worker
from lifeled.web.messages import MAX_BODY_BYTES, Refusal
from lifeled.web.stream import AHEAD, MAX_VIEWERS
from tests.support.system import ROOT, lifeled, need, wait_for
from tests.web.rig import Daemon, Web

GLIDER = b"#N Mine\nx = 3, y = 3\nbo$2bo$3o!\n"


def watching(web):
    return connect(web.stream, proxy=None, open_timeout=60)


def test_status_is_what_ctl_prints(web, daemon):
    wait_for(lambda: daemon.status()["ending"])  # which is found in spare time
    printed = json.loads(lifeled("ctl", "--socket", daemon.socket, "status", "--json").stdout)
    served = web.http.get("/api/status").json()
    assert served | {"milliamps": 0} == printed | {"milliamps": 0}  # an earlier board may still be fading


def test_the_manuals_curl_lines_work(web, daemon, tmp_path):
    need("curl", "curl")
    (tmp_path / "mine.rle").write_bytes(GLIDER)
    lines = re.findall(r"^curl .*localhost:8080.*", (ROOT / "docs/control.md").read_text(), re.M)
    assert len(lines) >= 5
    for line in lines:
        command = line.replace("localhost:8080", f"127.0.0.1:{web.port}").replace(
            "curl", "curl -qf --noproxy '*'"
        )
        subprocess.run(command, shell=True, check=True, capture_output=True, cwd=tmp_path)
    assert daemon.status()["pattern"] == "Mine"
    assert "bo$2bo$3o!" in (tmp_path / "board.rle").read_text()


@pytest.mark.parametrize("pattern", ["glider", "bo$2bo$3o!", ".O\n..O\nOOO", "xq4_153"])
def test_load_takes_a_name_or_text_and_answers_with_the_status(web, pattern):
    answer = web.http.post("/api/command", json={"pattern": pattern, "command": "load"})
    assert answer.json()["population"] == 5


def test_a_pattern_can_have_the_open_plane_for_its_own_run():
    with Daemon("--edges", "dead") as daemon, Web("--socket", daemon.socket) as web:
        for load in (
            lambda edges: web.http.post(f"/api/board?edges={edges}", content=GLIDER),
            lambda edges: web.command("load", pattern="glider", edges=edges),
        ):
            assert load("round").status_code == 400
            assert load("infinite").json()["edges"] == "infinite"
            assert web.command("replay").json()["edges"] == "infinite"
            assert web.command("fill").json()["edges"] == "dead"


def test_load_never_opens_a_path(web, daemon, tmp_path):
    (tmp_path / "private.rle").write_bytes(GLIDER)
    assert web.command("load", pattern=str(tmp_path / "private.rle")).status_code == 400
    assert web.http.post("/api/board", params={"name": tmp_path / "private.rle"}).status_code == 400
    assert not daemon.cells()


def test_a_download_goes_back_where_it_was(web, daemon):
    web.http.post("/api/board", content=gzip.compress(GLIDER))
    daemon.obey("step", count=9)
    cells, saved = daemon.cells(), web.http.get("/api/board")
    assert saved.headers["content-disposition"] == 'attachment; filename="mine.rle"'
    daemon.obey("clear")
    web.http.post("/api/board", content=saved.content)
    assert daemon.cells() == cells
    assert len(cells) == 5


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "not JSON"),
        (b"{command: pause}", "check its quotes"),
        (b"[" * 100_000, "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b'{"command": "fil"}', 'did you mean "fill"'),
        (b'{"command": "rule", "value": "' + "é".encode() * 400_000 + b'"}', "over 32 KB"),
        (b'{"command": ["fill"]}', "no command"),
        (b'{"command": "\\ud800"}', "no command"),
        (b'{"command": "status"}', "GET /api/status"),
        (b'{"command": "speed", "value": NaN}', "the speed cannot be"),
        (b'{"command": "speed", "value": 1' + b"0" * 400 + b"}", "the speed cannot be"),
        (b'{"command": "draw", "add": [[99, 0]]}', "off the 16x16 matrix"),
        (b'{"command": "load", "pattern": {"cells": ""}}', "a library name"),
        (b'{"command": "load", "pattern": "glidr"}', 'did you mean "glider"'),
        (b'{"command": "load", "pattern": "600000o!"}', "line 1: the pattern has more than 500,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_command_is_explained(web, daemon, body, words):
    answer = web.http.post("/api/command", content=body)
    assert answer.status_code == 400
    assert words in answer.json()["error"]
    assert not daemon.cells()


@pytest.mark.parametrize("name", ["watch", "status", "board", "about", "fate", "progress"])
def test_the_sockets_own_queries_are_not_passed_on(web, name):
    assert f'no command "{name}" here' in web.command(name).json()["error"]


def test_a_value_nested_to_any_depth_is_refused_by_a_table_that_goes_on(web):
    for depth in range(900, 1010, 2):
        body = b'{"command": "speed", "value": ' + b"[" * depth + b"]" * depth + b"}"
        assert web.http.post("/api/command", content=body).status_code == 400


@pytest.mark.parametrize("path", ["/api/board", "/api/command"])
@pytest.mark.parametrize("says_its_length", [True, False])
def test_an_oversized_upload_changes_nothing(web, daemon, path, says_its_length):
    good = GLIDER if path == "/api/board" else b'{"command": "glider"}'
    body = good.ljust(MAX_BODY_BYTES + 1)
    answer = web.http.post(path, content=body if says_its_length else iter([body]))
    assert (answer.status_code, daemon.cells()) == (413, set())
    assert "over 1 MB" in answer.json()["error"]
    assert web.http.post(path, content=body[:-1]).json()["population"] == 5


def test_the_limit_holds_for_what_gzip_unpacks_to(web, daemon):
    packed = gzip.compress(GLIDER.ljust(MAX_BODY_BYTES + 1))
    for body in (packed, gzip.compress(packed)):
        assert web.http.post("/api/board", content=body).status_code == 413
    assert "damaged" in web.http.post("/api/board", content=packed[:40]).json()["error"]
    assert not daemon.cells()


def test_the_reader_stops_an_upload_at_the_table_s_limit(web, daemon):
    answer = web.http.post("/api/board", content=b"999999o!")
    assert (answer.status_code, daemon.cells()) == (400, set())
    assert "line 1: the pattern has more than 500,000 live cells" in answer.json()["error"]


@pytest.mark.parametrize("file", [b"#N Blinker\nx = 3, y = 1\n3o!\n", b"!Name: Blinker\nOOO\n"])
def test_a_file_sent_with_curl_d_is_explained(web, file):
    def send(body):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return web.http.post("/api/board", content=body, headers=form).json()

    assert "--data-binary" in send(file.replace(b"\n", b""))["error"]
    assert send(file)["population"] == 3


def test_wrong_addresses_methods_and_forms_are_explained(web):
    answers = {
        404: web.http.get("/api/nothing"),
        405: web.http.get("/api/command"),
        415: web.http.post("/api/board", files={"file": GLIDER}),
    }
    for status, answer in answers.items():
        assert answer.status_code == status
        assert answer.json()["error"]
    assert web.http.get("/%2e%2e/app.py").status_code == 404


def test_events_arrive_as_lines_until_the_table_or_the_server_stops(daemon):
    with Web("--socket", daemon.socket) as web:
        for _ in range(70):  # more than may read at once, so each that leaves must make room
            with web.http.stream("GET", "/api/events") as answer:
                assert answer.status_code == 200
        with (
            web.http.stream("GET", "/api/events") as plain,
            web.http.stream("GET", "/api/events", headers={"Accept": "text/event-stream"}) as framed,
        ):
            daemon.obey("off")
            lines = plain.iter_lines()
            off = next(line for line in lines if json.loads(line)["event"] == "off")
            assert f"data: {off}" in framed.iter_lines()
            daemon.stop()
            assert all(map(json.loads, lines))  # which ends
        assert web.http.get("/api/events").status_code == 503
        daemon.start()
        with web.http.stream("GET", "/api/events"):
            assert web.stop()[1] == ""


def test_a_whole_class_can_ask_for_the_fate_at_once(web, daemon):
    web.command("load", pattern="row-7")
    daemon.obey("step", count=4)
    once = {"Connection": "close"}  # httpx can close a spare connection just as another thread takes it
    with ThreadPoolExecutor(30) as pool:
        fates = list(pool.map(lambda _: web.http.get("/api/fate", headers=once).json(), range(30)))
    assert {(fate["fate"], fate["settles_at"], fate["from_generation"]) for fate in fates} == {
        ("still life", 14, 4)
    }


def test_a_stalled_viewer_holds_up_nobody_and_skips_to_the_newest(web, daemon):
    web.command("load", pattern="glider")
    with watching(web) as stalled, watching(web) as keen:
        for generation in range(1, 13):
            daemon.obey("step")
            while (sight := json.loads(keen.recv(30)))["status"]["generation"] < generation:
                keen.send("")
            keen.send("")
        assert len(base64.b64decode(sight["light"])) == 3 * 256
        stalled.send("")
        seen = [json.loads(stalled.recv(30))["status"]["generation"] for _ in range(AHEAD + 1)]
        assert seen[-1] == 12


def test_one_viewer_too_many_is_told_so_until_another_leaves(web):
    def is_let_in():
        with watching(web) as viewer:
            return "status" in json.loads(viewer.recv(30))

    with contextlib.ExitStack() as stack:
        viewers = [stack.enter_context(watching(web)) for _ in range(MAX_VIEWERS)]
        assert all("status" in json.loads(viewer.recv(30)) for viewer in viewers)
        with watching(web) as extra:
            assert "64 pages are already open" in json.loads(extra.recv(30))["error"]
            with pytest.raises(ConnectionClosed):
                extra.recv(30)
        viewers[0].close()
        wait_for(is_let_in)


def test_jobs_past_the_limit_are_refused_while_the_loop_stays_free():
    async def crowd():
        worker, release = Worker(max_waiting=2), threading.Event()
        slow = [asyncio.create_task(worker.do(lambda: release.wait(30))) for _ in range(2)]
        await asyncio.sleep(0)
        with pytest.raises(Refusal, match="try again") as refused:
            await worker.do(list)
        release.set()
        return refused.value.status, await asyncio.gather(*slow), await worker.do(list)

    assert asyncio.run(crowd()) == (429, [True, True], [])
