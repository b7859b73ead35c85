"""Every released command does the same through lifeled ctl and over HTTP."""

import json
from pathlib import Path

from lifeled import read_pattern
from tests.release.driver import assert_holds, cells_of, eventually, recorded, running, served

SHAPES = recorded("shapes")
FLAGS = ["--size", "8x8", "--pattern", "glider", "--speed", "0.1", "--max-milliamps", "900"]
GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def check_every_command(do, status):
    """`do` takes a command in the words of ctl and the keys of the HTTP API, and returns the status."""
    assert do("pause")["paused"] is True
    assert do("resume")["paused"] is False
    start = do("toggle")
    assert start["paused"] is True

    def reaches(generation):
        return eventually(lambda: status()["generation"] == generation)

    do("step")
    assert reaches(1)
    do("step 7", count=7)
    assert reaches(8)
    assert do("back")["generation"] == 7
    assert do("back 3", count=3)["generation"] == 4
    assert_holds(do("replay"), {"generation": 0, "rows": start["rows"]})

    do("pause")
    assert do("clear")["population"] == 0
    assert cells_of(do("draw 1,2 5,3", add=[[1, 2], [5, 3]])["rows"]) == {(1, 2), (5, 3)}
    assert cells_of(do("erase 1,2", erase=[[1, 2]])["rows"]) == {(5, 3)}
    assert cells_of(do("undo")["rows"]) == {(1, 2), (5, 3)}
    do("clear")
    assert do("glider")["population"] == 5
    filled = do("fill")
    assert (len(filled["soup"]), filled["pattern"]) == (14, None)
    assert isinstance(do("next")["pattern"], str)
    assert do(f"fill {filled['soup']}", code=filled["soup"])["rows"] == filled["rows"]
    assert_holds(
        do("load block --edges dead", pattern="block", edges="dead"), {"edges": "dead", "soup": None}
    )
    assert do("fill")["edges"] == "wrap"
    assert do("load glider", pattern="glider")["rows"] == start["rows"]

    do("pause")
    assert do("speed 4", value=4)["speed"] == 4
    assert do("faster")["speed"] > 4
    assert do("slower")["speed"] == 4
    assert do("brightness 50", value=50)["brightness"] == 50
    brighter = do("brighter")["brightness"]
    assert 50 < brighter > do("dimmer")["brightness"]
    for scheme in ("age", "forecast", "plain", "lineage"):
        assert do(f"colors {scheme}", value=scheme)["colors"] == scheme
    for palette in ("rainbow", "ember", "ocean", "colorblind", "aurora"):
        assert do(f"palette {palette}", value=palette)["palette"] == palette
    assert do("rule HighLife", value="HighLife")["rule"] == "B36/S23"

    assert do("edges infinite", value="infinite")["edges"] == "infinite"
    assert_holds(do("zoom 4", value=4)["camera"], {"zoom": 4, "following": False})
    assert do("zoom out", value="out")["camera"]["zoom"] == 8
    camera = do("zoom in", value="in")["camera"]
    moved = {"left": camera["left"] - 12, "top": camera["top"] + 8, "zoom": 4}
    assert_holds(do("pan -3 2", dx=-3, dy=2)["camera"], moved)
    assert do("follow", value=True)["camera"]["following"] is True
    assert do("follow off", value=False)["camera"]["following"] is False


def test_every_ctl_verb():
    with running(*FLAGS) as table:
        check_every_command(lambda line, **_: table.after(line), table.status)


def test_ctl_status_save_and_keep(tmp_path):
    with running(*FLAGS) as table:
        assert isinstance(json.loads(table.ctl("--json", "pause")), dict)
        eventually(lambda: table.status()["ending"])
        status = table.status()
        assert_holds(status, SHAPES["status"], values=False)
        varying = ("fps", "late_frames", "milliamps")
        assert_holds(status, {key: value for key, value in SHAPES["status"].items() if key not in varying})
        assert "\n".join(status["rows"]) in table.ctl("status")
        for name in ("board.rle", "board.cells"):
            table.ctl("save", tmp_path / name)
            assert read_pattern(tmp_path / name).cells == GLIDER
        kept = json.loads(table.ctl("keep", "--json"))
        assert Path(kept["path"]).stem == kept["kept"]
        assert read_pattern(kept["path"]).cells == GLIDER


def test_every_http_command():
    with running(*FLAGS) as table, served(table.socket) as web:

        def do(line, **keys):
            return web.command(line.split()[0].replace("erase", "draw"), **keys)

        check_every_command(do, lambda: web.ask("/api/status"))
        kept = web.command("keep")
        assert Path(kept["path"]).stem == kept["kept"]
        assert read_pattern(kept["path"]).cells == GLIDER


def test_every_route():
    with running(*FLAGS) as table, served(table.socket) as web:
        table.ctl("pause")
        assert "<html" in web.ask("/")
        check_the_api_routes(web)


def check_the_api_routes(web):
    eventually(lambda: web.ask("/api/status")["ending"])
    assert_holds(web.ask("/api/status"), SHAPES["status"], values=False)
    web.command("step", count=3)
    eventually(lambda: web.ask("/api/status")["generation"] == 3)
    fate = web.ask("/api/fate")
    assert_holds(fate, SHAPES["fate"] | {"summary": str(fate["summary"])})

    rows, board = web.ask("/api/status")["rows"], web.ask("/api/board")
    loaded = web.ask("/api/board?name=row&edges=dead", "x = 3, y = 1\n3o!\n")
    assert_holds(loaded, {"pattern": "row", "edges": "dead", "population": 3})
    assert_holds(web.ask("/api/board", board), {"rows": rows, "edges": "wrap"})

    for expected, path, body, headers in [
        (400, "/api/command", '{"command": "no-such-command"}', {}),
        (400, "/api/board", "", {}),
        (415, "/api/board", "3o!", {"Content-Type": "multipart/form-data"}),
        (403, "/api/command", '{"command": "pause"}', {"Origin": "http://elsewhere.invalid"}),
    ]:
        code, answer = web.request("POST", path, body, headers)
        assert (code, type(answer["error"])) == (expected, str)


def test_a_stored_token_is_required_and_an_absent_daemon_is_503(tmp_path):
    token, file = "a-token-for-this-test", tmp_path / "web-token"
    file.touch(0o600)
    file.write_text(token + "\n")
    with served("missing.sock", "--token-file", file) as web:
        for expected, headers in [(401, {}), (503, {"Authorization": f"Bearer {token}"})]:
            code, answer = web.request("GET", "/api/status", headers=headers)
            assert (code, type(answer["error"])) == (expected, str)
