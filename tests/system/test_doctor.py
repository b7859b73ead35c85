"""Doctor on fixture systems: each fault is found when present, and gone once its fix is applied."""

import os
import re
import subprocess
from datetime import datetime
from unittest import mock

import pytest

from lifeled.cli.doctor import examine
from lifeled.pi.boot import BootConfig
from lifeled.places import SYSTEM_CONFIG
from lifeled.system import units
from lifeled.system.config import load_settings
from tests.support.fake_pi import BOOT_CONFIG, MODELS, FakePi
from tests.support.receiver import AdalightReceiver
from tests.support.system import lifeled

OLDER, EVERY = ["zero", "3", "4"], list(MODELS)
FIXED_CLOCK = {"zero": "core_freq=250", "3": "core_freq=250", "4": "core_freq_min=500"}
HEADER_UART = {
    False: ("/dev/serial0", "ttyS0", "enable_uart=1"),
    True: ("/dev/ttyAMA0", "ttyAMA0", "dtparam=uart0=on"),
}
BUFFER = "/sys/module/spidev/parameters/bufsiz"


@pytest.fixture
def pi(tmp_path, model):
    return FakePi(tmp_path, model)


@pytest.fixture
def spi(pi):
    pi.write("/dev/spidev0.0", "")
    pi.write(BOOT_CONFIG, f"dtparam=spi=on\n{FIXED_CLOCK[pi.model]}\n")
    pi.set(root=False)
    assert not trouble(pi, pin=10)


def follow(message):
    """Run the command in a fix, whose paths lie in the fixture, but not its reboot."""
    command = message.partition("; run: ")[2].removesuffix(" && sudo reboot").replace("sudo ", "")
    assert "reboot" not in command.split()
    subprocess.run(command, shell=True, check=True, capture_output=True)


def trouble(pi, ports=(), level="fault", config=None, **flags):
    """Return {topic: cause and fix}."""
    settings = load_settings(config, None if config else {"display": "neopixel"} | flags)
    with mock.patch("lifeled.displays.serial.ports.candidate_ports", return_value=ports):
        findings = list(examine(pi.computer, settings))
    assert all(finding.fix for finding in findings if finding.level != "ok")
    return {finding.topic: str(finding) for finding in findings if finding.level == level}


def only(found, topic):
    assert list(found) == [topic]
    return found[topic]


def plug_in(pi, name):
    pi.write(name, "").unlink()
    pi.computer.path(name).symlink_to(os.devnull)
    return name


@pytest.mark.parametrize("model", EVERY)
def test_a_healthy_pi(pi):
    assert not trouble(pi)
    assert not trouble(pi, level="warning")
    assert trouble(pi, level="ok")["computer"] == MODELS[pi.model][0]


@pytest.mark.parametrize("model", EVERY)
def test_not_a_pi(pi):
    pi.remove("/proc/device-tree/model")
    pi.write("/proc/cpuinfo", "model name : AMD\n")
    assert "--display terminal" in only(trouble(pi), "computer")
    assert "--gpio off" in only(trouble(pi, display="terminal", gpio="on"), "buttons")
    assert not trouble(pi, display="terminal")


@pytest.mark.parametrize("model", EVERY)
def test_libraries(pi):
    writers = {"_rpi_ws281x": "rpi_ws281x", "adafruit_raspberry_pi5_neopixel_write": "Pi5-Neopixel"}
    needed, other = reversed(writers) if pi.model == "5" else writers
    pi.set(missing=[other])
    assert not trouble(pi)
    pi.set(missing=[needed, "neopixel"])
    found = only(trouble(pi), "libraries")
    assert "pip install adafruit-circuitpython-neopixel" in found
    assert writers[needed] in found.partition("pip install")[2]
    pi.set(missing=["RPi.GPIO", "gpiod"])
    assert set(trouble(pi)) == {"libraries", "buttons"}
    assert not trouble(pi, display="ddp", host="wled.local")
    assert "pip install" in trouble(pi, display="ddp", host="wled.local", level="warning")["buttons"]


@pytest.mark.parametrize("model", OLDER)
@pytest.mark.parametrize("pin", [12, 13, 18, 19, 21])
def test_pwm_and_pcm_need_root(pi, pin):
    assert not trouble(pi, pin=pin)
    pi.set(root=False)
    assert "sudo" in only(trouble(pi, pin=pin), "permissions")


@pytest.mark.parametrize("model", EVERY)
def test_the_gpio_group(pi):
    pi.set(root=False, denied=["/dev/gpiochip0"])
    assert "usermod -aG gpio" in trouble(pi, pin=10)["permissions"]
    assert "usermod -aG gpio" in only(trouble(pi, display="terminal", gpio="on"), "buttons")


@pytest.mark.parametrize("model", EVERY)
def test_only_a_pi_5_can_use_any_pin(pi):
    assert list(trouble(pi, pin=5)) == ([] if pi.model == "5" else ["data pin"])


@pytest.mark.parametrize("model", EVERY)
def test_too_many_leds(pi):
    fits, too_many = ("127x172", "128x171") if pi.model == "5" else ("50x54", "37x73")
    assert not trouble(pi, size=fits, max_milliamps=99_000)
    assert "can drive" in only(trouble(pi, size=too_many, max_milliamps=99_000), "data pin")
    assert not trouble(pi, size="64x64", pin=21, max_milliamps=99_000)


@pytest.mark.parametrize("model", EVERY)
def test_onboard_audio(pi):
    pi.write("/proc/modules", "snd_bcm2835 24576 0 - Live\n")
    assert not trouble(pi)
    pi.write(BOOT_CONFIG, "dtparam=i2c_arm=off,audio=on\n")
    assert ("blacklist snd_bcm2835" in trouble(pi).get("audio", "")) == (pi.model != "5")
    assert not trouble(pi, pin=21)
    pi.write(BOOT_CONFIG, "#dtparam=audio=on\n")  # edited, but not rebooted yet
    pi.write("/proc/asound/cards", " 0 [Headphones     ]: bcm2835_headpho\n")
    assert ("audio" in trouble(pi)) == (pi.model != "5")


@pytest.mark.parametrize("model", OLDER)
@pytest.mark.usefixtures("spi")
def test_spi_device(pi):
    pi.set(denied=["/dev/spidev0.0"])
    assert "usermod -aG spi" in only(trouble(pi, pin=10), "SPI")
    pi.remove("/dev/spidev0.0")
    pi.write(BOOT_CONFIG, f"{FIXED_CLOCK[pi.model]}\n[pi5]\nno_line_end=1")
    follow(only(trouble(pi, pin=10), "SPI"))
    assert BootConfig(pi.computer).settings["spi"] == "on"


@pytest.mark.parametrize("model", OLDER)
@pytest.mark.usefixtures("spi")
def test_spi_buffer(pi):
    pi.write(BUFFER, "4096\n")
    assert not trouble(pi, pin=10, size="3x113")
    cmdline = pi.write("/boot/firmware/cmdline.txt", "console=tty1 rootwait\r\n")
    follow(only(trouble(pi, pin=10, size="17x20"), "SPI buffer"))
    assert cmdline.read_bytes() == b"console=tty1 rootwait spidev.bufsiz=65536\n"
    assert "SPI buffer" in trouble(pi, pin=10, size="18x16", color_order="GRBW")  # sent as 384 RGB LEDs
    pi.write(BUFFER, "65536\n")
    assert not trouble(pi, pin=10, size="54x100", max_milliamps=99_000)


@pytest.mark.parametrize("model", OLDER)
@pytest.mark.usefixtures("spi")
@pytest.mark.parametrize(
    ("text", "holds_on"),
    [
        ("", []),
        ("# {}", []),
        ("[pi5]\n{}", []),
        ("[none]\n{}", []),
        ("[pi4]\n{}", ["4"]),
        ("[pi0w]\n{}\n[pi3+]\n{}", ["zero", "3"]),
        ("[cm4]\notg_mode=1\n[all]\r\n  {} # LEDs", OLDER),
        ("{}\ncore_freq=400", []),
        ("include extra.txt", OLDER),
        ("include none.txt\n{}", []),
        ("[none]\ninclude all.txt\n{}", []),
        ("[cm0]\n{}\n[pi6]\n{}\n[pi4]\n[tryboot]\n{}", []),
        ("[pi5]\n[board-type=0x11]\n{}", ["4"]),
        ("[0x12345678]\n{}", []),
        ("[0xabcdef01]\n[pi3]\n{}", ["3"]),
        ("[gpio4=1]\n{}", OLDER),
        ("force_turbo=1", ["4"]),
        ("gpu_freq=250", ["zero", "3"]),
        ("{}\nhdmi_enable_4kp60=1", ["zero", "3"]),
        ("{}\ncore_freq_min=100", []),
    ],
)
def test_core_clock(pi, text, holds_on):
    line = FIXED_CLOCK[pi.model]
    pi.write("/boot/firmware/extra.txt", f"{line}\ninclude extra.txt")
    pi.write("/boot/firmware/none.txt", "[none]")
    pi.write("/boot/firmware/all.txt", "[all]")
    pi.write("/proc/cpuinfo", pi.computer.read("/proc/cpuinfo") + "Serial\t\t: 10000000abcdef01\n")
    pi.write(BOOT_CONFIG, text.replace("{}", line))
    found = trouble(pi, pin=10)
    assert list(found) == ([] if pi.model in holds_on else ["core clock"])
    for message in found.values():
        follow(message)
    assert not trouble(pi, pin=10)


@pytest.mark.parametrize("model", ["5"])
def test_pio(pi):
    pi.set(root=False)
    assert not trouble(pi)
    pi.set(denied=["/dev/pio0"])
    assert "usermod -aG gpio" in only(trouble(pi), "PIO")
    pi.computer.path("/dev/pio0").chmod(0o600)
    assert "99-pio.rules" in only(trouble(pi), "PIO")
    pi.remove("/dev/pio0")
    assert "rpi-eeprom-update" in only(trouble(pi), "PIO")


@pytest.mark.parametrize("model", EVERY)
@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("dtparam=i2c_arm=on", {"button_fill": 3}),
        ("dtparam=spi", {"button_step": 8}),
        ("dtoverlay=w1-gpio", {"button_pause": 4}),
        ("dtoverlay=w1-gpio,gpiopin=17", {}),
        ("dtoverlay=w1-gpio-pi5:gpiopin=17", {}),
        ("dtoverlay=w1-gpio\ndtparam=gpiopin=17", {}),
        ("dtoverlay=w1-gpio\ndtoverlay=\ndtparam=gpiopin=5", {"button_pause": 4}),
        ("dtoverlay=w1-gpio,gpiopin=17\ndtoverlay=w1-gpio,gpiopin=5", {}),
        ("device_tree_overlay=gpio-ir", {}),
        ("dtoverlay=gpio-ir-tx", {"button_fill": 5}),
        ("dtoverlay=pwm-2chan,pin=12", {"pin": 19}),
        ("dtoverlay=rpi-digiampplus", {"pin": 21}),
        ("dtoverlay=hifiberry-dac", {}),
    ],
)
def test_pins_that_config_txt_takes(pi, line, flags):
    assert not trouble(pi, **flags)
    pi.write(BOOT_CONFIG, line)
    assert BOOT_CONFIG in only(trouble(pi, **flags), "pins")


@pytest.mark.parametrize("model", EVERY)
def test_pins_that_our_own_settings_take(pi):
    assert "pull-up" in only(trouble(pi, button_fill=2, polarity="high"), "pins")
    serial = {"display": "serial", "port": plug_in(pi, "/dev/ttyAMA0")}
    assert "serial port" in only(trouble(pi, button_fill=14, **serial), "pins")
    assert not trouble(pi, button_fill=14, gpio="off", **serial)
    assert ("pins" in trouble(pi, pin=10, button_fill=9)) == (pi.model != "5")


@pytest.mark.parametrize("model", EVERY)
def test_serial_port(pi):
    def port_trouble(ports, **flags):
        return trouble(pi, ports, display="serial", **flags).get("serial port")

    assert "plug the board in" in port_trouble([])
    first, second = plug_in(pi, "/dev/ttyUSB0"), plug_in(pi, "/dev/ttyACM0")
    assert not port_trouble([first])
    assert second in port_trouble([first, second])
    assert not port_trouble([first, second], port=first)
    assert "after a reboot" in port_trouble([first, second], port=first, level="warning")
    assert f"set display.port to {first}" in port_trouble([first], port="/dev/ttyUSB1")
    assert "not a serial port" in port_trouble([], port="/etc/group")
    header, console, line = HEADER_UART[pi.model == "5"]
    assert line in port_trouble([], port=header)
    assert not port_trouble([], port=plug_in(pi, header))
    pi.write("/proc/cmdline", f"console={console},115200 console=tty1\n")
    assert "login console" in port_trouble([], port=header)
    pi.set(root=False, denied=[first])
    assert "usermod -aG dialout" in port_trouble([first])


@pytest.mark.parametrize("model", ["5"])
def test_a_pi_5_has_its_first_uart_on_the_debug_socket(pi):
    serial = {"display": "serial", "port": plug_in(pi, "/dev/serial0"), "button_fill": 14}
    assert not trouble(pi, **serial)
    assert "/dev/ttyAMA0" in trouble(pi, level="warning", **serial)["serial port"]
    for line in ("dtparam=uart0=on", "dtoverlay=uart0-pi5"):
        pi.write(BOOT_CONFIG, line)
        assert line in only(trouble(pi, button_fill=14), "pins")


@pytest.mark.parametrize("model", EVERY)
def test_frame_rate(pi):
    serial = {"display": "serial", "size": "20x20"}
    assert "8.6 frames" in trouble(pi, level="ok", **serial)["frame rate"]
    assert "display.baud" in only(trouble(pi, level="warning", speed=9, **serial), "frame rate")
    big = {"size": "32x32", "max_milliamps": 4000}
    assert ("25.1" if pi.model == "5" else "24.4") in trouble(pi, level="ok", **big)["frame rate"]
    assert "not 60" in only(trouble(pi, level="warning", fps=60, **big), "frame rate")


@pytest.mark.parametrize("model", EVERY)
def test_power(pi):
    assert "256 mA when dark" in only(trouble(pi, max_milliamps=260), "power")
    assert "1,524 mA" in only(trouble(pi, level="warning", size="32x32"), "power")
    pi.write("/sys/class/hwmon/hwmon1/name", "rpi_volt\n")
    pi.write("/sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
    assert not trouble(pi)
    pi.write("/sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")
    assert "too low" in only(trouble(pi), "voltage")


@pytest.mark.parametrize("model", ["4"])
def test_ddp_needs_a_host(pi):
    assert "setup --display ddp" in only(trouble(pi, display="ddp"), "controller")


@pytest.mark.parametrize("model", EVERY)
def test_a_service_installed_for_other_hardware(pi):
    config = pi.write(SYSTEM_CONFIG, 'display.type = "neopixel"')
    needs = units.service_needs(pi.computer, load_settings(config))
    pi.write(
        units.UNIT_FOLDER / units.DAEMON_UNIT, units.daemon_unit(units.Installation("/bin/python"), needs)
    )
    assert "service" in trouble(pi, level="ok", config=config)
    other = pi.write("/home/maker/lifeled.toml", 'display.type = "neopixel"\nlife.speed = 2')
    assert "not the file checked" in only(trouble(pi, level="warning", config=other), "service")
    pi.write(SYSTEM_CONFIG, 'display.type = "ddp"\ndisplay.host = "wled.local"')
    assert "service install" in only(trouble(pi, config=config), "service")


@pytest.mark.parametrize("model", ["4"])
def test_the_command_and_its_exit_status(pi):
    config = pi.write(SYSTEM_CONFIG, '[display]\ntype = "neopixel"\n')
    healthy = pi.lifeled("doctor", "--config", config)
    assert (healthy.returncode, healthy.stdout.splitlines()[-1]) == (0, "No faults found.")
    pi.set(root=False)
    faulty = pi.lifeled("doctor", "--config", config)
    assert faulty.returncode == 1
    assert "FAULT permissions: driving LEDs from GPIO 18 needs root\n      Fix: use sudo" in faulty.stdout
    config.write_text('[display]\ntype = "neopixel"\n[buttons]\nfill = 18\n')
    broken = pi.lifeled("doctor", "--config", config)
    assert broken.returncode == 2
    assert "are both GPIO 18" in broken.stdout
    assert "needs root" in broken.stdout
    assert not pi.events()


def test_a_real_port_is_not_opened():
    with AdalightReceiver() as board:
        done = lifeled("doctor", "--display", "serial", "--port", board.port, "--gpio", "off")
    assert done.returncode == 0
    assert "13.4 frames" in done.stdout
    assert (board.frames, board.stray) == ([], 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('patterns.playlist = ["gun:30"]', "does not fit"),
        ('life.pattern = "no-such-thing"', "no-such-thing"),
        ('life.engine = "hashlife"', "does not support wrap"),
    ],
)
def test_a_config_that_cannot_start_is_a_fault(tmp_path, line, message):
    (tmp_path / "t").write_text(line)
    done = lifeled("doctor", "--config", tmp_path / "t")
    assert (done.returncode, done.stdout.startswith("FAULT settings"), message in done.stdout) == (
        2,
        True,
        True,
    )


@pytest.mark.parametrize("model", ["4"])
@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_config_that_cannot_be_read_beside_an_installed_service(pi, name):
    pi.write(units.UNIT_FOLDER / units.DAEMON_UNIT, "[Unit]")
    pi.write(SYSTEM_CONFIG, 'display.type = "neopixel"')
    done = pi.lifeled("doctor", "--config", pi.root / name)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "FAULT settings: cannot read the config file" in done.stdout


def test_the_login_console_is_taken_off_the_port(tmp_path):
    pi = FakePi(tmp_path)
    line = "console=serial0,115200 console=tty1 rootwait\n"
    pi.write("/proc/cmdline", line.replace("serial0", "ttyS0"))
    cmdline = pi.write("/boot/firmware/cmdline.txt", line)
    pi.computer.path("/dev/serial0").symlink_to("/dev/null")
    follow(trouble(pi, display="serial", port="/dev/serial0")["serial port"])
    assert cmdline.read_text() == "console=tty1 rootwait\n"


JOURNAL = """\
Dec 30 lifeled[7]: serial display: waiting for /dev/ttyUSB0
Dec 30 lifeled[7]: run 4: text JOIN SECRET-NET
Dec 30 lifeled[7]: back to the show; undo brings back the text JOIN SECRET-NET
Dec 30 lifeled[8]: http://table.local:8080/#token=SECRET
Dec 30 lifeled[9]: The MQTT broker mqtt://me:SECRET@hub refused. \x1b[2J
Dec 30 lifeled[7]: lifeled.toml, line 9: "psk = SECRET" is not TOML
"""


@pytest.mark.parametrize(
    "private",
    [
        'life.text = "JOIN SECRET"',
        "mqtt.password = SECRET",
        'mqtt.password = "SECRET" "SECRET"',
        'mqtt.password = "SECRET"',
        'mqtt.broker = "mqtt://me:SECRET@hub"',
        'display.host = "http://me:SECRET@wled.local"',
    ],
)
def test_a_report_has_what_a_helper_needs_and_nothing_private(tmp_path, monkeypatch, private):
    pi = FakePi(tmp_path)
    pi.write(SYSTEM_CONFIG, f'display.type = "neopixel"\nmatrix.size = "32x8"\n{private}\n')
    pi.write("/etc/os-release", 'PRETTY_NAME="Raspbian GNU/Linux 13 (trixie)"\n')
    pi.write("/stand-ins/journalctl", f"#!/bin/sh\ncat <<'END'\n{JOURNAL}END\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{pi.root}/stand-ins:{os.environ['PATH']}")
    done = pi.lifeled("doctor", "--report")
    wanted = [
        "Pi 4 Model B",
        "trixie",
        "numpy ",
        "matrix.size = 32x8",
        "data pin: GPIO 18",
        "waiting for /dev/tty",
    ]
    assert [words for words in wanted if words not in done.stdout] == []
    assert not re.search("SECRET|\x1b", done.stdout + done.stderr)


@pytest.mark.parametrize("is_trusted", [True, False])
def test_the_coming_week(tmp_path, is_trusted):
    pi = FakePi(tmp_path)
    entries = '[[timetable]]\ndays = "mon-fri"\nhours = "09:00-17:00"\noff = true\n'
    entries += '[[timetable]]\ndays = "sat"\nhours = "22:00-01:00"\nscene = "embers"\n'
    settings = load_settings(pi.write("/t", entries))
    friday = datetime(2027, 1, 1, 12, 30)
    with mock.patch("lifeled.daemon.clocks.Clock.local_time", return_value=friday if is_trusted else None):
        found = {finding.topic: finding for finding in examine(pi.computer, settings)}
    assert found["time"].level == ("ok" if is_trusted else "warning")
    week = [line.strip() for line in found["timetable"].text.splitlines()[1:]]
    assert len(week) in (7, 8)
    assert not is_trusted or week[:4] == [
        "Fri 01  12:30 off; 17:00 the usual show",
        "Sat 02  22:00 embers",
        "Sun 03  01:00 the usual show",
        "Mon 04  09:00 off; 17:00 the usual show",
    ]
