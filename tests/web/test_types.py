"""tsc checks the page against types.d.ts, and this checks types.d.ts against the server."""

import json
import re

from websockets.sync.client import connect

from tests.support.system import ROOT
from tests.web.guests import class_on
from tests.web.rig import Web

JSON_TYPES = {"number": (int, float), "string": (str,), "boolean": (bool,), "null": (type(None),)}


def python_types(declared):
    is_list = declared.endswith("[]") or declared == "Pair"
    return JSON_TYPES.get(declared, (list,) if is_list else (dict,))


def test_the_server_sends_every_field_that_the_page_declares(shared, web):
    web.command("lesson", row=10)
    web.command("step", count=2)
    with Web("--socket", shared[0].socket) as other, class_on(other) as teacher:
        guest = teacher.admit("Ada")
        guest.send("fill")
        guest.send("offer")
        guests, seen = teacher.sees(), guest.sees()
    with connect(web.stream, proxy=None, open_timeout=60) as stream:
        sight = json.loads(stream.recv(30))
    sent = {
        "Sight": sight,
        "Lesson": sight["status"]["lesson"],
        "LessonAnswer": sight["status"]["lesson"]["answer"],
        "PopulationRecord": sight["record"],
        "Overview": sight["overview"],
        "Status": web.http.get("/api/status").json(),
        "Camera": web.http.get("/api/status").json()["camera"],
        "Choices": web.http.get("/api/page").json(),
        "LibraryEntry": web.http.get("/api/library").json()["patterns"][0],
        "Guests": guests,
        "Invitation": guests["invitation"],
        "ListedGuest": guests["guests"][0],
        "ListedOffer": guests["offers"][0],
        "GuestSight": seen,
        "WatchedTable": seen["table"],
        "GuestsOwn": seen["own"],
        "GuestBoard": seen["own"]["board"],
        "Fate": web.http.get("/api/fate").json(),
    }
    text = (ROOT / "lifeled/web/types.d.ts").read_text()
    interfaces = dict(re.findall(r"^interface (\w+) \{(.*?)^\}", text, re.M | re.S))
    assert interfaces.keys() == sent.keys()
    for name, body in interfaces.items():
        for field, declared in re.findall(r"(\w+): (.*);", body):
            allowed = [
                each for option in re.sub("<.*>", "", declared).split(" | ") for each in python_types(option)
            ]
            assert type(sent[name][field]) in allowed, f"{name}.{field}"
