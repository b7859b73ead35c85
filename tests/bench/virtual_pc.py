"""A minimal Debian that passes for a Raspberry Pi, and a PC that boots it.

The PC has no network card. So whatever downloads runs first, in a chroot, and leaves wheels for later.
"""

import json
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.fake_pi import BOOT_CONFIG, FakePi, devices_library
from tests.support.system import ROOT

SOURCE, REPOSITORY, DDP_FRAME = "/home/maker/lifeled", "/srv/repository", "/run/ddp-frame"
TABLE = "/srv/table"  # a fixture Pi 4, whose /etc, /boot, /run and /var are the system's own
_SYSTEM = "systemd-sysv,udev,dbus,kmod,passwd,sudo,procps,curl,ca-certificates,python3"
_BROKER, _BOOTING = "mosquitto,mosquitto-clients", "linux-image-amd64,tiny-initramfs"
_DISK_MODULES = "virtio_pci,virtio_blk,crc32c_generic,ext4"
_CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")
_AS_IMAGER_LEAVES_IT = f"""
useradd -m -s /bin/bash maker && useradd -m visitor && groupadd -r gpio && groupadd -r spi
echo 'maker ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/maker
echo table > /etc/hostname && echo "127.0.0.1 localhost table $(hostname)" > /etc/hosts
printf '#!/bin/sh\\nexit 101\\n' > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d
printf '[global]\\ncert = /srv/certificates\\n' > /etc/pip.conf
echo force-unsafe-io > /etc/dpkg/dpkg.cfg.d/quick
mkdir -p /boot/firmware && echo dtparam=audio=on > {BOOT_CONFIG}
cp {TABLE}/proc/cpuinfo /proc/ && chown -R maker {REPOSITORY} && systemctl -q enable agent
mktirfs -o /srv/initrd -m no -M no --include-modules={_DISK_MODULES} $(ls /lib/modules)
"""
# Python reads this as it starts. While TABLE is there, the commands that see hardware get the fixture's.
_AS_A_PI = f"""
import os, sys
words = sys.orig_argv[1:]
words = words[3:] if words[:3] == ["-I", "-m", "lifeled"] else words[1:] * ("bin/lifeled" in str(words[:1]))
if words and words[0] in ("setup", "doctor", "service", "run", "off") and os.path.exists("{TABLE}"):
    os.environ.update(LD_PRELOAD="{TABLE}/devices.so", LIFELED_TEST_PI="{TABLE}")
    os.execv(sys.executable, [sys.executable, "-I", "/srv/pi_drivers.py", "{TABLE}", *words])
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


def flash(suite, root):
    """Make a system with no git and no compiler, with this checkout's last commit there to be cloned."""
    minimal = root.with_name(f"{suite}-minimal")
    if not minimal.exists():
        root.parent.mkdir(exist_ok=True)
        root.parent.chmod(0o755)  # apt downloads as a user of its own
        packages = f"--include={_SYSTEM},{_BROKER},{_BOOTING}"
        subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", packages, suite, minimal], check=True)
    subprocess.run(["cp", "-a", minimal, root], check=True)
    repository = root / REPOSITORY[1:]
    subprocess.run(["git", "init", "-q", "--bare", "--initial-branch=main", repository], check=True)
    subprocess.run(["git", "fetch", "-q", ROOT, "HEAD:main"], cwd=repository, check=True)
    pi = FakePi(root / TABLE[1:])
    pi.write("/proc/modules", "snd_bcm2835 24576 0 - Live\n")
    pi.write("/proc/asound/cards", " 0 [Headphones     ]: bcm2835_headpho\n")
    for name in ("etc", "boot", "run", "var"):
        shutil.rmtree(pi.root / name, ignore_errors=True)
        (pi.root / name).symlink_to(f"../../{name}")
    shutil.copy(devices_library(), pi.root / "devices.so")
    shutil.copy(_CERTIFICATES, root / "srv/certificates")
    for helper in ("tests/support/pi_drivers.py", "tests/bench/typist.py"):
        shutil.copy(ROOT / helper, root / "srv")
    for name, text in {
        "srv/agent.py": _AGENT,
        "etc/systemd/system/agent.service": _AGENT_UNIT,
        "etc/systemd/system/lifeled.service.d/fixture.conf": f"[Service]\nReadWritePaths=-{TABLE}\n",
        "usr/lib/python3/dist-packages/as_a_pi.py": _AS_A_PI,
        "usr/lib/python3/dist-packages/as_a_pi.pth": "import as_a_pi\n",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    inside(root, _AS_IMAGER_LEAVES_IT)


def inside(root, script):
    """Run a script in the system before it boots, in namespaces that keep it from this computer."""
    terminals = "mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts\n"
    command = [
        shutil.which("unshare"),
        "-mpf",
        "--kill-child",
        "chroot",
        root,
        "sh",
        "-ec",
        terminals + script,
    ]
    environment = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"}
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=True)


def at_a_terminal(commands, answers):
    """Return the command with which maker logs in, types `commands`, and answers each question."""
    login = ["runuser", "-l", "maker", "-c", f"set -e\n{commands}"]
    return shlex.join(["python3", "/srv/typist.py", json.dumps(list(answers)), *login])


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
            agent.settimeout(3600)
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
