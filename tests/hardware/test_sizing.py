import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from hardware.tools import sizing
from lifeled.displays.kind import milliamps

# Ohms a kilometer at 20 °C, as wire tables print them.
COPPER = {22: 52.96, 20: 33.31, 18: 20.95, 16: 13.17, 14: 8.286, 12: 5.211, 10: 3.277}


@pytest.mark.parametrize("awg", sizing.WIRE_AMPS)
def test_loss_agrees_with_the_wire_tables(awg):
    assert sizing.drop_volts(awg, amps=1, meters=500) == pytest.approx(COPPER[awg], rel=0.002)


def test_draw_of_a_16x16_panel():
    assert sizing.white_draw(256, 0, 100) == 256
    assert sizing.white_draw(256, 256, 100) == 256 * 61
    assert sizing.fill_draw(256, 100) == 256 + 96 * 60
    assert sizing.fill_draw(256, 40) == 256 + 96 * 3 * 34 * 20 // 255


def test_plans_for_the_panels():
    assert sizing.plan(64) == sizing.Plan(2, 1, 2, feed_awg=22, trunk_awg=22, max_milliamps=1500)
    assert sizing.plan(256) == sizing.Plan(4, 1, 4, feed_awg=20, trunk_awg=20, max_milliamps=3000)


@given(st.integers(1, 850), st.floats(0, 100), st.floats(0, 5))
def test_the_fuse_is_the_weakest_link_and_the_budget_is_below_it(leds, brightness, meters):
    plan = sizing.plan(leds, brightness, meters)
    feed_amps = plan.max_milliamps / 1000 / plan.feeds
    assert feed_amps <= 0.75 * plan.fuse_amps
    assert plan.fuse_amps <= sizing.WIRE_AMPS[plan.feed_awg]
    assert plan.feeds * plan.fuse_amps <= plan.supply_amps <= sizing.WIRE_AMPS[plan.trunk_awg]
    assert feed_amps * 2 * meters * COPPER[plan.feed_awg] / 1000 <= 0.151
    white_fill = 0.375 * leds * 3 * 255 * (brightness / 100) ** 2.2
    assert milliamps(int(white_fill), leds) <= plan.max_milliamps


def test_the_command_prints_a_plan():
    result = CliRunner().invoke(sizing.main, ["32x16", "--brightness", "70%", "--meters", "2"])
    assert result.exit_code == 0
    for line in ("5 V, 8 A", "2 x 4 A", "14 AWG (2.08 mm²), up to 2 m", "max_milliamps    6000"):
        assert line in result.output


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["big"], "the size is"),
        (["256x256"], "supply of its own"),
        (["16x16", "--brightness", "150"], "--brightness is"),
        (["16x16", "--meters", "50"], "move the supply closer"),
    ],
)
def test_the_command_refuses_with_advice(arguments, advice):
    result = CliRunner().invoke(sizing.main, arguments)
    assert result.exit_code == 2
    assert advice in result.output
    assert result.output.count("\n") == 1
