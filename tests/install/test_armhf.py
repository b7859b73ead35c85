"""The engine and frame tests on what a Pi Zero has: 32-bit ARM, with Bookworm's Python and numpy 1.24."""

import compileall
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.system import ROOT, need

PACKAGES = "python3,python3-numpy,python3-click,python3-pil,python3-pytest,python3-hypothesis"
TESTS = [
    "tests/life/test_board.py",
    "tests/life/test_rule.py",
    "tests/life/fills",
    "tests/life/fate/test_endings.py",
    "tests/render/test_light.py",
    "tests/life/engines/test_agreement.py",
    "tests/life/engines/test_quicklife.py",
    "tests/life/engines/test_tiles.py",
    "tests/patterns/test_packed_tiles.py",
    "tests/patterns/test_limits.py::test_every_format_keeps_to_a_lower_limit",
    "tests/displays/test_fine_and_coarse.py",
]
# Emulation is about twenty times slower, so the long runs stay on the host.
SLOW = "golly or outlives or converge or slowly or pump or (dimmer and not aurora)"
SLOW += " or naive_judge or each_other"
UNUSED = re.compile("/(tests?|f2py|distutils|lib2to3|pydoc_data|encodings|pkg_resources|asyncio|xml)/")


@pytest.fixture(scope="module")
def arm_python():
    qemu, bootstrap = need("qemu-arm-static", "qemu-user-static"), need("mmdebstrap", "mmdebstrap")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "root")
        Path(folder).chmod(0o755)  # apt downloads as a user of its own
        options = ["--variant=extract", "--architectures=armhf", "--skip=check/qemu", f"--include={PACKAGES}"]
        done = subprocess.run([bootstrap, *options, "bookworm", root], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        if sys.version_info[:2] == (3, 11):  # bytecode is the same on every processor, and far cheaper here
            for code in ("usr/lib/python3.11", "usr/lib/python3"):
                compileall.compile_dir(root / code, rx=UNUSED, quiet=2)
        libraries = root / "usr/lib/arm-linux-gnueabihf"
        path = f"LD_LIBRARY_PATH={libraries}/blas:{libraries}/lapack"
        yield [qemu, "-L", root, "-E", path, root / "usr/bin/python3.11"]


def test_engine_and_frames_on_32_bit_arm(arm_python):
    # As a plugin, all of hypothesis would be compiled again to rewrite its asserts.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options = {"capture_output": True, "text": True, "cwd": ROOT, "env": environment}
    about = "import numpy, platform; print(platform.machine(), numpy.__version__, numpy.arange(1).dtype)"
    machine, version, integer = subprocess.run([*arm_python, "-c", about], **options).stdout.split()
    assert (machine[:3], version[:4], integer) == ("arm", "1.24", "int32")
    pytest_options = ["-q", "-p", "no:cacheprovider", "-k", f"not ({SLOW})"]
    done = subprocess.run([*arm_python, "-m", "pytest", *pytest_options, *TESTS], **options)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr
