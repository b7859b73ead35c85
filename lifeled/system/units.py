"""The text of the systemd units, with no more privilege than the display and the buttons need.

The sandbox hides home folders and runs as another user, so a unit also names what it must be let to see of
this installation.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lifeled.daemon.buttons import uses_pins
from lifeled.displays.kind import kind_of
from lifeled.errors import DeviceError, LifeledError, printable
from lifeled.pi.computer import Computer, Needs
from lifeled.places import SERVICE_PATTERNS, SERVICE_SOCKET, SERVICE_STATE, SYSTEM_CONFIG
from lifeled.settings.definitions import Settings
from lifeled.settings.mqtt import MqttSettings

UNIT_FOLDER = Path("/etc/systemd/system")
DAEMON_UNIT, WEB_UNIT, MQTT_UNIT = "lifeled.service", "lifeled-web.service", "lifeled-mqtt.service"
ACCOUNT = "lifeled"  # the daemon's user, and the group that may command it
WEB_TOKEN = Path("/var/lib/lifeled-web/token")
NOTICE = "# Written by lifeled service install, which replaces it. For your own changes: systemctl edit"

_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # by ProtectHome and PrivateTmp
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
class Installation:
    """The Python that has lifeled, and the folders of it that the sandbox would hide."""

    python: str
    hidden_folders: Sequence[str] = ()

    def line(self, *arguments: object) -> str:
        # -I: the working directory is writable, so nothing may be imported from it.
        return " ".join(_word(str(each)) for each in (self.python, "-I", "-m", "lifeled", *arguments))

    def unit(self, description: str, order: list[str], service: list[str], sandbox: str = _SANDBOX) -> str:
        binds = [f"BindReadOnlyPaths={_word(folder)}" for folder in self.hidden_folders]
        lines = [NOTICE, "[Unit]", f"Description={description}", "StartLimitIntervalSec=0", *order, ""]
        lines += ["[Service]", *service, "", sandbox, *binds, ""]
        return "\n".join([*lines, "[Install]", "WantedBy=multi-user.target", ""])


USUAL_INSTALLATION = Installation("/opt/lifeled/bin/python3")  # where the manual puts it on a Pi


def is_hidden(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _HIDDEN)


def this_installation() -> Installation:
    probe = subprocess.run(
        [sys.executable, "-I", "-c", "import lifeled.cli"], capture_output=True, check=False
    )
    if probe.returncode:
        raise DeviceError(
            f"lifeled is not installed for every user of {printable(sys.executable)}, as a service needs",
            "install it in a virtual environment, such as /opt/lifeled, and run this from there",
        )
    folders = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
    return Installation(sys.executable, folders_to_bind(folders))


def folders_to_bind(folders: list[Path]) -> list[str]:
    """Return the folders that must be let into the sandbox. Refuse any that only their owner can read."""
    bound: list[Path] = []
    for folder in sorted({*folders, *map(Path.resolve, folders)}):
        if any(folder.is_relative_to(outer) for outer in bound):
            continue
        # A bound folder is reached without passing through its own parents.
        for step in [folder] if is_hidden(folder) else [folder, *folder.parents]:
            if not os.stat(step).st_mode & 0o001:
                shown = printable(str(step))
                raise DeviceError(
                    f"only its owner may enter {shown}, so the service could not start",
                    f"run sudo chmod -R a+rX {shown}, or install lifeled in /opt/lifeled",
                )
        if is_hidden(folder):
            bound.append(folder)
    return list(map(str, bound))


def service_needs(computer: Computer, settings: Settings) -> Needs:
    """Return what the buttons and the display use."""
    needs = kind_of(settings, computer).needs
    if computer.model and uses_pins(computer, settings):
        needs = needs.with_gpio(computer)
    # systemd refuses to start a unit that names a group which does not exist.
    return needs._replace(groups=tuple(group for group in needs.groups if group in computer.groups()))


def privilege_lines(needs: Needs) -> list[str]:
    lines = [f"User={'root' if needs.root else ACCOUNT}", f"Group={ACCOUNT}"]
    if needs.groups:
        lines.append(f"SupplementaryGroups={' '.join(needs.groups)}")
    lines.append(f"CapabilityBoundingSet={'CAP_SYS_RAWIO' if needs.root else ''}")
    lines += ["LimitRTPRIO=99"] * needs.realtime
    lines += [f"ReadWritePaths=-{path}" for path in needs.tunables]
    lines.append("DevicePolicy=closed" if needs.devices else "PrivateDevices=yes")
    lines += [f"DeviceAllow={_word(device)} rw" for device in needs.devices]
    return [*lines, f"RestrictAddressFamilies={_NETWORK if needs.network else 'AF_UNIX'}"]


def daemon_unit(installation: Installation, needs: Needs) -> str:
    config = ("--config", SYSTEM_CONFIG)
    places = ("--state-dir", SERVICE_STATE, "--socket", SERVICE_SOCKET, "--socket-group", ACCOUNT)
    loaders = " ".join(f"modprobe@{module}.service" for module in needs.modules)
    return installation.unit(
        "Conway's Game of Life on an LED matrix",
        [f"Wants={loaders}", f"After={loaders}"] * bool(loaders) + ["After=network.target"] * needs.network,
        [
            "Type=notify",
            f"ExecStart={installation.line('run', *config, *places, '--pattern-folder', SERVICE_PATTERNS)}",
            "# LEDs hold their last frame when the daemon is killed.",
            f"ExecStopPost=-{installation.line('off', *config)}",
            "WatchdogSec=30",
            "TimeoutStartSec=300",
            "# Made by hand with sudo, the pattern folder would be closed to the daemon.",
            f"StateDirectory={SERVICE_STATE.name} {SERVICE_PATTERNS.relative_to(SERVICE_STATE.parent)}",
            f"RuntimeDirectory={SERVICE_SOCKET.parent.name}",
            f"WorkingDirectory={SERVICE_SOCKET.parent}",
            *privilege_lines(needs),
            _RESTART,
        ],
        sandbox=_SANDBOX.replace("RestrictRealtime=yes\n", "") if needs.realtime else _SANDBOX,
    )


def web_unit(installation: Installation) -> str:
    flags = ("--host", "0.0.0.0", "--socket", SERVICE_SOCKET, "--token-file", WEB_TOKEN)
    state = [f"StateDirectory={WEB_TOKEN.parent.name}", "StateDirectoryMode=0700"]
    return _client_unit("The lifeled table's web page", installation.line("web", *flags), state, installation)


def mqtt_unit(installation: Installation, mqtt: MqttSettings) -> str:
    bridge, credentials = installation.line("mqtt", "--config", SYSTEM_CONFIG, "--socket", SERVICE_SOCKET), []
    # systemd reads these files as root and hands over a copy, so they can stay closed to everybody else.
    for name, path in (("password-file", mqtt.password_file), ("ca-file", mqtt.ca_file)):
        if path:
            credentials.append(f"LoadCredential={name}:" + _word(str(path)).strip('"'))
            bridge += f" --{name} %d/{name}"
    # After a power cut, a broker may refuse a good password until the rest of its computer is up.
    restart = "Restart=on-failure\nRestartSec=30"
    description = "The lifeled table's bridge to MQTT and Home Assistant"
    return _client_unit(description, bridge, credentials, installation, restart)


def _client_unit(
    description: str, command: str, files: list[str], installation: Installation, restart: str = _RESTART
) -> str:
    """Return the unit of a client of the control socket that also uses the network."""
    service = [
        "Type=exec",
        f"ExecStart={command}",
        *files,
        "DynamicUser=yes",
        f"SupplementaryGroups={ACCOUNT}",
        "CapabilityBoundingSet=",
        "PrivateDevices=yes",
        f"RestrictAddressFamilies={_NETWORK}",
        restart,
    ]
    return installation.unit(description, [f"After=network.target {DAEMON_UNIT}"], service)


def _word(text: str) -> str:
    """Return one word of a unit's line."""
    if not text.isprintable() or set(text) & set("\"'\\$"):
        raise LifeledError(
            f"systemd cannot take the path {printable(text)}", "use one without quotes, \\ or $"
        )
    text = text.replace("%", "%%")
    return text if re.fullmatch(r"[\w%+,./:=@-]+", text) else f'"{text}"'
