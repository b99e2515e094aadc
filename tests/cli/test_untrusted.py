"""A project's files cannot execute code, or cause writes outside the golden, report and cache directories."""

import json
import platform
import re
import subprocess
import sys

import numpy as np
import pytest

import shaderproof
from asset_files import FBX, build_gltf
from compiling import parse_source, render_source
from projects import RAMP, read_files, run_git
from rendering import render_fragment_shader
from shaderproof import ShaderproofError, frame, ir, jit
from shaderproof.backends.cpu import compiled_shader
from shaderproof.backends.opengl import writer
from shaderproof.jit import machine
from shaderproof.jit.routine import trace_module
from unity_projects import encode_image, format_builtin_reference, format_material

MARKER_CODE = "open('ran', 'w').close()"


# Code


def test_run_imports_no_project_modules_and_writes_only_output_directories(workspace):
    # Covers the workers and the model import process. `python -P` has the `sys.path` of the installed command.
    for name in ("sitecustomize", "conftest", "shaderproof", "numpy", "assimp_py", "yaml"):
        for directory in ("", "cases/"):
            workspace.write_file(f"{directory}{name}.py", MARKER_CODE)
    workspace.write_file("cases/a.fbx", FBX)
    workspace.write_file("cases/a.gltf", build_gltf())
    workspace.write_file("cases/a.mat", format_material(format_builtin_reference(10755)))
    matrix = '[matrix]\nmesh = ["a.fbx", "a.gltf"]\n[matrix.name]\n"../../../out" = {}'
    workspace.write_file("cases/a.case.toml", f'material = "a.mat"\nsize = [8, 8]\n{matrix}')
    before = read_files(workspace.root)
    for command in ("update", "check --backend cpu"):
        arguments = [sys.executable, "-P", "-m", "shaderproof", *command.split(), "-j", "1"]
        subprocess.run(arguments, check=True, timeout=120)
    after = read_files(workspace.root)
    assert before.items() <= after.items()
    assert {name.partition("/")[0] for name in after.keys() - before.keys()} == {"golden", "reports"}


def test_yaml_tag_is_not_executed(workspace):
    keys = f"m_Note: !!python/object/apply:builtins.exec [{json.dumps(MARKER_CODE)}]"
    shaderproof.render(
        workspace.write_file("a.mat", format_material(format_builtin_reference(10755), keys=keys)), size=[1, 1]
    )
    assert not (workspace.root / "ran").exists()


def test_postscript_image_is_rejected(workspace):
    """PostScript is rejected, because Pillow would pass it to Ghostscript."""
    image = workspace.write_file("a.png", encode_image(np.zeros((2, 2, 3)), "EPS"))
    with pytest.raises(ShaderproofError, match="not an image in a known format"):
        shaderproof.render("builtin:Unlit/Color", image=str(image))


def test_model_contents_cannot_select_another_assimp_importer(workspace):
    header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nelement face 1\n"
    mesh = workspace.write_file(
        "a.glb", header + "property list uchar int vertex_index\nend_header\n0\n1\n2\n3 0 1 2\n"
    )
    with pytest.raises(ShaderproofError, match="not binary glTF"):
        shaderproof.render("builtin:Unlit/Color", mesh=str(mesh))


def test_golden_is_never_unpickled(workspace):
    class MarkerPayload:
        def __reduce__(self):
            return exec, (MARKER_CODE,)

    np.save(workspace.root / "a.npy", np.array([MarkerPayload()]))
    workspace.write_case("a")
    workspace.write_file("golden/a.png", (workspace.root / "a.npy").read_bytes())
    assert workspace.run_check().exit_code and workspace.run_command("compare", "a.npy", "a.npy").exit_code
    assert not (workspace.root / "ran").exists()


def test_git_ignores_config_of_embedded_bare_repository(workspace, monkeypatch):
    # A commit cannot contain `.git`, but it can contain a directory with the layout of a bare repository.
    run_git("init")
    run_git("init", "--bare", "inner")
    workspace.write_file("inner/cases/a.case.toml", 'shader = "builtin:Unlit/Color"')
    workspace.write_file("inner/config", '[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = "echo > ran"')
    run_git("-C", "inner", "-c", "core.fsmonitor=", "commit", "--allow-empty", "-m", "first")
    monkeypatch.chdir("inner")
    assert "bare repository" in workspace.run_check("--changed", "HEAD").output
    assert not list(workspace.root.rglob("ran"))


# Symlinks


def test_symlinked_reports_directory_is_rejected(workspace):
    workspace.write_case("a")
    target = workspace.write_file("elsewhere/index.html", "mine")
    (workspace.root / "reports").symlink_to(target.parent, target_is_directory=True)
    assert "name that directory in the 'reports' setting" in workspace.run_check().output
    assert read_files(target.parent) == {"index.html": b"mine"}


@pytest.mark.parametrize("setting", ["linked", "linked/golden"])
def test_symlinked_golden_directory_is_read_only(workspace, setting):
    workspace.write_file("shaderproof.toml", f'golden = "{setting}"')
    deleted_case, _ = workspace.write_case("gone"), workspace.write_case("kept")
    workspace.run_command("update")
    link_target = (workspace.root / "linked").rename(workspace.root / "elsewhere")
    (workspace.root / "linked").symlink_to(link_target, target_is_directory=True)
    before = read_files(link_target)
    assert workspace.run_check().exit_code == 0
    for change in (deleted_case.unlink, lambda: workspace.write_case("new")):
        change()
        assert "name that directory in the 'golden' setting" in workspace.run_command("update", "--prune").output
    assert read_files(link_target) == before


def test_schemas_are_not_installed_through_symlink(workspace, tmp_path_factory):
    (workspace.root / ".shaderproof").symlink_to(
        link_target := tmp_path_factory.mktemp("other"), target_is_directory=True
    )
    assert "a symlink points outside" in workspace.run_command("schema", "--install").output
    assert not read_files(link_target)


def test_symlinked_output_file_is_neither_replaced_nor_followed(workspace):
    workspace.write_case("a")
    workspace.run_command("update")
    target = workspace.write_file("elsewhere/kept", workspace.read_goldens()["a.png"])
    before = target.read_bytes()
    for name in ("golden/a.png", "reports/index.html", "reports/results.json"):
        workspace.write_file(name, "").unlink()
        (workspace.root / name).symlink_to(target)
    workspace.write_file("cases/ramp.shader", RAMP.replace("_Color * ", "0.5 * "))
    assert (workspace.run_command("update").exit_code, workspace.run_check().exit_code) == (1, 2)
    assert target.read_bytes() == before
    assert (workspace.root / "golden/a.png").is_symlink() and (workspace.root / "reports/index.html").is_symlink()


# Generated code


def test_generated_glsl_and_machine_code_contain_no_shader_identifiers(monkeypatch, tmp_path):
    text = """
        struct Marker { float4 marker_p : SV_POSITION; float2 marker_uv : MARKER0; };
        Texture2D marker_t; SamplerState marker_s; float marker_u[2]; static const float marker_k[2] = { 1, 8191 };
        Marker vert(float4 marker_in : POSITION) { Marker o = { marker_in, marker_in.xy }; return o; }
        float4 main(Marker m) : SV_Target {
            float marker_a[2]; string marker_string = "marker";
            for (int marker_i = 0; marker_i < marker_u[0]; marker_i++) marker_a[marker_i] = marker_k[marker_i];
            return marker_t.Sample(marker_s, m.marker_uv) + marker_a[m.marker_uv.x] + marker_u[m.marker_uv.y];
        }"""
    module = parse_source(text)
    program = ir.link_program(
        module.lower_entry_point("vert", ir.ShaderStage.VERTEX)[0],
        module.lower_entry_point("main", ir.ShaderStage.FRAGMENT)[0],
    )
    compiled, compile_module = [], machine.compile_module
    monkeypatch.setitem(compiled_shader._MIN_PIXEL_COUNTS_WITH_LOOPS, jit.Tier.QUICK, 0)
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
    monkeypatch.setattr(
        machine,
        "compile_module",
        lambda code, fast_compile: compiled.append(code) or compile_module(code, fast_compile),
    )
    texture = frame.create_texture((np.zeros((1, 1, 1, 4), np.uint8),), frame.TextureFormat.RGBA8)
    render_source(text, textures={"marker_t": texture})
    for generated in ("".join(compiled), "".join(writer.write_glsl(program).values())):
        assert re.search(r"8191|\\f8\\ff\\45", generated, re.IGNORECASE) and "marker" not in generated.lower()


EXTREME_VALUES_HLSL = """
    float zero;
    float extreme(int n) {
        float values[8] = { 1 / zero, -1 / zero, sqrt(zero - 1), 3e38, -3e38, 2147483648.0, -2147483904.0, 65536.5 };
        return values[n & 7];
    }"""


def test_extreme_indices_do_not_access_array_out_of_bounds(backend):
    hlsl = """
        struct Item { float2x2 m[3]; float3 v; };
        float4 values[2];
        static const float table[3] = { 1, 2, 3 };
        float4 frag(v2f i) : SV_Target {
            int a = extreme(i.pos.x), b = extreme(i.pos.y) + i.pos.x;
            float before[2] = { 7, 7 }; Item items[3] = (Item[3])5; float after[2] = { 7, 7 };
            items[a].m[b][a][b] = items[b].v[a] = 6;
            return float4(items[b].m[a][b][a], values[a][b], table[b], before[b] + after[a]);
        }"""
    image = render_fragment_shader(EXTREME_VALUES_HLSL + hlsl, backend, properties={"values": [[8] * 4, [9] * 4]})
    for channel, allowed in enumerate(({5, 6}, {8, 9}, {1, 2, 3}, {14})):
        assert set(image[..., channel].ravel()) <= allowed


@pytest.mark.parametrize(("filter_", "wrap"), [("point", "mirror"), ("bilinear", "clamp"), ("trilinear", "repeat")])
def test_extreme_coordinates_do_not_access_texture_out_of_bounds(tmp_path, filter_, wrap):
    (texture_path := tmp_path / "a.png").write_bytes(encode_image(np.full((3, 3, 4), 51)))
    hlsl = """
        Texture2D a; Texture3D b; TextureCube c; Texture2DArray d; SamplerState samplera, samplerb, samplerc, samplerd;
        float4 frag(v2f i) : SV_Target {
            int2 n = i.pos.xy;
            float3 p = float3(extreme(n.x), extreme(n.y), extreme(n.x / 8));
            float level = extreme(n.y / 8);
            float4 sum = a.Sample(samplera, p.xy, int2(-8, 7)) + a.SampleGrad(samplera, p.xy, p.z, level);
            sum += b.SampleLevel(samplerb, p, level) + c.SampleBias(samplerc, p, level) + d.Sample(samplerd, p);
            return float4(sum.x, a.Gather(samplera, p.xy).x, a.Load(p).x, b.Load(float4(p, level)).x);
        }"""
    sampling = {"filter": filter_, "wrap": wrap}
    properties = {name: {"file": str(texture_path)} | sampling for name in "ac"}
    properties |= {name: {"layers": [str(texture_path)] * 2} | sampling for name in "bd"}
    image = render_fragment_shader(EXTREME_VALUES_HLSL + hlsl, size=[64, 64], properties=properties)
    assert np.allclose(image[..., :2], (1, 0.2)) and set(np.rint(image[..., 2:] * 255).ravel()) <= {0, 51}


@pytest.mark.parametrize("stream", ["Triangle", "Line", "Point"])
def test_extreme_positions_do_not_write_outside_render_target(stream):
    # Each of 512 geometry invocations emits hashed positions, and more vertices than its `maxvertexcount`.
    hlsl = f"""
        #pragma geometry geom
        [maxvertexcount(3)] void geom(triangle v2f verts[3], uint id : SV_PrimitiveID, inout {stream}Stream<v2f> to) {{
            for (uint n = 0; n < 9; n++) {{
                uint4 hash = (id * 9 + n) * uint4(2654435761u, 2246822519u, 3266489917u, 668265263u) >> 27;
                float4 far = float4(extreme(hash.x), extreme(hash.y), extreme(hash.z), extreme(hash.w));
                v2f corner = {{ hash < 8 ? far : hash / 8.0 - float4(2.5, 2.5, 2.5, 1.5), 0, 0 }};
                to.Append(corner);
            }}
        }}
        float4 frag(v2f i) : SV_Target {{ return all(i.pos.xy > 0 && i.pos.xy < float2(19, 35)) ? 1 : 2; }}"""
    image = render_fragment_shader(
        EXTREME_VALUES_HLSL + hlsl, state="Cull Off", mesh="sphere", size=[19, 35], background=[0, 0, 0, 0]
    )
    assert image.max() == 1


def test_large_stack_frame_is_probed_page_by_page():
    # Stack probes ensure that an overflow hits the guard page. Windows calls a function instead; the opcode is
    # x86-64's.

    def emit_body(index):
        array = jit.allocate_local(jit.I32, 1 << 20)
        array[index] = index

    code = machine.compile_module(trace_module([jit.I32], emit_body), True)
    subtract_a_page = bytes.fromhex("4881ec00100000")
    assert subtract_a_page in code or platform.machine() != "x86_64"
