"""Creates the objects of a scene or prefab file, and expands its prefab instances recursively."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from shaderproof.diagnostics import Diagnostic, ShaderproofError, Span, UnsupportedError
from shaderproof.unity.dependencies import cache_with_dependencies
from shaderproof.unity.importers.scenes.assets import MODEL_SUFFIXES, AssetResolver
from shaderproof.unity.importers.scenes.model_documents import create_model_documents
from shaderproof.unity.importers.scenes.objects import TRANSFORM_CLASSES, SceneObject, Scope
from shaderproof.unity.importers.scenes.overrides import Modification, read_modification
from shaderproof.unity.scene import Location, Omission
from shaderproof.unity.serialization.asset_database import NOT_FOUND_MESSAGE
from shaderproof.unity.serialization.documents import Document, read_documents
from shaderproof.unity.serialization.unity_yaml import BinaryAssetError, Reference

MAX_OBJECTS = 2_000_000
MAX_PREFAB_DEPTH = 64

_INSTANCE_CLASSES = ("PrefabInstance", "Prefab")  # since and before Unity 2018.3
_PREFAB_SUFFIXES = (".prefab", *MODEL_SUFFIXES)
_ID_MASK = (1 << 63) - 1


class _Instance(NamedTuple):
    file_id: int
    prefab: Reference
    modification: Modification
    span: Span

    @property
    def name(self) -> str:
        return next((item.value for item in self.modification.overrides if item.path == "m_Name"), "")


class _StrippedObject(NamedTuple):
    """A placeholder with the ID `file_id` for the object `source_id` of the prefab instance `instance_id`."""

    file_id: int
    instance_id: int
    source_id: int


class _ObjectFile:
    """The `documents` of a scene, prefab or model, with the data that all instances of the file share."""

    def __init__(self, documents: Mapping[int, Document]) -> None:
        self.source = next(iter(documents.values())).span.source
        self.documents = {
            file_id: document
            for file_id, document in documents.items()
            if not document.is_stripped and document.class_name not in _INSTANCE_CLASSES
        }
        self._all_documents = documents

    @cached_property
    def instances(self) -> list[_Instance]:
        """The prefab instances, except those whose objects the file stores in full, as before Unity 5."""
        has_old_instances = any(document.class_name == "Prefab" for document in self._all_documents.values())
        transforms = (item for item in self.documents.values() if item.class_name in TRANSFORM_CLASSES)
        stored_ids = {
            file_id for item in transforms if has_old_instances for file_id in item.list_file_ids("m_PrefabInternal")
        }
        instances = []
        for file_id, document in self._all_documents.items():
            if document.class_name in _INSTANCE_CLASSES and not document.is_stripped and file_id not in stored_ids:
                prefab = document["m_SourcePrefab"] or document["m_ParentPrefab"]
                if not prefab:
                    raise prefab.create_error("this prefab instance has no 'm_SourcePrefab'; the file may be truncated")
                if (reference := prefab.to_reference()).file_id or document.class_name == "PrefabInstance":
                    instances.append(_Instance(file_id, reference, read_modification(document), document.span))
        return instances

    @cached_property
    def stripped_objects(self) -> list[_StrippedObject]:
        stripped_objects = []
        for file_id, document in self._all_documents.items():
            if document.is_stripped:
                instance = (document["m_PrefabInstance"] or document["m_PrefabInternal"]).to_reference()
                source = (document["m_CorrespondingSourceObject"] or document["m_PrefabParentObject"]).to_reference()
                if instance.file_id and instance.file_id not in self._all_documents:
                    raise create_dangling_reference_error(instance.file_id, instance.span)
                stripped_objects.append(_StrippedObject(file_id, instance.file_id, source.file_id))
        return stripped_objects


def compute_instance_object_id(instance_id: int, source_id: int) -> int:
    """Returns Unity's file ID for the object `source_id` of a prefab, in the prefab instance `instance_id`."""
    return (instance_id ^ source_id) & _ID_MASK


def create_dangling_reference_error(file_id: int, span: Span) -> ShaderproofError:
    message = f"the object {file_id} is not in this file, which may be truncated or incorrectly merged"
    return ShaderproofError(Diagnostic(message, span))


@cache_with_dependencies(256)
def _read_prefab_file(path: Path) -> _ObjectFile:
    return _ObjectFile(read_documents(path))


class ObjectLoader:
    """A loader of the objects of one scene or prefab. It adds each prefab that it cannot load to `assets.omissions`."""

    def __init__(self, assets: AssetResolver) -> None:
        self.objects: list[SceneObject] = []
        self._assets = assets
        self._files: dict[Path, _ObjectFile] = {}

    def load_file(self, path: Path) -> Scope:
        """Appends the objects of the file at `path` to `objects`, and returns the file's scope."""
        file = _ObjectFile(read_documents(path)) if path.suffix.lower() == ".unity" else self._read_prefab(path)
        self._check_object_count(file)
        return self._instantiate_file(file, None, None, [path.resolve()])

    def _check_object_count(self, file: _ObjectFile) -> None:
        """Raises an error if `file` expands to too many objects, before any is created. An instance is one object."""
        counts: dict[str, int] = {}  # by the GUID of a prefab

        def count_objects(prefab: Reference, depth: int) -> int:
            if prefab.guid not in counts:
                counts[prefab.guid] = 0  # the expansion reports a cycle, and a prefab that is missing or too deep
                path = self._assets.find_asset(prefab, _PREFAB_SUFFIXES)
                if path and depth < MAX_PREFAB_DEPTH:
                    with suppress(UnsupportedError, BinaryAssetError):
                        inner_file = self._read_prefab(path)
                        inner_counts = (1 + count_objects(item.prefab, depth + 1) for item in inner_file.instances)
                        counts[prefab.guid] = len(inner_file.documents) + sum(inner_counts)
            return counts[prefab.guid]

        count, span = len(file.documents), Span(file.source, 0, 0)
        for instance in file.instances:
            if count <= MAX_OBJECTS:
                count, span = count + 1 + count_objects(instance.prefab, 1), instance.span
        if count > MAX_OBJECTS:
            message = f"with its prefab instances, a scene may have at most {MAX_OBJECTS:,} objects and components"
            raise ShaderproofError(Diagnostic(message, span))

    def _read_prefab(self, path: Path) -> _ObjectFile:
        if path not in self._files:
            is_model = path.suffix.lower() in MODEL_SUFFIXES
            self._files[path] = _ObjectFile(create_model_documents(path)) if is_model else _read_prefab_file(path)
        return self._files[path]

    def _instantiate_file(
        self, file: _ObjectFile, parent: Scope | None, instance_span: Span | None, open_paths: Sequence[Path]
    ) -> Scope:
        """Creates the objects of `file`. `open_paths` are the files that are being instantiated, outermost first."""
        scope = Scope(file.source, parent, instance_span)
        for file_id, document in file.documents.items():
            scope.objects[file_id] = item = SceneObject(document, scope)
            self.objects.append(item)
        inner_scopes = {item.file_id: self._expand_instance(item, scope, open_paths) for item in file.instances}
        for file_id, instance_id, source_id in file.stripped_objects:
            inner_scope = inner_scopes.get(instance_id)
            scope.objects[file_id] = inner_scope.objects.get(source_id) if inner_scope else None
        for instance in file.instances:
            inner_scope = inner_scopes[instance.file_id]
            # SceneRoots refers to the root of an instance by the instance's ID.
            scope.objects[instance.file_id] = _attach_instance(instance, inner_scope, scope) if inner_scope else None
        return scope

    def _expand_instance(self, instance: _Instance, scope: Scope, open_paths: Sequence[Path]) -> Scope | None:
        """Creates the objects of `instance` in `scope`, and returns their own scope, or None if it has no prefab."""
        location = Location(span=instance.prefab.span, name=instance.name)
        path = self._assets.find_asset(instance.prefab, _PREFAB_SUFFIXES)
        if path is None:
            detail = f"the prefab with the GUID {instance.prefab.guid or 0} {NOT_FOUND_MESSAGE}"
            self._assets.omissions.append(Omission("missing prefab", location, detail))
            return None
        try:
            file = self._read_prefab(path)
        except (UnsupportedError, BinaryAssetError) as error:
            self._assets.omissions.append(Omission("unsupported prefab", location, error.diagnostics[0].message))
            return None
        open_paths = [*open_paths, self._assets.resolve_path(path)]
        if open_paths[-1] in open_paths[:-1]:
            cycle = " > ".join(item.name for item in open_paths[open_paths.index(open_paths[-1]) :])
            raise location.create_error(f"this prefab instance forms a cycle: {cycle}")
        if len(open_paths) > MAX_PREFAB_DEPTH:
            raise location.create_error(f"prefabs may be nested at most {MAX_PREFAB_DEPTH} deep")
        inner_scope = self._instantiate_file(file, scope, scope.instance_span or instance.span, open_paths)
        for source_id, item in inner_scope.objects.items():
            scope.objects.setdefault(compute_instance_object_id(instance.file_id, source_id), item)
        _apply_modification(instance.modification, inner_scope)
        return inner_scope


def _apply_modification(modification: Modification, scope: Scope) -> None:
    """Applies the overrides and removals in `modification` to `scope`. As in Unity, a stale target is ignored."""
    for override in modification.overrides:
        if target := scope.objects.get(override.target_id):
            target.add_override(override)
    for target in filter(None, map(scope.objects.get, modification.removed_ids)):
        target.is_removed = True


def _attach_instance(instance: _Instance, inner_scope: Scope, scope: Scope) -> SceneObject | None:
    """Returns the root transform in `inner_scope`, after setting its parent to the one that `instance` names."""
    parent_id = instance.modification.parent_id
    if parent_id and parent_id not in scope.objects:
        raise create_dangling_reference_error(parent_id, instance.span)
    root = None
    for item in filter(None, inner_scope.objects.values()):
        is_transform = item.class_name in TRANSFORM_CLASSES
        if is_transform and item.instance_parent is None and not item.document.list_file_ids("m_Father"):
            root = root or item
            item.instance_parent = scope.objects[parent_id] if parent_id else None
    return root
