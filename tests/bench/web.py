"""From a touch to the LEDs' bytes, and what a class of viewers costs: python -m tests.bench.web [SECONDS]"""

import asyncio
import contextlib
import io
import random
import statistics
import sys
import time

import psutil
from PIL import Image
from websockets.asyncio.client import connect

from tests.bench.report import conclude, figure, heading
from tests.support.system import wait_for
from tests.web.rig import PHONE, SIDE, Daemon, Web, chromium, point_of, wait_until_live

TOUCHES = 60
VIEWERS = 30
WARM_UP_SECONDS = 10
_NOTE_TOUCHES = (
    "addEventListener('pointerdown', (e) => { window.touchedAt = performance.timeOrigin + e.timeStamp })"
)


def touch_delays(browser, baud):
    """Return the milliseconds from the time stamp of each touch to a whole frame with that LED lit."""
    chance, delays = random.Random(1), []
    with Daemon("--baud", baud) as daemon, Web("--socket", daemon.socket) as web:
        daemon.reset()
        page = browser.new_page(**PHONE)
        page.goto(web.url)
        wait_until_live(page)
        page.wait_for_selector("#library button")
        page.evaluate(_NOTE_TOUCHES)
        receiver = daemon.receiver
        for led in chance.sample(range(SIDE * SIDE), TOUCHES):
            if len(delays) % 2:  # every other touch finds the table running, and must pause it first
                daemon.obey("clear")
                daemon.obey("resume")
            time.sleep(chance.uniform(0.2, 0.4))
            first, cell = len(receiver.frames), (led % SIDE, led // SIDE)
            page.touchscreen.tap(*point_of(page, *cell))
            wait_for(lambda cell=cell: cell in daemon.lit())
            frames = zip(receiver.times[first:], receiver.frames[first:], strict=False)
            lit_at = next(at for at, frame in frames if any(frame[3 * led : 3 * led + 3]))
            delays.append(1000 * (lit_at + time.time() - time.monotonic()) - page.evaluate("touchedAt"))
        page.close()
    return delays


async def watch(web, counts, index):
    async with connect(web.stream, proxy=None) as stream:
        async for _ in stream:
            counts[index] += 1
            await stream.send("")


async def stall(web):
    """The worst kind of stall: it goes on asking for frames, and reads none."""
    while True:
        async with connect(web.stream, proxy=None, ping_interval=None, close_timeout=0) as stream:
            stream.transport.pause_reading()
            # The server drops it for missing a ping, and it comes back.
            with contextlib.suppress(Exception):
                while True:
                    await stream.send("")
                    await asyncio.sleep(1 / 30)


async def measure_class(daemon, web, seconds):
    counts = [0] * (VIEWERS - 1)
    server, table = psutil.Process(web.process.pid), psutil.Process(daemon.process.pid)

    def reading():
        late, cpu = daemon.status()["late_frames"], [sum(each.cpu_times()[:2]) for each in (server, table)]
        return late, server.memory_info().rss / 1e6, *cpu, min(counts)

    async def change():
        before = reading()
        await asyncio.sleep(seconds)
        return [after - earlier for after, earlier in zip(reading(), before, strict=True)]

    late_alone, _, _, cpu_alone, _ = await change()
    viewers = [asyncio.create_task(watch(web, counts, index)) for index in range(len(counts))]
    viewers.append(asyncio.create_task(stall(web)))
    await asyncio.sleep(WARM_UP_SECONDS)
    late, grown, server_cpu, table_cpu, fewest = await change()
    assert not any(viewer.done() for viewer in viewers)

    print(f"{VIEWERS} viewers, one stalled, for {seconds} s at {daemon.status()['fps']:.0f} fps")
    figure("late frames", f"{late}, against {late_alone} with no viewer", "none", late == 0)
    figure("server's memory", f"{reading()[1]:.1f} MB, {grown:+.2f}", "under 1 MB more", grown < 1)
    figure(
        "slowest other viewer", f"{fewest / seconds:.1f} frames a second", "over 20", fewest > 20 * seconds
    )
    figure("server's CPU", f"{server_cpu / seconds:.1%}")
    figure("daemon's CPU", f"{table_cpu / seconds:.1%}, against {cpu_alone / seconds:.1%} with no viewer")


def measure_uploads(web):
    """Send the files that take the most time and memory to read, each just inside the limit."""
    picture = io.BytesIO()
    Image.effect_noise((2200, 2200), 50).point(lambda level: 255 * (level > 250)).convert("RGBA").save(
        picture, "PNG"
    )
    files = [
        picture.getvalue(),
        b"[" + b"[]," * 333_000 + b"[1]]",
        b".\n" * 499_000 + b"O\n",
        b"#C a\n" * 199_000,
    ]
    server, slowest = psutil.Process(web.process.pid), 0
    before = server.memory_info().rss / 1e6
    for file in files * 5:
        began = sum(server.cpu_times()[:2])
        assert web.http.post("/api/board", content=file).status_code in (200, 400)
        slowest = max(slowest, sum(server.cpu_times()[:2]) - began)
    after = server.memory_info().rss / 1e6
    figure("slowest upload", f"{slowest:.1f} s of CPU", "under 3 s", slowest < 3)
    figure(
        "memory after 20 uploads",
        f"{after:.0f} MB, from {before:.0f}",
        "under 20 MB more",
        after < before + 20,
    )


def main(seconds=60):
    heading("The web page on loopback, with 16x16 Adalight LEDs on a pty")
    with chromium() as browser:
        for baud in (1_000_000, 115_200):
            delays = touch_delays(browser, baud)
            found = f"median {statistics.median(delays):.0f} ms, slowest of {TOUCHES} {max(delays):.0f} ms"
            figure(f"touch to LED bytes, {baud:,} baud", found, "under 100 ms", max(delays) < 100)
    with Daemon("--linger", 0) as daemon, Web("--socket", daemon.socket) as web:
        asyncio.run(measure_class(daemon, web, int(seconds)))
    with Daemon() as daemon, Web("--socket", daemon.socket) as web:
        measure_uploads(web)
    conclude()


if __name__ == "__main__":
    main(*sys.argv[1:])
