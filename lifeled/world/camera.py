"""Which part of the open plane the matrix shows, and how that follows the action without fidgeting."""

import contextlib

from lifeled.errors import LifeledError, quoted
from lifeled.life.engines.base import Engine, Outgrown
from lifeled.life.engines.tiles import Tiles
from lifeled.life.geometry import Box
from lifeled.life.work import Work
from lifeled.world.action import LAP, Action, find_action
from lifeled.world.base import CameraState

MAX_ZOOM = 1 << 60
_ZOOM_OUT_AFTER = 12  # generations for which the action must overflow the matrix
_ZOOM_IN_AFTER = 48  # generations for which it must fit a closer view with room to spare
_CELLS_PER_LAP = 100  # a look costs time in line with the tiles, so crowds get fewer looks
_MAX_LAPS = 8


def check_zoom(zoom: int) -> None:
    if not 1 <= zoom <= MAX_ZOOM or zoom & zoom - 1:
        raise LifeledError(f"the zoom cannot be {quoted(zoom)}", "use a power of two: 1, 2, 4, 8 and so on")


class Camera:
    """A window of `width` x `height` LEDs. All that it holds is immutable, so a shallow copy is a copy."""

    def __init__(self, width: int, height: int, state: CameraState) -> None:
        check_zoom(state.zoom)
        self._size = (width, height)
        self.state = state._replace(left=state.left & -state.zoom, top=state.top & -state.zoom)
        self._patience = _ZOOM_IN_AFTER
        self._last_zoom: tuple[Box, Box] | None = None  # what was seen after it, and the box that it aimed at
        self.forget()

    def forget(self) -> None:
        """Drop what earlier generations showed, since the cells or the view were changed from outside."""
        self._before: Tiles | None = None
        self._interval = self._wait = LAP + 1  # generations between looks, and until the next
        self._to_go = (0, 0)  # in LEDs
        self._pace = 1  # generations left in which to get there
        self._cramped_for = self._roomy_for = 0

    @property
    def seen(self) -> Box:
        left, top, zoom = self.state.left, self.state.top, self.state.zoom
        return Box(left, top, self._size[0] * zoom, self._size[1] * zoom)

    def sees(self, box: Box) -> bool:
        return self.seen.union(box) == self.seen

    def frame(self, box: Box) -> None:
        """Center on `box`, as close as shows it all."""
        self._cut_to(box, self._zoom_for(box))

    def pan(self, dx: int, dy: int) -> None:
        left, top, zoom = self.state.left, self.state.top, self.state.zoom
        self.state = self.state._replace(left=left + dx * zoom, top=top + dy * zoom)

    def zoom_to(self, zoom: int) -> None:
        """Zooms in a row aim at the same box, so that their roundings do not add up."""
        check_zoom(zoom)
        aim = self._last_zoom[1] if self._last_zoom and self._last_zoom[0] == self.seen else self.seen
        self._cut_to(aim, zoom)
        self._last_zoom = self.seen, aim

    def follow(self, on: bool) -> None:
        if on != self.state.following:
            self.state = self.state._replace(following=on)
            self.forget()

    def find(self, engine: Engine) -> Work[Box | None]:
        """Return where the action is, without waiting for generations to show it. This steps `engine`."""
        now = engine.tiles()
        with contextlib.suppress(Outgrown):
            for _ in range(LAP):
                yield from engine.step_in_slices()
        # With time reversed, ships are still ships, and the boxes are those of the present.
        action = yield from find_action(engine.tiles(), now, self.seen)
        return action.whole if action else now.bounds()

    def track(self, engine: Engine) -> Work[None]:
        """Follow one more generation."""
        if not self.state.following:
            return
        self._wait -= 1
        if self._wait == 0:
            yield from self._look(engine)
        elif self._wait == LAP:
            self._before = engine.tiles()
        self._glide()

    def _look(self, engine: Engine) -> Work[None]:
        now = engine.tiles()
        action = None if self._before is None else (yield from find_action(self._before, now, self.seen))
        elapsed = self._interval
        self._interval = self._wait = LAP * min(_MAX_LAPS, 1 + engine.population // _CELLS_PER_LAP)
        self._before = now if self._interval == LAP else None
        # Ships that are all in sight may be about to meet.
        if action and not (action.has_rivals and self.sees(engine.bounds() or action.whole)):
            self._choose_zoom(action, elapsed)
            self._aim(action)
        yield 1

    def _choose_zoom(self, action: Action, elapsed: int) -> None:
        zoom, needed = self.state.zoom, self._zoom_for(action.core)
        closer = self._zoom_for(action.whole, share=0.75)
        self._cramped_for = self._cramped_for + elapsed if needed > zoom else 0
        self._roomy_for = self._roomy_for + elapsed if closer < zoom else 0
        if self._cramped_for >= _ZOOM_OUT_AFTER:
            self._cut_to(self._best_box(action, needed), needed)
        elif self._roomy_for >= self._patience:
            # Waiting longer each time keeps a slow oscillator from pumping the zoom for ever.
            self._patience *= 2
            self._cut_to(action.whole, closer)

    def _aim(self, action: Action) -> None:
        box, zoom = self._best_box(action, self.state.zoom), self.state.zoom
        laps = self._interval // LAP
        box = box._replace(left=box.left + action.heading[0] * laps, top=box.top + action.heading[1] * laps)
        starts, spans = (self.state.left // zoom, self.state.top // zoom), _spans(box, zoom)
        moves = []
        for start, (first, length), side, heading, to_go in zip(
            starts, spans, self._size, action.heading, self._to_go, strict=True
        ):
            spare = side - length
            before, after = first - start, start + side - first - length
            centering = first - spare // 2 - start
            if heading:
                # A ship flies on until it nears the edge, and then the camera keeps pace.
                margin = min(spare // 2, side // 4)
                moves.append(min(0, before - margin) or max(0, margin - after) if spare >= 0 else centering)
            elif spare < 0:
                moves.append(centering if max(before, after) > 0 else 0)
            else:
                moves.append(centering if min(before, after) < (spare >= 4) or to_go else 0)
        self._to_go = (moves[0], moves[1])
        distance = max(map(abs, moves))
        if any(abs(move) > side for move, side in zip(moves, self._size, strict=True)):
            self._cut_to(box, zoom)
        elif action.heading != (0, 0):
            self._pace = self._interval
        else:
            self._pace = distance if 4 * distance > min(self._size) else 2 * distance

    def _glide(self) -> None:
        """Move by at most one LED, at an even pace."""
        dx, dy = (_step_toward(to_go, self._pace) for to_go in self._to_go)
        self._pace = max(1, self._pace - 1)
        if dx or dy:
            self.pan(dx, dy)
            self._to_go = (self._to_go[0] - dx, self._to_go[1] - dy)

    def _best_box(self, action: Action, zoom: int) -> Box:
        return action.whole if self._zoom_for(action.whole) <= zoom else action.core

    def _zoom_for(self, box: Box, share: float = 1) -> int:
        """Return the closest zoom at which `box` takes up no more than `share` of each side."""
        zoom = 1
        # A box that straddles a block's border takes two LEDs at any zoom.
        while zoom < MAX_ZOOM and any(
            length > side * share and (extent > zoom or (zoom == 1 and extent > 1))
            for (_, length), side, extent in zip(_spans(box, zoom), self._size, box[2:], strict=True)
        ):
            zoom *= 2
        return zoom

    def _cut_to(self, box: Box, zoom: int) -> None:
        left, top = (
            (first - (side - length) // 2) * zoom
            for (first, length), side in zip(_spans(box, zoom), self._size, strict=True)
        )
        self.state = self.state._replace(left=left, top=top, zoom=zoom)
        self._to_go = (0, 0)
        self._cramped_for = self._roomy_for = 0


def _spans(box: Box, zoom: int) -> list[tuple[int, int]]:
    """Return the first block and the number of blocks that `box` touches, across and then down."""
    left, top, width, height = box.in_blocks(zoom)
    return [(left, width), (top, height)]


def _step_toward(to_go: int, generations: int) -> int:
    """Return the LED, or none, to move now so that `to_go` LEDs are spread over so many generations."""
    if generations >= 2 * abs(to_go):
        return 0
    return 1 if to_go > 0 else -1
