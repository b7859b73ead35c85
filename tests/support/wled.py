"""A WLED controller on loopback. As a program, it announces itself while it runs a command."""

import http.server
import json
import socket
import subprocess
import sys
import threading

INFO = {"name": "Hall", "ver": "0.15.0", "leds": {"count": 96, "rgbw": False, "matrix": {"w": 12, "h": 8}}}
AS_SHIPPED = {
    "hw": {"led": {"maxpwr": 850}},
    "def": {"on": True},
    "if": {"live": {"en": True, "mso": False, "rlm": True, "timeout": 25, "maxbri": False, "no-gc": True}},
}


class Wled:
    """It takes DDP and, if it has `pages`, answers HTTP on the same port."""

    def __init__(self, port=0, pages=None):
        self._web = http.server.HTTPServer(("127.0.0.1", port), _Page) if pages else None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", self._web.server_port if self._web else port))
        self._socket.settimeout(0.05)
        self.port = self._socket.getsockname()[1]
        self.host = f"127.0.0.1:{self.port}"
        self.packets, self.frames = [], []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        if self._web:
            self._web.pages = pages

    def __enter__(self):
        self._thread.start()
        if self._web:
            threading.Thread(target=self._web.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        self._socket.close()
        if self._web:
            self._web.shutdown()
            self._web.server_close()

    def _serve(self):
        pixels = bytearray()
        while True:
            try:
                packet = self._socket.recv(2000)
            except TimeoutError:
                if self._stop.is_set():
                    return
                continue
            self.packets.append(packet)
            offset, length = int.from_bytes(packet[4:8], "big"), int.from_bytes(packet[8:10], "big")
            pixels[offset : offset + length] = packet[10 : 10 + length]
            if packet[0] & 1:
                self.frames.append(bytes(pixels))


def as_shown(frame, mode):
    """Return each LED's R, G, B and W, as WLED's Bus::autoWhiteCalc leaves them in an auto-white mode."""
    shown = []
    for at in range(0, len(frame), 4):
        *colors, white = frame[at : at + 4]
        if mode != "none" and not (mode == "dual" and white):
            white = max(colors) if mode == "max" else min(colors)
        shown.append((*(color - white * (mode == "accurate") for color in colors), white))
    return shown


class _Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.send_response(401 if page is None else 200)
        self.end_headers()
        self.wfile.write(page if isinstance(page, bytes) else json.dumps(page).encode())

    def log_message(self, *_):
        pass


def main(command):
    from zeroconf import ServiceInfo, Zeroconf

    assert [name for _, name in socket.if_nameindex()] == ["lo"], "only in a network namespace"
    pages = {"/json/info": INFO, "/json/cfg": AS_SHIPPED}
    with Wled(pages=pages) as wled, Zeroconf(["127.0.0.1"]) as network:
        kind, at = "_wled._tcp.local.", {"parsed_addresses": ["127.0.0.1"], "server": "wled-hall.local."}
        network.register_service(ServiceInfo(kind, f"wled-hall.{kind}", wled.port, **at))
        return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
