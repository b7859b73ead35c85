"""Debian's Firefox, driven by WebDriver BiDi. Playwright needs a Firefox build of its own."""

import contextlib
import itertools
import json
import os
import re
import tempfile
from pathlib import Path

from websockets.sync.client import connect

from tests.support.system import need, running, wait_for

# With no names to look up, it can reach nothing but the address that a test gives it.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
# One tab needs no spare processes, and none for the browser's own pages.
_PREFERENCES |= {
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "network.process.enabled": False,
}
_MIDDLE = """(() => {
    const target = document.querySelector(%s);
    target?.scrollIntoView({ block: "center" }); // clear of any message
    const box = target?.getBoundingClientRect();
    return box?.width ? [box.x, box.y, box.width, box.height] : null;
})()"""


class Firefox:
    """One tab. `errors` collects what its scripts throw."""

    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, itertools.count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def visit(self, url, width, height):
        self._call(
            "browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height}
        )
        for address in ("about:blank", url):
            self._call("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, code):
        details = {"target": {"context": self._tab}, "awaitPromise": False}
        answer = self._call("script.evaluate", expression=f"JSON.stringify(({code}) ?? null)", **details)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def reads(self, selector, words):
        wait_for(lambda: words in (self.evaluate(f"document.querySelector({selector!r})?.innerText") or ""))

    def click(self, selector, *places):
        """Press in the middle, or drag through places that are shares of the element's width and height."""
        left, top, width, height = wait_for(lambda: self.evaluate(_MIDDLE % json.dumps(selector)))
        first, *others = (
            {"type": "pointerMove", "x": round(left + x * width), "y": round(top + y * height)}
            for x, y in places or [(0.5, 0.5)]
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [first, down, *others, up])

    def type(self, keys):
        self._act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        sources = [{"type": device, "id": device, "actions": actions}]
        self._call("input.performActions", context=self._tab, actions=sources)


@contextlib.contextmanager
def firefox():
    program = need("firefox-esr", "firefox-esr")
    with tempfile.TemporaryDirectory() as home:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items()
        )
        Path(home, "user.js").write_text("".join(lines))
        flags = ("--headless", "--no-remote", "--profile", home, "--remote-debugging-port", 0)
        with (
            Path(home, "log").open("w") as log,
            running(*flags, program=[program], env=os.environ | {"HOME": home}, stderr=log),
        ):
            address = wait_for(lambda: re.search(r"ws://\S+(?=\n)", Path(home, "log").read_text()), 90)[0]
            with connect(f"{address}/session", proxy=None, max_size=None, open_timeout=60) as socket:
                yield Firefox(socket)
