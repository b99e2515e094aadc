"""Tests of which undefined values the sanitizer reports. Images are 16x16."""

import pytest

from shaderproof.runner.suite_runner import SuiteRunner

CHECKER = 'properties._MainTex = "builtin:checker"\n'
LOOP_WITH_BREAK = "for (int k = 0; k < 2; k++) {\nc += ddx(i.uv.x * k);\nif (i.pos.x > 5) break; }\nreturn c;"
NAN = "sqrt(i.uv.x - 0.5)"  # on the left half


def run_sanitizer(project):
    project.disable_asset_checks()
    project.monkeypatch.setattr(SuiteRunner, "trace_failures", lambda *_: None)  # it compiles each shader again
    project.run_check("--sanitize")
    result = project.read_results()["probe"]
    assert result["verdict"] == "missing", result
    return result["findings"]


def summarize_findings(project):
    return [(finding["kind"], finding["line"], finding["pixels"]) for finding in run_sanitizer(project)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"float a = {NAN};\nfloat b = a * 2 + 1;\nreturn b;", ("nan", 10, 128)),
        (f"return saturate({NAN});", ("nan", 10, 128)),
        (f"float a = {NAN};\nif (a > 0.2) return 1;\nreturn 0;", ("nan", 10, 128)),
        (f"clip(0.9 - {NAN});\nreturn 1;", ("nan", 10, 128)),
        (f"if (!({NAN} == 7)) discard;\nreturn 1;", ("nan", 10, 128)),
        (f"return tex2D(_MainTex, {NAN});", ("nan", 10, 128)),
        ("float a = 1 / _Zero;\nreturn a + 1;", ("infinity", 10, 256)),
        ("float a = 1 / _Zero;\nreturn saturate(a * _Zero);", ("infinity", 10, 256)),
        ("float z = 2 + i.uv.x;\nfor (int k = 0; k < 9; k++)\nz *= z;\nreturn z;", ("infinity", 12, 256)),
        ("return pow(i.uv.x - 0.25, 2.2);", ("pow", 10, 64)),
        ("return normalize(float3(floor(i.uv * 2), 0)).xyzz;", ("normalize", 10, 64)),
        ("return UnityObjectToWorldNormal(_Zero.xxx).xyzz;", ("normalize", 10, 256)),
        ("float4 c;\nif (i.uv.x < 0.25) c = 1;\nreturn c;", ("uninitialized", 10, 192)),
        ("float sum;\nfor (int k = 0; k < 3; k++) sum += i.uv.x;\nreturn sum;", ("uninitialized", 10, 256)),
        ("float a[4];\na[0] = a[1] = a[2] = 1;\nreturn a[i.uv.x * 4];", ("uninitialized", 10, 64)),
        ("float a[3] = {1, 2, 3};\nreturn a[i.uv.x * 4];", ("index", 11, 64)),
        ("float3 a = i.uv.xyy;\nint k = -1;\nreturn a[k];", ("index", 12, 256)),
        ("float a[2] = {1, 2};\na[i.uv.x * 4] = 0;\nreturn a[1];", ("index", 11, 128)),
        ("[branch] if (i.pos.x < 5)\nreturn ddx(i.uv.x * 2);\nreturn 0;", ("derivative", 11, 16)),
        ("[branch] if (i.pos.x > 5) return 0;\nreturn tex2D(_MainTex, i.uv * 2);", ("derivative", 11, 16)),
        (
            "float c = 0; for (int k = 0; k < (i.pos.x < 5) + 1; k++)\nc += ddx(i.uv.x * k);\nreturn c;",
            ("derivative", 11, 16),
        ),
        (f"float c = 0; [loop] {LOOP_WITH_BREAK}", ("derivative", 11, 16)),
        ("return ddx(sqrt(i.pos.x - 1));", ("nan", 10, 32)),
        (
            "void set(out float x) { if (_Zero) x = 1; }\nfloat4 frag() : SV_Target { float x = 0; set(x); return x; }",
            ("uninitialized", 10, 256),
        ),
        (
            "float f(float x) { if (x < 0.5) return 1; }\nfloat4 frag(v2f i) : SV_Target { return f(i.uv.x); }",
            ("uninitialized", 10, 128),
        ),
        ("float4 frag(float2 other : TEXCOORD3) : SV_Target { return other.x; }", ("varying", 10, 256)),
    ],
)
def test_undefined_value_is_reported_at_its_source(project, code, expected):
    project.write_shader_case(code, CHECKER)
    assert summarize_findings(project) == [expected]


@pytest.mark.parametrize(
    "code",
    [
        f"float dead = {NAN};\nreturn 1;",
        f"return i.uv.x > 0.5 ? {NAN} : 0;",
        f"if (i.uv.x > 0.5 && {NAN} > 0.2) return 1;\nreturn 0;",
        f"clip(i.uv.x - 0.5);\nreturn {NAN};",
        f"float a = {NAN};\nreturn isnan(a) ? 0 : a;",
        f"float a = {NAN};\nreturn a != a ? 0 : a;",
        f"return saturate({NAN}) * step(0.5, i.uv.x);",
        f"return float4(1, 1, 1, {NAN});",
        f"return {NAN}; // sanitize: ignore",
        "return saturate(1 / _Zero) + exp(-1 / _Zero) + (i.uv.x < 1 / _Zero);",
        "return pow(i.uv.x - 0.5, 2) + pow(_Zero, 2.2) + atan2(_Zero, _Zero) + smoothstep(_Zero, _Zero, i.uv.x);",
        "return refract(float3(1, 0, _Zero), float3(0, 1, 0), 2).xyzz;",
        "float z = 2 + i.uv.x;\nfor (int k = 0; k < 9; k++) z = z * z - z;\nreturn z < 0.001;",
        "float4 c;\nif (i.uv.x < 0.5) c = 1; else c = 0;\nreturn c;",
        "float a[3] = {1, 2, 3};\nint k = i.uv.x * 4;\nreturn k < 3 ? a[k] : 0;",
        "if (_Zero < 1) return tex2D(_MainTex, i.uv) + ddx(i.uv.x);\nreturn 0;",
        "if (i.pos.x < 5) return tex2Dlod(_MainTex, float4(i.uv, 0, 0));\nreturn 0;",
        "if (i.pos.x < 5) return ddx(i.uv.x * 2);\nreturn tex2D(_MainTex, i.uv * 3);",
        "[branch] if (i.pos.x < 5) return tex2D(_MainTex, i.uv);\nreturn 0;",
        "float2 uv = i.uv * 2;\n[branch] if (i.pos.x < 5) return tex2D(_MainTex, uv);\nreturn 0;",
        "[branch] if (_Zero < 1) { if (i.pos.x < 5) return ddx(i.uv.x * 2); }\nreturn 0;",
        "float c = 0;\n[branch] if (i.pos.x < 5) c = 1;\nreturn ddx(i.uv.x * c);",
        f"float c = 0; {LOOP_WITH_BREAK}",
        f"float c = 0; [unroll] {LOOP_WITH_BREAK}",
        "float4 c = tex2D(_MainTex, i.uv);\nif (i.pos.x < 5) return c;\nreturn 0;",
    ],
)
def test_undefined_value_that_cannot_affect_the_image_is_not_reported(project, code):
    project.write_shader_case(code, CHECKER)
    assert summarize_findings(project) == []


def test_finding_contains_the_operands_at_its_pixel(project):
    project.write_shader_case("return i.pos.y < 4 ? pow(i.pos.x - 6, 1.5) : 0;")
    [finding] = run_sanitizer(project)
    assert finding["box"] == [0, 12, 6, 4]
    assert finding["operands"] == [[finding["pixel"][0] + 0.5 - 6], [1.5]]
    assert finding["text"] == f"pow of a negative number: pow({finding['operands'][0][0]}, 1.5)"


def test_ignore_comment_does_not_suppress_other_findings(project):
    project.write_shader_case(f"float a = log(-i.uv.y);\nfloat b = {NAN}; // sanitize: ignore\nreturn a + b;")
    assert summarize_findings(project) == [("nan", 10, 256)]


def test_vertex_taint_propagates_to_its_triangles(project):
    vertex = (
        "v2f vert(appdata_base v) { v2f o = { UnityObjectToClipPos(v.vertex), normalize(v.texcoord.xy) }; return o; }"
    )
    project.write_shader_case("return i.uv.x;", vertex=vertex)
    [finding] = run_sanitizer(project)
    assert (finding["kind"], finding["line"], finding["operands"]) == ("normalize", 7, [[0, 0]])
    assert finding["pixels"] >= 120


def test_uninitialized_varying_is_reported(project):
    project.write_shader_case(
        "return i.uv.y;",
        vertex="v2f vert(appdata_base v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); o.uv.x = 0; return o; }",
    )
    assert [(finding["text"], finding["line"]) for finding in run_sanitizer(project)] == [
        ("'o.uv.y' is used uninitialized", 7)
    ]


def test_taint_propagates_through_a_geometry_shader(project):
    project.write_shader_case(
        """
        #pragma geometry copy
        [maxvertexcount(3)] void copy(triangle v2f vertices[3], inout TriangleStream<v2f> stream) {
            for (int k = 0; k < 3; k++) stream.Append(vertices[k]); }
        float4 frag(v2f i) : SV_Target { return i.uv.x; }
        """,
        vertex="v2f vert(appdata_base v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); return o; }",
    )
    assert summarize_findings(project) == [("uninitialized", 7, 256)]


@pytest.mark.parametrize(
    ("state", "alpha", "pixels"),
    [
        ("", "1", 0),
        ("ZTest Never", "1", 128),
        ("Blend One One", "1", 128),
        ("ColorMask R", "1", 128),
        ("Blend SrcAlpha OneMinusSrcAlpha", "i.uv.y < 0.25 ? 1 : 0.5", 96),
    ],
)
def test_later_draw_clears_taint_only_where_it_overwrites_the_pixel(project, state, alpha, pixels):
    project.write_shader("cover", f"return float4(1, 1, 1, {alpha});", state)
    project.write_shader_case(f"return {NAN};", '[[objects]]\nshader = "cover.shader"\nmesh = "screen"\nqueue = 3000')
    assert summarize_findings(project) == [("nan", 10, pixels)] * bool(pixels)


def test_zero_alpha_clears_color_taint_and_alpha_taint_is_reported(project):
    project.write_shader_case(f"return float4({NAN}.xxx, i.uv.y < 0.25);", state="Blend SrcAlpha OneMinusSrcAlpha")
    assert summarize_findings(project) == [("nan", 10, 32)]
    project.write_shader_case(f"return float4(1, 1, 1, {NAN});", state="Blend SrcAlpha OneMinusSrcAlpha")
    assert summarize_findings(project) == [("nan", 10, 128)]
    project.write_shader_case(f"return float4(1, 1, 1, {NAN});", 'format = "rgba"')
    assert summarize_findings(project) == [("nan", 10, 128)]


def test_taint_propagates_through_image_effect_and_grab_pass(project):
    project.write_shader("mirror", "return tex2D(_MainTex, float2(1 - i.uv.x, i.uv.y));", "Cull Off ZTest Always")
    project.write_shader_case(f"return {NAN};", '[[effects]]\nshader = "mirror.shader"')
    [finding] = run_sanitizer(project)
    assert (finding["file"], finding["box"]) == ("cases/probe.shader", [8, 0, 8, 16])
    assert finding["operands"][0][0] < 0

    code = "sampler2D _GrabTexture; float4 frag(v2f i) : SV_Target { return tex2D(_GrabTexture, i.uv * 0.4); }"
    project.write_shader("lens", code, before="GrabPass {}")
    project.write_shader_case(f"return {NAN};", '[[objects]]\nshader = "lens.shader"\nmesh = "screen"\nqueue = 3000')
    assert summarize_findings(project) == [("nan", 10, 256)]


def test_taint_propagates_through_every_texel_of_a_bilinear_sample(project):
    """The columns 0 to 3 of 8 are NaN. Magnified by 2, column 3 contributes to the columns 5 to 8."""
    project.write_shader_case(f"return {NAN};", 'pipeline = "urp"\nrender_scale = 0.5\ncamera.hdr = true')
    assert summarize_findings(project) == [("nan", 10, 9 * 16)]


def test_finding_fails_a_case_that_matches_its_golden(project):
    project.write_shader_case(f"return saturate({NAN});")
    project.run_command("update", "--backend", "cpu")
    assert project.run_check().exit_code == 0
    result = project.run_check("--sanitize")
    assert (result.exit_code, project.read_verdicts()) == (1, {"probe": "sanitizer"})
    assert "cases/probe.shader:10:17: error: NaN from sqrt(-0." in result.output
    assert "--sanitize" in project.read_results()["probe"]["command"]
    assert "NaN from sqrt" in (project.root / "reports/junit.xml").read_text("utf-8")
