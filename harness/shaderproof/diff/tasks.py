"""The comparisons that a worker runs: of a file, of a user's case, and of an asset in its first scenes."""

from __future__ import annotations

from collections.abc import Sequence, Set
from pathlib import Path

from shaderproof.config.case import Case, load_case
from shaderproof.diagnostics import Diagnostic, ShaderproofError, UnsupportedError
from shaderproof.diff.asset_outcome import AssetOutcome
from shaderproof.diff.call_graph import find_used_names
from shaderproof.diff.changed_files import is_equivalent
from shaderproof.diff.code_edits import CodeEdit, find_code_edit
from shaderproof.diff.context import DiffContext, Side
from shaderproof.diff.edit_coverage import EditCoverage
from shaderproof.diff.generated_scenes import (
    create_loader,
    generate_first_case,
    list_default_scenes,
    list_first_scenes,
    pin_camera,
)
from shaderproof.diff.lfs_pointers import describe_omitted_pointers, record_pointers
from shaderproof.diff.scene_comparison import (
    CaseLoader,
    compare_renderings,
    compare_scene,
    create_result,
    measure_costs,
    render_scene,
)
from shaderproof.diff.selection import AssetChange, CaseChange
from shaderproof.runner.baseline.references import is_shader_source
from shaderproof.runner.case_runner import create_message, load_entry
from shaderproof.runner.results import CaseResult, Verdict
from shaderproof.scaffold.case_generator import PLACEHOLDER_NOTE_PREFIX
from shaderproof.scaffold.generated_case import GeneratedCase, GenerationFailure
from shaderproof.unity.dependencies import tolerate_lfs_pointers, track_dependencies
from shaderproof.unity.serialization.documents import read_documents
from shaderproof.unity.serialization.unity_yaml import BinaryAssetError
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES
from shaderproof.util.paths import make_path_absolute


def compare_file(context: DiffContext, path: Path) -> CodeEdit | None:
    """Returns the edit of the modified file `path`, or None if it changed only in form."""
    old_path, overlay = context.base.translate_path(path), context.base.overlay
    assert overlay
    if is_equivalent(old_path, path, overlay):
        return None
    return find_code_edit(old_path, path, overlay) if is_shader_source(path) else CodeEdit()


def create_case_loader(context: DiffContext, change: CaseChange) -> CaseLoader:
    """Returns a loader of each side's version of a case. The base renders a new case as the work tree has it."""

    def load_version(side: Side) -> Case:
        if not side.is_base:
            return load_entry(side.project, change.entry)
        if change.old_entry:
            return load_entry(side.project, change.old_entry)
        with context.work.activate():
            layers = load_entry(context.work.project, change.entry).layers
        return load_case(list(map(side.translate_layer, layers)))

    return load_version


@tolerate_lfs_pointers()
def compare_case(context: DiffContext, change: CaseChange) -> CaseResult | None:
    """Returns the result of a user's case, or None if it reads no changed file and has the same image."""
    load = create_case_loader(context, change)
    result = compare_scene(context, change.entry.id, change.entry.file, load)
    result.frame = change.entry.find_frame()
    if result.verdict is Verdict.FIXED and not change.old_entry:
        result.verdict, result.reasons = Verdict.ADDED, []
    if not change.old_entry:  # the case file is not what changed the image
        result.dependencies.remove(change.entry.file)
    sources = (context.root / name for name in result.dependencies if name.lower().endswith(SHADER_SOURCE_SUFFIXES))
    if result.verdict is Verdict.CHANGED and any(path in context.changed_paths for path in sources):
        measure_costs(context, result, load)
    is_inconclusive = result.verdict in (Verdict.PASSED, Verdict.NOT_COMPARED)
    return None if is_inconclusive and not (change.is_certain or context.is_affected(result)) else result


@tolerate_lfs_pointers()
def compare_asset(context: DiffContext, change: AssetChange) -> AssetOutcome:
    """Compares an asset in its first scenes. The user's cases for it have shown no difference."""
    outcome = AssetOutcome(change, EditCoverage(_remove_uncalled_edits(context, change)))
    if not (change.old and change.new):
        outcome.differences.append(_render_one_side(context, change))
        return outcome
    for case in change.cases:
        outcome.coverage.measure_scene(context, create_case_loader(context, case))

    failures, read_files = list[GenerationFailure](), set[Path]()
    for side, asset in ((context.work, change.new), (context.base, change.old)):
        with track_dependencies() as dependencies:
            generated = generate_first_case(side, asset)
        if isinstance(generated, GenerationFailure):
            failures.append(generated)
            read_files |= dependencies.files
            continue
        outcome.generated[side.is_base] = generated
        scenes = list_first_scenes(side, generated)
        outcome.compare_scenes(context, [pin_camera(context, scenes[0])] if asset.key == "prefab" else scenes)
        if change.is_modified and not outcome.differences:
            outcome.compare_scenes(context, list_default_scenes(side, generated))
        for result in outcome.differences:
            _add_notes(context, result, generated)
        # The base may also have a texture that a test pattern replaces in the work tree.
        if outcome.differences or not (outcome.requires_base_scenes or change.has_changed_texture):
            break
    if not outcome.generated and not change.cases:
        outcome.differences.append(_describe_failures(context, change, failures, read_files))
    return outcome


def _remove_uncalled_edits(context: DiffContext, change: AssetChange) -> dict[Path, CodeEdit]:
    """Returns the edits of `change`, without the statements of the functions that its shader does not call."""
    if not any(edit.old_statements or edit.new_statements for edit in change.edits.values()):
        return dict(change.edits)
    new_names = find_used_names(change.sources)
    with context.base.activate():
        old_names = find_used_names(change.sources)
    return {
        path: edit._replace(
            old_statements=[item for item in edit.old_statements if item.function_name in old_names],
            new_statements=[item for item in edit.new_statements if item.function_name in new_names],
        )
        for path, edit in change.edits.items()
    }


def _render_one_side(context: DiffContext, change: AssetChange) -> CaseResult:
    """Returns the result of an asset that was added or removed."""
    side, file = context.work if change.new else context.base, context.format_path(change.asset.path)
    with track_dependencies() as dependencies:
        generated = generate_first_case(side, change.asset)
    if isinstance(generated, GenerationFailure):
        if generated.kind == "crashed":
            return create_result(context, file, file, Verdict.CRASHED, generated.reason)
        if change.new and not change.is_compiled and (error := _find_syntax_error(change.new.path)):
            result = create_result(context, file, file, Verdict.ERROR)
            result.messages.append(create_message(error, context.root))
            return result
        result = create_result(context, file, file, Verdict.ADDED if change.new else Verdict.REMOVED)
        record_pointers(context, result, dependencies.files)
        result.reasons.append(f"no image ({describe_omitted_pointers(result) or generated.reason})")
        return result
    rendering = render_scene(side, create_loader(list_first_scenes(side, generated)[0]))
    result = compare_renderings(context, file, file, *((None, rendering) if change.new else (rendering, None)))
    result.dependencies = [file]  # no other change explains it
    _add_notes(context, result, generated)
    return result


def _find_syntax_error(path: Path) -> Diagnostic | None:
    """Returns the error of the material, prefab or scene at `path` if Unity could not read it either."""
    try:
        read_documents(path)
    except (BinaryAssetError, UnsupportedError):
        return None
    except ShaderproofError as error:
        return error.diagnostics[0]
    return None


def _add_notes(context: DiffContext, result: CaseResult, case: GeneratedCase) -> None:
    """Adds to `result` the notes of `case` about a test pattern that replaces a missing texture."""
    notes = (note for note in case.notes if note.startswith(PLACEHOLDER_NOTE_PREFIX))
    result.messages += (create_message(Diagnostic(note, severity="note"), context.root) for note in notes)


def _describe_failures(
    context: DiffContext, change: AssetChange, failures: Sequence[GenerationFailure], read_files: Set[Path]
) -> CaseResult:
    """Returns the result of an asset for which neither side generates a scene, after they read `read_files`."""
    file, (new, old) = context.format_path(change.asset.path), failures
    verdict = Verdict.CRASHED if new.kind == "crashed" else Verdict.NOT_COMPARED
    reasons = [new.reason] if old.kind == new.kind else [new.reason, f"in the base: {old.reason}"]
    result = create_result(context, file, file, verdict, *reasons)
    context.add_dependencies(result, map(make_path_absolute, read_files))
    record_pointers(context, result, read_files)
    if verdict is Verdict.NOT_COMPARED and (reason := describe_omitted_pointers(result)):
        result.reasons = [reason]  # the generator's reasons describe what remains without those files
    return result
