"""Only a kind knows its own name, and knowing of a kind costs next to nothing."""

import ast
import subprocess
import sys

import pytest

from lifeled.displays.kind import KINDS, kind_of
from lifeled.errors import LifeledError
from lifeled.settings.definitions import Settings
from tests.support.system import ROOT

MODULES = [path.rpartition(".")[0] for path in KINDS.values()]


def singles_out_a_kind(node):
    """Whether some code tests the display's name, or imports from a kind's own package."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = [f"{getattr(node, 'module', None) or ''}.{alias.name}.".lstrip(".") for alias in node.names]
        return any(name.startswith(f"{module}.") for name in names for module in MODULES)
    if isinstance(node, ast.Compare):
        tested = [node.left, *node.comparators]
    elif isinstance(node, ast.Match):
        tested = [node.subject, *(case.pattern for case in node.cases)]
    elif isinstance(node, ast.Dict):
        tested = list(filter(None, node.keys))
    else:
        return False
    names_one = any(
        isinstance(part, ast.Constant) and part.value in KINDS for each in tested for part in ast.walk(each)
    )
    return names_one or any(ast.unparse(each).endswith("settings.display") for each in tested)


def lines_that_single_out(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if singles_out_a_kind(node)]


def test_nothing_outside_a_kind_singles_it_out():
    own = ("lifeled.displays.kind", *MODULES)
    found = {
        module: lines
        for path in (ROOT / "lifeled").rglob("*.py")
        if not (module := ".".join(path.relative_to(ROOT).with_suffix("").parts)).startswith(own)
        and (lines := lines_that_single_out(path.read_text()))
    }
    assert not found


@pytest.mark.parametrize(
    "source",
    [
        'before.display == "ddp"',
        'name in ("serial", "x")',
        "settings.display != other",
        'match name:\n case "terminal": pass',
        '{"neopixel": 1}[name]',
        "from lifeled.displays.serial.ports import candidate_ports",
        "from lifeled.displays import ddp",
        "import lifeled.displays.terminal",
    ],
)
def test_the_search_finds_each_way_of_doing_so(source):
    assert lines_that_single_out(source) == [1]


def test_an_unknown_kind_is_refused():
    with pytest.raises(LifeledError, match=r'no display "hologram"; use terminal, '):
        kind_of(Settings(display="hologram"))


def test_reading_the_settings_loads_no_driver():
    program = (
        "import sys; from lifeled.system.config import load_settings;"
        "load_settings(None, {'display': 'serial'});"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert set(MODULES) <= set(loaded)
    assert not {"numpy", "serial", "neopixel", "board", "tomlkit"} & set(loaded)
