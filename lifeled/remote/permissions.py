"""Which settings may be read and changed over the network.

The token is passed around a family or a class, and the daemon may be root. So the network reaches how the
table looks and plays. What concerns the computer, its files or the power supply is left to lifeled ctl.
"""

from lifeled.errors import LifeledError

# Any other section is private, so a new one stays private until it is listed here.
_OPEN_SECTIONS = ("matrix", "panels", "life", "fills", "patterns", "light", "night")
_OPEN_KEYS = ("display.fps",)
_PATHS = ("patterns.folder", "matrix.led_map")  # a live pattern or playlist is never taken for a path
_READ_ONLY = ("light.max_milliamps",)


class NotAllowed(LifeledError):
    """The setting exists, but is closed to the network."""


def may_read(key: str) -> bool:
    return key in _OPEN_KEYS or (key.partition(".")[0] in _OPEN_SECTIONS and key not in _PATHS)


def check_permission(command: str, key: str) -> None:
    """Refuse a get, set or unset of a setting that is not open to it."""
    if not may_read(key) or (command != "get" and key in _READ_ONLY):
        raise NotAllowed(
            f"{command} {key} is not allowed over the network; use lifeled ctl on the table's own computer."
        )
