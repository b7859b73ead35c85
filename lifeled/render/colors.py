"""The color schemes: what each cell's color says about it."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeled.life.rule import Rule
from lifeled.render.lineage import WHEEL_STEPS, Lineage
from lifeled.render.picture import SCREEN_GAMMA, Light
from lifeled.render.view import View
from lifeled.settings.definitions import Settings
from lifeled.settings.palettes import Palette

OLD_AGE = 24
_AGE_POSITIONS = np.log1p(np.arange(OLD_AGE + 1)) / np.log1p(OLD_AGE)
_AGE_STRENGTHS = (1 - 0.7 * _AGE_POSITIONS).astype(np.float32)
_FORECAST_STRENGTHS = np.array([0.8, 1, 0.2], np.float32)
_DYING_STRENGTHS = (0.22, 0.04)  # just after a cell has died, and just before it is gone
_DYING_TURNS = (0.15, 0.35)  # of the wheel, away from the cell's own hue, at those two times


def _stops(colors: str) -> NDArray[np.float64]:
    return np.frombuffer(bytes.fromhex(colors), np.uint8).reshape(-1, 3) / 255


def _to_light(colors: NDArray[np.float64]) -> Light:
    """Each color is as strong as it can be, so that brightness alone says how bright a cell is."""
    light: Light = ((colors / colors.max(axis=1, keepdims=True)) ** SCREEN_GAMMA).astype(np.float32)
    return light


def _blend(stops: NDArray[np.float64], positions: NDArray[np.float64]) -> NDArray[np.float64]:
    known = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(positions, known, channel) for channel in stops.T], axis=1)


@lru_cache(maxsize=8)
def _table(scheme: str, palette: Palette, color: tuple[int, int, int] | None) -> Light:
    if scheme == "lineage":
        ring = _stops(palette.wheel)
        colors = _blend(np.vstack([ring, ring[:1]]), np.arange(WHEEL_STEPS) / WHEEL_STEPS)
    elif scheme == "age":
        colors = _blend(_stops(palette.ages), _AGE_POSITIONS)
    elif scheme == "forecast":
        colors = _stops(palette.forecast)
    else:
        colors = _stops(bytes(color).hex() if color else palette.plain)
    return _to_light(colors)


def plain_color(settings: Settings) -> Light:
    return _table("plain", settings.customization.palettes[settings.palette], settings.color)[:1]


@lru_cache(maxsize=8)
def _dying_table(scheme: str, palette: Palette, states: int) -> tuple[Light, Light, NDArray[np.intp]]:
    """Return each state's color and strength, and how many steps around the wheel it moves a family's hue."""
    progress = np.maximum(np.arange(states) - 2, 0) / max(1, states - 3)
    first, last = _DYING_STRENGTHS
    strengths = (first * (last / first) ** progress).astype(np.float32)
    turns = (np.interp(progress, (0, 1), _DYING_TURNS) * WHEEL_STEPS).astype(np.intp)
    # In a forecast each hue has a meaning, so dying cells take that of the cells to which nothing happens.
    stops = _stops(palette.forecast)[:1] if scheme == "forecast" else _stops(palette.dying)
    return _to_light(_blend(stops, progress)), strengths, turns


class CellColors:
    """Follows the board from view to view, and remembers each cell's family and age."""

    def __init__(self, view: View, rule: Rule) -> None:
        self.see(view, rule)
        self._lineage = Lineage(view)
        self._generation = 0
        self._born_in = np.zeros(view.density.size, np.int64)

    def see(self, view: View, rule: Rule) -> None:
        self._view, self._rule = view, rule
        self._bordered = view.padded > 0
        self.alive = self._bordered[1:-1, 1:-1].copy()
        self._living = self.alive.reshape(-1).nonzero()[0]  # most cells are dead, so work goes by this list

    def start_over(self, view: View, rule: Rule) -> None:
        self.see(view, rule)
        self._lineage.found_families(view)
        self._born_in[:] = self._generation

    def follow(self, view: View, rule: Rule, wraps: bool, generations: int, newcomer: bool) -> None:
        """Take the next view of the same run. The new cells of a `newcomer` are a family of their own."""
        before, residents = self._view, self._living
        if view.zoom != before.zoom:
            self.start_over(view, rule)
            return
        parents, was_alive = self._bordered, self.alive
        moved = ((before.top - view.top) // view.zoom, (before.left - view.left) // view.zoom)
        if any(moved):
            height, width = was_alive.shape
            moved = (moved[0] % height, moved[1] % width)
            self._born_in = np.roll(self._born_in.reshape(height, width), moved, (0, 1)).ravel()
            was_alive = np.roll(was_alive, moved, (0, 1))
            parents, residents = np.pad(was_alive, 1), np.flatnonzero(was_alive)
            self._lineage.shift(moved)
        self.see(view, rule)
        born = self._living.compress(~was_alive.take(self._living))
        if newcomer:
            self._lineage.adopt(born, residents)
        else:
            self._lineage.inherit(born, residents, parents, wraps)
        self._generation += min(generations, OLD_AGE)
        self._born_in[born] = self._generation

    def paint(self, settings: Settings) -> tuple[NDArray[np.intp], Light, Light | None]:
        """Return the cells that give light, as y * width + x, with each one's full color and its strength.

        The strengths are None if all are full.
        """
        view, scheme, lit = self._view, settings.colors, self._living
        if scheme == "forecast" or view.states is not None:
            lives_next = view.next_alive(self._rule) if scheme == "forecast" else view.alive
            lit = np.flatnonzero(lives_next | (view.alive if view.states is None else view.states > 0))
        strength: Light | None = None
        if scheme == "lineage":
            entries = self._lineage.places.take(lit)
        elif scheme == "age":
            entries = np.minimum(self._generation - self._born_in.take(lit), OLD_AGE).astype(np.intp)
            strength = _AGE_STRENGTHS.take(entries)
        elif scheme == "forecast":
            entries = np.where(view.alive.take(lit), ~lives_next.take(lit), 2).astype(np.intp)
            strength = _FORECAST_STRENGTHS.take(entries)
        else:
            entries = np.zeros(len(lit), np.intp)
        palette = settings.customization.palettes[settings.palette]
        table = _table(scheme, palette, settings.color)
        colors = table.take(entries, axis=0)
        if view.zoom == 1 and view.states is None:
            return lit, colors, strength
        if strength is None:
            strength = np.ones(len(lit), np.float32)
        if view.zoom > 1:
            strength *= 0.12 + view.density.take(lit) * np.float32(0.88 / 255)
        if view.states is not None:
            dying = view.states.take(lit) > 1
            states = view.states.take(lit[dying])
            lights, strengths, turns = _dying_table(scheme, palette, self._rule.states)
            strength[dying] = strengths[states]
            if scheme == "lineage":
                colors[dying] = table[(entries[dying] + turns[states]) % WHEEL_STEPS]
            else:
                colors[dying] = lights[states]
        return lit, colors, strength
