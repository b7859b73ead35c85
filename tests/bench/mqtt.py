"""From a publish to the LEDs' bytes, and the table's frames under a flood of messages.

The real daemon drives a pty, and the real bridge joins it to mosquitto on loopback.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.bench.report import conclude, figure, heading
from tests.support.daemons import daemon
from tests.support.mosquitto import Listener, Mosquitto, bridge
from tests.support.receiver import AdalightReceiver
from tests.support.system import wait_for

COMMAND, LIGHT = "lifeled/t/command", "lifeled/t/light"
FLOOD_SECONDS, FLOOD_RATE = 15, 1000
FLOODS = {
    "a brightness slider": lambda count: (LIGHT, json.dumps({"state": "ON", "brightness": 10 + count % 80})),
    "the buttons": lambda count: (COMMAND, json.dumps({"command": ("fill", "glider")[count % 2]})),
    "nonsense": lambda count: (COMMAND, "x" * (count % 2000)),
}


def delay(home, leds, brightness):
    """Return the seconds from a publish to the first frame that differs."""
    before, count, sent_at = leds.frames[-1], len(leds.frames), time.monotonic()
    home.client.publish(LIGHT, json.dumps({"state": "ON", "brightness": brightness}))
    changed = wait_for(lambda: [at for at in range(count, len(leds.frames)) if leds.frames[at] != before])
    return leds.times[changed[0]] - sent_at


def flood(home, message):
    began = time.monotonic()
    for count in range(FLOOD_SECONDS * FLOOD_RATE):
        time.sleep(max(0, began + count / FLOOD_RATE - time.monotonic()))
        home.client.publish(*message(count))
    return FLOOD_SECONDS * FLOOD_RATE / (time.monotonic() - began)


def main():
    heading("MQTT, with a 16x16 table at 60 frames a second")
    with (
        tempfile.TemporaryDirectory() as folder,
        Mosquitto(Path(folder)) as broker,
        Listener(broker) as home,
        AdalightReceiver() as leds,
        daemon(
            *("--config", "/dev/null", "--display", "serial", "--port", leds.port, "--baud", 2_000_000),
            *("--gpio", "off", "--pattern", "block", "--colors", "plain"),
            path=Path(folder, "table.sock"),
            stderr=None,
        ) as table,
        bridge(broker, table.path, "--config", "/dev/null", "--id", "t") as process,
    ):
        home.wait_until("online")
        wait_for(lambda: leds.frames and any(leds.frames[-1]))
        delays = []
        for count in range(40):
            time.sleep(0.3 + count * 0.0013)  # after the fade, and at every phase of the frame
            delays.append(delay(home, leds, (30, 70)[count % 2]) * 1000)
        text = f"median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms of {len(delays)}"
        figure("publish to LED bytes", text, "under 100 ms", max(delays) < 100)
        table.ask("fill")
        late = table.status()["late_frames"]
        time.sleep(FLOOD_SECONDS)
        figure("with no messages", f"{table.status()['late_frames'] - late} late frames")
        home.client.unsubscribe("#")  # or this process would spend the computer on hearing its own flood
        for name, message in FLOODS.items():
            late = table.status()["late_frames"]
            rate = flood(home, message)
            status = table.status()
            late, memory = status["late_frames"] - late, psutil.Process(process.pid).memory_info().rss / 1e6
            text = f"{late} late frames at {status['fps']:g} fps; the bridge has {memory:.0f} MB"
            figure(f"{name}, {rate:,.0f} messages a second", text, "no late frame", not late)
    conclude()


if __name__ == "__main__":
    main()
