"""The Python API."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from shaderproof.backends.registry import REFERENCE_BACKEND, BackendName
from shaderproof.comparison import Comparison, ComparisonSettings, compare_image_sources
from shaderproof.comparison.thresholds import ComparisonMode
from shaderproof.config.overrides import Layer, attribute_errors_to
from shaderproof.diagnostics import ShaderproofError, format_suggestion
from shaderproof.frame import Image
from shaderproof.functions.loading import load_kernels, load_library
from shaderproof.runner.api_calls import load_confined_case, plan_render_call
from shaderproof.runner.goldens import load_float_golden
from shaderproof.runner.rendering import render_frame
from shaderproof.unity.shaders.shader_files import COMPUTE_SUFFIX
from shaderproof.util.validation import convert_value, normalize_value

type PathLike = str | os.PathLike[str]
_COMPILER_KEYS = {"precision", "api", "color_space", "keywords", "include_dirs", "unity_version"}


class ShaderproofWarning(UserWarning):
    """The warning category for a probable mistake in a shader or case."""


def render(path: PathLike | None = None, *, backend: BackendName = REFERENCE_BACKEND, **case_keys: Any) -> Image:
    """Renders the shader, material, scene, prefab or case file at `path` on `backend`, and returns the image.

    `path` may also be a built-in shader such as "builtin:Standard". The keyword arguments are case keys, and override
    those of the file and of the project's `[defaults]`. The image has its top row first, and is uint8 RGB unless the
    `format` key selects another format.
    """
    frame, messages = plan_render_call(path, case_keys)
    for message in messages:
        warnings.warn(message, ShaderproofWarning, stacklevel=2)
    image = render_frame(frame, backend)
    return image if image.flags.c_contiguous and image.flags.writeable else image.copy()


def load(
    path: PathLike,
    *,
    backend: BackendName = REFERENCE_BACKEND,
    includes: Sequence[str] = (),
    defines: Mapping[str, object] | None = None,
    sanitize: bool = False,
    **case_keys: Any,
) -> Any:
    """Returns the functions of the `.hlsl` or `.cginc` file at `path`, or the kernels of a `.compute` file.

    Both run on NumPy arrays: `load("noise.hlsl").hash(points)`, or `load("Blur.compute").dispatch("Horizontal", ...)`.
    "builtin:UnityCG.cginc" names a bundled file. `includes` are read first, for a file that relies on its includer to
    provide them. With `sanitize`, a dispatch raises an error for an invalid memory access. The other keyword arguments
    are the case keys `precision`, `api`, `color_space`, `keywords`, `include_dirs` and `unity_version`.
    """
    for key in case_keys.keys() - _COMPILER_KEYS:
        raise ShaderproofError(f"load does not accept the argument '{key}'{format_suggestion(key, _COMPILER_KEYS)}")
    names = [includes] if isinstance(includes, str) else includes
    is_compute = Path(path).suffix.lower() == COMPUTE_SUFFIX
    if names and is_compute:
        raise ShaderproofError("'includes' does not apply to a .compute file, which must include its own dependencies")
    if sanitize and not is_compute:
        raise ShaderproofError("'sanitize' applies only to a .compute file")
    named_paths = [path, *(Path(path).parent / name for name in names)]
    with load_confined_case(None, normalize_value(case_keys), named_paths) as case:
        if is_compute:
            return load_kernels(Path(path), defines or {}, case.config, backend, sanitize=sanitize)
        return load_library(os.fspath(path), names, defines or {}, case.config, backend)


def compare(
    expected: ArrayLike | PathLike,
    actual: ArrayLike | PathLike,
    *,
    gate: ComparisonMode = "cpu",
    **thresholds: Any,
) -> Comparison:
    """Returns the comparison of `actual` with `expected`. Each is an array or an image file from any renderer.

    `gate="gpu"` tolerates the differences between conformant drivers. The keyword arguments are the thresholds of a
    case's `[compare]` table.
    """
    layer = Layer(normalize_value(thresholds), Path.cwd())
    with attribute_errors_to([layer]):
        settings = convert_value(layer.table, ComparisonSettings)
    return compare_image_sources(load_float_golden(expected), load_float_golden(actual), settings, gate=gate)
