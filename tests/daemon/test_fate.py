import itertools

import pytest

from lifeled import LifeledError
from lifeled.daemon import queries
from tests.support.tables import VirtualTable


def test_a_long_search_reports_progress_and_ends_in_time_with_no_ending_found(monkeypatch):
    table, seconds = VirtualTable(pattern="acorn", edges="infinite"), itertools.count()
    table.do("step", count=3)
    assert table.queries.progress() == {"progress": None}
    monkeypatch.setattr(queries.time, "monotonic", lambda: next(seconds))
    answer, seen = table.queries.fate(), []
    while table.daemon.tasks.work() and not answer.done():
        seen.append(table.queries.progress()["progress"])
    assert 0 < seen[0]["share"] < seen[-1]["share"] <= 1
    assert seen[0]["generations"] < seen[-1]["generations"]
    found = answer.result(0)
    assert found["summary"] == "No ending found in 45 seconds of looking ahead."
    assert (found["fate"], found["gave_up"]) == ("unknown", {"generation": 3, "reason": "time"})


def test_a_table_with_too_many_searches_refuses_only_what_it_has_not_begun():
    table = VirtualTable(pattern="block", gliders="aimed")
    for _ in range(8):
        table.queries.fate()
    for refused in (lambda: table.queries.fate(), lambda: table.ask("step", count=5)):
        with pytest.raises(LifeledError, match="still working"):
            refused()
    assert (table.status["paused"], table.status["generation"]) == (False, 0)
    table.do("glider")
    assert table.status["population"] == 9
