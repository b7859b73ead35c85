"""A teacher and guests as HTTP clients, for the tests and the benchmark."""

import contextlib
import json

from websockets.sync.client import connect


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


class Teacher:
    """Invites guests. The server needs a token from then on, which `web.http` is given."""

    def __init__(self, web):
        self._web = web
        answer = self.send("invite", address=f"{web.url}/").json()
        if "token" in answer:
            web.http.headers.update(bearer(answer["token"]))
        self.follow(answer["invitation"]["link"])

    def follow(self, link):
        self.link, self.code = link, link.partition("#")[2]

    def send(self, command, **arguments):
        return self._web.http.post("/api/guests", json={"command": command, **arguments})

    def sees(self, row=""):
        return self._web.http.get("/api/guests", params={"row": row}).json()

    def knock(self, name):
        body = {"command": "join", "name": name}
        return self._web.http.post("/guest/join", content=json.dumps(body), headers=bearer(self.code))

    def admit(self, name):
        return Guest(self._web, self.knock(name).json()["key"])


class Guest:
    def __init__(self, web, key):
        self._web, self.key, self.stream = web, key, web.stream.replace("/api/", "/guest/")

    def send(self, command, **arguments):
        body = {"command": command, **arguments}
        return self._web.http.post("/guest/command", json=body, headers=bearer(self.key))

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
