"""Compares two versions of a scene, a prefab or another file of serialized objects.

Only the fields whose text differs are parsed, so the time depends little on the size of the file.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from shaderproof.diagnostics import ShaderproofError, Source
from shaderproof.runner.baseline.file_digests import IGNORED_FIELDS
from shaderproof.runner.causes.formats.asset_names import AssetId, AssetNames
from shaderproof.runner.causes.formats.serialized import compare_serialized_values, flatten_fields, format_scalar
from shaderproof.runner.causes.formats.values import Value, Values, compare_values, format_field_name
from shaderproof.runner.causes.results import OBJECT_ADDED, OBJECT_REMOVED, ValueChange
from shaderproof.unity.importers.scenes.inventory import can_affect_image
from shaderproof.unity.importers.scenes.objects import TRANSFORM_CLASSES
from shaderproof.unity.importers.scenes.overrides import Override, read_modification
from shaderproof.unity.serialization.documents import Document, parse_documents, parse_flow_mapping, read_documents

MAX_PATH_DEPTH = 8  # the ancestors that a hierarchy path shows

_FIELD_START = re.compile(r"\n  (?=\w+:)")
# The added and removed objects already show a change to these lists.
_SKIPPED_FIELDS = frozenset((*IGNORED_FIELDS, "m_Children", "m_Component", "m_Roots", "m_Modification"))


class _ObjectFile:
    """The objects of one version of a file, and their names in Unity's hierarchy."""

    def __init__(self, documents: Mapping[int, Document], names: AssetNames) -> None:
        self.documents, self._names = documents, names
        self._prefabs: dict[str, _ObjectFile] = {}

    @cached_property
    def _transforms(self) -> dict[int, Document]:
        """The transform of each GameObject, by the file ID of the latter."""
        transforms = (item for item in self.documents.values() if item.class_name in TRANSFORM_CLASSES)
        return {file_id: item for item in transforms for file_id in item.list_file_ids("m_GameObject")}

    def get_owner_id(self, file_id: int) -> int:
        """Returns the GameObject of a component or the instance of a stripped object, or else `file_id`."""
        if (document := self.documents.get(file_id)) is None:
            return file_id
        fields = ("m_PrefabInstance", "m_PrefabInternal") if document.is_stripped else ("m_GameObject",)
        return next((owner_id for field in fields for owner_id in document.list_file_ids(field)), file_id)

    def format_object(self, file_id: int) -> str:
        """Returns the hierarchy path of an object, with the type of a component, such as "Room/Lamp (Light)"."""
        if (document := self.documents.get(file_id)) is None:
            return f"object {file_id}"
        if (owner_id := self.get_owner_id(file_id)) == file_id or document.is_stripped:
            return self._format_path(owner_id)
        return f"{self._format_path(owner_id)} ({self.format_type(document)})"

    def format_type(self, document: Document) -> str:
        guid = document["m_Script"]["guid"].text
        script = self._names.find_path(guid) if guid else None
        return format_field_name(script.stem if script else document.class_name)

    def _format_path(self, file_id: int) -> str:
        parts: list[str] = []
        while (document := self.documents.get(file_id)) and len(parts) < MAX_PATH_DEPTH:
            if document.has_field("m_Modification"):
                overrides, parent_id, _ = read_modification(document)
                name = next((override.value for override in overrides if override.path == "m_Name"), "")
                parts.append(name or self._find_prefab_path(document).stem)
            else:
                parts.append(document["m_Name"].text or self.format_type(document))
                transform = self._transforms.get(file_id) if document.class_name == "GameObject" else None
                parent_id = transform["m_Father"].to_reference().file_id if transform else 0
            file_id = self.get_owner_id(parent_id)
        return "/".join(reversed(parts))

    def _find_prefab_path(self, instance: Document) -> Path:
        reference = (instance["m_SourcePrefab"] or instance["m_ParentPrefab"]).to_reference()
        return self._names.find_path(reference.guid) or Path("Prefab")

    def is_ignored(self, file_id: int) -> bool:
        """Returns whether `file_id` is a component that no image depends on, such as a user's script."""
        document = self.documents[file_id]
        is_component = bool(document.list_file_ids("m_GameObject"))
        return is_component and not can_affect_image(document.class_name, document["m_Script"]["guid"].text)

    def _format_target(self, instance: Document, target_id: int) -> str | None:
        """Returns the name of `target_id` below the root of the prefab of `instance`, or None if it is ignored."""
        path = self._find_prefab_path(instance)
        if str(path) not in self._prefabs:
            documents: Mapping[int, Document] = {}
            with suppress(ShaderproofError):
                documents = read_documents(path) if path.suffix.lower() == ".prefab" else {}
            self._prefabs[str(path)] = _ObjectFile(documents, self._names)
        prefab = self._prefabs[str(path)]
        if target_id not in prefab.documents:
            return ""
        if prefab.is_ignored(target_id):
            return None
        name = prefab.format_object(target_id)
        return name[name.find("/") :] if "/" in name else name[len(name.rsplit(" (", 1)[0]) :]

    def read_overrides(self, file_id: int) -> Values:
        """Returns the parent, the overrides and the removed objects of the prefab instance `file_id`."""
        instance, owner = self.documents[file_id], self.format_object(file_id)
        overrides, parent_id, removed_ids = read_modification(instance)
        parent = self.format_object(self.get_owner_id(parent_id)) if parent_id else "None"
        values: dict[Hashable, Value] = {"parent": Value(owner, "Parent", parent, None, str(parent_id))}
        target_ids = {*removed_ids, *(override.target_id for override in overrides)}
        suffixes = {target_id: self._format_target(instance, target_id) for target_id in target_ids}
        targets = {target_id: owner + suffix for target_id, suffix in suffixes.items() if suffix is not None}
        for target_id in filter(targets.__contains__, removed_ids):
            values[target_id] = Value(targets[target_id], "Override", "Removed")
        for override in overrides:
            if override.target_id in targets and override.path.partition(".")[0] not in IGNORED_FIELDS:
                values[override.target_id, override.path] = self._convert_override(
                    targets[override.target_id], override
                )
        return values

    def _convert_override(self, owner: str, override: Override) -> Value:
        first, *others = override.path.replace(".Array.data", "").split(".")
        name = ".".join([format_field_name(first), *(part.removeprefix("m_") for part in others)])
        reference = parse_flow_mapping(override.reference, override.span).to_reference()
        content = format_scalar(override.value) or AssetId(reference.guid, reference.file_id)
        # The line after `propertyPath` has the value, and the next one has the reference.
        span = replace(override.span, start=override.span.source.text.find("value:", override.span.end))
        if not override.value:
            span = replace(span, start=span.source.text.find("objectReference:", span.start))
        return Value(owner, name, content, lambda: span)


def compare_object_files(old_source: Source, new_source: Source, names: AssetNames) -> Iterator[ValueChange]:
    old, new = (_ObjectFile(parse_documents(source), names) for source in (old_source, new_source))
    for file_id in {**new.documents, **old.documents}:
        if (new if file_id in new.documents else old).is_ignored(file_id):
            continue
        if file_id not in old.documents:
            for owner, type_name, line in _describe_object(new, file_id, old):
                yield ValueChange(owner, type_name, None, OBJECT_ADDED, line)
        elif file_id not in new.documents:
            for owner, type_name, _ in _describe_object(old, file_id, new):
                yield ValueChange(owner, type_name, OBJECT_REMOVED, None)
        elif _get_text(old.documents[file_id]) != _get_text(new.documents[file_id]):
            yield from _compare_object(old, new, file_id, names)


def _describe_object(file: _ObjectFile, file_id: int, other: _ObjectFile) -> Iterator[tuple[str, str, int]]:
    """Yields the owner, type and line of an object that `other` does not have, unless its owner is absent there too."""
    document, owner_id = file.documents[file_id], file.get_owner_id(file_id)
    if not document.is_stripped and (owner_id == file_id or owner_id in other.documents):
        yield file.format_object(owner_id), file.format_type(document), document.span.line


def _compare_object(old: _ObjectFile, new: _ObjectFile, file_id: int, names: AssetNames) -> Iterator[ValueChange]:
    old_texts, new_texts = (_split_fields(file.documents[file_id]) for file in (old, new))
    changed_names = [name for name in {**new_texts, **old_texts} if old_texts.get(name) != new_texts.get(name)]
    if "m_Modification" in changed_names:
        yield from compare_values(old.read_overrides(file_id), new.read_overrides(file_id), names)
    if field_names := [name for name in changed_names if name not in _SKIPPED_FIELDS]:
        owner = new.format_object(file_id)
        old_values, new_values = (
            flatten_fields(
                owner, filter(None, (file.documents[file_id][name] for name in field_names)), file.format_object
            )
            for file in (old, new)
        )
        yield from compare_serialized_values(old_values, new_values, names)


def _get_text(document: Document) -> str:
    span = document.span
    return span.source.text[span.start : span.end].rstrip()


def _split_fields(document: Document) -> dict[str, str]:
    """Returns the text of each top-level field of `document`, by name."""
    return {text.partition(":")[0]: text for text in _FIELD_START.split(_get_text(document))[1:]}
