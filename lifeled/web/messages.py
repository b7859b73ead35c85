"""What goes in and out over HTTP: bodies within their limits, answers, and refusals."""

import asyncio
import json
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from lifeled.errors import DeviceError, LifeledError
from lifeled.remote import NotAllowed, read_request

MAX_BODY_BYTES = 1_000_000
BODY_SECONDS = 30


class Refusal(LifeledError):
    """An error with its own HTTP status."""

    def __init__(self, status: int, cause: str, fix: str = "", page_fix: str | None = None) -> None:
        super().__init__(cause, fix, page_fix)
        self.status = status


def as_json(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content) + "\n", status, media_type="application/json")


def describe_error(error: LifeledError) -> dict[str, str]:
    """Return the sentence for a script, and the cause and the fix for the page."""
    # To the page there is one table, and the path of its socket means nothing.
    cause = "the table does not answer" if isinstance(error, DeviceError) else error.cause
    fix = "the page will pick up again by itself" if isinstance(error, DeviceError) else error.page_fix
    return {"error": str(error), "cause": cause, "page_fix": fix}


def as_refusal(error: LifeledError) -> Response:
    usual = 403 if isinstance(error, NotAllowed) else 503 if isinstance(error, DeviceError) else 400
    response = as_json(describe_error(error), error.status if isinstance(error, Refusal) else usual)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def read_body(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    size = f"{limit // 10**6} MB" if limit >= 10**6 else f"{limit // 1000} KB"
    too_large = Refusal(413, f"the upload is over {size}", "use a smaller pattern")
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
        raise Refusal(408, f"the upload did not arrive within {BODY_SECONDS} seconds", "try again") from None
    return bytes(body)


async def read_object(request: Request, limit: int = MAX_BODY_BYTES) -> dict[str, Any]:
    """Return the body's JSON command. The content type is ignored, because curl -d calls it a form."""
    return read_request(await read_body(request, limit))
