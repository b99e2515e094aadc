"""Fixtures for the page tests: the browsers on the PATH, and review servers."""

from threading import Thread

import pytest

from report.browser_helpers import expect, expect_case, find_chromium
from report.firefox import find_firefox, launch_firefox
from report.samples import create_mixed_run
from shaderproof import report
from shaderproof.config.settings import find_project
from shaderproof.report.review import Review
from shaderproof.report.server import ReviewServer
from shaderproof.util.atomic_files import write_file_atomically


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Install the test extra: pip install '.[test]'")
    if not (chromium := find_chromium()):
        pytest.skip("Put Chromium or Chrome on the PATH; on Debian: apt-get install chromium")
    with playwright.sync_playwright() as driver:
        # Without these flags, Chromium composites with an emulated GPU, which takes more CPU time.
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-software-rasterizer"])


@pytest.fixture(scope="session")
def tab(browser):
    """One tab for all tests, because starting a renderer process takes longer than most tests."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(20_000)
    return context.new_page()


@pytest.fixture
def page(tab):
    """The reset tab. Fails the test on a script error, a content security policy violation or an alert."""
    page_errors = []
    listeners = {
        "pageerror": lambda error: page_errors.append(error.stack),
        "console": lambda message: "Failed to load resource" in message.text or page_errors.append(message.text),
        "dialog": lambda dialog: (page_errors.append(dialog.message), dialog.dismiss()),
    }
    tab.set_viewport_size({"width": 1200, "height": 800})
    tab.emulate_media(color_scheme="light", reduced_motion="no-preference")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not page_errors


@pytest.fixture(scope="module")
def firefox_tab(tmp_path_factory):
    with launch_firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture
def firefox_page(firefox_tab):
    """The same as `page`, in Firefox."""
    firefox_tab.errors.clear()
    firefox_tab.set_viewport_size({"width": 1200, "height": 800})
    yield firefox_tab
    assert not firefox_tab.errors


@pytest.fixture(params=["chromium", "firefox"] if find_firefox() else ["chromium"])
def any_page(request):
    """The page of each installed browser. A test may call only the methods of `FirefoxPage`."""
    return request.getfixturevalue("firefox_page" if request.param == "firefox" else "page")


@pytest.fixture
def open_report(page, tmp_path):
    """A function that writes the reports of a run and opens the page from disk."""

    def open_written_report(run, fragment=""):
        page.goto(report.write_reports(run, tmp_path / "reports").as_uri() + fragment)
        page.wait_for_selector("main[data-view]")
        return page

    return open_written_report


@pytest.fixture(scope="session")
def mixed_report_url(tmp_path_factory):
    return report.write_reports(create_mixed_run(), tmp_path_factory.mktemp("mixed")).as_uri()


@pytest.fixture
def open_mixed_case(page, mixed_report_url):
    """A function that displays a case of the mixed run side by side, in a new viewer.

    Consecutive tests share one page load, so at most one of them may depend on each of the viewer's other settings.
    """

    def open_case(case_id):
        page.goto(f"{mixed_report_url}#case=absent")
        expect(page.locator(".detail > .empty")).to_be_visible()
        page.goto(f"{mixed_report_url}#case={case_id}")
        expect_case(page, case_id)
        page.locator(".detail").press("1")
        return page

    return open_case


@pytest.fixture
def root(tmp_path):
    """The directory of a project for review."""
    write_file_atomically(tmp_path / "project/shaderproof.toml", b"")
    return tmp_path / "project"


@pytest.fixture
def create_review(root):
    """A function that writes the goldens of a run to the project, and returns the run's `Review`."""

    def create_review_with_goldens(run):
        for case in run.cases:
            if case.golden:
                (root / case.golden_path).parent.mkdir(parents=True, exist_ok=True)
                (root / case.golden_path).write_bytes(case.golden)
        return Review(find_project(root), run)

    return create_review_with_goldens


@pytest.fixture
def start_server(create_review):
    """A function that serves the review of a run until the test ends, and returns the server."""
    servers = []

    def serve_run(run):
        servers.append(server := ReviewServer(run, create_review(run)))
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield serve_run
    for server in servers:
        server.shutdown()
        server.server_close()
