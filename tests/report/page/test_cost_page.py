"""The heat maps, the cost panel and the cost view."""

import numpy as np
from msgspec.structs import replace

from report.browser_helpers import expect, get_button, get_canvas_position, read_pixel_color, read_pixel_values
from report.samples import MARKUP, apply_patch, create_compared_case, create_gradient, create_run
from shaderproof.analysis.cost.results import CaseCost, CostChange, LineCost, MeasuredPass, MeasuredStage, PixelCost
from shaderproof.runner.golden_format import encode_png
from shaderproof.runner.results import DiffSummary

COLDEST, HOTTEST, UNDRAWN = [112, 48, 190], [255, 255, 220], [16, 16, 20]


def create_heat_maps(scale):
    """Return maps in which column x has `scale` * x operations, and the bottom half is not drawn."""
    y, x = np.mgrid[:64, :64]
    counts = {"arithmetic": scale * x, "texture_samples": x // 32, "branches": 0 * x, "overdraw": 1 + x // 32}
    channels = {metric: (values * (y < 32))[..., None] >> [16, 8, 0] for metric, values in counts.items()}
    return {metric: encode_png(values.astype(np.uint8)) for metric, values in channels.items()}


def create_cost(arithmetic):
    counts = {"arithmetic": arithmetic, "texture_samples": 1, "branches": 0}
    stage = MeasuredStage(
        stage="fragment", invocations=9, mean=counts, max=counts, lines=[LineCost("a.shader", 7, MARKUP, counts)]
    )
    item = MeasuredPass(shader=MARKUP, is_bundled=False, name="Lit", file="", line=1, keywords=(), stages=[stage])
    sums = counts | {"overdraw": 2}
    return CaseCost(passes=[item], pixels=PixelCost(pixel_count=9, mean=sums, max=sums))


def create_measured_case(**fields):
    case = create_compared_case("a", create_gradient(), apply_patch(create_gradient()))
    return replace(case, cost=create_cost(30), heat_maps=create_heat_maps(2000), **fields)


def test_heat_map_has_a_legend_and_the_value_under_the_pointer(open_report):
    page = open_report(create_run(create_measured_case()))
    get_button(page, "Cost").click()
    canvas = page.locator(".viewport canvas").last
    expect(page.locator(".legend")).to_contain_text("126,000 operations per pixel")
    colors = [read_pixel_color(canvas, x, y) for x, y in ((0, 5), (63, 5), (63, 50))]
    assert colors == [COLDEST, HOTTEST, UNDRAWN]
    canvas.hover(position=get_canvas_position(canvas, 50, 5))
    assert read_pixel_values(page)["Arithmetic"] == ["100,000"]
    get_button(page, "Samples").click()
    assert read_pixel_values(page)["Samples"] == ["1"]
    get_button(page, "Overdraw").click()
    assert read_pixel_values(page)["Overdraw"] == ["2"]
    expect(page.locator(".cost-line code")).to_have_text(f"a.shader:7 {MARKUP}")
    expect(page.locator(".panel.cost")).to_contain_text("not a GPU's instructions or cycles")


def test_diff_shows_both_sides_on_one_scale_and_lists_the_changes(open_report):
    case = create_measured_case(base_cost=create_cost(20), base_heat_maps=create_heat_maps(4000))
    change = CostChange(file=MARKUP, pass_name="Lit", stage="fragment", metric="arithmetic", old=20, new=30)
    page = open_report(create_run(case, diff=DiffSummary(base="main", commit="0"), cost_changes=[change]))
    page.locator(".viewer").get_by_role("button", name="Cost").click()
    base, current = page.locator(".viewport canvas").all()
    assert read_pixel_color(base, 20, 5) == read_pixel_color(current, 40, 5)
    expect(page.locator(".detail .cost")).to_contain_text("was 20 / 20")
    page.locator(".toolbar").get_by_role("button", name="Cost").click()
    expect(page.locator(".cost-view h3")).to_have_text(MARKUP)
    expect(page.locator(".cost-view td")).to_have_text(["Lit, fragment", "arithmetic operations", "20", "30", "+50%"])


def test_stats_page_opens_at_the_heat_map(workspace, page):
    workspace.write_case("a")
    workspace.run_command("stats", "--report")
    page.goto((workspace.root / "reports/stats.html").as_uri())
    expect(page.locator("h1")).to_have_text("Counted 1 asset")
    expect(page.locator(".legend")).to_contain_text("2 operations per pixel")
    page.locator(".toolbar").get_by_role("button", name="Cost").click()
    expect(page.locator(".cost-view h3")).to_have_text("cases/ramp.shader: 1 variant")
