"""Where lifeled's files are when nobody says otherwise."""

import os
from pathlib import Path

SYSTEM_CONFIG = Path("/etc/lifeled/lifeled.toml")
SERVICE_STATE = Path("/var/lib/lifeled")
SERVICE_PATTERNS = SERVICE_STATE / "patterns"
SERVICE_SOCKET = Path("/run/lifeled/lifeled.sock")

MAX_CONFIG_BYTES = 1 << 18


def on_system(path: Path) -> Path:
    """Tests move the system's files under another root, so that they never reach an installed table."""
    return Path(os.environ.get("LIFELED_TEST_ROOT", "/"), path.relative_to("/"))


def _user_folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(fallback)) / "lifeled"


def user_config() -> Path:
    return _user_folder("XDG_CONFIG_HOME", "~/.config") / "lifeled.toml"


def user_patterns() -> Path:
    return _user_folder("XDG_DATA_HOME", "~/.local/share") / "patterns"


def user_socket() -> Path:
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        return Path(runtime, "lifeled", "lifeled.sock")
    import tempfile

    return Path(tempfile.gettempdir(), f"lifeled-{os.getuid()}", "lifeled.sock")


def find_config() -> Path | None:
    return next((path for path in (user_config(), on_system(SYSTEM_CONFIG)) if os.path.exists(path)), None)


def pattern_folders(chosen: Path | None) -> list[Path]:
    """Return the folders that add to the library. Kept patterns go in the first."""
    return list(dict.fromkeys([chosen or user_patterns(), on_system(SERVICE_PATTERNS)]))
