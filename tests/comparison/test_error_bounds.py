"""The GPU comparison on rendered frames: conformant drivers pass, and faults injected into the GPU's render fail."""

from functools import partial
from random import Random

import numpy as np
import PIL.Image
import pytest

from benchmarks import calibration_faults as faults
from shaderproof import comparison
from shaderproof.comparison import compare_image_sources
from shaderproof.comparison.error_bounds import ErrorBoundsEstimator
from shaderproof.comparison.geometry_check import build_geometry_check_frame
from shaderproof.comparison.perturbation import (
    PerturbableFrame,
    Perturbation,
    create_perturbations,
    create_precision_perturbation,
    create_rounding_perturbation,
)
from shaderproof.comparison.prediction import predict_gpu_difference
from shaderproof.config.case import load_single_case
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import find_project
from shaderproof.diagnostics import ShaderproofError
from shaderproof.runner.rendering import plan_case, render_frame, render_plan

SHADER = """Shader "Test" { Properties { _MainTex ("", 2D) = "white" {} } SubShader { Pass { %s
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#include "UnityCG.cginc"
sampler2D _MainTex;
float hash(float2 p) {
    return frac(sin(dot(p, float2(12.9898, 78.233))) * 43758.5453);
}
v2f_img vert(appdata_img v) {
    v2f_img o = vert_img(v);
    %s
    return o;
}
float4 frag(v2f_img i) : SV_Target {
    float2 uv = i.uv * 1.1;
    float4 color = %s;
    return color * 0.9 + 0.01;
}
ENDCG } } }"""
HALF_NOISE = "i.uv.x < 0.5 ? hash(uv) : uv.xyxy"
TEXTURED = "float4(tex2D(_MainTex, uv).rgb, 0.7)"


class RenderedScene:
    def __init__(self, directory, color, state="", vertex="", **keys):
        (directory / "test.shader").write_text(SHADER % (state, vertex, color))
        keys = {"size": [96, 96], "mesh": "screen", "properties": {"_MainTex": "builtin:uv-grid"}} | keys
        self.plan = plan_case(
            load_single_case(directory / "test.shader", [Layer(keys, directory)], find_project(directory))
        )
        self.render = partial(render_frame, backend="cpu")
        self.image = self.render(self.plan.frame)
        self.estimator = ErrorBoundsEstimator(self.plan.frame, self.image, self.render)

    def compare_gpu_image(self, gpu_image, driver=None):
        return comparison.compare_backends(
            self.image, gpu_image, comparison.ComparisonSettings(), self.plan.frame, self.render, driver or self.render
        )

    def render_reassociated(self):
        """Render with reassociated arithmetic, to simulate a driver whose compiler rounds differently."""
        return self.render(faults.reassociate_arithmetic(self.plan.frame))


@pytest.fixture
def render_scene(tmp_path):
    return partial(RenderedScene, tmp_path)


def test_zero_perturbation_reproduces_the_reference_image(render_scene):
    for keys in ({}, {"mesh": "sphere", "color_space": "linear"}):
        scene = render_scene(
            f"{TEXTURED} * hash(uv) / pow(uv.x + 1, 2.2) + tex2Dgrad(_MainTex, uv, 0.01, 0.02)", **keys
        )
        assert np.array_equal(scene.estimator.render_perturbed_frame(Perturbation()), scene.image)


@pytest.mark.parametrize(
    ("color", "is_rejected"), [(TEXTURED, False), (HALF_NOISE, False), ("frac(1 / uv.x * 1e4)", True)]
)
def test_prediction_rejects_a_frame_whose_error_bounds_do_not_converge(render_scene, color, is_rejected):
    scene = render_scene(color, mesh="quad", size=[128, 128])
    reason = predict_gpu_difference(scene.image, comparison.ComparisonSettings(), scene.plan.frame, scene.render)
    assert (reason is not None) == is_rejected


def test_matching_images_require_no_additional_render(render_scene):
    scene = render_scene(TEXTURED)
    assert comparison.compare_backends(
        scene.image, scene.image ^ 1, comparison.ComparisonSettings(), scene.plan.frame, pytest.fail, pytest.fail
    )


@pytest.mark.parametrize(
    "color",
    [
        TEXTURED,
        "pow(saturate(sin(uv.x * 9)), 128)",
        "frac(fmod((floor(uv.x * 90) * 34 + 1) * floor(uv.y * 200), 256) / 41)",  # large integers are exact
    ],
)
def test_well_conditioned_arithmetic_has_no_unstable_pixels(render_scene, color):
    assert (
        render_scene(color, mesh="sphere").estimator.widen_bounds(create_perturbations(range(8))).unstable.mean()
        < 0.005
    )


@pytest.mark.parametrize("format_", ["rgb", "float"])
def test_unstable_pixels_are_excluded_and_report_fraction_and_source_line(render_scene, format_):
    scene = render_scene(HALF_NOISE, format=format_)
    noise = scene.image.copy()
    noise[:, :48] = noise[::-1, :48]
    result = scene.compare_gpu_image(noise)
    assert result.passed
    assert result.instability.fraction == pytest.approx(0.5, abs=0.03)
    assert (result.instability.line, result.instability.text[:15]) == (8, "return frac(sin")
    (note,) = result.notes
    assert "% of the pixels" in note and "test.shader:8" in note
    assert (result.pixel_statuses[:, 2:46] == comparison.PixelStatus.UNSTABLE).mean() > 0.97
    assert not comparison.compare_with_golden(scene.image, noise)


def test_stable_pixels_adjacent_to_unstable_pixels_are_compared(render_scene):
    scene = render_scene(HALF_NOISE)
    gpu_image = scene.image.copy()
    gpu_image[:, :48] = gpu_image[::-1, :48]
    gpu_image[40:42, 70:72] = 255
    assert scene.compare_gpu_image(gpu_image).regions == (comparison.DifferenceRegion(70, 40, 2, 2, 4),)


@pytest.mark.parametrize(
    ("pixels", "error", "is_tolerated"),
    [
        ([(10, 48)], 60, True),
        ([(10, 48)], 150, False),  # more than the edge's contrast
        ([(10, 60)], 60, False),  # not on the edge
        ([(10, 48), (20, 48)], 60, False),  # more than one in 20,000
    ],
)
def test_isolated_pixel_on_an_edge_is_tolerated_as_a_tie(render_scene, pixels, error, is_tolerated):
    scene = render_scene("i.uv.x < 0.5 ? 0.05 : 0.4")
    gpu_image = scene.image.copy()
    for pixel in pixels:
        gpu_image[pixel] += error
    assert scene.compare_gpu_image(gpu_image).passed == is_tolerated


def test_smooth_noise_with_a_threshold_passes_on_simulated_drivers(render_scene):
    # A blob appears only if its cell's hash is in the top 3%, so most renders have no blob that is new.
    scene = render_scene("hash(floor(uv * 3)) - 0.1 * length(frac(uv * 3) - 0.5) > 0.97")
    frame = PerturbableFrame(scene.plan.frame)
    images = [scene.render(frame.apply_perturbation(create_rounding_perturbation(seed))) for seed in range(506, 510)]
    assert any((image != scene.image).any() for image in images)
    assert [scene.compare_gpu_image(image).reasons for image in images] == [()] * len(images)


def test_mostly_unstable_foreground_is_reported_as_inconclusive(render_scene):
    scene = render_scene("hash(uv)", mesh="sphere")
    result = scene.compare_gpu_image(scene.image[::-1])
    assert result.instability.fraction < 0.5
    assert "inconclusive" in result.notes[-1]


@pytest.mark.parametrize(
    "color",
    [
        "hash(uv)",
        "hash(floor(uv * 3))",
        "float4(hash(_ScreenParams.xy), hash(_ScreenParams.zw), 0.5, 1)",
        "float4(hash(uv), hash(uv + 1), hash(uv + 2), 1)",
    ],
)
def test_missing_noise_pattern_fails_the_mean_color_check(render_scene, color):
    scene = render_scene(color, mesh="sphere")
    result = scene.compare_gpu_image(faults.drop_draw(scene.plan.frame, scene.render, Random(0)))
    assert result.reasons[-1].startswith("mean color error of unstable pixels")


def test_unstable_corner_does_not_change_the_background_of_the_mean_color_check(render_scene):
    """Two stable corners are white and one is black, and the fourth is in noise that is mostly white."""
    scene = render_scene("i.uv.x < 0.5 && i.uv.y > 0.5 ? hash(uv) > 0.125 : i.uv.x > 0.5")
    unstable = scene.estimator.widen_bounds(create_perturbations(range(8))).unstable
    assert unstable[0, 0]
    for corner_color in (scene.image[-1, 0], scene.image[-1, -1]):
        gpu_image = scene.image.copy()
        gpu_image[0, 0] = corner_color
        assert scene.estimator.measure_mean_color_error(gpu_image, unstable).passed


def test_dependence_on_filter_precision_is_reported_as_inconclusive(render_scene, tmp_path):
    PIL.Image.new("L", (4, 4), 128).save(tmp_path / "gray.png")
    scene = render_scene("tex2D(_MainTex, uv).r > 0.5", mesh="sphere", properties={"_MainTex": "gray.png"})
    result = scene.compare_gpu_image(np.where(scene.image > 200, 3, scene.image))
    assert result.passed
    assert "inconclusive" in result.notes[-1]


def test_failed_perturbed_renders_do_not_widen_error_bounds(render_scene):
    def raise_loop_error(frame):
        raise ShaderproofError("this loop does not end")

    scene = render_scene(TEXTURED)
    assert not comparison.compare_backends(
        scene.image, ~scene.image, comparison.ComparisonSettings(), scene.plan.frame, raise_loop_error, pytest.fail
    )


@pytest.mark.gpu
@pytest.mark.parametrize("mesh", ["screen", "sphere"])
@pytest.mark.parametrize(
    "color",
    [TEXTURED, HALF_NOISE, "hash(floor(uv * 8))", "hash(floor(uv * 40)) > 0.97", "fmod(floor(uv.x * 30), 3) / 2"],
)
def test_conformant_driver_passes_gpu_comparison(render_scene, mesh, color):
    scene = render_scene(color, mesh=mesh)
    assert scene.compare_gpu_image(render_plan(scene.plan, "gpu"), partial(render_frame, backend="gpu")).reasons == ()


@pytest.mark.parametrize("tiling", [2.1, 2.3, 3, 3.5])
def test_incorrect_mip_level_fails_comparison_unless_the_level_is_ambiguous(render_scene, tiling):
    def render_with_bias(bias):
        return render_scene(f"tex2Dbias(_MainTex, float4(i.uv * {tiling}, 0, {bias}))", size=[128, 128])

    passed = [render_with_bias(0).compare_gpu_image(render_with_bias(bias).image).passed for bias in (-1, 1)]
    assert passed == [tiling == 3, False]  # at 3 the level is 2.58, which a driver may round either way


@pytest.mark.parametrize("fault_name", faults.FAULTS["gpu"])
def test_injected_gpu_fault_fails_comparison(render_scene, backend, fault_name):
    scene = render_scene(TEXTURED, "Blend SrcAlpha OneMinusSrcAlpha", mesh="sphere", color_space="linear")
    render = partial(render_frame, backend=backend)
    assert scene.compare_gpu_image(render(scene.plan.frame))
    for seed in range(3):
        gpu_image = faults.FAULTS["gpu"][fault_name](scene.plan.frame, render, Random(seed))
        assert scene.compare_gpu_image(gpu_image).passed == np.array_equal(gpu_image, render(scene.plan.frame))


def test_cpu_mode_accepts_reassociated_arithmetic_and_rejects_a_shifted_texture(render_scene):
    scene = render_scene(f"{TEXTURED} * uv.x * 1.3 / (uv.y + 0.7 + uv.x)", mesh="sphere")
    assert comparison.compare_with_golden(scene.image, scene.render_reassociated())
    assert not comparison.compare_with_golden(
        scene.image, faults.shift_texture(scene.plan.frame, scene.render, Random(0))
    )


def create_perturbed_driver(scene):
    return lambda frame: scene.render(PerturbableFrame(frame).apply_perturbation(create_rounding_perturbation(1000)))


@pytest.mark.parametrize("fault_name", ["flipped image", "wrong culling"])
def test_geometry_check_detects_a_fault_masked_by_noise(render_scene, backend, fault_name):
    scene = render_scene("hash(uv)", mesh="sphere")
    driver = faults.create_faulty_backend(partial(render_frame, backend=backend), faults.FAULTS["gpu"][fault_name], 0)
    gpu_image = driver(scene.plan.frame)
    assert scene.compare_gpu_image(gpu_image), "the noise alone must not reveal the fault"
    result = scene.compare_gpu_image(gpu_image, driver)
    assert not result
    assert result.reasons[0].startswith("the geometry check failed")
    assert "steady_stray_percent" in [metric.key for metric in result.measures if not metric.passed]
    assert result.regions[0].pixels > 1000
    assert np.array_equal(result.actual, gpu_image)


@pytest.mark.parametrize(
    "fault_name", ["flipped image", "wrong culling", "wrong blend factor", "sRGB missing", "draw dropped"]
)
def test_geometry_check_detects_each_pipeline_state_fault(render_scene, fault_name):
    scene = render_scene("hash(uv)", "Blend SrcAlpha OneMinusSrcAlpha", mesh="sphere", color_space="linear")
    frame = build_geometry_check_frame(scene.plan.frame)
    gpu_image = faults.FAULTS["gpu"][fault_name](frame, scene.render, Random(0))
    assert not compare_image_sources(scene.render(frame), gpu_image, gate="gpu")


def test_geometry_check_tolerates_a_one_pixel_crack(render_scene):
    scene = render_scene("hash(uv)")

    def render_with_crack(frame):
        gpu_image = create_perturbed_driver(scene)(frame).copy()
        gpu_image[30, 40] = 0
        return gpu_image

    assert scene.compare_gpu_image(render_with_crack(scene.plan.frame), render_with_crack)


def test_geometry_check_includes_the_input_of_an_image_effect(render_scene):
    scene = render_scene("tex2D(_MainTex, i.uv) * hash(uv)", mesh="sphere", effects=[{"shader": "test.shader"}])
    frame = build_geometry_check_frame(scene.plan.frame)
    without_sphere = faults.replace_draws(frame, lambda draw: None, frame.draws[0])
    assert not compare_image_sources(scene.render(frame), scene.render(without_sphere), gate="gpu")


@pytest.mark.parametrize("change", ["o.uv = hash(v.texcoord);", "o.pos.xy += 0.2 * hash(v.texcoord);"])
def test_hash_in_vertex_shader_causes_no_false_positive(render_scene, backend, change):
    scene = render_scene("hash(uv)", "Cull Off", change, mesh="sphere")
    driver = create_perturbed_driver(scene) if backend == "cpu" else partial(render_frame, backend="gpu")
    assert scene.compare_gpu_image(driver(scene.plan.frame), driver).reasons == ()


def test_geometry_check_is_skipped_for_unstable_geometry(render_scene):
    scene = render_scene("hash(uv)", "", "o.pos.x += 0.2 * hash(_ScreenParams.xy);", mesh="sphere")
    driver = create_perturbed_driver(scene)
    assert scene.compare_gpu_image(driver(scene.plan.frame), lambda frame: np.roll(driver(frame), 12, axis=1))


def test_geometry_check_is_independent_of_unstable_varyings(render_scene):
    scene = render_scene("uv.xyxy", "", "o.uv = hash(v.texcoord);", mesh="sphere")
    driver, frame = create_perturbed_driver(scene), build_geometry_check_frame(scene.plan.frame)
    assert not compare_image_sources(scene.image, driver(scene.plan.frame), gate="gpu")
    assert compare_image_sources(scene.render(frame), driver(frame), gate="gpu")


def test_geometry_check_runs_only_if_pixels_are_unchecked(render_scene):
    scene = render_scene("tex2Dbias(_MainTex, float4(i.uv * 3, 0, 0))", size=[128, 128])
    gpu_image = scene.render(PerturbableFrame(scene.plan.frame).apply_perturbation(create_precision_perturbation(0)))
    assert not compare_image_sources(scene.image, gpu_image, gate="gpu")
    assert scene.compare_gpu_image(gpu_image, pytest.fail)


@pytest.mark.parametrize("sample_count", [2, 4, 8])
def test_multisampled_image_passes_gpu_comparison(render_scene, sample_count):
    scene = render_scene(TEXTURED, mesh="cube", rotation=[20, 30, 10], msaa=sample_count)
    assert scene.compare_gpu_image(render_plan(scene.plan, "gpu"), partial(render_frame, backend="gpu")).reasons == ()
