"""The manual's way from an empty card to a lit table, upgrades, and the service, in an emulated PC.

    sudo .venv/bin/python -m tests.bench.boot [SUITE [FOLDER [PART...]]] [--rgbmatrix CHECKOUT]

It installs the last commit. SUITE is bookworm or trixie. FOLDER keeps the journal, and the system for the
next run. Naming guide, or some of PARTS, leaves out the others. A checkout adds hzeller's library.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from lifeled.system import units
from lifeled.system.config import load_settings
from tests.bench.report import check, conclude, eventually, figure, heading
from tests.bench.virtual_pc import (
    DDP_FRAME,
    REPOSITORY,
    SOURCE,
    TABLE,
    VirtualPc,
    at_a_terminal,
    flash,
    inside,
)
from tests.support.fake_pi import BOOT_CONFIG, FakePi, Transfer, devices_library, strip_bytes
from tests.support.system import ROOT

CONFIG, PATTERNS = "/etc/lifeled/lifeled.toml", "/var/lib/lifeled/patterns"
SCRIPT = f"sudo {SOURCE}/hardware/install.sh"
REMINDER = "/etc/profile.d/lifeled-install.sh"
RELEASES = {  # and how each one's manual installed it
    "d113a63": "hardware/install.sh",
    "3951bed": "python3 -m venv --system-site-packages /opt/lifeled\n/opt/lifeled/bin/pip install .[pi,web]",
}
BEFORE_REBOOT = {"Type its number": "1", "Do that now?": "yes", "Reboot now?": ""}
AFTER_REBOOT = [
    *[("Carry on installing", ""), ("across and down", "8x8"), ("rating", "4 A"), ("What color is", "green")],
    *[("What colors", "red"), ("Where is it", "top left"), ("How do they", "side"), ("same column", "no")],
    *[(f"Hold the {button}", "") for button in ("fill", "pause", "glider")],
    *[("Does it?", "yes"), ("table show", "1"), ("Keep it?", ""), ("the night", ""), ("Start the table", "")],
]
FRAME_BYTES = 8 * 8 * 3
DEVICES = {"/dev/mem", "/dev/vcio", "/dev/gpiomem", "/dev/gpiochip0", "/dev/spidev0.0", "/dev/pio0"}
STRIPS = {  # model, pin, and the devices that its drivers open
    "PWM": ("4", 18, DEVICES - {"/dev/spidev0.0", "/dev/pio0"}),
    "SPI": ("4", 10, {"/dev/gpiomem", "/dev/gpiochip0", "/dev/spidev0.0"}),
    "PIO": ("5", 18, {"/dev/gpiochip0", "/dev/pio0"}),
}
# Stands where the unit expects Python. A device with no driver behind it fails only after the sandbox.
PI_PYTHON = """#!/bin/bash
[ $4 = run ] && for device in {devices}; do
    (: <> $device) 2>&1 | grep -qE 'not permitted|denied' || echo $device
done > /srv/pi/opened
export LD_PRELOAD=/srv/pi/devices.so LIFELED_TEST_PI=/srv/pi
exec /opt/lifeled/bin/python -I /srv/pi_drivers.py /srv/pi "${{@:4}}"
"""


def state(pc, name, unit="lifeled"):
    return pc.must(f"systemctl show --value -p {name} {unit}")


def ctl(pc, words):
    return pc.must(f"lifeled ctl {words}", "maker")


def board(pc):
    status = json.loads(ctl(pc, "status --json"))
    return [status[key] for key in ("rows", "generation", "paused", "brightness", "speed")]


def install(pc, display, flags=""):
    pc.write("/home/maker/table.toml", f'[matrix]\nsize = "8x8"\n[display]\n{display}\n')
    return pc.must(f"sudo lifeled service install --config table.toml {flags}", "maker")


def last_frame(capture):
    data = capture.read_bytes()
    return data[-FRAME_BYTES:] if data[-FRAME_BYTES - 6 :].startswith(b"Ada") else b""


def strip_frame(pc, pi):
    if not (event := pc.must(f"tail -20 {pi}/events | grep '^.\"wire.*]$' | tail -1")):
        return b""
    _, *facts, data = json.loads(event)
    return strip_bytes(Transfer(*facts, bytes.fromhex(data)))


def check_stops(pc, name, frame):
    """A kill leaves a lit frame, so the black one after it can only be from `lifeled off`."""

    def is_dark():
        return frame() and not any(frame())

    check(
        f"{name}: active, and lit", state(pc, "ActiveState") == "active" and eventually(lambda: any(frame()))
    )
    pc.must("kill -KILL $(systemctl show --value -p MainPID lifeled)")
    waits = eventually(lambda: state(pc, "SubState") == "auto-restart")
    check(f"{name}: dark after SIGKILL", waits and is_dark())
    check(f"{name}: restarts", eventually(lambda: state(pc, "SubState") == "running" and any(frame())))
    pc.must("systemctl stop lifeled")
    check(f"{name}: dark after a stop", is_dark() and state(pc, "Result") == "success")


def as_pi(pi):
    """Return the command that runs the script where it takes this PC for a Pi, and so chooses its drivers."""
    return f"unshare -m sh -c 'mount --bind {pi}/proc/cpuinfo /proc/cpuinfo && {SOURCE}/hardware/install.sh'"


def commands_under(heading):
    section = (ROOT / "docs/raspberry-pi.md").read_text().partition(f"\n## {heading}\n")[2]
    return re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1].replace("REPOSITORY", REPOSITORY)


def put_aside(name):
    return f"mkdir -p /srv/aside/{name} && mv /opt/lifeled* /srv/aside/{name} && rm -f /usr/local/bin/lifeled"


def bring_back(name):
    return f"mv /srv/aside/{name}/* /opt && ln -sf /opt/lifeled/bin/lifeled /usr/local/bin"


def until_the_reboot(root):
    inside(root, "if command -v git || command -v gcc; then exit 1; fi")
    reboot = root / "usr/local/sbin/systemctl"
    reboot.write_text('#!/bin/sh\necho "$@" >> /srv/systemctl\n')
    reboot.chmod(0o755)
    inside(root, at_a_terminal(commands_under("Install"), BEFORE_REBOOT.items()))
    reboot.unlink()
    pi = root / TABLE[1:]
    check("the script asks, and then reboots", "reboot" in (root / "srv/systemctl").read_text().split())
    check("no LED is lit while audio has the PWM", "wire" not in (pi / "events").read_text())
    if "audio=on" not in (root / BOOT_CONFIG[1:]).read_text():  # as the firmware would
        (pi / "proc/asound/cards").unlink()
        (pi / "proc/modules").unlink()
    inside(root, f"rm /run/lifeled-needs-reboot && {put_aside('new')}")


def build_rgbmatrix(root, checkout):
    shutil.copytree(checkout, root / "srv/rgbmatrix", ignore=shutil.ignore_patterns(".git"))
    most, done = 0, threading.Event()

    def watch():
        nonlocal most
        while not done.wait(0.2):
            with suppress(psutil.Error):
                most = max(most, sum(each.memory_info().rss for each in psutil.Process().children(True)))

    threading.Thread(target=watch, daemon=True).start()
    inside(root, f"{SOURCE}/hardware/install.sh --display hub75 --rgbmatrix /srv/rgbmatrix")
    done.set()
    inside(root, f"/opt/lifeled/bin/python -c 'from rgbmatrix import RGBMatrix' && {put_aside('hub75')}")
    inside(root, "rm -r /var/cache/lifeled")
    figure("memory to install for hub75", f"{most >> 20} MB", "400 of a Pi's 512", most < 400 << 20)


def download_the_rest(root):
    for release, command in RELEASES.items():
        unpack = f"git -c safe.directory='*' -C {REPOSITORY} archive --prefix={release}/ {release} | tar -x"
        inside(root, f"cd /srv && {unpack} && cd {release} && {command} && {put_aside(release)}")
    wheels = "pip wheel -q --use-pep517 -w /var/cache/wheels setuptools '/srv/copy[pi,pi5,web,mqtt]'"
    inside(root, f"{bring_back('new')} && cp -R {SOURCE} /srv/copy && /opt/lifeled/bin/{wheels}")
    inside(root, "rm /proc/cpuinfo /var/cache/wheels/lifeled-*")
    (root / "etc/pip.conf").write_text("[global]\nno-index = yes\nfind-links = /var/cache/wheels\n")


def guide(pc):
    """The first login after the reboot."""
    pc.must(f"mount --bind {TABLE}/proc/cpuinfo /proc/cpuinfo")
    said = pc.must(at_a_terminal("true", AFTER_REBOOT))
    pc.must("umount /proc/cpuinfo")
    check("the install carries on at login, with nothing built again", "pip" not in said)
    check(
        "doctor finds no fault, and the reminder is gone", "No faults" in said and pc.run(f"ls {REMINDER}")[0]
    )
    check("the NeoPixels are lit", eventually(lambda: any(strip_frame(pc, TABLE))))
    report = pc.must("sudo lifeled doctor --report", "maker")
    check("a report has the board and the journal", "Pi 4" in report and "Started lifeled" in report)
    pc.must("systemctl stop lifeled")
    check("and dark after a stop", strip_frame(pc, TABLE) == bytes(FRAME_BYTES))


def tunables(pc):
    """The hub75 unit, with a program in place of Python that writes two of the kernel's settings."""
    allowed, other = "/proc/sys/kernel/sched_rt_runtime_us", "/proc/sys/kernel/panic"
    with tempfile.TemporaryDirectory() as folder:
        needs = units.service_needs(FakePi(folder).computer, load_settings(None, {"display": "hub75"}))
    unit = units.daemon_unit(units.Installation("/srv/tune"), needs)
    pc.write("/srv/tune", f"#!/bin/sh\necho 990000 > {allowed}; echo 7 > {other}; true\n")
    pc.write("/run/systemd/system/tune.service", unit.replace("Type=notify", "Type=oneshot"))
    pc.must("chmod +x /srv/tune && (id lifeled || useradd -r lifeled) && systemctl start tune")
    check("hub75 may tune real time, and nothing else", pc.must(f"cat {allowed} {other}") == "990000\n1")


def upgrade(pc, release="d113a63", fails_first=False):
    pc.must(f"{SCRIPT} --uninstall && sudo rm -rf /etc/lifeled /var/lib/lifeled", "maker")
    pc.must(bring_back(release))
    pc.must(f"git -C {SOURCE} reset -q --hard {release}", "maker")
    install(pc, 'type = "serial"\nport = "/dev/ttyS1"  # my comment')
    for words in ("load glider", "pause", "step 5", "keep", "brightness 70", "speed 3", "rule highlife"):
        ctl(pc, words)

    def stored():
        return board(pc), pc.must(f"cat {CONFIG} {PATTERNS}/*"), json.loads(ctl(pc, "status --json"))["rule"]

    def is_release():
        return "playing" not in json.loads(ctl(pc, "status --json"))

    before = stored()
    if fails_first:
        # This one starts, saves the board in the new format, and only then fails.
        pc.must(
            f"cd {SOURCE} && git pull && sed -i 's/notifier.ready()/1 \\/ 0/' lifeled/cli/run.py", "maker"
        )
        code, said = pc.run(SCRIPT, "maker")
        works = is_release() and stored() == before and eventually(lambda: any(last_frame(pc.uart)))
        check("a failed upgrade leaves the release running, whole", code and "as it was" in said and works)
        pc.must(f"git -C {SOURCE} reset -q --hard {release}", "maker")
    pc.must(commands_under("Upgrading"), "maker")
    check(
        f"upgrading {release} keeps the config, board and patterns", not is_release() and stored() == before
    )
    ctl(pc, "unset life.rule")


def first_release(pc):
    upgrade(pc, "3951bed", fails_first=True)


def mqtt_table(pc):
    pc.write("/etc/mosquitto/conf.d/table.conf", "listener 1883 127.0.0.1\npassword_file /srv/users\n")
    pc.must("mosquitto_passwd -c -b /srv/users table hunter2 && chmod a+r /srv/users")
    pc.must("systemctl restart mosquitto && umask 077 && echo hunter2 > /etc/lifeled/password")
    login = 'broker = "127.0.0.1"\nuser = "table"\npassword_file = "/etc/lifeled/password"\nid = "t"'
    install(pc, f'type = "serial"\nport = "/dev/ttyS1"\n[mqtt]\n{login}', "--mqtt")
    client = "-h 127.0.0.1 -u table -P hunter2 -t lifeled/t"
    online = eventually(lambda: pc.run(f"mosquitto_sub -C 1 -W 5 {client}/availability")[1] == "online")
    pc.must(f"""mosquitto_pub {client}/light -m '{{"state": "ON", "brightness": 33}}'""")
    check(
        "the bridge logs in from its sandbox, and is obeyed",
        online and eventually(lambda: board(pc)[3] == 33),
    )
    check("the password is not in the journal", "hunter2" not in pc.must("journalctl -u 'lifeled*'"))


def serial_table(pc):
    install(pc, 'type = "serial"\nport = "/dev/ttyS1"', "--web")
    link = pc.must("sudo lifeled web --host 0.0.0.0 --token-file /var/lib/lifeled-web/token --link", "maker")
    token = link.partition("#token=")[2].split()[0]
    confined = pc.must(f"cat /proc/{state(pc, 'MainPID')}/status")
    marks = ("Seccomp:\t2", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000")
    check("the sandbox is on", all(mark in confined for mark in marks))
    check("doctor finds no fault", pc.run("sudo lifeled doctor", "maker")[0] == 0)
    code, said = pc.run("lifeled ctl status", "visitor")
    check("ctl tells a user outside the group how to join", code == 1 and "usermod -aG lifeled" in said)

    pc.write("/home/maker/mine.rle", "2o$2o!")
    pc.must(f"sudo mkdir -p {PATTERNS} && sudo cp mine.rle {PATTERNS}", "maker")
    for words in ("pause", "load mine", "load glider", "step", "brightness 40"):
        ctl(pc, words)
    check("keep works beside a user's own files", pc.run("lifeled ctl keep", "maker")[0] == 0)
    kept, before = pc.must(f"ls {PATTERNS}"), board(pc)

    def page(header=f"-H 'Authorization: Bearer {token}'"):
        code, said = pc.run(f"curl -sf {header} http://127.0.0.1:8080/api/status")
        return code == 0 and json.loads(said)["rows"] == before[0]

    check("the page reaches the daemon, with its token only", eventually(page) and not page(""))
    check_stops(pc, "serial", lambda: last_frame(pc.uart))
    pc.must("systemctl start lifeled")
    check("the board is back after a restart", board(pc) == before and eventually(page))

    frozen = state(pc, "MainPID")
    pc.must(f"kill -STOP {frozen}")
    back = eventually(
        lambda: state(pc, "MainPID") not in ("0", frozen) and state(pc, "SubState") == "running"
    )
    check("SIGSTOP trips the watchdog", back and "Watchdog timeout" in pc.must("journalctl -u lifeled"))

    pc.must(f"cp {CONFIG} /root/good && echo 'baud = fast' >> {CONFIG}")
    pc.run("systemctl restart lifeled")
    time.sleep(15)
    stays = [state(pc, name) for name in ("ActiveState", "ExecMainStatus")] == ["failed", "2"]
    check("a bad config is not retried, and leaves the LEDs dark", stays and not any(last_frame(pc.uart)))
    pc.must(f"cp /root/good {CONFIG} && systemctl restart lifeled")

    pc.power_off()
    check("dark after a shutdown", last_frame(pc.uart) == bytes(FRAME_BYTES))
    pc.power_on()
    check("lit after boot", eventually(lambda: any(last_frame(pc.uart))))
    check("the board and kept patterns are back", (board(pc), pc.must(f"ls {PATTERNS}")) == (before, kept))
    check("the page's link still works", eventually(page))
    journal = pc.must("journalctl --no-pager")
    check("the token is not in the journal", journal.count("needs its token") > 1 and token not in journal)


def usb_table(pc):
    """By a name from the user's own udev rule, which does not exist yet when the service starts."""
    pc.write("/etc/udev/rules.d/99-leds.rules", 'KERNEL=="ttyUSB*", SYMLINK+="leds"\n')
    install(pc, 'type = "serial"\nport = "/dev/leds"', "--no-web")
    pc.power_off()
    pc.power_on()
    check("USB: starts with no board", eventually(lambda: state(pc, "SubState") == "running"))
    pc.plug_in_usb()
    check("USB: lights a board that is plugged in later", eventually(lambda: any(last_frame(pc.usb)), 60))
    install(pc, 'type = "serial"')
    check_stops(pc, "USB", lambda: last_frame(pc.usb))


def network_table(pc):
    install(pc, 'type = "ddp"\nhost = "localhost"', "--web")
    check_stops(pc, "ddp", lambda: bytes.fromhex(pc.must(f"cat {DDP_FRAME}")))


def uninstall(pc):
    pc.must("sudo systemctl start lifeled && sudo lifeled service uninstall", "maker")
    left = pc.must(
        "systemctl list-units --all --no-legend 'lifeled*'; find /etc/systemd -name 'lifeled*.service'"
    )
    check("uninstall leaves no unit or process", not left and pc.run("pgrep -f 'm lifele[d]'")[0] == 1)
    check("and keeps settings, patterns and user", pc.run(f"ls {CONFIG} {PATTERNS}/* && id lifeled")[0] == 0)


def write_pis(root):
    """Give the system a fixture Pi of each kind, with the unit that it would get."""
    for kind, (model, pin, _) in STRIPS.items():
        shutil.rmtree(root / "srv" / kind, ignore_errors=True)
        pi = FakePi(root / "srv" / kind, model)
        pi.write("/dev/spidev0.0", "")
        shutil.copy(devices_library(), pi.root / "devices.so")
        pi.write(BOOT_CONFIG, "core_freq_min=500\n")
        config = pi.write("/config", f'[display]\ntype = "neopixel"\npin = {pin}\n')
        needs = units.service_needs(pi.computer, load_settings(config))
        unit = units.daemon_unit(units.Installation("/srv/pi/python"), needs)
        pi.write("/unit", unit + "[Service]\nReadWritePaths=/srv/pi\n")
        pi.write("/python", PI_PYTHON.format(devices=" ".join(DEVICES)))


def strips(pc):
    """The real drivers over pi_devices.c, and device files with the owners that a Pi gives them."""

    chip = pc.must("grep -w gpiochip /proc/devices").split()[0]
    nodes = {"gpiochip0": (chip, "gpio"), "gpiomem": (60, "gpio"), "vcio": (61, "video")}
    for name, (major, group) in (nodes | {"spidev0.0": (62, "spi"), "pio0": (63, "gpio")}).items():
        pc.must(f"mknod -m 660 /dev/{name} c {major} 0 && chgrp {group} /dev/{name}")
    for kind, (_, _, devices) in STRIPS.items():
        pc.must(f"rm -rf /srv/pi && mv /srv/{kind} /srv/pi && chmod -R 777 /srv/pi")
        if kind != "SPI":  # for this model's drivers
            pc.must(f"rm -f {units.UNIT_FOLDER / units.DAEMON_UNIT} && {as_pi('/srv/pi')}")
        pc.must(f"cp /srv/pi/config {CONFIG}")
        pc.must(f"install -m 644 /srv/pi/unit {units.UNIT_FOLDER / units.DAEMON_UNIT}")
        pc.must("systemctl daemon-reload && systemctl start lifeled")
        check(
            f"{kind}: may open its devices, and no others",
            set(pc.must("cat /srv/pi/opened").split()) == devices,
        )
        ctl(pc, "fill")
        check(f"{kind}: keep works", pc.run("lifeled ctl keep", "maker")[0] == 0)
        check_stops(pc, kind, lambda: strip_frame(pc, "/srv/pi"))
    pc.must(f"{SCRIPT} --uninstall", "maker")
    check(
        "the script uninstalls",
        not pc.must("find /opt /usr/local/bin /etc/systemd -name 'lifeled*' ! -name '*.d'"),
    )


PARTS = (
    tunables,
    upgrade,
    first_release,
    serial_table,
    usb_table,
    network_table,
    mqtt_table,
    uninstall,
    strips,
)


def main(suite, folder, parts, rgbmatrix):
    if os.geteuid() or not all(map(shutil.which, ("mmdebstrap", "qemu-system-x86_64", "mkfs.ext4"))):
        raise SystemExit(
            "needs root on a PC, and the Debian packages mmdebstrap, qemu-system-x86 and e2fsprogs"
        )
    heading(f"Installing on Debian {suite}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(folder or temporary).absolute()
        if not (root := folder / suite).exists():
            flash(suite, root)
            until_the_reboot(root)
            if rgbmatrix:
                build_rgbmatrix(root, rgbmatrix)
            download_the_rest(root)
        write_pis(root)
        with closing(VirtualPc(root, folder)) as pc:
            pc.power_on()
            figure("guest", pc.must("echo $(systemctl --version | head -1), $(python3 -V)"))
            try:
                if not parts or "guide" in parts:
                    guide(pc)
                pc.must(f"rm -rf {TABLE} {REMINDER}")  # from here on it is a PC
                for part in PARTS:
                    if not parts or part.__name__ in parts:
                        part(pc)
            except subprocess.CalledProcessError as error:
                check(f"{error.cmd} succeeds\n{error.output}", False)
            (folder / "journal").write_text(pc.must("journalctl --no-pager"))
    conclude()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("suite", nargs="?", default="bookworm")
    parser.add_argument("folder", nargs="?")
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--rgbmatrix")
    main(**vars(parser.parse_args()))
