"""Tests of the report's layout at several widths."""

from report.browser_helpers import expect, expect_case, get_button, list_case_ids, press_keys

MEASURE_TOOLBARS_SCRIPT = """() => {
    const getTop = (selector) => document.querySelector(selector).getBoundingClientRect().top;
    return [getTop("main"), getTop(".viewport") - getTop(".viewer")];
}"""


def test_narrow_screen_shows_images_probes_and_source_without_horizontal_scrolling(open_mixed_case):
    page = open_mixed_case("lit/changed")
    case_ids = list_case_ids(page)
    page.set_viewport_size({"width": 390, "height": 844})
    for canvas in page.locator("canvas").all():
        expect(canvas).to_be_in_viewport(ratio=1)

    for case_id in case_ids[:6]:
        expect_case(page, case_id)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, case_id
        assert page.evaluate("[...document.querySelectorAll('.listing')].every((e) => e.scrollWidth <= e.clientWidth)")
        if case_id == "probed":
            box = page.locator(".probes .value").bounding_box()
            assert box["x"] + box["width"] <= 390
            expect(page.locator(".probes")).to_contain_text("edit the probe in cases/probed.case.toml")
        get_button(page, "Next case").click()


def test_toolbars_keep_their_height_when_their_controls_change(open_mixed_case):
    page = open_mixed_case("lit/changed")
    for width in (1300, 1100):  # at which a wrapping toolbar would have one more row in some states
        page.set_viewport_size({"width": width, "height": 800})
        expect_case(page, "lit/changed")
        expected = page.evaluate(MEASURE_TOOLBARS_SCRIPT)
        for keys in ("3", "1 n", "/ l i Enter", "x"):
            press_keys(page, keys)
            assert page.evaluate(MEASURE_TOOLBARS_SCRIPT) == expected, keys
