"""A tour of the report and of a review, in each installed browser."""

import numpy as np
from msgspec.structs import replace

from projects import read_files
from report import samples
from report.browser_helpers import press_keys
from report.samples import MARKUP, apply_patch, create_compared_case, create_gradient
from shaderproof import report
from shaderproof.analysis.results import Finding
from shaderproof.runner.golden_format import encode_png
from shaderproof.runner.results import Verdict

READ_TEXTS_SCRIPT = """async ([selector, expected]) => {
    const readText = (node) => node.innerText.replace(/\\s+/g, " ");
    const readTexts = () => [...document.querySelectorAll(selector)].map(readText);
    const deadline = performance.now() + 20000;
    while (readTexts().join() !== expected.join() && performance.now() < deadline) {
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return readTexts();
}"""

READ_CENTER_COLORS_SCRIPT = """() => [...document.querySelectorAll(".viewport canvas")].slice(0, 3).map((canvas) =>
    [...canvas.getContext("2d").getImageData(canvas.width / 2 - 20, canvas.height / 2 - 20, 1, 1).data.slice(0, 3)]
)"""


def expect_texts(page, selector, *expected):
    """Waits until the elements that match `selector` have the `expected` texts."""
    assert page.evaluate(READ_TEXTS_SCRIPT, [selector, expected]) == list(expected)


def create_tour_run():
    image, hdr_image = create_gradient(), np.full((64, 64, 4), 1000.123, np.float32)
    finding = Finding(
        kind="nan", text=MARKUP, file="a.shader", line=7, operands=(), pixels=6, pixel=(41, 20), box=(40, 20, 3, 2)
    )
    undefined = replace(
        create_compared_case("undefined", image, image),
        verdict=Verdict.SANITIZER,
        findings=[finding],
        masks=[encode_png(apply_patch(image * 0, 255))],
    )
    return samples.create_run(
        create_compared_case("float", hdr_image, apply_patch(hdr_image, (1000.149, 1e-7, 3e20, 1000.123))),
        create_compared_case("driver", image, image, apply_patch(image, (1, 2, 3))),
        undefined,
        samples.create_case("crash", Verdict.CRASHED, reasons=[f"the process exited with status 70:\n{MARKUP}"]),
    )


def test_report_displays_float_values_gpu_difference_sanitizer_finding_and_crash(any_page, tmp_path):
    page = any_page
    page.goto(report.write_reports(create_tour_run(), tmp_path).as_uri())
    expect_texts(page, ".pixel-value .channel0", "1000.123", "1000.149", "1000.149", "+0.026")
    expect_texts(page, ".pixel-value .channel1", "1000.123", "1e-7", "1e-7", "-1000")

    press_keys(page, "ArrowDown w")
    expect_texts(page, ".metrics h3", "CPU against golden matches", "GPU against CPU differs")
    expect_texts(page, ".zoom", "4800%")
    x, y = map(int, page.evaluate("() => document.querySelector('.position').childNodes[1].data").split(","))
    assert page.evaluate(READ_CENTER_COLORS_SCRIPT) == [[2 * x, 3 * y, 90], [2 * x, 3 * y, 90], [1, 2, 3]]

    press_keys(page, "j")
    expect_texts(page, ".finding p", f"nan {MARKUP}", "a.shader:7 · 6 pixels, such as 41,20")
    page.click(".finding .link")
    expect_texts(page, ".position", "Pixel 41, 20 uv 0.648, 0.680")

    press_keys(page, "j")
    expect_texts(page, ".reasons pre", f"the process exited with status 70: {MARKUP}")
    page.set_viewport_size({"width": 390, "height": 800})
    page.go_back()
    expect_texts(page, ".pager p", "3 of 4")
    expect_texts(page, ".detail h2", "undefined")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 390


def test_bulk_decisions_are_undone_after_reload(any_page, start_server, root):
    page, server = any_page, start_server(samples.create_grouped_run())
    before = read_files(root)
    page.goto(server.url)
    expect_texts(page, ".progress b", "0 accepted, 0 rejected, 8 remaining")
    press_keys(page, "Shift+A Shift+ArrowDown r")
    expect_texts(page, ".progress b", "5 accepted, 2 rejected, 1 remaining")
    assert len(read_files(root).items() - before.items()) == 5

    page.reload()
    expect_texts(page, ".progress b", "5 accepted, 2 rejected, 1 remaining")
    press_keys(page, "u u")
    expect_texts(page, ".progress b", "0 accepted, 0 rejected, 8 remaining")
    assert read_files(root) == before
    page.click(".finish")
    expect_texts(page, "dialog p", "8 cases without a decision will still fail.")
    press_keys(page, "Escape")
