import pytest

from lifeled.cli.doctor import examine
from lifeled.system.config import load_settings
from tests.support.fake_pi import FakePi
from tests.support.panels import SenseHat
from tests.support.system import ROOT


@pytest.mark.parametrize("name", ["hub75", "max7219", "apa102", "sense-hat", "wled"])
def test_each_example_config_passes_doctor(tmp_path, name):
    pi = FakePi(tmp_path, "5")
    if name in ("max7219", "apa102"):
        pi.enable_spi()
    SenseHat(pi)
    settings = load_settings(ROOT / f"hardware/examples/{name}.toml")
    assert settings.display == name.replace("wled", "ddp")
    assert {finding.level for finding in examine(pi.computer, settings)} == {"ok"}
