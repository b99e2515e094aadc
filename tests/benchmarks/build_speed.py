"""Times the build of a package against glslang: python tests/benchmarks/build_speed.py PATH... [--glslang PATH]

A PATH is a shader or a directory of shaders. All times are CPU seconds. The shaders are built in order in one process,
as by one worker of `check`, with an empty disk cache, and then again with the cache.

With `--glslang`, that compiler is run on each stage of evenly spaced samples of the covered variants, and their mean is
multiplied by the number of variants. That is a lower bound, because glslang rejects some code that FXC accepts: it
receives only the called functions, already preprocessed, without the statements that it rejected in earlier runs. Only
the last run is timed, even if it ends early with an error or a crash.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from itertools import chain, islice, starmap
from pathlib import Path
from unittest import mock

from shaderproof.analysis.build_check.assets import build_asset
from shaderproof.analysis.build_check.results import BuildOptions
from shaderproof.analysis.build_check.variant_checker import VariantChecker
from shaderproof.runner.tuning import tune_process

GLSLANG_STAGES = {"vertex": "vert", "fragment": "frag", "geometry": "geom", "hull": "tesc", "domain": "tese"}
GLSLANG_STAGES |= {"compute": "comp"}
GLSLANG_OPTIONS = ["-D", "-V", "--hlsl-dx9-compatible", "--auto-map-bindings", "--auto-map-locations"]
MATRIX_SWIZZLE = re.compile(r"\. (?:_m?\d\d)+\b")  # glslang crashes on one
MAX_GLSLANG_RUNS = 40  # for one stage


def measure_build(path, variants):
    """Return the coverage and the time of building `path`. Each covered variant is added to `variants`."""
    check_variant = VariantChecker.check_variant

    def record_variant(checker, variant, *probe_arguments):
        if not probe_arguments:
            variants.append((checker._program, variant))
        return check_variant(checker, variant, *probe_arguments)

    with mock.patch.object(VariantChecker, "check_variant", record_variant):
        start = time.process_time()
        return build_asset(path, BuildOptions()).coverage, time.process_time() - start


def list_called_statements(module, entry_name):
    """Return the lines of the preprocessed `module`, with only the function bodies that `entry_name` may call.

    glslang does not distinguish `half` from `float`, so of such overloads only the first keeps its body. It rejects
    a method without a body.
    """
    bodies = {}
    for function in module.declaration_keys.list_reachable_functions(entry_name):
        types = [getattr(parameter.type, "name", parameter.type) for parameter in function.parameters]
        bodies.setdefault(
            (function.name, re.sub("half|fixed|min16float", "float", " ".join(map(str, types)))), function
        )
    functions = set(chain(*module.symbols.functions.values())) - set(bodies.values())
    omitted = {item.tokens[0]: len(item.tokens) for item in functions if item.tokens and "::" not in item.name}
    words, tokens = [], module._unit.iterate_tokens()
    for token in tokens:
        words.append(";" if token in omitted else token.text)
        list(islice(tokens, omitted.get(token, 1) - 1))
    text = " ".join(words).replace("switch (", "switch ( ( int )")
    text = MATRIX_SWIZZLE.sub(lambda match: f"[ 0 ] . {'xyzw'[: match[0].count('_')]}", text)
    text = re.sub(r"(?<!\( );( ;)* ", ";\n", text)  # glslang rejects an empty member
    return re.sub(r"(?<![=,] )\{ |(?<=\n)(?:\} )+", lambda match: f"{match[0]}\n", text).splitlines()


def remove_statement(line):
    """Return `line` without its statement. A declaration loses only its initializer, and a branch its condition."""
    if declaration := re.match(r"(?:const |static )*(\w+ \w+ (?:\[ \w+ \] )?)=", line):
        return f"{declaration[1]};"
    if line.startswith("return "):
        return re.sub(r"return (\( \w+ \) )?.*", r"return \1 0 ;", line)
    return re.sub(r"\bif \(.*", "if ( true ) {", line) if line.endswith("{ ") else ";"


class Glslang:
    def __init__(self, executable, directory):
        self.executable, self.directory = executable, directory
        self.replacements = {}  # of the lines that it has rejected
        self.exit_statuses = []

    def measure_stage(self, module, stage, entry_name):
        source, lines = self.directory / "stage.hlsl", list_called_statements(module, entry_name)
        command = [self.executable, *GLSLANG_OPTIONS, "-S", GLSLANG_STAGES[stage], "-e", entry_name]
        for _ in range(MAX_GLSLANG_RUNS):
            source.write_text("\n".join(self.replacements.get(line, line) for line in lines))
            start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            process = subprocess.run([*command, "-o", self.directory / "stage.spv", source], capture_output=True)
            elapsed = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start
            error = re.search(rb"ERROR: .*stage\.hlsl:(\d+): (?!.*does not return)", process.stdout + process.stderr)
            if not error or (line := lines[int(error[1]) - 1]) in self.replacements:
                break
            self.replacements[line] = remove_statement(line)
        self.exit_statuses.append(process.returncode)
        return elapsed

    def measure_variant(self, program, variant):
        entry_points = program.pragmas.entry_points
        modules = program.parse_variant(variant).items()
        return sum(self.measure_stage(module, stage, entry_points[stage].function) for stage, module in modules)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--glslang", help="the path of glslangValidator")
    parser.add_argument("--samples", type=int, default=24, help="the number of variants that glslang compiles")
    arguments = parser.parse_args()
    tune_process()
    paths = [file.resolve() for path in arguments.paths for file in sorted(path.rglob("*.shader")) or [path]]
    print("| Shader | Passes | Variants | Of | Branches | Cold | Warm |")
    print("|---" + "|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as directory:
        os.environ["SHADERPROOF_CACHE"] = directory
        variants, variant_count, total_time = [], 0, 0
        for path in paths:
            coverage, cold_time = measure_build(path, variants)
            variant_count, total_time = variant_count + coverage.variant_count, total_time + cold_time
            print(
                f"| {path.stem} | {coverage.pass_count} | {coverage.variant_count} "
                f"| {coverage.total_variant_count:.2g} | {coverage.reached_branch_count} "
                f"| {cold_time:.2f} | {measure_build(path, [])[1]:.3f} |",
                flush=True,
            )
        print(f"\n{len(paths)} shaders, {variant_count} variants: {total_time:.1f} s")
        if arguments.glslang:
            glslang = Glslang(arguments.glslang, Path(directory))
            step = max(len(variants) // arguments.samples, 1)
            baseline = variant_count * statistics.mean(starmap(glslang.measure_variant, variants[step // 2 :: step]))
            stages = f"{glslang.exit_statuses.count(0)} of {len(glslang.exit_statuses)} sampled stages completed"
            print(f"glslang: at least {baseline:.1f} s ({stages}), or {baseline / total_time:.1f} times as long")


if __name__ == "__main__":
    main()
