"""Runs uvicorn, set up to log no request and to stop cleanly."""

import signal
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

MAX_CONNECTIONS = 600  # a browser opens up to six, besides its stream
_IDLE_SECONDS = 75  # clients mostly hang up first; a command that crossed our hanging up would be lost


class WebServer:
    """Serves the application until a signal arrives."""

    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=2,
            ws_max_size=1024,
            ws_per_message_deflate=False,  # it would compress each frame once for every viewer
        )
        self._server = uvicorn.Server(config)
        # uvicorn raises its signal again when it has stopped, which by default would skip all cleaning up.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: self._stop())

    def stop_after(self, wait: Callable[[], object]) -> None:
        """Also stop when `wait` returns. It is called in a thread of its own."""

        def watch() -> None:
            wait()
            self._stop()

        threading.Thread(target=watch, daemon=True).start()

    def run(self, listener: socket.socket) -> None:
        self._server.run([listener])

    def _stop(self) -> None:
        self._server.should_exit = True
