"""The ddp display's own settings."""

import re
from dataclasses import dataclass

from lifeled.displays.ddp.wire import PORT
from lifeled.errors import LifeledError, quoted
from lifeled.settings import values
from lifeled.settings.spec import setting

_HOST = re.compile(
    r"(?:https?://)?(?:(?P<name>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?)|\[(?P<ipv6>[\w:.%]+)\])(?::(?P<port>\d{1,5}))?/?",
    re.ASCII,
)


# fmt: off
@dataclass(frozen=True)
class DdpSettings:
    host: str | None = setting("display.host", None, values.text, "HOST[:PORT]",
        "The WLED controller that the ddp display sends to.", live=False)
# fmt: on


def parse_host(text: str | None) -> tuple[str, int]:
    """Return the host and port of HOST[:PORT], or of the address of WLED's page as a browser shows it."""
    if not text:
        raise LifeledError("the ddp display needs the controller's address, such as --host wled.local.")
    match = _HOST.fullmatch(f"[{text}]" if text.count(":") > 1 and not set("[/") & set(text) else text)
    if not match or not 0 < int(match["port"] or PORT) < 65536:
        raise LifeledError(
            f"display.host is {quoted(text)}; use a name or an address, with :PORT if it is not {PORT}."
        )
    return match["name"] or match["ipv6"], int(match["port"] or PORT)
