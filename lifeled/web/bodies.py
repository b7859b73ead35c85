"""Reads a request's body, within limits on its size and time."""

import asyncio
import gzip
import io
import zlib
from typing import Any

from starlette.requests import ClientDisconnect, Request

from lifeled.remote.commands import read_request
from lifeled.web.answers import Refusal

MAX_BODY_BYTES = 1_000_000
BODY_SECONDS = 30
_TOO_LARGE = f"over {MAX_BODY_BYTES // 10**6} MB; use a smaller pattern."


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    size = _TOO_LARGE if limit == MAX_BODY_BYTES else f"over {limit // 1000} KB; send less at once."
    too_large = Refusal(413, f"the upload is {size}")
    promised = request.headers.get("content-length", "")
    if promised.isdecimal() and int(promised) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    raise too_large
    except (ClientDisconnect, TimeoutError):
        raise Refusal(408, f"the upload did not arrive within {BODY_SECONDS} seconds; try again.") from None
    return bytes(body)


def check_unpacked_size(data: bytes) -> None:
    """Refuse gzip that unpacks to more than the limit, which could keep a Pi busy for minutes."""
    for _ in range(2):  # as many layers as it takes off
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BODY_BYTES + 1)
        except (OSError, EOFError, zlib.error):  # not gzip, or damaged, which the reader explains
            return
        if len(data) > MAX_BODY_BYTES:
            raise Refusal(413, f"the upload unpacks to {_TOO_LARGE}")


async def read_object(request: Request, limit: int = MAX_BODY_BYTES) -> dict[str, Any]:
    """Return the body's JSON command. The content type is ignored, because curl -d calls it a form."""
    return read_request(await read_body(request, limit))
