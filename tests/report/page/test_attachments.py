"""The HTML report embeds the run's PNG bytes, deduplicated and within a byte budget."""

import base64
import io
import json
import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from report.samples import apply_patch, create_compared_case, create_gradient, create_grouped_run, create_run
from shaderproof.report.page import images, write_page
from shaderproof.report.page.attachments import encode_script_json


def render_page(run, **options):
    file = io.BytesIO()
    write_page(run, file, **options)
    return file.getvalue()


def extract_images(page, kind):
    return [base64.b64decode(text) for text in re.findall(rb">data:image/%b;base64,([^<]*)<" % kind, page)]


def create_noise(seed):
    return np.random.default_rng(seed).integers(0, 256, (160, 160, 3), np.uint8)


def test_png_bytes_are_reused_and_deduplicated():
    changed = create_compared_case("changed", create_gradient(), apply_patch(create_gradient()))
    cpu = changed.backends["cpu"]
    page = render_page(
        create_run(
            changed, replace(changed, id="again"), create_compared_case("same", create_gradient(), create_gradient())
        )
    )
    assert extract_images(page, b"png") == [changed.golden, cpu.image, cpu.ssim_map, cpu.marks]


def test_gallery_over_size_budget_downscales_passing_images_first(monkeypatch):
    passing = [create_compared_case(f"a{seed}", create_noise(seed), create_noise(seed)) for seed in range(4)]
    failing = create_compared_case("z", create_noise(9), apply_patch(create_noise(9)))
    monkeypatch.setattr(images, "GALLERY_BUDGET", 3.5 * len(failing.golden))
    page = render_page(create_run(*passing, failing))
    full = extract_images(page, b"png")
    assert (full[0], full[-1]) == (failing.golden, passing[0].golden)
    assert [len(jpeg) < len(failing.golden) / 10 for jpeg in extract_images(page, b"jpeg")] == [True] * 3


def test_review_page_never_downscales_images_of_failed_cases(monkeypatch):
    monkeypatch.setattr(images, "FAILURE_BUDGET", 0)
    run = create_run(create_compared_case("changed", create_noise(0), apply_patch(create_noise(0))))
    assert not extract_images(render_page(run), b"png")
    assert not extract_images(render_page(run, review=True), b"jpeg")


def test_corrupt_golden_is_omitted_from_page():
    case = replace(
        create_compared_case("broken", create_gradient(), create_gradient()),
        golden=b"version https://git-lfs.github.com/spec/v1",
    )
    assert not extract_images(render_page(create_run(case)), b"png")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["</script>", "<!--", "\\", "u003c", '"', "\0", "\r"]) | st.text(max_size=3)))
def test_embedded_json_cannot_close_its_script_element(fragments):
    text = "".join(fragments)
    embedded = encode_script_json({text: text})
    assert not set(embedded) & set(b"<\0\r")
    assert json.loads(embedded) == {text: text}


def test_causes_precede_all_images():
    attachments = render_page(create_grouped_run()).partition(b"<div hidden>")[2]
    assert attachments.index(b'"path":"Materials/Granite.mat"') < attachments.index(b"data:image/png")
