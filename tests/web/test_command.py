"""lifeled web as a command: the simulated table, the token's file, the link, and its errors."""

import ipaddress
import os
import re
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import segno

from lifeled.places import user_config, user_patterns
from tests.support.receiver import AdalightReceiver
from tests.support.system import lifeled, running, wait_for
from tests.web.rig import OWN_NAME, Web


def write_config(text):
    user_config().parent.mkdir()
    user_config().write_text(text)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_simulated_table_leaves_real_leds_alone_and_ends_with_the_server(ending, tmp_path):
    with AdalightReceiver() as leds:
        write_config(
            f'[matrix]\nsize = "12x8"\n[display]\ntype = "serial"\nport = "{leds.port}"\n'
            '[buttons]\ngpio = "on"\n'
            f'[daemon]\nstate_dir = "{tmp_path}/state"\nsocket_group = "no-such-group"\n'
        )
        with Web() as web:
            assert "this is a simulated table" in web.said
            status = web.command("fill").json()
            assert (status["size"], status["display"]) == ([12, 8], "terminal")
            (child,) = psutil.Process(web.process.pid).children()
            folder = Path(re.search("The table is on (.*)", web.said)[1]).parent
            web.process.send_signal(ending)
            assert web.process.wait(30) == (0 if ending == signal.SIGTERM else -ending)
            wait_for(lambda: has_ended(child))
            assert web.process.stderr.read() == ""
    assert not folder.exists()
    assert (leds.frames, leds.partial) == ([], b"")
    assert not list(tmp_path.iterdir())


def test_the_simulated_table_remembers_its_settings_and_its_drawing():
    with Web() as web:
        web.command("palette", value="ember")
        web.command("pause")
        web.command("clear")
        rows = web.command("draw", add=[[1, 2], [5, 5]]).json()["rows"]
        with Web() as second:
            assert second.command("palette", value="ocean").status_code == 200
    with Web() as web:
        status = web.http.get("/api/status").json()
        assert (status["palette"], status["rows"]) == ("ember", rows)


def test_a_simulated_table_that_dies_or_cannot_start_ends_the_server():
    with Web() as web:
        psutil.Process(web.process.pid).children()[0].kill()
        assert web.process.wait(30) == 1
        assert "the simulated table has stopped" in web.process.stderr.read()
    write_config('[life]\npattern = "glidr"\n')
    result = lifeled("web", "--port", 0)
    assert result.returncode == 2
    assert 'did you mean "glider"' in result.stderr


def test_a_running_daemon_is_found(daemon):
    write_config(f'[daemon]\nsocket = "{daemon.socket}"\n')
    with Web() as web:
        assert "simulated" not in web.said
        assert web.http.get("/api/status").json()["display"] == "serial"


def test_the_token_is_private_lasting_and_only_in_the_link(daemon, tmp_path):
    path = tmp_path / "new" / "token"
    with Web("--socket", daemon.socket, "--token-file", path) as web:
        token = path.read_text().strip()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert web.http.get("/api/status", params={"token": token}).status_code == 401
        assert web.http.get("/api/status", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        output, log = web.stop()
    assert token not in web.said + output + log
    advised = re.search("For the link: lifeled (.*)", output)[1]
    *drawing, words, _ = lifeled(*advised.split(), env=os.environ | {"PYTHONUTF8": "1"}).stdout.splitlines()
    link = f"{web.url}/#token={token}"
    assert words.endswith(link)
    dark = [
        [mark not in light for mark in line[2:-2]]
        for line in drawing
        for light in ("\u2588\u2580", "\u2588\u2584")
    ]
    modules = [list(map(bool, row)) for row in segno.make_qr(link, error="l").matrix]
    assert dark[2 : 2 + len(modules)] == modules


def test_a_terminal_is_given_the_link_at_once(daemon, tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfsaved-from-an-editor\r\n")
    screen, terminal = os.openpty()
    flags = ("--port", 0, "--socket", daemon.socket, "--token-file", tmp_path / "token")
    with running("web", *flags, stdout=terminal), open(screen, "rb") as shown:
        os.close(terminal)
        assert any(b"/#token=saved-from-an-editor\r\n" in line for line in shown)


def test_a_network_always_has_a_token_and_an_address_that_others_can_use():
    link = lifeled("web", "--host", "0.0.0.0", "--link").stdout
    (name, token), *others = re.findall(r"http://(.*):8080/#token=(.*)", link)
    assert (name.lower(), token) == (OWN_NAME, user_patterns().with_name("web-token").read_text().strip())
    own = {
        ipaddress.ip_address(each.address)
        for card in psutil.net_if_addrs().values()
        for each in card
        if each.family.name == "AF_INET"
    }
    usable = {str(address) for address in own if not (address.is_loopback or address.is_link_local)}
    assert [host in usable for host, _ in others] == [True] * bool(usable)


def test_errors_name_the_fix(web, tmp_path):
    (tmp_path / "notes").write_text("not a token\n")
    (tmp_path / "notes").chmod(0o600)
    for flags, words in {
        ("--port", web.port): "choose another --port",
        ("--token-file", tmp_path / "notes", "--link"): "does not hold a token",
        ("--token-file", tmp_path, "--link"): "not a plain file",
    }.items():
        result = lifeled("web", *flags)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert words in result.stderr
    assert (tmp_path / "notes").read_text() == "not a token\n"


def test_a_missing_extra_is_explained_and_help_still_works():
    def without_extra(*arguments):
        hide = "import sys; sys.modules.update(starlette=None, uvicorn=None, segno=None); "
        program = hide + "from lifeled.cli import main; main()"
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)

    result = without_extra("web")
    assert result.returncode == 1
    assert re.fullmatch(
        r"lifeled: the web extra is not installed.*pip install '\.\[web\]' to add it.\n", result.stderr
    )
    assert "--token-file" in without_extra("web", "--help").stdout


def test_size_makes_a_simulated_table_even_beside_a_running_one(daemon):
    write_config(f'[daemon]\nsocket = "{daemon.socket}"\n')
    with Web("--size", "40x24") as web:
        assert "this is a simulated table" in web.said
        assert web.http.get("/api/status").json()["size"] == [40, 24]
    for flags, cause in ((("--size", "40"), "--size"), (("--size", "8x8", "--socket", "x"), "one of them")):
        result = lifeled("web", "--port", 0, *flags)
        assert (result.returncode, cause in result.stderr, result.stderr.count("\n")) == (2, True, 1)
