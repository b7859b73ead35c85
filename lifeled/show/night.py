"""The hours in which the table is dim or dark."""

from lifeled.settings.definitions import Settings


def is_night(settings: Settings, minute_of_day: int, untouched_for: float) -> bool:
    if settings.night is None or untouched_for < settings.night_wake:
        return False
    start, end = settings.night
    return (minute_of_day - start) % 1440 < (end - start) % 1440
