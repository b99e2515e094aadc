"""Tests of the review's controls in a browser."""

from contextlib import closing
from threading import Event

import pytest
from msgspec.structs import replace

from projects import read_files
from report import samples
from report.browser_helpers import expect, expect_case, expect_review_state, get_button, press_keys
from report.samples import MARKUP, create_gradient, create_grouped_run, create_mixed_run, create_run
from shaderproof import comparison


@pytest.fixture
def server(page, start_server):
    """The server of the grouped run, whose page is open."""
    server = start_server(create_grouped_run())
    page.goto(server.url)
    expect_review_state(page, "lit/0", 0, 0, 8)
    return server


def list_decided_ids(server, decision):
    return sorted(case_id for case_id, value in server.review.get_state().decisions if value == decision)


def get_row(page, case_id):
    return page.locator(".list").get_by_title(case_id, exact=True)


def expect_selection(page, case_ids):
    expect(page.locator(".list [aria-selected=true] .name")).to_have_text(case_ids)


def test_single_decisions_write_goldens_and_update_verdicts(page, start_server, root):
    image = create_gradient()
    both = samples.create_compared_case("both", image, samples.apply_patch(image), image)
    page.goto(start_server(create_run(*create_mixed_run().cases, both)).url)
    before = read_files(root)
    expect_review_state(page, "lit/changed", 0, 0, 4)
    get_button(page, "Accept").click()
    expect_review_state(page, "lit/tinted", 1, 0, 3)
    press_keys(page, "r a a")
    expect_review_state(page, "new", 3, 1, 0)
    assert (comparison.read_image(root / "golden/new.png") == create_gradient(blue=200)).all()
    expect(page.locator("h1")).to_have_text("5 of 10 cases failed")
    expect(page.locator(".detail > header .badge")).to_have_text(["accepted"])
    expect(get_row(page, "lit/changed").locator(".badge")).to_have_text(["accepted"])
    expect(get_row(page, "both").locator(".badge")).to_have_text(["accepted", "GPU differs"])

    press_keys(page, "u u u u")
    expect_review_state(page, "lit/changed", 0, 0, 4)
    assert read_files(root) == before
    get_row(page, "lit/driver").click()
    expect(page.locator(".case-summary")).to_contain_text("A new golden would not fix this case.")
    expect(get_button(page, "Accept")).to_be_disabled()


def test_group_and_filter_decisions_are_undone_after_reload(page, server, root):
    before = read_files(root)
    press_keys(page, "j r")
    get_button(page, "Accept 4 undecided: Lighting.hlsl changed 5 images").click()
    expect_review_state(page, "rock/0", 4, 1, 3)
    assert list_decided_ids(server, "rejected") == ["lit/1"]

    page.get_by_role("searchbox").fill("granite")
    get_button(page, "Accept 2 undecided: all listed cases").click()
    expect_review_state(page, "rock/0", 6, 1, 1)
    page.reload()
    get_button(page, "Undo 2").click()
    expect_review_state(page, "rock/0", 4, 1, 3)
    press_keys(page, "u")
    expect_review_state(page, "lit/0", 0, 1, 7)
    assert read_files(root) == before

    press_keys(page, "Shift+J Shift+R")
    expect_review_state(page, "new", 0, 3, 5)


def test_selection_by_pointer_and_keyboard_is_decided_in_one_action(page, server):
    get_row(page, "lit/1").locator(".checkbox").click()
    get_row(page, "rock/0").click(modifiers=["Shift"])
    expect_selection(page, ["lit/1", "lit/2", "lit/3", "lit/4", "rock/0"])
    get_row(page, "lit/3").click(modifiers=["Shift"])
    get_row(page, "lit/2").click(modifiers=["ControlOrMeta"])
    expect_selection(page, ["lit/1", "lit/3"])
    group_checkbox = page.get_by_role("checkbox", name="Select: Lighting.hlsl")
    expect(group_checkbox).to_have_js_property("indeterminate", True)
    get_button(page, "Accept 2").click()
    expect_selection(page, [])
    assert list_decided_ids(server, "accepted") == ["lit/1", "lit/3"]

    press_keys(page, "Home Space End ArrowUp m Shift+ArrowUp")
    expect_selection(page, ["lit/0", "rock/1", "new"])
    press_keys(page, "Escape ControlOrMeta+a")
    expect(page.locator(".progress span")).to_have_text("8 selected")
    page.get_by_role("searchbox").fill("rock")  # hidden cases leave the selection
    press_keys(page, "Enter r")
    expect_review_state(page, "rock/1", 2, 2, 4)
    press_keys(page, "x")
    group_checkbox.check()
    expect(get_button(page, "Accept 3")).to_be_enabled()


def test_key_presses_during_a_request_run_in_order(page, server, monkeypatch):
    decide_cases, is_released = server.review.decide_cases, Event()
    monkeypatch.setattr(
        server.review, "decide_cases", lambda *arguments: is_released.wait(20) and decide_cases(*arguments)
    )
    press_keys(page, "a a j r u k a 4 / a")
    is_released.set()
    expect_review_state(page, "lit/3", 3, 0, 5)
    assert list_decided_ids(server, "accepted") == ["lit/0", "lit/1", "lit/2"]
    expect(page.locator("figcaption b")).to_have_text(["Difference"])
    expect(page.get_by_role("searchbox")).to_have_value("a")


def test_only_deliberate_input_makes_a_decision(page, server):
    page.get_by_label("Channel").focus()
    press_keys(page, "a r")
    box = get_button(page, "Accept").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    for click_count in (1, 2):
        page.mouse.down(click_count=click_count)
        page.mouse.up(click_count=click_count)
        expect_review_state(page, "lit/1", 1, 0, 7)
    for key in ("Enter", "a"):
        page.keyboard.down(key)
        page.keyboard.down(key)  # auto-repeat
        page.keyboard.up(key)
    press_keys(page, "Enter r")
    expect_review_state(page, "rock/0", 4, 1, 3)
    expect(get_button(page, "Accept")).to_be_focused()


def test_tabs_share_decisions_and_finish_requires_confirmation(page, server):
    with closing(page.context.new_page()) as other_page:
        other_page.goto(server.url)
        expect_review_state(other_page, "lit/0", 0, 0, 8)
        press_keys(other_page, "Shift+A")
        expect(get_button(page, "Undo 5")).to_be_enabled()
    server.review.decide_cases(["new"], "rejected")  # as from another browser
    get_button(page, "Finish").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 cases without a decision")
    press_keys(page, "Enter")
    expect_review_state(page, "rock/0", 5, 1, 2)
    assert not server.review.get_state().is_closed

    get_button(page, "Finish").press("Enter")
    get_button(page, "Finish anyway").click()
    expect(page.locator(".review")).to_contain_text("The review is over")
    expect(get_button(page, "Undo")).to_be_disabled()


def test_page_displays_server_error_and_escapes_markup(page, start_server, root):
    (case,) = samples.create_markup_run().cases
    page.goto(start_server(create_run(replace(case, golden_path="golden/a.png"))).url)
    expect_case(page, MARKUP)
    (root / "golden/a.png").write_bytes(b"from another branch")
    press_keys(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("has changed since this review began")

    (root / "golden/a.png").write_bytes(case.golden)
    press_keys(page, "a")
    expect_review_state(page, MARKUP, 1, 0, 0)
    expect(page.get_by_role("alert")).to_be_empty()
