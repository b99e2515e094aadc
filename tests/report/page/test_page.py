"""Tests of the HTML report in a browser: its summary, case list, filters, gallery and panels."""

import json
import re

import pytest
from msgspec.structs import replace

from report import samples
from report.browser_helpers import expect, expect_case, get_button, list_case_ids, press_keys
from report.samples import MARKUP, create_gradient, create_mixed_run, create_run
from shaderproof import comparison, report
from shaderproof.report.messages import VERDICT_TEXTS
from shaderproof.runner.golden_format import encode_golden
from shaderproof.runner.results import DiffSummary, Verdict


def test_page_initially_displays_details_of_first_failure(open_report):
    page = open_report(create_mixed_run())
    expect(page.locator("h1")).to_have_text("6 of 9 cases failed")
    assert list_case_ids(page) == [
        *("lit/changed", "lit/tinted", "lit/driver", "probed", "error", "new"),
        *("known", "a/passes", "a/warns"),
    ]
    expect(page.locator(".case-summary")).to_contain_text("The shader or scene changed")
    expect(page.locator("figcaption b")).to_have_text(["Golden", "CPU", "GPU", "Difference"])
    expect(page.locator(".driver")).to_have_text(["CPU: Reference", "GPU: Test GL 3.3"])
    expect(page.locator(".listing")).to_contain_text("return UnityObjectToClipPos(position);")
    expect(page.locator(".review")).to_have_count(0)

    changed = next(case for case in create_mixed_run().cases if case.id == "lit/changed")
    rows = page.locator(".metrics").first.locator("tr").all()
    for row, metric in zip(rows, changed.backends["cpu"].comparison.measures, strict=True):
        assert metric.label in row.locator("th").inner_text()
        value, threshold, _, status_icon = row.locator("td").all_inner_texts()
        assert float(value) == pytest.approx(metric.value, rel=1e-3)
        assert (threshold[0], float(threshold[1:])) == ({"min": "≥", "max": "≤"}[metric.bound], metric.limit)
        assert status_icon == ("✓" if metric.passed else "✗")

    page.locator(".command button").first.click()
    expect(page.locator(".command button").first).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == changed.command


def test_page_requests_no_external_resources(page, tmp_path):
    moved_page = tmp_path / "report é 渲染 #1.html"
    report.write_reports(create_mixed_run(), tmp_path / "reports").rename(moved_page)
    requests = []
    page.on("request", record_request := lambda request: requests.append(request.url))
    page.goto(moved_page.as_uri())
    expect(page.locator("canvas")).to_have_count(4)
    page.remove_listener("request", record_request)
    assert [url for url in requests if not url.startswith("data:")] == [moved_page.as_uri()]


def test_case_list_applies_both_search_query_and_filters(open_report):
    page = open_report(create_mixed_run())
    press_keys(page, "/")
    page.keyboard.type("LIT ted")
    assert list_case_ids(page) == ["lit/tinted"]
    page.get_by_role("searchbox").fill("_colour")
    assert list_case_ids(page) == ["error"]
    page.get_by_role("searchbox").fill("no such thing")
    expect(page.locator(".list").get_by_text("No case matches.")).to_be_visible()
    expect(page.locator(".detail")).to_be_empty()

    press_keys(page, "Enter x")
    get_button(page, "2 changed").click()
    get_button(page, "1 GPU differs").click()
    assert list_case_ids(page) == ["lit/changed", "lit/tinted", "lit/driver"]
    get_button(page, "1 failing on GPU").click()
    assert list_case_ids(page) == ["lit/driver"]
    expect_case(page, "lit/driver")
    expect(page.locator(".list .count")).to_have_text("1 of 9 cases")
    press_keys(page, "x")
    get_button(page, "1 with warnings").click()
    assert list_case_ids(page) == ["a/warns"]


def test_theme_matches_system_color_scheme_until_toggled_and_persists(open_report):
    page = open_report(create_mixed_run())

    def is_dark():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    press_keys(page, "t")
    assert not is_dark()
    page.reload()
    page.wait_for_selector("main[data-view]")
    assert not is_dark()
    page.evaluate("localStorage.clear()")


def test_diagnostic_is_displayed_below_its_source_line(open_report):
    page = open_report(create_mixed_run(), "#case=error")
    expect(page.locator(".diagnostic")).to_contain_text("cases/toon.shader:22:48: error: unknown name")
    expect(page.locator(".line.marked")).to_have_attribute("data-number", "22")
    expect(page.locator(".line.marked + .annotation")).to_contain_text("did you mean '_Color'?")
    page.locator(".fold").press("Enter")
    expect(page.locator(".line").first).to_be_focused()
    assert page.locator(".line").all_text_contents() == samples.SHADER.splitlines()
    expect(page.locator(".listing .comment")).to_have_text(["/* Set by", "the material. */"])


def test_case_without_golden_displays_no_passing_comparison(open_report):
    case, image = samples.create_missing_case("new"), create_gradient(blue=200)
    case.backends["gpu"] = samples.create_outcome(image, image, "cpu")
    page = open_report(create_run(case))
    expect(page.locator("figcaption b")).to_have_text(["CPU", "GPU"])
    expect(page.locator(".detail .green")).to_have_count(0)


def test_diff_labels_base_and_work_tree_and_displays_the_one_image_of_added_and_removed_assets(open_report):
    old, new = create_gradient(), samples.apply_patch(create_gradient())
    outcome = samples.create_outcome(old, new, "base")
    changed = samples.create_case(
        "changed", Verdict.CHANGED, golden_path=None, golden=encode_golden(old), backends={"cpu": outcome}
    )
    alone = replace(outcome, comparison=None, ssim_map=None, marks=None)
    added = replace(changed, id="added", verdict=Verdict.ADDED, golden=None, backends={"cpu": alone})
    removed = replace(changed, id="removed", verdict=Verdict.REMOVED, backends={"cpu": replace(alone, image=None)})
    diff = DiffSummary(base="main", commit="0123456789", subject=MARKUP)
    page = open_report(create_run(changed, added, removed, diff=diff, drivers={"cpu": "Reference"}))
    expect(page.locator(".run-info")).to_contain_text(f"Base 01234567 {MARKUP}")
    for labels in (["Base", "Work tree", "Difference"], ["Work tree"], ["Base"]):
        expect(page.locator("figcaption b")).to_have_text(labels)
        assert not re.search("golden|accept", page.inner_text(".page"), re.IGNORECASE)
        press_keys(page, "j")


def test_page_displays_source_line_of_unstable_pixels(open_report):
    case = samples.create_compared_case("noise", create_gradient(), samples.apply_patch(create_gradient()))
    cause = comparison.Instability(0.25, 0.5, "cases/toon.shader", 19, "return hash(position);")
    case.backends["gpu"].comparison = replace(case.backends["gpu"].comparison, instability=cause)
    page = open_report(create_run(case))
    expect(page.locator(".metrics").last).to_contain_text(re.compile(r"25% of the pixels.*toon.shader:19"))
    expect(page.locator(".line.marked")).to_have_attribute("data-number", "19")


def test_markup_in_names_and_messages_is_escaped(open_report):
    page = open_report(samples.create_markup_run())
    expect_case(page, MARKUP)
    for selector in (
        ".list .name",
        ".run-info",
        ".notices",
        ".reasons",
        ".diagnostic",
        ".annotation.red",
        ".listing",
        ".commands",
    ):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    expect(page.locator("canvas")).to_have_count(4)
    expect(page.locator("img[src=x]")).to_have_count(0)
    page.reload()
    expect_case(page, MARKUP)


def test_passing_run_is_displayed_as_virtualized_gallery(open_report):
    passing = samples.create_compared_case("any", create_gradient(), create_gradient())
    page = open_report(create_run(*(replace(passing, id=f"case/{index:04}") for index in range(2000))))
    expect(page.locator("h1")).to_have_text("2,000 cases passed")
    expect(page.locator(".card img").first).to_have_js_property("naturalWidth", 64)
    assert 12 < len(list_case_ids(page, "Gallery")) < 100
    page.get_by_role("listbox", name="Gallery").press("End")
    page.locator(".gallery").get_by_title("case/1999").click()
    expect_case(page, "case/1999")
    expect(page.locator("figcaption b")).to_have_text(["Golden"])
    expect(page.locator(".list [aria-selected=true]")).to_be_in_viewport()


def test_page_displays_every_verdict_and_empty_run(open_report):
    run = create_run(*(samples.create_case(verdict.value, verdict) for verdict in Verdict))
    page = open_report(run)
    summaries = {case["id"]: case["sentence"] for case in json.loads(report.format_results_json(run))["cases"]}
    for verdict in VERDICT_TEXTS:
        expect(page.locator(".case-summary")).to_have_text(summaries.pop(verdict))
        press_keys(page, "j")
    assert not summaries

    page.goto("about:blank")
    expect(open_report(create_run()).locator("h1.red")).to_have_text("No cases ran")


def test_truncated_page_displays_truncation_notice(page, tmp_path):
    index = report.write_reports(create_mixed_run(), tmp_path)
    text = index.read_text("utf-8")
    index.write_text(text[: text.index('id="a0"') + 50], "utf-8")
    page.goto(index.as_uri())
    expect(page.locator(".detail")).to_contain_text("truncated")
