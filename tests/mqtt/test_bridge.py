"""The real bridge between the real daemon and mosquitto."""

import contextlib
import json
import os
import signal
from pathlib import Path

import pytest

from tests.support.daemons import daemon
from tests.support.mosquitto import Listener, Mosquitto, bridge
from tests.support.system import wait_for

QUIET = ("--audition", "off", "--seed", 1, "--pattern", "block", "--size", "32x16")
COMMAND, LIGHT, DISCOVERY = "lifeled/t/command", "lifeled/t/light", "homeassistant/device/lifeled_t/config"


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def home(broker):
    with Listener(broker) as home:
        yield home


@pytest.fixture
def table():
    with daemon(*QUIET) as table:
        yield table


@pytest.fixture
def joined(broker, home, table):
    with bridge(broker, table.path, "--id", "t", "--name", "Hall table") as process:
        home.wait_until("online")
        yield process


def test_every_announced_control_works_and_state_flows_both_ways(home, table, joined):
    device = json.loads(home.last(DISCOVERY))
    parts = device["components"]
    assert (device["device"]["name"], device["availability_topic"]) == (
        "Hall table",
        "lifeled/t/availability",
    )
    assert len({part["unique_id"] for part in parts.values()}) == len(parts)

    def use(name, payload=None):
        assert "error" not in home.ask(parts[name]["command_topic"], payload or parts[name]["payload_press"])
        return table.status()

    assert use("pause")["paused"]
    assert use("glider")["population"] == 9
    assert use("fill")["soup"]
    assert use("speed", "2.5")["speed"] == 2.5
    assert use("light", {"state": "OFF"})["on"] is False
    lit = use("light", {"state": "ON", "brightness": 63})
    assert (lit["on"], lit["brightness"]) == (True, 63)
    assert use("text", "HI")["text"] == "HI"
    wait_for(lambda: home.state()["text"] == "HI")
    assert home.ask(parts["text"]["command_topic"], "")["text"] is None
    scene = parts["light"]["effect_list"][1]
    assert use("light", {"state": "ON", "effect": scene})["scene"] == scene
    wait_for(lambda: home.state()["effect"] == scene)
    assert use("light", {"state": "ON", "effect": "off"})["scene"] is None

    for name, arguments in (
        ("brightness", {"value": 0.3}),
        ("speed", {"value": 30}),
        ("resume", {}),
        ("off", {}),
    ):
        table.ask(name, **arguments)
    wanted = {"state": "OFF", "brightness": 1, "effect": "off", "speed": 30, "paused": False, "text": ""}
    wait_for(lambda: wanted.items() <= home.state().items())


def test_a_running_table_does_not_flood_the_recorder(home, table, joined):
    home.ask(COMMAND, {"command": "fill"})
    home.ask(COMMAND, {"command": "speed", "value": 100})
    wait_for(lambda: home.state()["speed"] == 100)
    count = len(home.heard)
    wait_for(lambda: table.status()["generation"] > 100)
    assert {topic for _, topic, _ in home.heard[count:]} <= {"lifeled/t/event"}
    home.ask(COMMAND, {"command": "load", "pattern": "pulsar"})
    wait_for(lambda: json.loads(home.last("lifeled/t/sensors"))["playing"] == "Pulsar")


def test_the_command_topic_takes_what_http_takes_and_nothing_bad_changes_anything(
    home, table, joined, tmp_path
):
    assert home.ask(COMMAND, {"command": "load", "pattern": "pulsar"})["pattern"] == "Pulsar"
    answer = home.ask(COMMAND, {"command": "set", "key": "fills.symmetry", "value": "mirror"})
    assert answer["settings"]["fills.symmetry"]["source"] == "live"
    table.ask("pause")
    (tmp_path / "private.rle").write_text("3o!")
    before = table.status()["rows"], table.ask("get")
    for topic, payload, cause in (
        (COMMAND, "fill", "not JSON"),
        (COMMAND, b"\xff\xfe\0", "not JSON"),
        (COMMAND, "[" * 60_000, "not JSON"),
        (COMMAND, {"command": "fil"}, 'did you mean "fill"'),
        (COMMAND, {"command": ["fill"]}, "no command"),
        (COMMAND, {"command": "watch"}, "no command"),
        (COMMAND, '{"command": "fill"}' + " " * 2_000_000, "over 64 KB"),
        (COMMAND, {"command": "load", "pattern": str(tmp_path / "private.rle")}, "no pattern"),
        (COMMAND, {"command": "set", "key": "light.max_milliamps", "value": 90_000}, "not allowed"),
        (COMMAND, {"command": "get", "key": "mqtt.password_file"}, "not allowed"),
        (LIGHT, {"state": "ON", "brightness": 9, "effect": "disco"}, "no scene"),
        (LIGHT, {"state": "ON", "brightness": 255}, "0 to 100"),
        (LIGHT, "OFF", "not JSON"),
        ("lifeled/t/speed", "fast", "use a number"),
    ):
        assert cause in home.ask(topic, payload)["error"]
    assert (table.status()["rows"], table.ask("get")) == before


def test_old_commands_are_never_replayed_and_a_restarted_broker_learns_everything(tmp_path, table):
    broker = Mosquitto(tmp_path)
    with contextlib.ExitStack() as stack:
        with broker, Listener(broker) as home:
            home.send(COMMAND, {"command": "fill"}, retain=True)
            with bridge(broker, table.path, "--id", "t") as process:
                home.wait_until("online")
                assert home.ask(COMMAND, {"command": "pause"})["run"] == 1
                process.kill()
                home.wait_until("offline")  # the last will
            home.send(COMMAND, {"command": "clear"})
            process = stack.enter_context(bridge(broker, table.path, "--id", "t"))
            home.wait_until("online")
            assert home.ask(COMMAND, {"command": "pause"})["population"] == 4

            count = len(home.on(DISCOVERY))
            home.send("homeassistant/status", "online")
            wait_for(lambda: len(home.on(DISCOVERY)) > count)
        table.ask("brightness", value=77)
        with broker, Listener(broker) as home:
            home.wait_until("online")
            assert (home.state()["brightness"], bool(home.last(DISCOVERY))) == (77, True)
            assert home.ask(COMMAND, {"command": "resume"})["run"] == 1
            process.terminate()
            assert process.wait(30) == 0
            home.wait_until("offline")


def test_the_table_is_unavailable_while_its_daemon_is_gone_or_hung(broker, home):
    path = Path(os.environ["XDG_RUNTIME_DIR"], "table.sock")
    with bridge(broker, path, "--id", "t"):
        home.wait_until("offline")
        assert "dropped" in home.ask(COMMAND, {"command": "fill"})["error"]
        with daemon(*QUIET, path=path) as table:
            home.wait_until("online")
            table.process.send_signal(signal.SIGSTOP)
            try:
                for _ in range(3):
                    home.send(COMMAND, {"command": "fill"})
                home.wait_until("offline")
            finally:
                table.process.send_signal(signal.SIGCONT)
            home.wait_until("online")
            wait_for(lambda: "error" not in home.ask(COMMAND, {"command": "pause"}))
            assert table.status()["run"] == 1
        home.wait_until("offline")


def test_two_tables_on_one_broker_stay_apart(broker, home, table):
    with (
        daemon(*QUIET, path=table.path.with_name("other.sock")) as other,
        bridge(broker, table.path),
        bridge(broker, other.path),
    ):

        def ids():
            return {topic.split("/")[1] for _, topic, text in home.heard if text == "online"}

        wait_for(lambda: len(ids()) == 2)
        home.ask(f"lifeled/{min(ids())}/command", {"command": "pause"})
        assert table.status()["paused"] != other.status()["paused"]
        devices = [json.loads(home.last(f"homeassistant/device/lifeled_{id}/config")) for id in ids()]
        first, second = ({part["unique_id"] for part in each["components"].values()} for each in devices)
        assert not first & second


def test_the_light_always_comes_on_and_an_effect_ends_the_clock(home, table, joined):
    for message in ({"state": "ON", "brightness": 63}, {"state": "ON", "brightness": 0}, {"state": "OFF"}):
        home.ask(LIGHT, message)
    lit = home.ask(LIGHT, {"state": "ON"})
    assert (lit["on"], lit["brightness"]) == (True, 63)
    wait_for(lambda: home.state()["state"] == "ON")
    table.ask("brightness", value=0)
    wait_for(lambda: (home.state()["state"], home.state()["brightness"]) == ("OFF", 0))
    assert home.ask(LIGHT, {"state": "ON"})["brightness"] == 63
    table.ask("set", key="life.clock", value="24")
    home.ask(LIGHT, {"state": "ON", "effect": "embers"})
    assert table.ask("get", key="life.clock")["settings"]["life.clock"]["source"] == "default"


def test_notices_come_in_and_events_go_out(home, table, joined):
    parts = json.loads(home.last(DISCOVERY))["components"]
    assert "TEA" in home.ask(parts["notice"]["command_topic"], "Tea")["playing"].upper()
    table.ask("off")
    wait_for(lambda: "off" in [json.loads(line)["event"] for line in home.on(parts["fill_pressed"]["topic"])])
