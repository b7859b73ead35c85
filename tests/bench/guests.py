"""What a class of guests costs the table and the server: python -m tests.bench.guests [SECONDS]"""

import asyncio
import contextlib
import http.client
import json
import os
import random
import sys
import time

import httpx
import psutil
from websockets.asyncio.client import connect

from lifeled.web.guests.board import MAX_EDITS
from tests.bench.report import conclude, figure, heading
from tests.web.guests import RestartingWeb, Teacher, bearer
from tests.web.rig import SIDE, Daemon

GUESTS = 30
WARM_UP_SECONDS = 20


class Pupil:
    """Watches the stream while the board runs, and every few seconds draws, asks its fate or offers it."""

    def __init__(self, web, guest, seed):
        self._guest, self._chance = guest, random.Random(seed)
        self._http = httpx.AsyncClient(
            base_url=web.url, headers=bearer(guest.key), timeout=60, trust_env=False
        )
        self.generations, self.waits = 0, []

    async def send(self, command, **arguments):
        began = time.monotonic()
        answer = await self._http.post("/guest/command", json={"command": command, **arguments})
        assert answer.status_code == 200, answer.text
        if command != "fate":
            self.waits.append(time.monotonic() - began)

    async def draw(self):
        await self.send("draw", add=[[self._chance.randrange(SIDE), self._chance.randrange(SIDE)]])

    async def watch(self):
        before = 0
        async with connect(
            self._guest.stream, additional_headers=bearer(self._guest.key), proxy=None
        ) as stream:
            async for message in stream:
                generation = json.loads(message)["own"]["board"]["generation"]
                self.generations, before = self.generations + max(0, generation - before), generation
                await stream.send("")

    async def play(self):
        while True:
            await self.send("fill")
            await self.draw()  # which pauses the board
            await self.send("toggle")
            await asyncio.sleep(self._chance.uniform(2, 6))
            await self.send(self._chance.choice(("fate", "offer")))


def fill_histories(web, guests):
    """Edit each board until its history is full, so that any later growth is a leak. httpx is too slow."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", web.port)) as connection:
        for edit in range(MAX_EDITS):
            body = json.dumps({"command": "draw", "add": [divmod(edit % SIDE**2, SIDE)]}).encode()
            for guest in guests:
                connection.request("POST", "/guest/command", body, bearer(guest.key))
                answer = connection.getresponse().read()
                assert b"error" not in answer or b"slow down" in answer, answer


async def measure(daemon, web, seconds):
    teacher, server = Teacher(web), psutil.Process(web.process.pid)
    guests = [teacher.admit(f"Pupil {number}") for number in range(GUESTS)]
    pupils = [Pupil(web, guest, seed) for seed, guest in enumerate(guests)]

    def reading():
        return daemon.status()["late_frames"], server.memory_info().rss / 1e6, sum(server.cpu_times()[:2])

    async def change(seconds):
        before = reading()
        await asyncio.sleep(seconds)
        return [after - earlier for after, earlier in zip(reading(), before, strict=True)]

    late_alone, *_ = await change(seconds)
    fill_histories(web, guests)
    tasks = [asyncio.create_task(job()) for pupil in pupils for job in (pupil.watch, pupil.play)]
    await asyncio.sleep(WARM_UP_SECONDS)
    for pupil in pupils:
        pupil.generations, pupil.waits = 0, []
    late, grown, cpu = await change(seconds)
    for task in tasks:
        assert not task.done(), task.exception()

    slowest = min(pupil.generations for pupil in pupils) / seconds
    waits = sorted(1000 * wait for pupil in pupils for wait in pupil.waits)
    print(f"{GUESTS} guests for {seconds} s, with the table at {daemon.status()['fps']:.0f} fps")
    figure("late frames", f"{late}, against {late_alone} with no guest", "none", late == 0)
    figure("server's memory", f"{reading()[1]:.1f} MB, {grown:+.2f}", "under 1 MB more", grown < 1)
    figure("slowest board", f"{slowest:.1f} generations a second", "over 7", slowest > 7)
    figure(
        "a guest's command",
        f"median {waits[len(waits) // 2]:.0f} ms, slowest of {len(waits)} {waits[-1]:.0f} ms",
    )
    stored = sum(path.stat().st_size for path in web.class_folder.iterdir())
    figure("the class on disk", f"{stored / 1e3:.0f} KB")
    figure("server's CPU", f"{cpu / seconds:.1%}")


def main(seconds=60):
    heading("Guests on loopback, with 16x16 Adalight LEDs on a pty")
    with Daemon("--linger", 0) as daemon, RestartingWeb(daemon.socket) as web:
        os.nice(19)  # the pupils stand for other computers, so they must not take the table's CPU
        asyncio.run(measure(daemon, web, int(seconds)))
    conclude()


if __name__ == "__main__":
    main(*sys.argv[1:])
