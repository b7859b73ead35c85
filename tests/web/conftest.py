import contextlib
import os

import pytest

from tests.web.guests import RestartingWeb
from tests.web.rig import LAPTOP, Daemon, Web, chromium, wait_until_live


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    own = os.environ | {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("data"))}
    with Daemon("--audition", "off") as daemon, Web("--socket", daemon.socket, env=own) as web:
        yield daemon, web


@pytest.fixture
def daemon(shared):
    shared[0].reset()
    return shared[0]


@pytest.fixture
def web(shared, daemon):
    return shared[1]


@pytest.fixture(scope="module")
def server(shared):
    """A second server, for classes: inviting guests locks it, and tests kill it."""
    with RestartingWeb(shared[0].socket) as web:
        yield web


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextlib.contextmanager
def _visiting(browser):
    """Open pages. A script error, a blocked script or a request to another server fails the test."""
    pages, faults = [], []

    def visit(url, device=LAPTOP, is_live=True, expected_error=None, first_script=None):
        page = browser.new_page(reduced_motion="reduce", **device)
        pages.append(page)
        own = "/".join(url.split("/")[:3]) + "/"

        def note_error(error):
            if not (expected_error and expected_error in error.message):
                faults.append(error)

        page.on("pageerror", note_error)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        if first_script:
            page.add_init_script(first_script)
        page.goto(url)
        if is_live:
            wait_until_live(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def visit(browser):
    with _visiting(browser) as visit:
        yield visit


@pytest.fixture(scope="module")
def lasting_visit(browser, shared):
    """For a page that serves a whole module, to save time."""
    with _visiting(browser) as visit:
        yield visit


@pytest.fixture
def page(visit, web):
    return visit(web.url)
