"""Tests Direct3D's conventions against closed forms, and that portable shaders render the same image on both APIs."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

import shaderproof
from rendering import evaluate_expression, render_shader
from shaderproof import comparison as gate
from shaderproof import unity
from shaderproof.config.scene_importer import import_scene
from shaderproof.config.scene_schema import SceneConfig
from shaderproof.config.settings import find_project
from shaderproof.runner.case_runner import load_entry
from shaderproof.runner.discovery import discover_entries
from shaderproof.runner.rendering import render_plan
from shaderproof.unity.pipelines import draw_builder
from shaderproof.unity.pipelines.texture_binder import apply_sampler_emulation

PROJECT = find_project(Path(__file__).parents[3])
NOT_PORTABLE = ("language/interpolation", "portability/depth_tint", "unlit/fog")
NEAR, FAR = 0.5, 10
CAMERA = {"position": [0, 0, -2], "near": NEAR, "far": FAR}
CLIP_SPACE_SHADER = """Shader "Direct" {{ SubShader {{ Pass {{ Cull Off
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
{pragma}
float4 vert(float2 uv : TEXCOORD0, out float v : TEXCOORD0) : SV_Position
{{ v = uv.y; return float4(uv * 2 - 1, {z}, 1); }}
float4 frag(float v : TEXCOORD0) : SV_Target {{ return float4(v, 1, 1, 1); }}
ENDCG
}} }} }}"""


def render_clip_space_quad(api, z=0.5, pragma="", backend="cpu"):
    """Render a quad whose vertex shader writes clip-space positions with the depth `z`, without a projection."""
    config = {"mesh": "quad", "size": [2, 2], "format": "float", "background": [0, 0, 0], "api": api}
    return render_shader(CLIP_SPACE_SHADER.format(z=z, pragma=pragma), backend, **config)


@pytest.mark.parametrize(
    "entry",
    [entry for entry in discover_entries(PROJECT) if not entry.id.startswith(NOT_PORTABLE)][::4],
    ids=lambda entry: entry.id,
)
def test_portable_case_matches_its_golden_on_direct3d(entry, monkeypatch):
    """Mip levels are selected with OpenGL's formula, because Direct3D's differs for every shader."""

    def apply_opengl_samplers(program, textures, anisotropy_range, _api):
        return apply_sampler_emulation(program, textures, anisotropy_range, "glcore")

    monkeypatch.setattr(draw_builder, "apply_sampler_emulation", apply_opengl_samplers)
    config = load_entry(PROJECT, entry).config
    expected = gate.read_image(PROJECT.root / entry.golden)
    comparison = gate.compare_image_sources(
        expected, render_plan(unity.plan_frame(import_scene(replace(config, api="d3d11"))), "cpu")
    )
    assert comparison.passed, comparison.reasons


def test_shader_without_reversed_z_support_renders_differently_on_direct3d():
    path = PROJECT.cases / "portability/depth_tint.case.toml"
    gl, d3d = (shaderproof.render(f"{path}::api={api}") for api in ("glcore", "d3d11"))
    assert shaderproof.compare(gl[:, 128:], d3d[:, 128:]).passed
    assert shaderproof.compare(gl[:, :128], d3d[:, :128]).ssim < 0.9


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("float4(SHADER_API_D3D11, UNITY_REVERSED_Z, UNITY_UV_STARTS_AT_TOP, UNITY_NEAR_CLIP_VALUE)", [1, 1, 1, 1]),
        ("_ProjectionParams", [-1, NEAR, FAR, 1 / FAR]),
        ("_ZBufferParams", [FAR / NEAR - 1, 1, 1 / NEAR - 1 / FAR, 1 / FAR]),
        ("UNITY_MATRIX_P[1]", [0, -(3**0.5), 0, 0]),
        ("UNITY_MATRIX_P[2]", [0, 0, NEAR / (FAR - NEAR), FAR * NEAR / (FAR - NEAR)]),
        ("UNITY_Z_0_FAR_FROM_CLIPSPACE(i.pos.z * i.pos.w)", (2 - NEAR) * FAR / (FAR - NEAR)),
        ("unity_CameraProjection[1]", [0, 3**0.5, 0, 0]),
        ("float4(i.pos.z, LinearEyeDepth(i.pos.z), i.pos.w, 0)", [NEAR * (FAR / 2 - 1) / (FAR - NEAR), 2, 2, 0]),
    ],
)
def test_macros_and_uniforms_match_direct3d_conventions(expression, expected, backend):
    assert_allclose(
        evaluate_expression(expression, backend, api="d3d11", mesh="quad", camera=CAMERA), expected, atol=1e-5
    )


def test_clip_depth_range_depends_on_api(backend):
    is_visible = {
        api: [bool(render_clip_space_quad(api, z, backend=backend)[0, 0, 1]) for z in (-1.1, -0.1, 0.1, 0.9, 1.1)]
        for api in ("glcore", "d3d11")
    }
    assert is_visible == {"glcore": [False, True, True, True, False], "d3d11": [False, False, True, True, False]}


def test_unprojected_geometry_is_flipped_vertically_on_direct3d(backend):
    assert_allclose(render_clip_space_quad("glcore", backend=backend)[:, 0, 0], [0.75, 0.25])
    assert_allclose(render_clip_space_quad("d3d11", backend=backend)[:, 0, 0], [0.25, 0.75])


def test_provoking_vertex_is_first_on_direct3d(tmp_path, backend):
    (mesh := tmp_path / "one.obj").write_text("v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    text = CLIP_SPACE_SHADER.format(z=0.5, pragma="").replace(
        "float2 uv : TEXCOORD0", "float2 uv : POSITION, uint n : SV_VertexID"
    )
    text = text.replace("v = uv.y", "v = n").replace("frag(float", "frag(nointerpolation float")
    config = {"mesh": mesh, "size": [1, 1], "format": "float"}
    first, _, last = (
        unity.plan_frame(import_scene(SceneConfig(shader="builtin:Unlit/Color", mesh=str(mesh))))
        .frame.draws[-1]
        .mesh.triangles[0]
    )
    assert [render_shader(text, backend, api=api, **config)[0, 0, 0] for api in ("glcore", "d3d11")] == [last, first]


@pytest.mark.parametrize(("api", "fog_depth"), [("glcore", (3 * 10 - 2 * 9) / 8), ("d3d11", (3 - 1) * 9 / 8)])
def test_fog_depth_is_the_clip_space_z_of_the_api(api, fog_depth):
    """With near n = 1, far f = 9 and distance d = 3, it is (d(f+n) - 2fn) / (f-n), or (d-n) f / (f-n) on Direct3D."""
    image = shaderproof.render(
        "builtin:Unlit/Color",
        mesh="quad",
        size=[1, 1],
        api=api,
        format="float",
        camera={"position": [0, 0, -3], "near": 1, "far": 9},
        fog={"mode": "linear", "color": [0, 0, 0], "start": 0, "end": 4},
    )
    assert_allclose(image[0, 0, :3], 1 - fog_depth / 4, atol=1e-5)


@pytest.mark.parametrize("pragma", ["only_renderers d3d11", "exclude_renderers glcore gles"])
def test_renderer_pragmas_restrict_the_graphics_api(pragma):
    assert render_clip_space_quad("d3d11", pragma=f"#pragma {pragma}")[0, 0, 1] == 1
    with pytest.raises(shaderproof.UnsupportedError, match='it allows api = "d3d11"'):
        render_clip_space_quad("glcore", pragma=f"#pragma {pragma}")
    with pytest.raises(shaderproof.UnsupportedError, match="other than d3d11"):
        render_clip_space_quad("d3d11", pragma="#pragma exclude_renderers d3d11")


def test_case_overrides_engine_uniform_without_conversion():
    actual = evaluate_expression("_ProjectionParams", api="d3d11", properties={"_ProjectionParams": [1, 2, 3, 4]})
    assert actual.tolist() == [1, 2, 3, 4]
