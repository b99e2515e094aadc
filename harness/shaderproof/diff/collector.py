"""Collects the outcomes of the comparisons of a diff, and summarizes them as a `Run`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from pathlib import Path

from msgspec.structs import replace

from shaderproof.analysis.cost.changes import list_case_changes
from shaderproof.analysis.cost.results import CostChange
from shaderproof.backends.registry import REFERENCE_BACKEND
from shaderproof.diff.asset_outcome import AssetOutcome
from shaderproof.diff.base_files import BaseFiles
from shaderproof.diff.builds import BuildOutcome
from shaderproof.diff.changed_files import get_asset_path
from shaderproof.diff.context import DiffContext
from shaderproof.diff.edit_coverage import StatementLocation, format_locations
from shaderproof.diff.revision import Revision
from shaderproof.diff.scene_comparison import create_result
from shaderproof.diff.selection import AssetChange, Selector
from shaderproof.runner.baseline.asset_runner import add_crash
from shaderproof.runner.baseline.planning import UNRENDERABLE_REASONS
from shaderproof.runner.baseline.summary import summarize_assets
from shaderproof.runner.baseline.tasks import AssetResult, AssetTask
from shaderproof.runner.causes.attribution import find_causes
from shaderproof.runner.causes.descriptions import ChangedFile, read_version
from shaderproof.runner.drivers import describe_backend
from shaderproof.runner.results import AssetFailureKind, CaseResult, DiffSummary, Run, Verdict
from shaderproof.runner.spool import Spool
from shaderproof.runner.workers import Crash
from shaderproof.unity.shaders.shader_files import SHADER_SOURCE_SUFFIXES
from shaderproof.util.paths import get_relative_name


class ResultCollector:
    def __init__(self, context: DiffContext, files: BaseFiles, selector: Selector) -> None:
        self._context, self._files, self._selector = context, files, selector
        self._results = Spool()
        self._builds: dict[Path, AssetResult] = {}
        self._cost_changes: list[CostChange] = []
        self._edited_paths = set[Path]()  # the selected assets and sources whose code or values changed

    def add_edits(self, changes: Iterable[AssetChange], modified_paths: Set[Path]) -> None:
        """Records the files to name if no image shows their change. `modified_paths` changed in more than form."""
        sources = (path for path in modified_paths if path.suffix.lower() in SHADER_SOURCE_SUFFIXES)
        self._edited_paths.update(filter(self._selector.is_under_paths, sources), self._selector.list_unused_sources())
        for change in changes:
            self._edited_paths.update(change.edits, modified_paths & {change.asset.path})

    def add_build(self, change: AssetChange, outcome: BuildOutcome | Crash) -> None:
        if isinstance(outcome, Crash):
            result = AssetResult(file=get_relative_name(change.asset.path, self._context.root))
            add_crash(self._context.work.project, AssetTask(result.file), result, outcome)
        else:
            result = outcome.result
            self._cost_changes += outcome.cost_changes
        self._builds[change.asset.path] = result

    def list_error_locations(self, change: AssetChange) -> set[StatementLocation]:
        """Returns the lines of the new build errors of the shader of `change`."""
        build = self._builds.get(change.asset.path)
        messages = [item.message for item in build.failures if item.kind is AssetFailureKind.BUILD] if build else []
        return {StatementLocation(item.file, False, item.line) for item in messages if item.file and item.line}

    def add_unsupported_assets(self) -> None:
        old_paths, new_paths = self._files.old_paths, self._files.new_paths
        for path, origin in self._selector.list_unsupported_assets().items():
            if path in self._context.work.renames:  # the previous path of a moved file
                continue
            verdict = Verdict.NOT_COMPARED
            if path in old_paths ^ new_paths and path not in self._context.base.renames:
                verdict = Verdict.ADDED if path in new_paths else Verdict.REMOVED
            file = self._context.format_path(path)
            result = create_result(self._context, file, file, verdict, UNRENDERABLE_REASONS[path.suffix.lower()])
            self._context.add_dependencies(result, [origin])
            self.add_result(result)

    def add_outcome(self, outcome: AssetOutcome, missed: Sequence[StatementLocation]) -> None:
        """Adds the results of `outcome`. `missed` are its edited statements that no scene of any shader executes."""
        change, context = outcome.change, self._context
        reasons = []
        if missed:
            reasons.append(f"no scene executes the changed code at {format_locations(missed)}")
        for result in outcome.differences:
            is_uncertain = result.verdict is Verdict.NOT_COMPARED
            if is_uncertain:
                context.add_dependencies(result, self._selector.find_dependencies(change.asset))
                context.add_dependencies(result, self._selector.settings_paths & {change.origin})
            if not is_uncertain or context.is_affected(result):
                result.reasons += reasons if result.verdict is Verdict.CHANGED else ()
                self.add_result(result)
        if outcome.differences:
            return
        if change.edits and (build := self._builds.get(change.asset.path)):
            unchecked = (item for item in build.unchecked if context.root / (item.file or "") in change.edits)
            if change.is_modified or outcome.coverage.has_other_changes:
                reasons += [
                    f"a part of it cannot be built: {item.text} ({item.file}:{item.line})" for item in unchecked
                ]
        if reasons:
            self.add_asset_result(change, Verdict.NOT_COMPARED, *reasons)
            return
        if outcome.unchanged and not change.cases and context.is_affected(outcome.unchanged):
            self.add_result(outcome.unchanged if change.is_modified else replace(outcome.unchanged, omissions=[]))

    def add_asset_result(self, change: AssetChange, verdict: Verdict, *reasons: str) -> None:
        file = self._context.format_path(change.asset.path)
        result = create_result(self._context, file, file, verdict, *reasons)
        self._context.add_dependencies(result, [change.origin, *change.edits])
        self.add_result(result)

    def add_result(self, result: CaseResult) -> None:
        if self._results.get_result(result.id):  # a case of the user has the asset's path as its id
            result.id += " (generated)"
        if result.base_cost and result.cost:
            self._cost_changes += list_case_changes(result.id, result.file, result.base_cost, result.cost)
        self._results.add_result(result)

    def summarize_run(self, revision: Revision) -> Run:
        context = self._context
        drivers = {REFERENCE_BACKEND: describe_backend(REFERENCE_BACKEND)} if len(self._results) else {}
        run = self._results.create_run(context.root, drivers, {}, 0)
        run.assets = summarize_assets(self._builds.values(), run, has_baseline=False)
        failures = [replace(failure, command=None) for failure in run.assets.failures]
        run.assets = replace(run.assets, is_diff=True, failures=failures)
        run.cost_changes = sorted(self._cost_changes, key=lambda change: change.file)
        moves = {
            context.format_path(old): context.format_path(new)
            for new, old in sorted(context.base.renames.items())
            if self._selector.is_relevant(new) and self._selector.is_under_paths(new)
        }
        explained_names = {name for case in run.cases if not case.passed for name in case.dependencies}
        explained_names.update(*(failure.assets + failure.dependencies for failure in failures))
        pointer_names = {name for case in run.cases for name in case.lfs_pointers}
        run.diff = DiffSummary(
            base=revision.label,
            commit=revision.commit,
            subject=revision.subject,
            changed_file_count=len(self._files.changed_paths),
            invisible_changes=sorted(set(map(context.format_path, self._edited_paths)) - explained_names),
            moves=moves,
            lfs_pointers=sorted(pointer_names.union(map(context.format_path, self._selector.unsearched_paths))),
            notices=[*revision.notices, *self._list_skipped_notices(run), *self._list_budget_notices(run)],
        )
        if not run.passed:
            run.causes = find_causes(run, self._read_changed_files(run))
        return run

    def _list_skipped_notices(self, run: Run) -> list[str]:
        """Returns a notice about the changed assets that are not the project's, and that no case reads."""
        read_names = {name for case in run.cases for name in case.dependencies}
        names = sorted(set(map(self._context.format_path, self._selector.list_skipped_assets())) - read_names)
        others = f" and {len(names) - 1:,} more" * (len(names) > 1)
        return [f"Skipped, as excluded or not imported by Unity: {names[0]}{others}"] if names else []

    def _list_budget_notices(self, run: Run) -> list[str]:
        """Returns a notice about the project's measured budgets, if it has any and a result of `run` differs."""
        limits = () if run.passed else self._context.work.project.measured_limits
        span = next(filter(None, (limit.layer.locate_key(limit.key) for limit in limits)), None)
        if not span:
            return []
        location = f"{self._context.format_path(span.source.name)}:{span.line}"
        return [f"Measured budgets are not checked ({location}); `shaderproof check` checks them."]

    def _read_changed_files(self, run: Run) -> Iterator[ChangedFile]:
        """Yields the changed files that a result of `run` depends on, and the changed `.meta` files."""
        context, files = self._context, self._files
        names = {name for case in run.cases for name in case.dependencies}
        build_names = {name for failure in run.assets.failures for name in (*failure.assets, *failure.dependencies)}
        for path in sorted(set(map(context.work.translate_path, files.changed_paths))):
            name, asset = context.format_path(path), get_asset_path(path)
            if (name in names and asset in context.changed_paths) or name in build_names or path != asset:
                old_path = context.base.translate_path(path)
                with context.base.activate():
                    old = read_version(old_path)
                previous_name = context.format_path(old_path) if old_path != path else None
                yield ChangedFile(name, old, read_version(path), previous_name)
