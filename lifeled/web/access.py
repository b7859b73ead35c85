"""The access token and the link that carries it. It is kept in a file, so that it outlasts restarts."""

import fcntl
import io
import logging
import os
import re
import secrets
import stat
from pathlib import Path

import segno

from lifeled.errors import LifeledError, printable
from lifeled.places import user_patterns

log = logging.getLogger(__name__)

_TOKEN = re.compile(rb"[A-Za-z0-9_-]{16,200}")


def usual_token_file() -> Path:
    return user_patterns().with_name("web-token")


def read_or_make_token(path: Path) -> str:
    shown = printable(str(path))
    try:
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode):
            raise LifeledError(f"the token file {shown} is not a plain file; name another --token-file.")
        if not facts.st_size:
            _write_token(path)
        elif facts.st_mode & stat.S_IROTH:
            log.warning("Every user can read the token; run chmod 600 %s", shown)
        with path.open("rb") as file:
            token = file.read(1000).removeprefix(b"\xef\xbb\xbf").strip()
    except OSError as error:
        advice = "use sudo, or name" if isinstance(error, PermissionError) else "name"
        raise LifeledError(
            f"cannot use the token file {shown}: {error.strerror}; {advice} another --token-file."
        ) from None
    if not _TOKEN.fullmatch(token):
        raise LifeledError(
            f"{shown} does not hold a token of 16 to 200 letters, digits, - and _; "
            "name a file that does not exist yet, and lifeled makes one."
        )
    return token.decode()


def _write_token(path: Path) -> None:
    with path.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if file.read(1):  # another lifeled web was first
            return
        os.fchmod(file.fileno(), 0o600)
        if os.geteuid() == 0:  # sudo lifeled web --link must not lock the service out of its own file
            os.fchown(file.fileno(), path.parent.stat().st_uid, -1)
        file.write(secrets.token_urlsafe(16).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


def link_with_token(address: str, token: str) -> str:
    """Return the link. The token follows a #, which browsers never send, so it stays out of logs."""
    return f"{address}#token={token}"


def qr_code(link: str, half_blocks: bool) -> str:
    drawing = io.StringIO()
    segno.make_qr(link, error="l").terminal(drawing, border=2, compact=half_blocks)
    if not half_blocks:
        return drawing.getvalue()
    # White on black, whatever the terminal's own colors: some cameras cannot read an inverted code.
    return "".join(f"\x1b[97;40m{line}\x1b[0m\n" for line in drawing.getvalue().splitlines())
