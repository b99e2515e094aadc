"""Tests of the mutation analyzer: its schemas, its denominators and its sampling."""

import numpy as np
import pytest
from msgspec.structs import replace

from graph_projects import add_horizontal_ramp, add_node, write_graph_case
from projects import RAMP
from shader_graphs import GraphBuilder
from shaderproof.config.case import load_case, read_case_layers
from shaderproof.config.settings import find_project
from shaderproof.mutation.analyzer import MutationAnalyzer
from shaderproof.mutation.inventory import list_candidates
from shaderproof.mutation.preview import create_preview
from shaderproof.mutation.rendering import MutantRenderer
from shaderproof.mutation.results import MutantStatus
from shaderproof.mutation.schema import get_mutator, get_schema_set
from shaderproof.runner.rendering import plan_case, render_frame

FRAGMENT = RAMP.splitlines()[9]


def load_workspace_case(workspace, name):
    return load_case(read_case_layers(find_project(), workspace.root / f"cases/{name}.case.toml"))


def load_fragment_case(workspace, body, declarations="", state="", keys=""):
    code = f"{declarations}\nfloat4 frag(v2f i) : SV_Target {{\n{body}\n}}"
    workspace.write_file("cases/ramp.shader", RAMP.replace(FRAGMENT, code).replace("CGPROGRAM", f"{state} CGPROGRAM"))
    workspace.write_case("ramp", keys)
    return load_workspace_case(workspace, "ramp")


def assert_schema_matches_separate_mutants(case, root):
    """Return the descriptions of the mutants that the schema excludes, after comparing the images of the others."""
    candidates = [item for item in list_candidates(plan_case(case), root) if item.mutant.kind != "state"]
    schemas = get_schema_set(tuple(item.mutation for item in candidates)).schemas
    renderer, excluded = MutantRenderer(case, schemas[:1]), []
    assert renderer.compiled_schema
    for mutation, mutant, *_ in candidates:
        if schemas[0].find_index(mutation) is None:
            excluded.append(mutant.description)
            continue
        expected = render_frame(get_mutator(mutation).plan_case(case).frame, "cpu")
        assert np.array_equal(renderer.prepare_mutant(mutation)(), expected), mutant
    return excluded


def test_hlsl_schema_renders_the_image_of_each_separately_compiled_mutant(workspace):
    declarations = "static const int N = 2; void halve(inout float x) { x *= 0.5; }"
    body = """float c[N] = { i.uv }, x = pow(i.uv.x - i.uv.y, N);
        halve(x);
        if (!i.uv.x) discard;
        clip(x - 0.01);
        return float4(x, max((float)c[1], x), x, x);"""
    case = load_fragment_case(workspace, body, declarations)
    assert assert_schema_matches_separate_mutants(case, workspace.root) == ["change 2 to 1", "drop !"]


def test_graph_schema_renders_the_image_of_each_separately_compiled_mutant(workspace):
    graph = GraphBuilder()
    write_graph_case(workspace, graph, add_node(graph, "Subtract", A=add_horizontal_ramp(graph), B=0.25))
    assert assert_schema_matches_separate_mutants(load_workspace_case(workspace, "water"), workspace.root) == []


def test_mutant_that_a_schema_cannot_compile_is_compiled_separately(workspace):
    declarations = "Texture2D _A, _B; SamplerState sampler_A;"
    body = "Texture2D t = _A; if (false) t = _B; return t.Sample(sampler_A, i.uv) * i.uv.x;"
    case = load_fragment_case(workspace, body, declarations)
    analyzer = MutationAnalyzer(case, workspace.root, is_included=lambda mutant, _: mutant.kind != "state")
    analysis, mutants = analyzer.analyze_case(case, analyzer.inventory.mutants), analyzer.inventory.mutants
    assert len(analysis.infected) == 2
    assert [mutants[mutation].description for mutation in analysis.killed] == ["change * to /"]


def test_only_conditions_with_two_reachable_outcomes_are_branches(workspace):
    declarations = """#pragma multi_compile _ A
        #pragma multi_compile _ B
        float uncalled(float x) { return x > 0 ? 1 : 0; }"""
    body = """#if defined(A) && !defined(B)
        if (i.uv.x > 2) return 0;
        #endif
        #ifdef NEVER_DEFINED
        #endif
        const bool off = false;
        return off ? 0 : i.uv.x > 0.5 ? 1 : 0;"""
    case = load_fragment_case(workspace, body, declarations)
    analyzer = MutationAnalyzer(case, workspace.root)
    reached = analyzer.trace_case(case).branches
    assert sorted((item.line, item.outcome, item in reached) for item in analyzer.inventory.branches) == [
        *[(14, "false", True), (14, "true", False)],
        *[(15, "false", False), (15, "true", False)],
        *[(20, "false", True), (20, "true", True)],
    ]
    assert set(analyzer.find_keywords(analyzer.inventory.branches - reached).values()) == {frozenset("A")}


def test_mutant_is_equivalent_only_if_no_variant_uses_its_value(workspace):
    body = """float unused = 3, scale = 5;
        #ifdef A
        return scale;
        #endif
        return i.uv.x * (i.uv.y + 7) * 0;"""
    case = load_fragment_case(workspace, body, "#pragma multi_compile _ A")
    analyzer = MutationAnalyzer(case, workspace.root, is_included=lambda mutant, _: mutant.kind == "constant")
    mutants = analyzer.inventory.mutants
    equivalent = {mutants[mutation].description for mutation in analyzer.find_equivalent(mutants)}
    assert len(mutants) == 4 and equivalent == {"change 3 to 1", "change 7 to 3"}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", {"drop Blend", "change the destination factor to One"}),
        ('format = "rgba"', {"drop Blend", "change the destination factor to One", "drop the alpha output"}),
    ],
)
def test_render_state_mutants_are_killed_by_their_effect(workspace, keys, expected):
    state = "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off"
    case = load_fragment_case(workspace, "return i.uv.xxxy;", state=state, keys=keys)
    analyzer = MutationAnalyzer(case, workspace.root)
    mutants = analyzer.inventory.mutants
    assert {mutants[mutation].description for mutation in analyzer.analyze_case(case, mutants).killed} == expected
    assert {mutant.description for mutant in mutants.values()} > {"drop ZWrite", "add ZTest Always", "add Cull Off"}


def test_preview_does_not_decide_a_mutant_that_changes_few_pixels(workspace):
    # The branch covers 64 pixels of one row, which lies between two rows of the preview.
    body = "if (uint(i.pos.y) == 128 && uint(i.pos.x) < 64) return 0.8;\nreturn i.uv.xxxx * 0.6;"
    case = load_fragment_case(workspace, body)
    case = replace(case, config=replace(case.config, size=(256, 256), mesh="screen"))
    analyzer = MutationAnalyzer(case, workspace.root, is_included=lambda mutant, _: " 0." in mutant.description)
    mutants = analyzer.mutants
    statuses = analyzer.preview_mutants(create_preview(case), mutants)
    assert {mutants[key].description: status for key, status in statuses.items()} == {
        "change 0.8 to 0.4": MutantStatus.EQUIVALENT,
        "change 0.6 to 0.3": MutantStatus.KILLED,
    }
    assert analyzer.analyze_case(case, mutants).killed == set(mutants)


def test_sample_depends_only_on_the_seed(workspace):
    case = load_fragment_case(workspace, f"return {' + '.join(['i.uv.x'] * 31)};")
    first, again, other = (
        MutationAnalyzer(case, workspace.root, max_mutants=15, seed=seed).inventory for seed in (0, 0, 1)
    )
    assert len(first.mutants) == 15 and first.unsampled_count == 20
    assert first.mutants == again.mutants != other.mutants


def test_incremental_renders_equal_whole_renders_in_a_scene_with_shadows(workspace):
    def create_pass(light_mode, color):
        return f"""Pass {{ Tags {{ "LightMode" = "{light_mode}" }} CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float4 p : POSITION) : SV_POSITION {{ return UnityObjectToClipPos(p * 0.9); }}
            sampler2D _CameraDepthTexture;
            float4 frag(float4 p : SV_POSITION) : SV_Target {{ return {color}; }}
            ENDCG }}"""

    passes = create_pass("ShadowCaster", "p") + create_pass("Always", "tex2D(_CameraDepthTexture, p.xy / 16)")
    workspace.write_file("cases/depth.shader", f'Shader "Depth" {{ SubShader {{ {passes} }} }}')
    workspace.write_file("cases/depth.case.toml", 'shader = "depth.shader"\nsize = [16, 16]\nformat = "float"')
    case = load_workspace_case(workspace, "depth")
    assert len(plan_case(case).frame.render_passes) > 1
    assert assert_schema_matches_separate_mutants(case, workspace.root) == []
