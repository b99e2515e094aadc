"""Tests of the groups, the search, the URL and the keyboard navigation of the report."""

from report.browser_helpers import expect, expect_case, get_button, list_case_ids, press_keys
from report.samples import MARKUP, create_grouped_run


def test_cases_are_grouped_by_cause_and_found_by_their_files(open_report):
    page = open_report(create_grouped_run())
    headings = page.locator(".list").get_by_role("heading")
    titles = ["Lighting.hlsl changed 5 images", "Granite.mat changed 2 images", "Other failures", "Passed"]
    expect(headings).to_have_text(titles)
    expect(page.locator(".facts dd")).to_have_text([titles[0], "cases/toon.shader"])
    expect(page.locator(".commands")).to_contain_text("Shaders/Lighting.hlsl")

    for query, expected_ids in {
        "materials\\granite.mat": ["rock/0", "rock/1"],
        "cases/lit/3.case.toml": ["lit/3"],
        "lighting.hlsl 4.png": ["lit/4"],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert list_case_ids(page) == expected_ids
    expect(headings).to_have_text(titles[:1])


def test_history_and_reload_restore_the_view_case_and_filters(open_report):
    page = open_report(create_grouped_run())
    press_keys(page, "j")
    get_button(page, "7 changed").click()
    press_keys(page, "/ r o c k Enter g")
    page.reload()
    expect(page.locator(".gallery .count")).to_have_text("2 of 9 cases")
    expect(page.get_by_role("searchbox")).to_have_value("rock")
    expect(get_button(page, "7 changed")).to_have_attribute("aria-pressed", "true")

    for case_id, count in [("rock/0", "2 of 9"), ("lit/1", "7 of 9"), ("lit/1", "9"), ("lit/0", "9")]:
        page.go_back()
        expect_case(page, case_id)
        expect(page.locator(".list .count")).to_have_text(f"{count} cases")

    page.evaluate("(id) => (location.hash = new URLSearchParams({ case: id }))", MARKUP)
    expect(page.locator(".detail")).to_have_text(f'This report has no case "{MARKUP}".')
    expect(page.locator(".list [aria-selected=true]")).to_have_count(0)
    page.evaluate("location.hash = 'case=new&search=rock'")
    expect_case(page, "new")


def test_navigation_keys_work_without_focusing_a_list(open_report):
    page = open_report(create_grouped_run())
    press_keys(page, "ArrowDown")
    expect_case(page, "lit/1")
    get_button(page, "Gallery").click()
    press_keys(page, "ArrowDown ArrowRight")
    expect(page.get_by_role("listbox", name="Gallery")).to_be_focused()
    expect(page.locator(".gallery [aria-selected=true]")).to_have_attribute("title", "new")
    press_keys(page, "Home Enter PageDown")
    expect_case(page, "stable")

    press_keys(page, "Home")
    for _ in range(4):
        page.keyboard.down("j")  # auto-repeat adds no history entries
    page.keyboard.up("j")
    expect_case(page, "lit/4")
    assert page.url.endswith("case=lit%2F4")
    page.go_back()
    expect_case(page, "lit/0")

    press_keys(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Zoom to the worst pixel")
    press_keys(page, "Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
