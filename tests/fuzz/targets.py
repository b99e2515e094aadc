"""The front end's three parsers as fuzz targets, each with its entry point, seeds and mutator."""

import ast
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import shaderproof
from shaderproof import ir
from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.frontend import hlsl, shaderlab
from shaderproof.frontend.hlsl.lowering.intrinsics import INTRINSICS
from shaderproof.frontend.hlsl.preprocessor.preprocessor import preprocess_source
from shaderproof.unity.shaders import platform, pragmas

TESTS = Path(__file__).parents[1]
PACKAGE = Path(shaderproof.__file__).parent
MAX_SEED_LENGTH = 4096

# Low enough that an input at any limit takes a fraction of a second, so a slow input shows a missing limit.
LIMITS = {"MAX_TOKENS": 20_000, "MAX_OPERATIONS": 20_000, "MAX_UNROLLED_ITERATIONS": 20}

_TOKEN = re.compile(r'"[^"\n]*"|\d[\w.]*|#?\w+|[-+*/<>|&=!:#]+|\s+|.')
_NUMBERS = ["0", "-1", "5", "65536", "2147483648", "4294967296u", "0x", "08", "1e39", "1e999", "0.0/0.0", "9" * 4400]

# Constructs that the tests' snippets do not contain and that mutation rarely produces.
_OBJECTS = "float4 u; Texture2D t[2]; TextureCube c; SamplerState s; SamplerComparisonState k;"
_RARE_BODIES = [
    "for (int i = 0; i < 2; i++) x += t[i].Sample(s, x.xy, int2(i, 0));",
    "Texture2D a = t[0]; [unroll(2)] while (x.x) { a = t[1]; x += a.mips[1][x.xy]; }",
    "if (x.x) x = 1; else if (x.y) x = 2; else if (x.z) discard; else if (x.w) return 0; else if (u.x) x = 3;",
    "x = t[0].SampleCmp(k, x.xy, x.z) + c.SampleCmpLevelZero(k, x.xyz, 1) + t[1].GatherCmp(k, x.xy, 0);",
    "x = t[0].CalculateLevelOfDetail(s, x.xy) + c.CalculateLevelOfDetail(s, x.xyz); t[0].GetDimensions(x.x, x.y);",
]


def is_accepted(read, *arguments):
    """Return False if `read` raises an error with a file, line and message. Any other exception propagates."""
    try:
        read(*arguments)
    except ShaderproofError as error:
        assert str(error) and all(diagnostic.span and diagnostic.message for diagnostic in error.diagnostics), (
            f"no source location: {error}"
        )
        return False
    return True


def read_directives(source):
    search = hlsl.IncludeSearch(bundled=PACKAGE / "unity/data/include")
    is_accepted(lambda: pragmas.parse_pragmas(hlsl.scan_pragmas([source.full_span], search)))
    preprocess_source([source.full_span], {"SHADER_TARGET": "30"}, search, platform.get_upgrade_dialect(source))


def read_hlsl(source):
    """Parse and lower `source`. Its length selects the options, so that a fuzzer can control them."""
    half, instrumented, replaceable = (len(source.text) % 8 == remainder for remainder in range(3))
    options = hlsl.Options(
        half=half, instrumentation=~hlsl.Instrumentation.NONE if instrumented else hlsl.Instrumentation.NONE
    )
    module = hlsl.parse_module([source.full_span], dialect=hlsl.Dialect(replaceable=replaceable))
    is_accepted(module.check_functions)
    stages = {
        name: module.lower_entry_point(name, stage, source.full_span, options)[0]
        for name, stage in (
            ("vert", ir.ShaderStage.VERTEX),
            ("geom", ir.ShaderStage.GEOMETRY),
            ("main", ir.ShaderStage.FRAGMENT),
        )
        if module.has_declaration(name)
    }
    if {"vert", "main"} <= stages.keys():
        ir.link_program(*stages.values())


def extract_string_literals(directory):
    trees = (ast.parse(path.read_text("utf-8")) for path in sorted(directory.glob("*.py")))
    values = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def _read_source_files(*patterns):
    paths = (path for root in (TESTS.parent / "cases", PACKAGE) for pattern in patterns for path in root.rglob(pattern))
    return [path.read_text("utf-8-sig") for path in sorted(paths)]


def collect_shaderlab_seeds():
    shaders = [re.sub(r"(?s)(?<=PROGRAM).*?(?=END)", " ", text) for text in _read_source_files("*.shader")]
    commands = extract_string_literals(TESTS / "frontend/shaderlab")
    return shaders + [text if "Shader" in text else f'Shader "" {{ SubShader {{ {text} }} }}' for text in commands]


def collect_directive_seeds():
    return [
        text
        for text in extract_string_literals(TESTS / "frontend/hlsl")
        + _read_source_files("*.cginc", "*.hlsl", "*.shader")
        if "#" in text
    ]


def collect_hlsl_seeds():
    def wrap_in_program(text):
        if re.search(r"\b(main|vert|geom)\(", text):
            return text
        return f"float4 u; float4 main() : SV_Target {{ {text if ';' in text else f'return {text};'} }}"

    calls = [f"{name}({', '.join(['u'] * count)})" for name in INTRINSICS for count in (1, 2, 3)]
    bodies = [f"{_OBJECTS} float4 main() : SV_Target {{ float4 x = u; {body} return x; }}" for body in _RARE_BODIES]
    return [
        wrap_in_program(text)
        for text in extract_string_literals(TESTS / "frontend/hlsl") + calls + bodies
        if "(" in text or ";" in text
    ]


class FuzzTarget(NamedTuple):
    read: Callable[[Source], object]
    collect_seeds: Callable[[], list[str]]
    directory: str  # relative to the package; the string literals in its code are the target's keywords

    def __call__(self, text):
        return is_accepted(self.read, Source(str(TESTS / "fuzz/text"), text))

    @cache  # noqa: B019
    def get_seeds(self):
        return [text for text in dict.fromkeys(self.collect_seeds()) if len(text) <= MAX_SEED_LENGTH]

    @cache  # noqa: B019
    def get_keywords(self):
        directories = sorted({path.parent for path in (PACKAGE / self.directory).rglob("*.py")})
        return sorted(
            {
                text
                for directory in directories
                for text in extract_string_literals(directory)
                if re.fullmatch(r"[!-~]{1,32}", text)
            }
        )

    def mutate_text(self, text, rng):
        """Delete, repeat, replace or splice a few tokens, which reaches deeper into a grammar than byte mutation."""
        tokens = _TOKEN.findall(text) or [""]
        spliced = tokens if rng.random() < 0.5 else _TOKEN.findall(rng.choice(self.get_seeds())) or [""]
        index, start = rng.randrange(len(tokens)), rng.randrange(len(spliced))
        is_identifier = tokens[index].isidentifier()
        old, new = rng.choice(
            (
                (rng.choice((1, 1, 2, 5, 20)), []),
                (
                    1,
                    [rng.choice([token for token in spliced if token.isidentifier() == is_identifier] or spliced)],
                ),
                (is_identifier, [rng.choice(self.get_keywords()), " "]),
                (tokens[index][:1].isdigit(), [rng.choice(_NUMBERS)]),
                (0, spliced[start : start + rng.choice((1, 3, 10, 40))]),
                (0, tokens[index : index + rng.randint(1, 8)] * rng.choice((1, 1, 1, 30, 400))),
            )
        )
        tokens[index : index + old] = new
        return "".join(tokens)


TARGETS = {
    "shaderlab": FuzzTarget(shaderlab.parse_shader, collect_shaderlab_seeds, "frontend/shaderlab"),
    "preprocessor": FuzzTarget(read_directives, collect_directive_seeds, "frontend/hlsl/preprocessor"),
    "hlsl": FuzzTarget(read_hlsl, collect_hlsl_seeds, "frontend/hlsl"),
}
