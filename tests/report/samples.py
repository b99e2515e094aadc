"""Sample results for the report tests, computed by comparing images generated with NumPy."""

from functools import cache

import numpy as np
from msgspec.structs import replace

from shaderproof.comparison import DifferenceRegion, compare_image_sources
from shaderproof.config.probes import ProbeResult
from shaderproof.diagnostics import Diagnostic, Source, Span
from shaderproof.runner import golden_format
from shaderproof.runner.causes.results import Cause, FileChange
from shaderproof.runner.results import CaseResult, Message, Outcome, Run, Verdict

MARKUP = "</script><!--<script><img src=x onerror=alert(1)> [bold]&amp;]]> $nonce `|`"

SHADER = """\
Shader "Toon"
{
    Properties { _Color ("Color", Color) = (1, 1, 1, 1) }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            /* Set by
               the material. */
            fixed4 _Color;

            float4 vert(float4 position : POSITION) : SV_POSITION
            {
                return UnityObjectToClipPos(position);
            }

            fixed4 frag() : SV_Target { return _Colour * 0.5; }
            ENDCG
        }
    }
}
"""

PATCH = DifferenceRegion(x=40, y=20, width=3, height=2, pixels=6)


def create_gradient(size=64, blue=90):
    """Returns an image with red = 2x and green = 3y, so that a pixel's color identifies its position."""
    y, x = np.mgrid[:size, :size]
    return np.dstack([2 * x, 3 * y, np.full_like(x, blue)]).astype(np.uint8)


def apply_patch(image, color=(255, 0, 255)):
    image = image.copy()
    image[PATCH.y : PATCH.y + PATCH.height, PATCH.x : PATCH.x + PATCH.width] = color
    return image


def create_outcome(expected, actual, against="golden"):
    comparison = compare_image_sources(expected, actual)
    result = Outcome(
        passed=comparison.passed,
        against=against,
        comparison=comparison.create_summary(),
        image=golden_format.encode_golden(actual),
    )
    if comparison.passed or comparison.pixel_statuses is None:
        return result
    ssim_map, marks = golden_format.encode_png(comparison.ssim_map), golden_format.encode_png(comparison.pixel_statuses)
    return replace(result, ssim_map=ssim_map, marks=marks)


def create_case(name, verdict, **fields):
    defaults = {
        "file": f"cases/{name}.case.toml",
        "command": f"shaderproof check cases/{name}.case.toml",
        "golden_path": f"golden/{name}.png",
        "shaders": ["cases/toon.shader"],
    }
    return CaseResult(id=name, verdict=verdict, **defaults | fields)


def create_compared_case(name, golden, cpu, gpu=None):
    backends = {"cpu": create_outcome(golden, cpu), "gpu": create_outcome(cpu, cpu if gpu is None else gpu, "cpu")}
    verdicts = [[Verdict.BOTH, Verdict.CHANGED], [Verdict.DRIVER, Verdict.PASSED]]
    verdict = verdicts[backends["cpu"].passed][backends["gpu"].passed]
    if verdict is Verdict.PASSED:
        backends = {backend: replace(result, image=None) for backend, result in backends.items()}
    return create_case(
        name,
        verdict,
        golden=golden_format.encode_golden(golden),
        backends=backends,
        reasons=[f"{key.upper()}: {text}" for key, result in backends.items() for text in result.comparison.reasons],
        accept_command=None if backends["cpu"].passed else f"shaderproof update cases/{name}.case.toml",
        sources={} if verdict is Verdict.PASSED else {"cases/toon.shader": SHADER},
    )


def create_missing_case(name):
    return create_case(
        name,
        Verdict.MISSING,
        backends={"cpu": Outcome(passed=False, image=golden_format.encode_golden(create_gradient(blue=200)))},
        accept_command=f"shaderproof update cases/{name}.case.toml",
    )


def create_message(text, severity="error", file="cases/toon.shader"):
    start = SHADER.index("_Colour")
    span = Span(Source(file, SHADER), start, start + len("_Colour"))
    return Message(severity, text, str(Diagnostic(text, span, severity)), file, span.line, span.column)


def create_error_case(name, text="unknown name '_Colour'; did you mean '_Color'?"):
    return create_case(name, Verdict.ERROR, messages=[create_message(text)], sources={"cases/toon.shader": SHADER})


def create_run(*cases, **fields):
    defaults = {"version": "1.2.3", "root": "/project", "drivers": {"cpu": "Reference", "gpu": "Test GL 3.3"}}
    counts = {"total": len(cases), "failed": sum(not case.passed for case in cases), "seconds": 1.25}
    return Run(cases=sorted(cases, key=lambda case: case.id), **defaults | counts | fields)


@cache
def create_mixed_run():
    """Returns a run with six failures of five verdicts, an expected failure, and two passes, one with a warning."""
    image = create_gradient()
    probe = ProbeResult((0.5, 0.5), (32, 31), (1, 0, 0), (0.251, 0.365, None), 0.004, passed=False)
    probed = replace(create_outcome(image, image), passed=False, probes=(probe,))
    return create_run(
        create_compared_case("a/passes", image, image),
        replace(
            create_compared_case("a/warns", image, image), messages=[create_message("implicit truncation", "warning")]
        ),
        create_compared_case("lit/changed", image, apply_patch(image)),
        create_compared_case("lit/tinted", image, create_gradient(blue=120)),
        create_compared_case("lit/driver", image, image, apply_patch(image, (0, 0, 0))),
        create_error_case("error"),
        create_missing_case("new"),
        create_case("probed", Verdict.PROBE, golden=golden_format.encode_golden(image), backends={"cpu": probed}),
        create_case("known", Verdict.EXPECTED_FAILURE, expected_failure="needs tessellation"),
    )


@cache
def create_grouped_run():
    """Returns a run in which an include changed `lit/0` to `lit/4`, and a material changed `rock/0` and `rock/1`.

    The case `new` has no cause, and `stable` passes.
    """
    changed = create_compared_case("", create_gradient(), apply_patch(create_gradient()))
    cases, causes = [create_missing_case("new"), create_case("stable", Verdict.PASSED)], []
    for directory, path, count in [("lit", "Shaders/Lighting.hlsl", 5), ("rock", "Materials/Granite.mat", 2)]:
        ids = tuple(f"{directory}/{index}" for index in range(count))
        causes.append(Cause(changes=(FileChange(path),), cases=ids, image_count=count))
        cases += (
            replace(
                changed, id=name, file=f"cases/{name}.case.toml", golden_path=f"golden/{name}.png", dependencies=[path]
            )
            for name in ids
        )
    return create_run(*cases, causes=causes)


def create_markup_run():
    """Returns a run with HTML markup in every string that a user or a driver can supply."""
    changed = replace(
        create_compared_case(MARKUP, create_gradient(), apply_patch(create_gradient())),
        reasons=[MARKUP],
        messages=[create_message(MARKUP, file=MARKUP)],
        sources={MARKUP: f"// {MARKUP}\n{SHADER}"},
        expected_failure=MARKUP,
    )
    return create_run(changed, drivers={"cpu": MARKUP}, skipped={"gpu": MARKUP}, orphans=[MARKUP])
