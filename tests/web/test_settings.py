"""get, set and unset over HTTP, through the real daemon."""

import pytest

from lifeled.remote import may_read
from lifeled.settings import values
from lifeled.settings.definitions import SPECS


def setting(answer, key):
    return answer.json()["settings"][key]


def test_a_setting_is_set_read_and_unset(web, daemon):
    key = "fills.symmetry"
    changed = web.command("set", key=key, value="mirror")
    assert setting(changed, key) == {"value": "mirror", "source": "live", "live": True}
    assert changed.json()["paused"]
    assert web.command("get", key=key).json() == {"settings": {key: setting(changed, key)}}
    assert setting(web.command("get"), key) == setting(changed, key)
    web.command("fill")
    rows = daemon.status()["rows"]
    assert rows == [row[::-1] for row in rows]
    assert setting(web.command("unset", key=key), key) == {"value": "none", "source": "default", "live": True}


@pytest.mark.parametrize(
    ("command", "arguments", "words"),
    [
        ("set", {"key": "fills.symetry", "value": "mirror"}, "fills.symmetry"),
        ("set", {"key": "light.brightness", "value": 400}, "100"),
        ("set", {"key": "matrix.size", "value": "8x8"}, "restart"),
        ("set", {"key": "light.brightness"}, "value"),
        ("set", {"key": ["light.brightness"], "value": 1}, "key"),
        ("set", {"key": None, "value": 1}, "key"),
        ("unset", {}, "key"),
    ],
)
def test_the_daemon_explains_a_bad_request(web, command, arguments, words):
    answer = web.command(command, **arguments)
    assert answer.status_code == 400
    assert words in answer.json()["error"]


def test_the_computer_its_files_and_the_power_limit_are_left_to_ctl(web, daemon, tmp_path):
    before = daemon.obey("get")["settings"]
    private = ["patterns.folder", "display.port", "daemon.state_dir"]
    assert set(private) <= before.keys() - web.command("get").json()["settings"].keys()
    for key in private:
        assert web.command("get", key=key).status_code == 403
        assert web.command("set", key=key, value=str(tmp_path)).status_code == 403
        assert web.command("unset", key=key).status_code == 403
    for key in ("light.max_milliamps", " Light.max-milliamps", "max_milliamps", "light"):
        assert web.command("set", key=key, value=90_000).status_code in (400, 403)
        assert web.command("unset", key=key).status_code in (400, 403)
    assert "lifeled ctl" in web.command("set", key="light.max_milliamps", value=90_000).json()["error"]
    assert web.command("get", key="light.max_milliamps").status_code == 200
    assert daemon.obey("get")["settings"] == before


def test_every_live_setting_is_open():
    assert [spec.key for spec in SPECS.values() if spec.live and not may_read(spec.key)] == []


def test_no_setting_that_is_a_path_is_open():
    paths = [spec.key for spec in SPECS.values() if spec.read is values.path]
    assert paths
    assert not list(filter(may_read, paths))


@pytest.mark.parametrize("key", ["life.pattern", "patterns.playlist"])
def test_a_pattern_is_set_by_name_and_never_by_path(web, daemon, tmp_path, key):
    (tmp_path / "private.rle").write_text("x = 3, y = 1\n3o!\n")
    assert web.command("set", key=key, value=str(tmp_path / "private.rle")).status_code == 400
    assert not daemon.cells()
    assert web.command("set", key=key, value="glider").json()["population"] == 5
    assert setting(web.command("unset", key=key), key)["source"] == "default"
