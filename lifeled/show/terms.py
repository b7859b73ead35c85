"""What comes next. These are pure functions, and docs/table.md draws the same states.

A run is in one `State` for all its life, and `TERMS` has a row for each: what follows when the board dies,
settles or runs out of time. The board meanwhile goes through `Phase`s. `decide` looks the two up.

A new interruption that plays on the board, as the clock does, is a subject in `runs`, which `describe` names
and `saved_state` lists. Here it gets a state, a row, a hold and a case in `decide`, and `Show._next_run`
makes its run. That run keeps the turn that it interrupts, and so hands it back. One that only covers the
board, as a notice does, needs none of that: see `Table.say`.
"""

import math
from enum import Enum, auto
from typing import NamedTuple

from lifeled.life.fills.fill import Fill
from lifeled.life.rule import LIFE
from lifeled.settings.definitions import Settings
from lifeled.show.runs import ClockFace, Drawing, Loaded, Origin, Run, Words

BUTTON_RETURN_SECONDS = 300.0
_PATTERN_HOLD, _CLOCK_HOLD, _TEXT_HOLD, _HOLD_PER_CHARACTER = 1.8, 6.0, 2.0, 0.1
_BRIEF_WAIT = 3.0  # after a touch, where there is nothing left to see or the time would be late
_WAIT_FOR_STROKE = 10.0  # an empty drawing may be waiting for the next one
_MOST_UNTENDED_CELLS, _NARROWEST_TENDED = 1024, 8


class State(Enum):
    FILL = auto()  # also the time or text, if it may run to its end because only a fill would follow
    PATTERN = auto()  # a playlist's or a scene's
    TEXT = auto()
    TIME = auto()
    CHOICE = auto()  # whatever somebody loaded or drew


class Phase(Enum):
    OUTDATED = auto()  # it shows a time that is wrong and can still be read, paused or not
    PAUSED = auto()
    SCROLLING = auto()  # its text is still going by
    STANDING = auto()  # at its start, so that it can be seen
    RUNNING = auto()  # or settled, with gliders on their way to revive it
    SETTLED = auto()
    DEAD = auto()  # empty for good, or stuck at the open plane's limit


class Next(Enum):
    STAY = auto()
    GO_ON = auto()  # to what this turn has next: the time, its text, its pattern or a fill
    NEXT_TURN = auto()


class Terms(NamedTuple):
    """All times are in seconds."""

    when_dead: Next
    when_settled: Next  # also when no ending is found
    when_turn_ends: Next
    when_minute_comes: Next
    lasts: float = math.inf  # of running, and then it goes on
    turn_lasts: float = math.inf
    lingers: float = 0.0  # once it has settled
    seeks_ending: float = math.inf  # and then it counts as settled
    waits: float = 30.0  # after a press or a command, before the table replaces anything
    waits_when_dead: float = _BRIEF_WAIT
    returns_after: float = math.inf  # left alone, and then the next turn begins
    revives: bool = False


TERMS = {
    State.FILL: Terms(Next.GO_ON, Next.GO_ON, Next.NEXT_TURN, Next.GO_ON),
    State.PATTERN: Terms(Next.NEXT_TURN, Next.STAY, Next.NEXT_TURN, Next.GO_ON),
    State.TEXT: Terms(Next.GO_ON, Next.GO_ON, Next.NEXT_TURN, Next.GO_ON, lasts=20, waits=_BRIEF_WAIT),
    State.TIME: Terms(Next.GO_ON, Next.GO_ON, Next.NEXT_TURN, Next.GO_ON, lasts=8, waits=_BRIEF_WAIT),
    State.CHOICE: Terms(Next.STAY, Next.STAY, Next.STAY, Next.STAY),
}


class Elapsed:
    """The show's timers, in seconds. Only `untouched` runs while the table is paused."""

    untouched: float = math.inf  # since a press or a command
    left_alone: float = 0.0  # since then, or since the run began if that is later
    turn: float = 0.0
    running: float = 0.0  # since the board was last edited, like the next two
    settled: float = 0.0
    unended: float = 0.0  # with no ending in sight


def state_of(run: Run, settings: Settings) -> State:
    if run.is_chosen:
        return State.CHOICE
    match run.subject:
        case Loaded():
            return State.PATTERN
        case Words() if run.turn.program.is_playlist or settings.when_settled in (None, "refill"):
            return State.TEXT
        case ClockFace() if settings.text or run.turn.entry.pattern:
            return State.TIME
    return State.FILL


def terms_for(run: Run, settings: Settings) -> Terms:
    """Return the state's row, as the settings complete and change it."""
    state, policy = state_of(run, settings), settings.when_settled
    terms = TERMS[state]._replace(
        turn_lasts=run.turn.entry.seconds or settings.playlist_seconds,
        lingers=settings.linger,
        seeks_ending=settings.refill_after,
    )
    if policy and state in (State.FILL, State.CHOICE):
        follows = Next.STAY if policy == "keep" else Next.GO_ON
        terms = terms._replace(when_dead=follows, when_settled=follows, revives=policy == "glider")
    for classic in run.turn.entry.classics if state is State.PATTERN else ():
        if classic.pattern.name == run.name:
            terms = terms._replace(when_dead=Next.GO_ON, lasts=classic.seconds)
    if isinstance(run.subject, Drawing):
        terms = terms._replace(waits_when_dead=_WAIT_FOR_STROKE)
    seconds = (run.is_chosen and settings.return_after) or math.inf
    if run.origin is Origin.BUTTON and (policy != "keep" or run.turn.program.named):
        seconds = min(seconds, BUTTON_RETURN_SECONDS)
    if seconds < math.inf:
        terms = terms._replace(
            when_dead=Next.NEXT_TURN, returns_after=seconds, waits=min(terms.waits, seconds)
        )
    return terms


def is_tended(run: Run, settings: Settings) -> bool:
    """Whether the run gets gliders in its quiet parts. It then never ends, so nothing may wait for that."""
    if settings.cell_count <= _MOST_UNTENDED_CELLS or min(settings.size) < _NARROWEST_TENDED:
        return False
    if not settings.tend or run.is_chosen or run.is_replay or run.start.is_open:
        return False
    if settings.when_settled == "keep" or settings.text or run.turn.entry.pattern:
        return False
    # A glider would spoil a symmetry. It stirs debris only under a rule that is Life but for crowded cells.
    rule = run.start.rule
    differs_at = (rule.birth ^ LIFE.birth) | (rule.survival ^ LIFE.survival)
    is_like_life = rule.is_totalistic and rule.states == 2 and differs_at <= {6, 7, 8}
    return is_like_life and isinstance(run.subject, Fill) and run.subject.recipe.symmetry == "none"


def hold_for(run: Run, settings: Settings) -> float:
    """Return how long the start stands still. With text or a clock, `life.hold` is for those alone."""
    is_lettering = isinstance(run.subject, Words | ClockFace)
    if settings.hold is not None and (is_lettering or not (settings.text or settings.clock)):
        return settings.hold
    match run.subject, run.origin:
        case ClockFace(), _:
            return _CLOCK_HOLD
        case Words(name), _:
            return min(_TEXT_HOLD + _HOLD_PER_CHARACTER * len(name), _CLOCK_HOLD)
        case Loaded(), Origin.SHOW:
            return min(_PATTERN_HOLD, terms_for(run, settings).turn_lasts / 2)
        case Loaded(), Origin.BUTTON:
            return _PATTERN_HOLD
    return 0


def wait_left(terms: Terms, phase: Phase, elapsed: Elapsed) -> float:
    """Return for how much longer the last touch keeps the table from changing the board."""
    return (terms.waits_when_dead if phase is Phase.DEAD else terms.waits) - elapsed.untouched


def decide(terms: Terms, phase: Phase, elapsed: Elapsed, is_new_minute: bool) -> Next:
    """Return what the table does now. The first case that applies and has something to do wins."""
    if phase is Phase.OUTDATED:
        return Next.GO_ON
    if phase in (Phase.PAUSED, Phase.SCROLLING):
        return Next.STAY
    may_change = phase is not Phase.STANDING and wait_left(terms, phase, elapsed) <= 0
    has_lingered = phase is Phase.SETTLED and elapsed.settled > terms.lingers
    cases = (
        (may_change and elapsed.left_alone >= terms.returns_after, Next.NEXT_TURN),
        (may_change and elapsed.turn >= terms.turn_lasts - 1e-6, terms.when_turn_ends),
        (may_change and phase is Phase.DEAD, terms.when_dead),
        (may_change and (has_lingered or elapsed.unended >= terms.seeks_ending), terms.when_settled),
        (may_change and elapsed.running >= terms.lasts, Next.GO_ON),
        (is_new_minute and elapsed.untouched >= _BRIEF_WAIT, terms.when_minute_comes),
    )
    return next((then for applies, then in cases if applies and then is not Next.STAY), Next.STAY)
