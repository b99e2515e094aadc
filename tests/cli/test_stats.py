"""`shaderproof stats`. The fragment shader of RAMP has 2 multiplications and 1 interpolator."""

import json

from projects import RAMP
from unity_projects import UnityProjectBuilder, format_reference

TINTED = RAMP.replace("float4 _Color;", "float4 _Color;\n#pragma shader_feature TINT").replace(
    "{ return _Color * float4(i.uv, 1, 1); }", "{\n#if TINT\ni.uv *= 3;\n#endif\nreturn _Color * float4(i.uv, 1, 1); }"
)


def write_tinted_material(workspace):
    unity = UnityProjectBuilder(workspace.root)
    unity.write_asset("Assets/Tinted.shader", TINTED)
    shader = format_reference("Assets/Tinted.shader", 4800000)
    unity.write_material(shader, "Assets/Tinted.mat", keys="m_ShaderKeywords: TINT")


def read_stats(workspace, *arguments):
    return {
        item["file"]: item
        for item in json.loads(workspace.run_command("stats", "--json", *arguments).stdout)["shaders"]
    }


def list_fragment_arithmetic(stats):
    return [(item["kind"], item["stages"][1]["counts"]["arithmetic"]) for item in stats["passes"][0]["variants"]]


def test_table_names_the_variants_and_the_case(workspace):
    workspace.write_case("a")
    result = workspace.run_command("stats", "--lines")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert rows[0] == "cases/ramp.shader: 1 variant"
    assert {"static, default variant on glcore: no keywords", "fragment 2 0 0 0 1"} <= set(rows)
    assert {"measured in a, mean / max: no keywords", "256 fragments 2 / 2 0 / 0 0 / 0"} <= set(rows)
    assert any(row.startswith("2 cases/ramp.shader:10 float4 frag(") for row in rows)
    assert "not a GPU's instructions or cycles" in result.stdout


def test_shader_without_a_case_is_measured_in_a_generated_scene_and_nothing_is_written(workspace):
    [measurement] = read_stats(workspace)["cases/ramp.shader"]["measurements"]
    assert measurement["case"] is None
    assert measurement["passes"][0]["stages"][1]["max"]["arithmetic"] == 2
    assert [path.name for path in workspace.root.rglob("*")] == ["cases", "ramp.shader"]


def test_failing_and_unsupported_shaders_are_named_and_others_are_counted(workspace):
    workspace.write_file("broken.shader", RAMP.replace("_Color *", "undeclared *"))
    workspace.write_file("rays.shader", RAMP.replace("CGPROGRAM", "CGPROGRAM\n#pragma raytracing hit"))
    result = workspace.run_command("stats", "--static")
    assert result.exit_code == 1
    assert "broken.shader:10: error: " in result.stdout and "rays.shader:5: unsupported: " in result.stdout
    assert "cases/ramp.shader: 1 variant" in result.stdout
    assert workspace.run_command("stats", "--static", "-k", "not broken").exit_code == 0
    assert workspace.run_command("stats", "-k", "absent").exit_code == 2


def test_options_and_materials_select_the_counted_variant(workspace):
    write_tinted_material(workspace)
    stats = read_stats(workspace, "Assets", "--static", "--variants", "--materials")
    assert list_fragment_arithmetic(stats["Assets/Tinted.shader"]) == [("default", 2), ("costliest", 4)]
    assert list_fragment_arithmetic(stats["Assets/Tinted.mat"]) == [("material", 4)]

    stats = read_stats(workspace, "Assets/Tinted.shader", "--keyword", "TINT")["Assets/Tinted.shader"]
    assert list_fragment_arithmetic(stats) == [("default", 4)]
    assert stats["measurements"][0]["passes"][0]["keywords"] == ["TINT"]


def test_shader_is_measured_in_the_case_of_its_material(workspace):
    write_tinted_material(workspace)
    workspace.write_file("cases/a.case.toml", 'material = "../Assets/Tinted.mat"\nsize = [16, 16]')
    for stats in read_stats(workspace, "Assets/Tinted.shader", "Assets/Tinted.mat").values():
        assert [(item["case"], item["passes"][0]["keywords"]) for item in stats["measurements"]] == [("a", ["TINT"])]
