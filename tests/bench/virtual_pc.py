"""A Debian system with the first release installed and this checkout beside it, and a PC that boots it."""

import json
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.system import ROOT

SOURCE, RELEASE_SOURCE, DDP_FRAME = "/usr/src/lifeled", "/usr/src/release", "/run/ddp-frame"
RELEASE = "3951bed"
_SYSTEM = "systemd-sysv,udev,dbus,kmod,passwd,sudo,procps,curl,python3,mosquitto,mosquitto-clients"
_BOOTING = "linux-image-amd64,tiny-initramfs"
_DISK_MODULES = "virtio_pci,virtio_blk,crc32c_generic,ext4"
_CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")
# The virtual PC has no network, so the script's first run is here, and leaves wheels for the later ones.
_FIRST_RUN = f"""
id maker 2>/dev/null || {{ useradd -m maker && useradd -m visitor; }}
echo 'maker ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/maker
echo table > /etc/hostname && echo '127.0.0.1 localhost table' > /etc/hosts
printf '#!/bin/sh\\nexit 101\\n' > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d
rm -f /etc/pip.conf
echo 'Model : Raspberry Pi 4 Model B Rev 1.4' > /proc/cpuinfo
{SOURCE}/hardware/install.sh </dev/null
lifeled --version && /opt/lifeled/bin/python -c 'import _rpi_ws281x, paho.mqtt, starlette'
/opt/lifeled/bin/pip wheel -q --use-pep517 -w /var/cache/wheels setuptools '{SOURCE}[pi,pi5,web,mqtt]'
{SOURCE}/hardware/install.sh --uninstall
test ! -e /opt/lifeled -a ! -L /usr/local/bin/lifeled
rm -rf /proc/cpuinfo /var/cache/wheels/lifeled-* {SOURCE}/build {SOURCE}/*.egg-info
printf '[global]\\nno-index = yes\\nfind-links = /var/cache/wheels\\n' > /etc/pip.conf
"""
_RELEASE_BY_HAND = f"""
python3 -m venv --system-site-packages /opt/lifeled
/opt/lifeled/bin/pip install -q '{RELEASE_SOURCE}[pi,web]'
ln -s /opt/lifeled/bin/lifeled /usr/local/bin/
"""
# Runs the commands that arrive on the third serial port, and stands in for a DDP controller.
_AGENT = f"""
import json, os, socket, subprocess, threading, tty

def receive_ddp():
    listener = socket.socket(type=socket.SOCK_DGRAM)
    listener.bind(("127.0.0.1", 4048))
    while True:
        with open("{DDP_FRAME}.new", "w") as file:
            file.write(listener.recv(2000)[10:].hex())
        os.replace(file.name, "{DDP_FRAME}")

open("{DDP_FRAME}", "w").close()
threading.Thread(target=receive_ddp, daemon=True).start()
port = os.open("/dev/ttyS2", os.O_RDWR | os.O_NOCTTY)
tty.setraw(port)
answers = open(port, "w")
print("ready", file=answers, flush=True)
for line in open(port):
    done = subprocess.run(json.loads(line), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(json.dumps([done.returncode, done.stdout.decode(errors="replace")]), file=answers, flush=True)
"""
_AGENT_UNIT = "[Service]\nExecStart=python3 /srv/agent.py\n[Install]\nWantedBy=multi-user.target\n"


def prepare(suite, folder):
    """Return the system's root folder, built if need be."""
    root = folder / suite
    if not root.exists():
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)  # apt downloads as a user of its own
        packages = f"--include={_SYSTEM},{_BOOTING}"
        subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", packages, suite, root], check=True)

    def inside(script):
        environment = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "PIP_CERT": "/srv/certificates"}
        subprocess.run([shutil.which("chroot"), root, "sh", "-ec", script], env=environment, check=True)

    source = root / SOURCE.lstrip("/")
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    shutil.copy(_CERTIFICATES, root / "srv/certificates")
    (root / "srv/agent.py").write_text(_AGENT)
    (root / "etc/systemd/system/agent.service").write_text(_AGENT_UNIT)
    if not (root / RELEASE_SOURCE.lstrip("/")).exists():
        inside(_FIRST_RUN)
        archive = subprocess.check_output(
            ["git", "archive", f"--prefix={RELEASE_SOURCE[1:]}/", RELEASE], cwd=ROOT
        )
        subprocess.run(["tar", "-xC", root], input=archive, check=True)
        inside(_RELEASE_BY_HAND)
    inside(f"mktirfs -o /srv/initrd -m no -M no --include-modules={_DISK_MODULES} $(ls /lib/modules)")
    inside(f"chown -R maker {SOURCE} && systemctl -q enable agent")
    return root


class VirtualPc:
    """`uart` and `usb` are the files that receive what is sent to /dev/ttyS1 and to a USB serial adapter."""

    def __init__(self, root, folder):
        self.uart, self.usb, self._disk = folder / "uart", folder / "usb", folder / "disk"
        self._root, self._console, self._qemu = root, folder / "console", None
        self._disk.unlink(missing_ok=True)
        subprocess.run(["mkfs.ext4", "-q", "-d", root, self._disk, "5G"], check=True, capture_output=True)

    def power_on(self):
        (agent, far_agent), (self._monitor, far_monitor) = socket.socketpair(), socket.socketpair()
        options = f"""qemu-system-x86_64 -accel tcg -cpu max,-avx,-avx2 -m 1024 -nic none -nodefaults
            -display none -no-reboot -kernel {self._root}/vmlinuz -initrd {self._root}/srv/initrd
            -drive file={self._disk},format=raw,if=virtio -device qemu-xhci
            -serial file:{self._console} -serial file:{self.uart} -chardev file,id=usb,path={self.usb}
            -chardev socket,id=agent,fd={far_agent.fileno()} -serial chardev:agent
            -chardev socket,id=monitor,fd={far_monitor.fileno()} -mon monitor"""
        kernel = "root=/dev/vda rw console=ttyS0 panic=1 mitigations=off"
        with agent, far_agent, far_monitor:
            passed = (far_agent.fileno(), far_monitor.fileno())
            self._qemu = subprocess.Popen([*options.split(), "-append", kernel], pass_fds=passed)
            agent.settimeout(900)
            self._agent = agent.makefile("rw")
        assert self._agent.readline() == "ready\n", self._console.read_text(errors="replace")[-2000:]

    def power_off(self):
        self.must("systemd-run --on-active=1 --timer-property=AccuracySec=1 systemctl poweroff")
        self._qemu.wait(300)

    def plug_in_usb(self):
        self._monitor.sendall(b"device_add usb-serial,chardev=usb,always-plugged=true\n")

    def run(self, command, user="root"):
        """Return the exit status and the output of a command in a new login."""
        words = ["sh", "-c", command] if user == "root" else ["runuser", "-l", user, "-c", command]
        print(json.dumps(words), file=self._agent, flush=True)
        code, said = json.loads(self._agent.readline())
        return code, said.strip()

    def must(self, command, user="root"):
        code, said = self.run(command, user)
        if code:
            raise subprocess.CalledProcessError(code, command, said)
        return said

    def write(self, path, text):
        self.must(f"printf %s {shlex.quote(text)} > {path}")

    def close(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()
        self._disk.unlink()
