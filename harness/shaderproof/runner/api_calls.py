"""Prepares the calls of the Python API, and reuses a call's frame while its arguments and files are unchanged."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack

from shaderproof.config.case import Case, load_single_case
from shaderproof.config.overrides import Layer
from shaderproof.config.scene_schema import MAX_NUMBER
from shaderproof.config.settings import Project, find_project
from shaderproof.frame import Frame
from shaderproof.lookups import LookupCache, record_lookup
from shaderproof.runner.access import add_named_paths, create_sandbox, list_allowed_paths, list_layer_paths
from shaderproof.runner.rendering import list_render_warnings, plan_case
from shaderproof.sandbox import Sandbox, StrPath, activate_sandbox
from shaderproof.unity.pipelines.time_inputs import can_replace_time, depends_on_time, replace_time
from shaderproof.util.validation import Table, normalize_value


class _PlannedCall(NamedTuple):
    frame: Frame
    warnings: list[str]
    time: float | None  # None if the call sets no time, or the frame does not depend on it


_argument_encoder = msgpack.Encoder(enc_hook=normalize_value)
_projects = LookupCache[tuple[Sandbox, Project]](16)
_planned_calls = LookupCache[_PlannedCall](4)  # each one retains its meshes and textures


def _get_process_state() -> tuple[str, ...]:
    """Returns what a call depends on besides its arguments and files."""
    return os.getcwd(), *list_allowed_paths()  # noqa: PTH109


@contextmanager
def load_confined_case(path: StrPath | None, case_keys: Table, named_paths: Sequence[StrPath]) -> Iterator[Case]:
    """Yields the case of `path` and `case_keys`, while the sandbox of the working directory is active.

    The sandbox is extended with `named_paths` and with the paths in `case_keys`.
    """
    layer = Layer(case_keys, Path.cwd())
    paths = (*(os.fspath(named_path) for named_path in named_paths), *list_layer_paths([layer]))

    def open_project() -> tuple[Sandbox, Project]:
        for lookup_path in (str(layer.directory), *paths, *list_allowed_paths()):
            record_lookup(lookup_path)
        with activate_sandbox(sandbox := add_named_paths(create_sandbox(layer.directory), paths)):
            return sandbox, find_project()

    sandbox, project = _projects.get_or_compute((_get_process_state(), paths), open_project)
    with activate_sandbox(sandbox):
        yield load_single_case(path, [layer], project)


def plan_render_call(path: StrPath | None, case_keys: Table) -> tuple[Frame, list[str]]:
    """Returns the frame and the warnings of `render(path, **case_keys)`. Calls that differ in `time` share a plan."""

    def plan_call() -> _PlannedCall:
        with load_confined_case(path, normalize_value(case_keys), [path] if path else []) as case:
            plan = plan_case(case)
        warnings = list(map(str, list_render_warnings(case, plan)))
        return _PlannedCall(
            plan.frame, warnings, case.config.time if "time" in case_keys and depends_on_time(plan.frame) else None
        )

    time = normalize_value(case_keys.get("time"))
    has_valid_time = type(time) in (int, float) and abs(time) <= MAX_NUMBER
    try:  # unlike equality, the encoding distinguishes 1, 1.0 and True
        arguments = _argument_encoder.encode(case_keys | {"time": 0.0} if has_valid_time else case_keys)
    except (TypeError, ValueError, OverflowError, RecursionError):  # planning reports an invalid argument
        return plan_call()[:2]
    key = _get_process_state(), None if path is None else os.fspath(path), arguments
    call = _planned_calls.get_or_compute(key, plan_call)
    if call.time in (None, time):
        return call[:2]
    return (replace_time(call.frame, time), call.warnings) if can_replace_time(call.frame) else plan_call()[:2]
