"""lifeled web: the table's page and HTTP API."""

import shlex
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import click

from lifeled.cli.simulated_table import simulated_table
from lifeled.client.messages import is_listening
from lifeled.connection import RunningTable, connect
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.places import user_patterns
from lifeled.settings import values
from lifeled.settings.spec import read_value
from lifeled.system.config import load_settings

_LIBRARIES = ("starlette", "uvicorn", "websockets", "segno")


@click.command("web")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where to listen; 0.0.0.0 is your network, with a token. Default: 127.0.0.1, this computer alone.",
)
@click.option(
    "--port",
    default=8080,
    type=click.IntRange(0, 65535),
    metavar="N",
    help="0 is any free one. Default: 8080.",
)
@click.option(
    "--socket", type=Path, metavar="PATH", help="Default: the running daemon's, else a simulated table's."
)
@click.option(
    "--token-file",
    type=Path,
    metavar="FILE",
    help="Require this file's token, which is made if absent. Default on a network: in your data folder.",
)
@click.option("--size", metavar="WxH", help="Simulate a table of this size. Default: your config file's.")
@click.option("--link", "only_link", is_flag=True, help="Print the page's link and QR code, and exit.")
def command(
    host: str, port: int, socket: Path | None, token_file: Path | None, size: str | None, only_link: bool
) -> None:
    """Serve the table's page to a browser or a phone."""
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        python = printable(shlex.quote(sys.executable))
        fix = f"in lifeled's source folder, run {python} -m pip install '.[web]' to add it"
        raise DeviceError(f"the web extra is not installed (no {', '.join(missing)})", fix)
    from lifeled.web.address import Address
    from lifeled.web.app import create_app, serve
    from lifeled.web.guard import SOCKET_LIST, read_or_make_token
    from lifeled.web.guests.roster import Roster

    if size is not None:
        size = str(read_value(values.size, size, "--size"))
    if size and socket:
        cause = "--size is for a simulated table, and --socket for a running one"
        raise LifeledError(cause, "use one of them")
    address = Address(host, port)
    token = None
    if token_file or not address.ip.is_loopback or not SOCKET_LIST.exists():
        token = read_or_make_token(token_file or user_patterns().with_name("web-token"))
    if only_link:
        _show_link(address.urls(), token or Roster(port).token)
        return

    with ExitStack() as stack:
        listener = stack.enter_context(address.listen())
        roster = Roster(address.port)
        token = token or roster.token
        running = socket or (None if size else _running_daemon())
        table = running or stack.enter_context(simulated_table(load_settings(), size))
        if not running:
            why = "You gave --size" if size else "No lifeled is running"
            click.echo(f"{why}, so this is a simulated table. It ends with this command.")
        click.echo(f"The table is on {printable(str(table))}")
        if token and not sys.stdout.isatty():  # this may be a log
            flags = ["--host", host, "--port", str(address.port)]
            flags += ["--token-file", str(token_file)] if token_file else []
            click.echo(f"The page is at {address.urls()[0]} and needs its token.")
            click.echo(f"For the link: lifeled web {printable(shlex.join(flags), 1000)} --link")
        else:
            _show_link(address.urls(), token)
        serve(create_app(table, address, token, roster, simulated=not running), listener)


def _running_daemon() -> Path | None:
    path = RunningTable().socket
    return connect(path).socket if is_listening(path) else None


def _show_link(addresses: list[str], token: str | None) -> None:
    from lifeled.web.address import qr_code

    if not token:
        click.echo(f"Open {addresses[0]} in a browser. For a phone, add --host 0.0.0.0.")
        return
    # Browsers never send what follows a #, so the token stays out of logs.
    link, *others = (f"{address}#token={token}" for address in addresses)
    click.echo(qr_code(link, half_blocks="utf" in (sys.stdout.encoding or "").lower()), nl=False)
    click.echo(f"Scan the code, or open {link}")
    for other in others:
        click.echo(f"If that name is not found, open {other}")
    click.echo("Whoever has this link can command the table.")
