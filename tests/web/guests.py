"""A teacher and guests as HTTP clients, for the tests and the benchmark."""

import contextlib
import json
import os
import tempfile
from pathlib import Path

from websockets.sync.client import connect

from tests.web.rig import Web, reserved_port


class RestartingWeb:
    """A lifeled web that can be killed, and comes back at the same port with the same folders."""

    def __init__(self, socket):
        self._socket = socket

    def __enter__(self):
        self._stack = contextlib.ExitStack()
        self._port = self._stack.enter_context(reserved_port())
        self._folder = self._stack.enter_context(tempfile.TemporaryDirectory())
        self.class_folder = Path(self._folder, f"class-{self._port}")
        self._start({})
        return self

    def __exit__(self, *_):
        self._stack.close()

    def __getattr__(self, name):
        return getattr(self._web, name)

    def _start(self, headers):
        web = Web(
            "--socket", self._socket, "--port", self._port, env=os.environ | {"STATE_DIRECTORY": self._folder}
        )
        self._web = self._stack.enter_context(web)
        self.http.headers.update(headers)

    def kill_and_restart(self, meanwhile=lambda: None):
        self.process.kill()
        self.process.wait()
        meanwhile()
        self._start(self.http.headers)


def ask(daemon, row):
    """Ask the lesson's question about a row, and return its id."""
    daemon.obey("lesson", row=row)
    return daemon.status()["lesson"]["id"]


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


class Teacher:
    """Invites guests. The server needs a token from then on, which `web.http` is given."""

    def __init__(self, web):
        self._web = web
        answer = self.send("invite", address=f"{web.url}/").json()
        self.token = answer["token"]
        web.http.headers.update(bearer(self.token))
        self.follow(answer["invitation"]["link"])

    def follow(self, link):
        self.link, self.code = link, link.partition("#")[2]

    def send(self, command, **arguments):
        return self._web.http.post("/api/guests", json={"command": command, **arguments})

    def sees(self, question=""):
        return self._web.http.get("/api/guests", params={"question": question}).json()

    def offers(self):
        return {guest["name"]: guest for guest in self.sees()["guests"] if guest["offer"]}

    def answer(self, listed, state):
        return self.send("answer", number=listed["number"], offer=listed["offer"]["count"], state=state)

    def knock(self, name, command="join"):
        body = {"command": command, "name": name}
        return self._web.http.post("/guest/join", content=json.dumps(body), headers=bearer(self.code))

    def admit(self, name, command="join"):
        return Guest(self._web, self.knock(name, command).json()["key"])


class Guest:
    def __init__(self, web, key):
        self._web, self.key, self.stream = web, key, web.stream.replace("/api/", "/guest/")

    def send(self, command, **arguments):
        body = {"command": command, **arguments}
        return self._web.http.post("/guest/command", json=body, headers=bearer(self.key))

    def standing(self):
        return self._web.http.get("/guest/me", headers=bearer(self.key)).json()["standing"]

    def watch(self, address=None):
        return connect(
            address or self.stream, additional_headers=bearer(self.key), proxy=None, open_timeout=60
        )

    def sees(self, is_awaited=lambda sight: True):
        """Return the first message of a new stream that `is_awaited` accepts."""
        with self.watch() as stream:
            for _ in range(100):
                if is_awaited(sight := json.loads(stream.recv(30))):
                    return sight
                stream.send("")
        raise AssertionError(sight)


@contextlib.contextmanager
def class_on(web):
    teacher = Teacher(web)
    try:
        yield teacher
    finally:
        teacher.send("end")
