import subprocess
import sys


def test_what_the_settings_need_loads_no_numpy():
    code = """
import sys
import lifeled.life.board, lifeled.life.engines, lifeled.life.rule
from lifeled.life.fills.fill import Fill, Recipe, parse_fill_code
parse_fill_code(Fill(Recipe(16, 16, 90), 1).code)
print("numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
