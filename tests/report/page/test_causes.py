"""Tests of the cause panel and of the playback of animations, in a browser."""

from msgspec.structs import replace

from report.browser_helpers import expect, expect_case, get_button, press_keys, read_pixel_color
from report.samples import MARKUP, apply_patch, create_compared_case, create_gradient, create_message, create_run
from shaderproof.runner.causes.results import Cause, FileChange, Hunk, ValueChange
from shaderproof.runner.results import AnimationFrame, AssetFailure, AssetFailureKind, AssetSummary

SOURCE_EDIT = FileChange("Light.hlsl", line=8, hunks=(Hunk(5, 7, (" {", "-  return 1;", f"+  // {MARKUP}", " }")),))


def create_changed_case(name, *dependencies):
    case = create_compared_case(name, create_gradient(), apply_patch(create_gradient()))
    return replace(case, dependencies=list(dependencies))


def test_source_diff_is_on_the_first_screen_with_its_line_numbers(open_report):
    cause = Cause(changes=(SOURCE_EDIT,), cases=("toon",), image_count=1)
    page = open_report(create_run(create_changed_case("toon"), causes=[cause]))
    expect(page.locator(".cause summary")).to_have_text("Light.hlsl:8")
    for selector, line_number, text in [("del", "6", "return 1;"), ("ins", "8", f"// {MARKUP}")]:
        expect(line := page.locator(f".cause {selector}")).to_have_text(text)
        expect(line).to_have_attribute("data-number", line_number)
        expect(line).to_be_in_viewport(ratio=1)


def test_value_table_shows_only_the_file_of_the_case(open_report):
    changes = tuple(FileChange(f"{name}.mat", values=(ValueChange(MARKUP, "_Gloss", None, name),)) for name in "ab")
    cases = [create_changed_case(name, f"{name}.mat") for name in "ab"]
    page = open_report(create_run(*cases, causes=[Cause(changes=changes, cases=("a", "b"))]), "#case=b")
    expect(page.locator(".cause summary")).to_have_text(["b.mat"])
    expect(page.locator(".cause tbody :is(td, th)")).to_have_text([MARKUP, "_Gloss", "—", "b"])


def test_assets_view_lists_build_findings_under_their_cause(open_report):
    failures = [AssetFailure(AssetFailureKind.BUILD, (name,), create_message(name)) for name in ("other", "caused")]
    cause = Cause(changes=(SOURCE_EDIT,), asset_failures=(1,))
    page = open_report(create_run(assets=AssetSummary(failures=failures), causes=[cause]))
    headings = ["Light.hlsl added 1 build finding", "Light.hlsl:8", "caused", "Other failures", "other"]
    expect(page.locator(".assets :is(h2, .cause summary, h3 code)")).to_have_text(headings)


def create_animated_run():
    """Returns a run with the frames at 2, 10 and 0.5 seconds, whose blue is 50, 100 and 25. The one at 10 passes."""
    cases = []
    for time, blue in [(2, 50), (10, 100), (0.5, 25)]:
        golden = create_gradient(blue=blue)
        case = create_compared_case(f"wave/time={time}", golden, golden if time == 10 else apply_patch(golden))
        cases.append(replace(case, frame=AnimationFrame("wave", time)))
    return create_run(*cases, create_changed_case("x/still"))


def expect_frame(page, status, blue):
    expect(page.locator(".frame-status")).to_contain_text(status)
    page.wait_for_function(
        "(blue) => document.querySelector('.readout').innerText.split(/\\s+/).includes(String(blue))", arg=blue
    )
    golden, cpu, _, _ = page.locator("canvas").all()
    assert [read_pixel_color(canvas, 5, 5)[2] for canvas in (golden, cpu)] == [blue, blue]


def test_slider_and_keys_step_through_the_frames_in_time_order(open_report):
    page = open_report(create_animated_run(), "#case=wave/time=2")
    expect_frame(page, "time = 2, frame 2 of 3", 50)
    press_keys(page, ",")
    expect_frame(page, "time = 0.5, frame 1 of 3", 25)
    page.get_by_role("slider", name="Frame").press("End")
    expect_frame(page, "time = 10, frame 3 of 3", 100)
    get_button(page, "Open").click()
    expect_case(page, "wave/time=10")
    page.goto(page.url.partition("#")[0] + "#case=x/still")
    expect_case(page, "x/still")
    expect(page.locator(".playback")).to_have_count(0)


def test_playback_loops_until_it_is_paused(open_report):
    page = open_report(create_animated_run(), "#case=wave/time=10")
    get_button(page, "Play").click()
    page.wait_for_function("() => document.querySelector('.playback input').value === '1'")
    get_button(page, "Pause").press("v")
    expect(get_button(page, "Play")).to_be_visible()


def test_playback_stops_at_the_last_frame_with_reduced_motion(page, open_report):
    page.emulate_media(reduced_motion="reduce")
    open_report(create_animated_run(), "#case=wave/time=2")
    get_button(page, "Play").click()
    expect(page.locator(".frame-status")).to_contain_text("frame 3 of 3")
    expect(get_button(page, "Play")).to_be_visible()
