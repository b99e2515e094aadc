"""Tests of the image viewer in a browser, which read the canvas pixels and the displayed pixel values."""

import struct

import numpy as np
from msgspec.structs import replace

from report import samples
from report.browser_helpers import (
    expect,
    get_button,
    get_canvas_position,
    press_keys,
    read_canvas_color,
    read_pixel_color,
    read_pixel_values,
)
from report.samples import PATCH, apply_patch, create_compared_case, create_gradient, create_mixed_run, create_run
from shaderproof import comparison
from shaderproof.report.page import images
from shaderproof.runner import golden_format

IN_PATCH = 41, 20
BEFORE, AFTER = [82, 60, 90], [255, 0, 255]


def get_canvases(page, count):
    expect(page.locator("canvas")).to_have_count(count)
    return page.locator("canvas").all()


def is_dimmed(color):
    return len(set(color)) == 1 and color[0] < 60


def test_side_by_side_view_displays_images_and_hovered_pixel_values(open_mixed_case):
    page = open_mixed_case("lit/changed")
    golden, cpu, gpu, difference = get_canvases(page, 4)
    assert [read_pixel_color(canvas, *IN_PATCH) for canvas in (golden, cpu, gpu)] == [BEFORE, AFTER, AFTER]
    assert max(read_pixel_color(difference, *IN_PATCH)) > 200
    assert is_dimmed(read_pixel_color(difference, 10, 50))

    gpu.hover(position=get_canvas_position(gpu, *IN_PATCH))
    values = read_pixel_values(page)
    assert values["Pixel"] == ["41, 20", "uv 0.648, 0.680"]
    assert values["Golden"] == ["82", "60", "90"]
    assert values["CPU"] == values["GPU"] == ["255", "0", "255"]
    assert values["Δ"] == ["+173", "-60", "+165"]
    assert float(*values["SSIM"]) < 0.5


def test_driver_verdict_selects_gpu_comparison(open_mixed_case):
    page = open_mixed_case("lit/driver")
    assert not is_dimmed(read_pixel_color(get_canvases(page, 4)[3], *IN_PATCH))
    expect(get_button(page, "GPU vs CPU")).to_have_attribute("aria-pressed", "true")
    press_keys(page, "s")
    assert is_dimmed(read_pixel_color(get_canvases(page, 4)[3], *IN_PATCH))


def test_slider_view_displays_one_image_on_each_side_of_the_divider(open_mixed_case):
    page = open_mixed_case("lit/tinted")
    get_button(page, "Slider").click()
    (canvas,) = get_canvases(page, 1)

    def read_blue_channel():
        return [read_pixel_color(canvas, x, 30)[2] for x in (5, 25, 40, 60)]

    assert read_blue_channel() == [90, 90, 120, 120]
    canvas.drag_to(
        canvas, source_position=get_canvas_position(canvas, 32, 10), target_position=get_canvas_position(canvas, 50, 10)
    )
    assert read_blue_channel() == [90, 90, 90, 120]
    press_keys(page, "[ " * 10)
    assert read_blue_channel() == [90, 120, 120, 120]


def test_blink_view_alternates_images_automatically_or_on_key_press(open_mixed_case):
    page = open_mixed_case("lit/changed")
    get_canvases(page, 4)
    press_keys(page, "3")
    for inactive_label in ("Golden", "CPU"):
        expect(page.locator(".caption.inactive b")).to_have_text(inactive_label)
    colors_by_label = {}
    for _ in range(2):
        press_keys(page, "f")
        color = read_pixel_color(get_canvases(page, 1)[0], *IN_PATCH)
        colors_by_label[page.locator(".caption:not(.inactive) b").inner_text()] = color
    assert colors_by_label == {"Golden": BEFORE, "CPU": AFTER}


def test_zoom_is_synchronized_across_viewports_and_arrow_keys_move_the_cursor(open_mixed_case):
    page = open_mixed_case("lit/tinted")
    golden, cpu, *_ = get_canvases(page, 4)
    corner = {"x": 12, "y": 12}
    assert read_canvas_color(golden, corner)[0] < 10

    golden.click(position=get_canvas_position(golden, 50, 40))
    for _ in range(4):
        page.mouse.wheel(0, -100)
    expect(page.locator(".viewport.zoomed")).to_be_visible()
    assert read_pixel_values(page)["Pixel"][0] == "50, 40"
    red, green, _ = read_canvas_color(golden, corner)
    assert red > 20
    assert read_canvas_color(cpu, corner) == [red, green, 120]

    press_keys(page, "ArrowRight Shift+ArrowUp")
    assert read_pixel_values(page)["Golden"] == ["102", "90", "90"]
    press_keys(page, "0")
    assert read_canvas_color(golden, corner)[0] < 10


def test_viewer_navigates_to_worst_pixel_region_and_probe(open_mixed_case):
    page = open_mixed_case("lit/changed")
    cpu = get_canvases(page, 4)[1]
    press_keys(page, "n")
    expect(get_button(page, "1 of 1")).to_be_visible()
    box = cpu.bounding_box()
    assert read_canvas_color(cpu, {"x": box["width"] * 0.35, "y": box["height"] * 0.45}) == AFTER
    press_keys(page, "w")
    assert read_pixel_values(page)["Pixel"][0] == "40, 20"

    page.get_by_title("probed").click()
    expect(page.locator(".probes .value")).to_have_text("0.251  0.365  NaN")
    assert read_pixel_values(page)["Pixel"][0] == "32, 31"
    get_canvases(page, 3)[0].hover(position={"x": 20, "y": 20})
    get_button(page, "uv 0.5, 0.5").click()
    assert read_pixel_values(page)["Pixel"][0] == "32, 31"
    expect(page.locator(".viewport.zoomed")).to_be_visible()


def test_only_ssim_map_dilates_changed_region_by_window_radius(open_report):
    page = open_report(create_mixed_run())
    get_canvases(page, 4)
    adjacent_pixel = PATCH.x - 3, PATCH.y
    press_keys(page, "b 4")
    assert is_dimmed(read_pixel_color(get_canvases(page, 1)[0], *adjacent_pixel))
    press_keys(page, "5")
    assert not is_dimmed(read_pixel_color(get_canvases(page, 1)[0], *adjacent_pixel))
    assert is_dimmed(read_pixel_color(get_canvases(page, 1)[0], PATCH.x - 4, PATCH.y))


def test_bounding_box_surrounds_changed_region(open_report):
    page = open_report(create_mixed_run())
    golden = get_canvases(page, 4)[0]

    def has_box(x, direction):
        start = get_canvas_position(golden, x, PATCH.y)
        outward = (start | {"x": start["x"] + direction * step} for step in range(2, 8))
        return [53, 224, 255] in (read_canvas_color(golden, position) for position in outward)

    assert has_box(PATCH.x, -1) and has_box(PATCH.x + PATCH.width - 1, 1)
    get_button(page, "Boxes").click()
    assert not has_box(PATCH.x, -1)
    expect(get_button(page, "Boxes")).to_be_focused()


def test_alpha_and_float_pixel_values_are_exact(open_report):
    translucent_image = np.dstack([create_gradient(), np.full((64, 64), 3, np.uint8)])
    hdr_image = np.full((64, 64, 4), 2.5, np.float32)
    alpha = create_compared_case("alpha", translucent_image, apply_patch(translucent_image, (7, 8, 9, 200)))
    page = open_report(
        create_run(
            alpha, create_compared_case("float", hdr_image, apply_patch(hdr_image, (np.nan, -1e-3, np.inf, 2.5)))
        )
    )
    golden = get_canvases(page, 4)[0]
    golden.hover(position=get_canvas_position(golden, *IN_PATCH))
    assert read_pixel_values(page)["Golden"] == ["82", "60", "90", "3"]
    assert read_pixel_values(page)["CPU"] == ["7", "8", "9", "200"]
    page.get_by_label("Channel").select_option("A")
    assert read_pixel_color(get_canvases(page, 4)[1], *IN_PATCH) == [200] * 3

    page.get_by_title("float").click()
    expect(page.locator(".detail h2")).to_have_text("float")
    assert read_pixel_values(page)["Golden"] == ["2.5"] * 4
    assert read_pixel_values(page)["CPU"] == ["NaN", "-0.001", "inf", "2.5"]


def test_float_labels_fit_their_pixels(open_report):
    image = np.full((64, 64, 4), -1.2345679e-6, np.float32)
    page = open_report(create_run(create_compared_case("float", image, apply_patch(image, 1000.149))))
    page.evaluate(
        """() => {
            window.labelWidths = {};
            CanvasRenderingContext2D.prototype.fillText = function (text) {
                labelWidths[text] = this.measureText(text).width;
            };
        }"""
    )
    press_keys(page, "w")
    expect(page.locator(".zoom")).to_have_text("8400%")
    widths = page.evaluate("labelWidths")
    assert {"-1.2345679e-6", "1000.149"} <= widths.keys()
    assert max(widths.values()) < 84 - 4


def test_gamma_chunk_does_not_change_displayed_colors(open_report):
    golden = golden_format.encode_png(create_gradient(), ((b"gAMA", struct.pack(">I", 100_000)),))
    page = open_report(
        create_run(replace(create_compared_case("gamma", create_gradient(), create_gradient()), golden=golden)),
        "#case=gamma",
    )
    assert read_pixel_color(get_canvases(page, 1)[0], *IN_PATCH) == BEFORE
    thumbnail = page.locator(".row img")
    assert read_canvas_color(thumbnail, dict(zip("xy", IN_PATCH, strict=True))) == BEFORE


def test_unstable_pixels_have_distinct_color(open_report):
    case = create_compared_case("noisy", create_gradient(), create_gradient(), apply_patch(create_gradient()))
    pixel_statuses = np.zeros((64, 64), np.uint8)
    pixel_statuses[50:] = comparison.PixelStatus.UNSTABLE
    case.backends["gpu"].marks = golden_format.encode_png(pixel_statuses)
    page = open_report(create_run(case))
    red, green, blue = read_pixel_color(get_canvases(page, 4)[3], 10, 55)
    assert blue > green > red
    expect(page.locator(".legend-item").first).to_have_text("unstable")


def test_inapplicable_modes_are_hidden_for_size_mismatch_or_single_image(open_report):
    page = open_report(
        create_run(
            create_compared_case("resized", create_gradient(32), create_gradient()),
            samples.create_missing_case("without"),
        )
    )
    expect(page.locator(".caption .note")).to_have_text(["32 \u00d7 32", "64 \u00d7 64", "64 \u00d7 64"])
    expect(page.get_by_role("group", name="Mode").get_by_role("button")).to_have_text(
        ["Side by side", "Slider", "Blink"]
    )
    press_keys(page, "4 5 n w 2 j")
    expect(page.locator("figcaption b")).to_have_text(["CPU"])
    press_keys(page, "s f w n c")
    assert read_pixel_color(get_canvases(page, 1)[0], 10, 50) == [20] * 3


def test_viewer_displays_notice_for_downscaled_images(open_report, monkeypatch):
    monkeypatch.setattr(images, "FAILURE_BUDGET", 0)
    noise = np.random.default_rng(1).integers(0, 256, (256, 256, 3), np.uint8)
    page = open_report(create_run(create_compared_case("large", noise, apply_patch(noise))))
    expect(page.locator(".viewer")).to_contain_text("these images are downscaled")
    expect(page.locator("figcaption b")).to_have_text(["Golden", "CPU", "GPU"])
    assert read_pixel_values(page) == {}
