import pytest

from lifeled.life.flashing import flash_warning
from lifeled.life.rule import NAMED_RULES, parse_rule


@pytest.mark.parametrize("rule", ["B0/S", "B03/S23", "B012/S1V", "B0124-k/S1c25"])
def test_a_rule_that_flashes_gets_a_warning(rule):
    assert f"{rule} flashes the whole matrix" in flash_warning(parse_rule(rule))


def test_named_rules_and_inverted_life_get_none():
    assert [name for name in (*NAMED_RULES, "B0123478/S01234678") if flash_warning(parse_rule(name))] == []
