"""Static and measured counts of shaders whose operations can be counted by hand. Each image has 16x16 pixels."""

import io

import numpy as np
import pytest
from PIL import Image

from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.cost import variant_search
from shaderproof.analysis.cost.assets import compute_shader_cost
from shaderproof.analysis.cost.changes import list_case_changes, list_shader_changes
from shaderproof.config.case import load_single_case
from shaderproof.config.settings import find_project
from shaderproof.runner.case_cost import measure_case

FRAGMENT_ARITHMETIC = [("fragment", "arithmetic")]
PASS_THROUGH = "v2f vert(appdata_base v) { v2f o = { v.vertex * 2, v.texcoord.xy }; return o; }"
# The loop runs x times in column x: x + 1 tests of 2 operations, and x bodies with a sample and 3 operations.
LOOP = """
    float sum = 0;
    int count = i.pos.x;
    for (int k = 0; k < count; k++)
        sum += tex2Dlod(_MainTex, float4(sum * 3, 0, 0, 0)).r;
    return sum;
"""
KERNEL = """
#pragma kernel Main
RWTexture2D<float4> Result;
[numthreads(8, 8, 1)] void Main(uint2 id : SV_DispatchThreadID) {
    float value = 0;
    if (id.x < 2) value = sqrt(sin(asfloat(id.y)));
    Result[id] = value;
}
"""


def count_shader(project, objectives=(), name="probe.shader", **options):
    return compute_shader_cost(project.root / "cases" / name, project.root, BuildOptions(**options), objectives)


def get_counts(variant, stage="fragment"):
    return next(item.counts for item in variant.stages if item.stage == stage)


def measure_probe(project):
    """Return the cost of the case `probe`, and its heat maps as arrays."""
    cost, files = measure_case(load_single_case("cases/probe.case.toml", [], find_project()), project.root)
    channels = {metric: np.asarray(Image.open(io.BytesIO(data)), np.int64) for metric, data in files.items()}
    return cost, {metric: image @ [1 << 16, 1 << 8, 1] for metric, image in channels.items()}


def test_static_counts_are_scalar_operations_without_dead_code(project):
    code = """
        float4 unused = sin(i.uv.xyxy) + tex2D(_MainTex, i.uv.yx);
        float4 color = tex2D(_MainTex, i.uv * 2) + tex2D(_MainTex, i.uv);
        if (color.a < 0.5) color.r = sqrt(color.r);
        return color;
    """
    project.write_shader("probe", code, vertex=PASS_THROUGH)
    [pass_cost] = count_shader(project).passes
    [variant] = pass_cost.variants
    assert get_counts(variant, "vertex") == {
        "arithmetic": 4,
        "texture_samples": 0,
        "samplers": 0,
        "interpolators": 1,
        "branches": 0,
    }
    assert get_counts(variant) == {
        "arithmetic": 2 + 4 + 1 + 1,
        "texture_samples": 2,
        "samplers": 1,
        "interpolators": 1,
        "branches": 1,
    }
    assert [(line.line, line.counts["arithmetic"]) for line in variant.stages[1].lines] == [(11, 6), (12, 2)]


def test_variant_count_is_the_product_of_the_groups_summed_over_passes(project):
    pragmas = "#pragma multi_compile A B C\n#pragma shader_feature D\n#pragma dynamic_branch _ E\n"
    project.write_shader("probe", f"{pragmas}float4 frag() : SV_Target {{ return 1; }}", after="Pass { }")
    cost = count_shader(project)
    assert cost.passes[0].variants[0].keywords == ("A",)
    assert cost.passes[0].variant_count == 6
    assert cost.variant_count == 6 + cost.passes[1].variant_count


@pytest.mark.parametrize("max_exhaustive", [0, 64])
@pytest.mark.parametrize(
    ("pragma", "condition", "keywords"),
    [
        ("shader_feature A\n#pragma shader_feature B", "defined(A) && defined(B)", ("A", "B")),
        ("multi_compile A B\n#pragma multi_compile C D", "defined(B) && !defined(D)", ("B", "C")),
        ("shader_feature A", "defined(SHADER_API_MOBILE)", ()),
    ],
)
def test_search_finds_code_that_the_default_variant_omits(
    project, monkeypatch, max_exhaustive, pragma, condition, keywords
):
    monkeypatch.setattr(variant_search, "MAX_EXHAUSTIVE_VARIANTS", max_exhaustive)
    body = f"\n#if {condition}\nreturn sin(i.uv.x);\n#endif\nreturn 0;"
    project.write_shader("probe", f"#pragma {pragma}\nfloat4 frag(v2f i) : SV_Target {{{body}}}", vertex=PASS_THROUGH)
    default, costliest = count_shader(project, FRAGMENT_ARITHMETIC).passes[0].variants
    assert (get_counts(default)["arithmetic"], get_counts(costliest)["arithmetic"]) == (0, 1)
    assert set(costliest.keywords) >= set(keywords)


@pytest.mark.parametrize("directive", ["shader_feature", "dynamic_branch"])
def test_search_combines_keywords_that_if_statements_test(project, directive):
    names = [f"K{index}" for index in range(7)]
    pragmas = "".join(f"#pragma {directive} _ {name}\n" for name in names)
    body = "".join(f"if ({name}) x = sin(x);" for name in names[1:5]) + "if (K5 && K6) x = sin(x * 3);"
    code = f"{pragmas}float4 frag(v2f i) : SV_Target {{ float x = i.uv.x; if (!K0) x = cos(x); {body} return x; }}"
    project.write_shader("probe", code, vertex=PASS_THROUGH)
    _, costliest = count_shader(project, FRAGMENT_ARITHMETIC, platforms=("glcore",)).passes[0].variants
    assert (costliest.keywords, get_counts(costliest)["arithmetic"]) == (tuple(names[1:]), 7)


def test_invalid_pass_is_a_problem_and_other_passes_are_counted(project):
    project.write_shader("probe", "return undeclared;", after='Pass { Name "Plain" }')
    cost = count_shader(project)
    assert [(item.kind, item.file, item.line) for item in cost.problems] == [("error", "cases/probe.shader", 10)]
    assert [(item.name, len(item.variants)) for item in cost.passes] == [("pass 1", 0), ("Plain", 1)]


def test_loop_counts_once_statically_and_each_iteration_when_measured(project):
    project.write_shader_case(LOOP)
    static = get_counts(count_shader(project).passes[0].variants[0])
    assert (static["arithmetic"], static["texture_samples"], static["branches"]) == (1 + 2 + 3, 1, 1)

    cost, heat_maps = measure_probe(project)
    vertex, fragment = cost.passes[0].stages
    columns = np.tile(np.arange(16), (16, 1))
    assert (vertex.invocations, fragment.invocations) == (4, 256)
    assert fragment.mean == {"arithmetic": 3 + 5 * 7.5, "texture_samples": 7.5, "branches": 8.5}
    assert fragment.max == {"arithmetic": 3 + 5 * 15, "texture_samples": 15, "branches": 16}
    assert (heat_maps["texture_samples"] == columns).all()
    assert (heat_maps["arithmetic"] == 3 + 5 * columns).all()
    assert (fragment.lines[0].line, fragment.lines[0].counts["arithmetic"]) == (12, 2 * 8.5 + 7.5)


def test_untaken_branch_and_code_after_discard_are_not_counted(project):
    project.write_shader_case("""
        if (i.pos.y < 4) discard;
        float value = sin(i.uv.x);
        if (i.pos.x < 8) value = cos(sqrt(value));
        return value;
    """)
    cost, heat_maps = measure_probe(project)
    expected = np.full((16, 16), 3)
    expected[:, :8] = 5
    expected[-4:] = 1  # the origin of SV_Position is the bottom left
    assert (heat_maps["arithmetic"] == expected).all()
    assert (heat_maps["overdraw"] == 1).all()
    assert cost.pixels.mean["arithmetic"] == cost.passes[0].stages[1].mean["arithmetic"] == expected.mean()


@pytest.mark.parametrize(
    ("state", "overdraw"),
    [("ZTest Always", 2), ("ZTest Less", 1), ("ZTest Less Stencil { Ref 1 Pass Replace }", 1)],
)
def test_overdraw_counts_the_fragments_that_pass_the_early_tests(project, state, overdraw):
    project.write_shader_case("return sin(i.uv.x);", state=state, before="Pass { Color (1, 0, 0, 1) }")
    cost, heat_maps = measure_probe(project)
    assert (heat_maps["overdraw"] == overdraw).all()
    assert (cost.pixels.pixel_count, cost.pixels.max["overdraw"]) == (256, overdraw)
    assert sum(item.pixel_contribution.get("overdraw", 0) for item in cost.passes) == overdraw


def test_emulation_of_the_api_and_of_half_precision_is_not_counted(project):
    code = "half4 color = tex2D(_MainTex, i.uv); return color * i.pos.y;"
    project.write_shader_case(code, 'api = "d3d11"\nprecision = "half"')
    [_, fragment] = measure_probe(project)[0].passes[0].stages
    assert fragment.max == {"arithmetic": 4, "texture_samples": 1, "branches": 0}


def test_emulation_of_a_sampler_is_not_counted(project):
    texture = 'properties._MainTex = { file = "builtin:uv-grid", wrap = "mirror_once" }'
    project.write_shader_case("return tex2D(_MainTex, i.uv * float2(9, 1));", texture)
    assert measure_probe(project)[0].pixels.max == {"arithmetic": 1, "texture_samples": 1, "branches": 0, "overdraw": 1}


def test_pixels_include_a_full_screen_effect(project):
    project.write_shader("effect", "return tex2D(_MainTex, i.uv);", state="ZTest Always Cull Off")
    project.write_shader_case("return sin(i.uv.x);", 'effects = [{ shader = "effect.shader" }]')
    pixels = measure_probe(project)[0].pixels
    assert pixels.mean == pixels.max == {"arithmetic": 1, "texture_samples": 1, "branches": 0, "overdraw": 2}


def test_kernel_is_measured_for_each_thread(project):
    project.write_file("cases/probe.compute", KERNEL)
    project.write_file("cases/probe.case.toml", '[[dispatches]]\ncompute = "probe.compute"\ngroups = [1, 1, 1]')
    [kernel] = count_shader(project, name="probe.compute").passes
    static = get_counts(kernel.variants[0], "compute")
    cost, heat_maps = measure_probe(project)
    [stage] = cost.passes[0].stages
    assert (kernel.name, cost.passes[0].name, stage.invocations, heat_maps) == ("Main", "Main", 64, {})
    assert stage.max["arithmetic"] == static["arithmetic"]
    assert stage.mean["arithmetic"] == static["arithmetic"] - 2 * 6 / 8


def test_changes_list_only_the_counts_that_differ(project):
    def compute_costs(code):
        project.write_shader_case(code)
        return count_shader(project), measure_probe(project)[0]

    old, new = compute_costs("return sin(i.uv.x);"), compute_costs("return sin(i.uv.x) * i.uv.y;")
    changes = [*list_shader_changes(old[0], new[0]), *list_case_changes("probe", "probe.case.toml", old[1], new[1])]
    assert {(item.metric, item.old, item.new) for item in changes} == {("arithmetic", 1, 2)}
    assert [(item.stage, item.statistic) for item in changes] == [
        *(("fragment", "static"), ("fragment", "mean"), ("fragment", "max"), (None, "mean"), (None, "max"))
    ]
    assert list_shader_changes(new[0], new[0]) == []
