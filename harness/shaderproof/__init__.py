"""Reference-image regression tests for Unity shaders, without Unity.

pytest imports this package on every run, so its public names load on first use.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from shaderproof.version import VERSION as __version__  # noqa: N811

if sys.version_info >= (3, 15):  # uv installs the package despite the upper bound of requires-python
    sys.exit(
        "shaderproof requires Python 3.12 to 3.14, because some of its dependencies have no build for later versions. "
        "Reinstall it with `uv tool install --python 3.14 SOURCE`, or in an environment from `uv venv --python 3.14`."
    )

if TYPE_CHECKING:
    from shaderproof.api import ShaderproofWarning, compare, load, render
    from shaderproof.diagnostics import BackendUnavailableError, ShaderproofError, UnsupportedError

__all__ = [
    "BackendUnavailableError",
    "ShaderproofError",
    "ShaderproofWarning",
    "UnsupportedError",
    "__version__",
    "compare",
    "load",
    "render",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'shaderproof' has no attribute '{name}'")
    module = import_module("shaderproof.diagnostics" if name.endswith("Error") else "shaderproof.api")
    return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
