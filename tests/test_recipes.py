"""Each example of docs/recipes.md runs as it is printed, and does what its heading says."""

import os
import re
import select
import subprocess
import sys
from datetime import date

import pytest
from PIL import Image

from lifeled.daemon.clocks import VirtualClock
from lifeled.places import user_socket
from tests.support.daemons import daemon
from tests.support.system import ROOT, running, wait_for
from tests.support.tables import VirtualTable

RECIPES = dict(
    re.findall(r"(?s)## ([^\n]*).*?```\w+\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"))
)
MONDAY, SUNDAY = date(2027, 1, 4), date(2027, 1, 3)
CONFIGS = [
    ("A hallway clock", MONDAY, 8, {"scene": "time"}),
    ("A hallway clock", SUNDAY, 8, {"scene": None}),
    ("Dark while", MONDAY, 12, {"on": False}),
    ("Dark while", MONDAY, 18, {"on": True}),
    ("Embers after", MONDAY, 20, {"scene": "embers", "brightness": 15}),
    ("Embers after", MONDAY, 12, {"scene": None}),
    ("A birthday", MONDAY, 12, {"text": "Happy birthday, Zo\u00eb!", "palette": "rainbow"}),
]

# A fill button that is down for a moment in each half second, while a file is there.
WITH_BUTTON = """
import os, types, lifeled.cli.run

read = lambda now: [os.path.exists("pressing") and now % 0.5 < 0.2]
lifeled.cli.run.open_buttons = lambda _: types.SimpleNamespace(names=["fill"], read=read, close=int)
lifeled.cli.main()
"""


def recipe(start):
    (code,) = (code for heading, code in RECIPES.items() if heading.startswith(start))
    return code


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = [sys.executable, "-c", WITH_BUTTON]
    with daemon("--pattern", "block", "--audition", "off", path=user_socket(), program=program) as table:
        yield table


def shell(code, before=""):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    subprocess.run(["sh", "-ec", before + code], env=os.environ | {"PATH": path}, check=True, timeout=60)


def test_every_recipe_is_tried():
    tried = re.findall(r'"([A-Z][\w ]+)"', (ROOT / "tests/test_recipes.py").read_text())
    assert [heading for heading in RECIPES if not heading.startswith(tuple(tried))] == []


@pytest.mark.parametrize(("heading", "day", "hour", "wanted"), CONFIGS)
def test_a_config(heading, day, hour, wanted, tmp_path):
    (config := tmp_path / "config.toml").write_text(recipe(heading), "utf-8")
    status = VirtualTable(config=config, clock=VirtualClock(0, 60 * hour, day)).run(0.1).status
    assert {key: status[key] for key in wanted} == wanted


def test_the_shell_commands(table):
    shell(recipe("A glider for"), before="make() { true; }\n")
    assert table.status()["population"] == 9
    shell(recipe("A picture of"))
    assert Image.open("board.png").getextrema()[1][1] > 60
    shell(recipe("A tea timer"), before="sleep() { true; }\n")
    assert "TEA IS READY" in table.status()["playing"].upper()


def test_the_doorbell(table):
    with running("web", "--port", 0, stdout=subprocess.PIPE) as web:
        address = wait_for(lambda: re.search(r"http://([^/]+)", web.stdout.readline()))[1]
        shell(recipe("A doorbell").replace("localhost:8080", address))
    assert "DOORBELL" in table.status()["playing"].upper()


def test_the_programs(table, tmp_path):
    exec(recipe("Speed that"), {})
    assert table.ask("get", key="life.speed")["settings"]["life.speed"]["source"] == "live"
    table.ask("pause")
    exec(recipe("A drawing from"), {})
    assert table.status()["rows"][8] == "...OOOOOOOOOO..."
    table.ask("resume")
    with running(program=[sys.executable, "-c", recipe("A log of")], stdout=subprocess.PIPE) as log:
        wait_for(lambda: table.ask("load", pattern="block") or select.select([log.stdout], [], [], 0.3)[0])
        assert log.stdout.readline() == "Block settled 0\n"
    (tmp_path / "pressing").touch()
    with running(program=[sys.executable, "-c", recipe("A new palette")]):
        wait_for(lambda: table.status()["palette"] == "ocean")
