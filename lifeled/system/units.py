"""The text of the systemd units, with no more privilege than the display and the buttons need."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lifeled.errors import LifeledError, printable
from lifeled.pi.computer import Computer
from lifeled.pi.pins import BOARD_PORTS
from lifeled.pi.strip import PIO_DEVICE, SPI_DEVICE, driver_of
from lifeled.places import SERVICE_PATTERNS, SERVICE_SOCKET, SERVICE_STATE, SYSTEM_CONFIG
from lifeled.settings.definitions import Settings

UNIT_FOLDER = Path("/etc/systemd/system")
DAEMON_UNIT, WEB_UNIT = "lifeled.service", "lifeled-web.service"
ACCOUNT = "lifeled"  # the daemon's user, and the group that may command it
WEB_TOKEN = Path("/var/lib/lifeled-web/token")
NOTICE = "# Written by lifeled service install, which replaces it. For your own changes: systemctl edit"

_SANDBOX = """\
NoNewPrivileges=yes
ProtectSystem=strict
ProtectHome=tmpfs
PrivateTmp=yes
ProtectKernelTunables=yes
ProtectKernelModules=yes
ProtectKernelLogs=yes
ProtectControlGroups=yes
ProtectClock=yes
ProtectHostname=yes
ProtectProc=invisible
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallErrorNumber=EPERM
LimitCORE=0"""
# Status 2 is a bad config, which no restart will mend.
_RESTART = """\
Restart=on-failure
RestartPreventExitStatus=2
RestartSec=5"""
_NETWORK = "AF_UNIX AF_INET AF_INET6 AF_NETLINK"


@dataclass(frozen=True)
class Program:
    """The Python that has lifeled, and the folders of it that the sandbox would hide."""

    python: str
    hidden_folders: Sequence[str] = ()

    def line(self, *arguments: object) -> str:
        # -I: the working directory is writable, so nothing may be imported from it.
        return " ".join(_word(str(each)) for each in (self.python, "-I", "-m", "lifeled", *arguments))


@dataclass
class Privileges:
    root: bool = False
    network: bool = False
    groups: list[str] = field(default_factory=list)
    devices: list[str] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)


def privileges_for(computer: Computer, settings: Settings) -> Privileges:
    needs = Privileges(network=settings.display == "ddp")
    has_buttons = bool(computer.model and settings.gpio != "off" and settings.button_pins)
    driver = driver_of(computer, settings.pin) if settings.display == "neopixel" else None
    if driver or has_buttons:
        needs.groups.append("gpio")
        needs.devices.append("char-gpiochip")
        if computer.generation < 5:
            needs.devices.append("/dev/gpiomem")
    if driver in ("PWM", "PCM"):
        needs.root = True
        needs.devices += ["/dev/mem", "/dev/vcio"]
    elif driver == "SPI":
        needs.groups.append("spi")
        needs.devices.append(SPI_DEVICE)
    elif driver == "PIO":
        needs.devices.append(PIO_DEVICE)
    if settings.display == "serial":
        needs.groups += ["dialout", "uucp"]
        _allow_port(needs, settings.port)
    # systemd refuses to start a unit that names a group which does not exist.
    known = {line.partition(":")[0] for line in computer.read("/etc/group").splitlines()}
    needs.groups = [group for group in needs.groups if group in known]
    return needs


def _allow_port(needs: Privileges, port: str) -> None:
    """systemd looks a path up once, as the unit starts, when udev may not have made it yet."""
    if port == "/dev/serial0":
        needs.devices += BOARD_PORTS
        return
    if not re.match(r"auto$|/dev/(serial/|ttyUSB|ttyACM)", port, re.IGNORECASE):
        needs.devices.append(os.path.abspath(port))
    if not re.fullmatch(r"/dev/tty(S|AMA)\d+", port):
        # A replugged board may get another number, and any name from a udev rule. systemd can allow a kind
        # of device only once its module is loaded, which it is not if the board is absent at boot.
        needs.devices += ["char-ttyUSB", "char-ttyACM"]
        needs.modules += ["usbserial", "cdc_acm"]


def privilege_lines(needs: Privileges) -> list[str]:
    lines = [f"User={'root' if needs.root else ACCOUNT}", f"Group={ACCOUNT}"]
    if needs.groups:
        lines.append(f"SupplementaryGroups={' '.join(needs.groups)}")
    lines.append(f"CapabilityBoundingSet={'CAP_SYS_RAWIO' if needs.root else ''}")
    lines.append("DevicePolicy=closed" if needs.devices else "PrivateDevices=yes")
    lines += [f"DeviceAllow={_word(device)} rw" for device in needs.devices]
    return [*lines, f"RestrictAddressFamilies={_NETWORK if needs.network else 'AF_UNIX'}"]


def daemon_unit(program: Program, needs: Privileges) -> str:
    config = ("--config", SYSTEM_CONFIG)
    places = ("--state-dir", SERVICE_STATE, "--socket", SERVICE_SOCKET, "--socket-group", ACCOUNT)
    loaders = " ".join(f"modprobe@{module}.service" for module in needs.modules)
    return _unit(
        "Conway's Game of Life on an LED matrix",
        [f"Wants={loaders}", f"After={loaders}"] * bool(loaders) + ["After=network.target"] * needs.network,
        [
            "Type=notify",
            f"ExecStart={program.line('run', *config, *places, '--pattern-folder', SERVICE_PATTERNS)}",
            "# LEDs hold their last frame when the daemon is killed.",
            f"ExecStopPost=-{program.line('off', *config)}",
            "WatchdogSec=30",
            "TimeoutStartSec=300",
            "# Made by hand with sudo, the pattern folder would be closed to the daemon.",
            f"StateDirectory={SERVICE_STATE.name} {SERVICE_PATTERNS.relative_to(SERVICE_STATE.parent)}",
            f"RuntimeDirectory={SERVICE_SOCKET.parent.name}",
            f"WorkingDirectory={SERVICE_SOCKET.parent}",
            *privilege_lines(needs),
        ],
        program,
    )


def web_unit(program: Program) -> str:
    serve = program.line("web", "--host", "0.0.0.0", "--socket", SERVICE_SOCKET, "--token-file", WEB_TOKEN)
    return _unit(
        "The lifeled table's web page",
        [f"After=network.target {DAEMON_UNIT}"],
        [
            "Type=exec",
            f"ExecStart={serve}",
            f"StateDirectory={WEB_TOKEN.parent.name}",
            "StateDirectoryMode=0700",
            "DynamicUser=yes",
            f"SupplementaryGroups={ACCOUNT}",
            "CapabilityBoundingSet=",
            "PrivateDevices=yes",
            f"RestrictAddressFamilies={_NETWORK}",
        ],
        program,
    )


def _unit(description: str, order: Iterable[str], service: Iterable[str], program: Program) -> str:
    binds = [f"BindReadOnlyPaths={_word(folder)}" for folder in program.hidden_folders]
    lines = [NOTICE, "[Unit]", f"Description={description}", "StartLimitIntervalSec=0", *order, ""]
    lines += ["[Service]", *service, _RESTART, "", _SANDBOX, *binds, ""]
    return "\n".join([*lines, "[Install]", "WantedBy=multi-user.target", ""])


def _word(text: str) -> str:
    """Return one word of a unit's line."""
    if not text.isprintable() or set(text) & set("\"'\\$"):
        raise LifeledError(
            f"systemd cannot take the path {printable(text)}; use one without quotes, \\ or $."
        )
    text = text.replace("%", "%%")
    return text if re.fullmatch(r"[\w%+,./:=@-]+", text) else f'"{text}"'
