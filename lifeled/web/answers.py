"""The API's answers, and its refusals: {"error": TEXT} with an HTTP status."""

import json

from starlette.responses import Response

from lifeled.errors import DeviceError, LifeledError
from lifeled.remote.permissions import NotAllowed


class Refusal(LifeledError):
    """An error with its own HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def as_json(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content) + "\n", status, media_type="application/json")


def _usual_status(error: LifeledError) -> int:
    return 403 if isinstance(error, NotAllowed) else 503 if isinstance(error, DeviceError) else 400


def as_refusal(error: LifeledError) -> Response:
    status = error.status if isinstance(error, Refusal) else _usual_status(error)
    response = as_json({"error": str(error)}, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
