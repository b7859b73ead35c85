"""The real Home Assistant core discovers the table and commands it, and the bytes at a pty follow.

    sudo .venv/bin/python -m tests.bench.home_assistant PYTHON

PYTHON is a Python 3.14 that has `homeassistant==2026.12.2 paho-mqtt aiohasupervisor`. Everything runs in a
network namespace that has only loopback. It needs the Debian packages mosquitto and iproute2.
"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.report import check, conclude, eventually, figure, heading
from tests.support.daemons import daemon
from tests.support.mosquitto import Mosquitto, bridge
from tests.support.receiver import AdalightReceiver

LIGHT = "light.life_table"

# Buttons that are down while a file of their name lies beside the socket.
WITH_BUTTONS = """
import pathlib, sys, types, lifeled.cli.run

folder, names = pathlib.Path(sys.argv[sys.argv.index("--socket") + 1]).parent, ("fill", "pause", "glider")
read = lambda now: [(folder / name).exists() for name in names]
lifeled.cli.run.open_buttons = lambda _: types.SimpleNamespace(names=names, read=read, close=int)
lifeled.cli.main()
"""


class HomeAssistant:
    """The core in a process of its own. See home_assistant_core.py."""

    def __init__(self, python, folder, broker):
        command = [python, "-I", Path(__file__).with_name("home_assistant_core.py"), folder, str(broker.port)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.version = self._process.stdout.readline().strip()

    def close(self):
        self._process.stdin.close()
        self._process.wait(60)

    def call(self, service=None, entity=None, **data):
        """Call a service, if one is named, and return every entity's state and attributes."""
        print(json.dumps([service, {"entity_id": entity, **data}]), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def shows(self, entity, state, **attributes):
        def holds():
            found = self.call().get(entity)
            return found and found[0] == state and attributes.items() <= found[1].items()

        return eventually(holds, 30)


def control(home, table, leds):
    def level():
        return max(leds.frames[-1])

    def lit():
        return sum(any(leds.frames[-1][at : at + 3]) for at in range(0, len(leds.frames[-1]), 3))

    def press(name):
        home.call("button.press", f"button.life_table_{name}")

    check("the light appears, on at 40%", home.shows(LIGHT, "on", brightness=102))
    figure("entities", ", ".join(name for name in sorted(home.call()) if "life_table" in name))
    check("the sensors read", home.shows("sensor.life_table_population", "4"))
    home.call("light.turn_off", LIGHT)
    check("off darkens the LEDs", eventually(lambda: not level(), 10) and home.shows(LIGHT, "off"))
    home.call("light.turn_on", LIGHT, brightness_pct=100)
    check("on at 100% lights them", eventually(lambda: level() == 255, 10))
    home.call("light.turn_on", LIGHT, brightness_pct=50)
    check("50% dims them", eventually(lambda: level() == 59, 10) and home.shows(LIGHT, "on", brightness=128))
    press("pause")
    paused = home.shows("binary_sensor.life_table_paused", "on")
    check("pause dims the four cells", paused and eventually(lambda: level() < 40 and lit() == 4, 10))
    press("glider")
    check("glider lights five more", eventually(lambda: lit() == 9, 10))
    press("fill")
    check("fill lights many", eventually(lambda: lit() > 100, 10))
    home.call("number.set_value", "number.life_table_speed", value=3)
    check("the speed arrives", eventually(lambda: table.status()["speed"] == 3, 10))
    home.call("text.set_value", "text.life_table_text", value="I")
    check("a text shows", home.shows("text.life_table_text", "I") and eventually(lambda: 0 < lit() < 100, 10))
    home.call("text.set_value", "text.life_table_text", value="")
    scene = home.call()[LIGHT][1]["effect_list"][1]
    home.call("light.turn_on", LIGHT, effect=scene)
    check(
        f"the effect {scene} plays",
        home.shows(LIGHT, "on", effect=scene) and table.status()["scene"] == scene,
    )
    playing = table.status()["playing"]
    check(f'the sensor says "{playing}"', home.shows("sensor.life_table_playing", playing))
    home.call("notify.send_message", "notify.life_table_notice", message="Tea")
    check("a notice shows", eventually(lambda: "TEA" in table.status()["playing"].upper(), 10))
    home.call("automate")
    for button in ("glider", "fill"):
        Path(table.path.parent, button).touch()
        time.sleep(0.5)
        Path(table.path.parent, button).unlink()
    check("the fill button alone fires an automation, once", home.shows("counter.presses", "1"))
    table.ask("brightness", value=20)
    check("a change made at the table shows", home.shows(LIGHT, "on", brightness=51))


def main(python):
    if [name for _, name in socket.if_nameindex()] != ["lo"] or "LIFELED_CONFINED" not in os.environ:
        inside = [sys.executable, "-m", __spec__.name, python]
        confined = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-", *inside]
        assert "LIFELED_CONFINED" not in os.environ, "the new namespace has more than loopback"
        os.execvpe("unshare", confined, os.environ | {"LIFELED_CONFINED": "yes"})
    heading("Home Assistant")
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        broker, leds = stack.enter_context(Mosquitto(folder)), stack.enter_context(AdalightReceiver())
        flags = (
            f"--config /dev/null --display serial --port {leds.port} --baud 2000000 --gpio off --size 32x16"
        )
        flags += " --pattern block --color red --max-milliamps 50000"
        program = [sys.executable, "-c", WITH_BUTTONS]
        table = stack.enter_context(daemon(*flags.split(), path=folder / "table.sock", program=program))
        joined = stack.enter_context(bridge(broker, table.path, "--config", "/dev/null"))
        with contextlib.closing(HomeAssistant(python, folder, broker)) as home:
            figure("version", home.version)
            control(home, table, leds)
        with contextlib.closing(HomeAssistant(python, folder, broker)) as home:
            check("the table is back after Home Assistant restarts", home.shows(LIGHT, "on", brightness=51))
            joined.kill()
            check("it is unavailable once the bridge is killed", home.shows(LIGHT, "unavailable"))
    conclude()


if __name__ == "__main__":
    main(*sys.argv[1:])
