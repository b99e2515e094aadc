"""Lists the components of a scene that can change Unity's image, but that are not rendered."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shaderproof.unity.importers.scenes.cameras import CAMERA_DATA_GUID
from shaderproof.unity.importers.scenes.hierarchy import GameObject, ObjectGraph
from shaderproof.unity.importers.scenes.lights import LIGHT_DATA_GUID
from shaderproof.unity.importers.scenes.volumes import VOLUME_GUID
from shaderproof.unity.scene import Omission

_KINDS_BY_CLASS = {
    "Animation": "animation",
    "Animator": "animation",
    "BillboardRenderer": "billboard",
    "Cloth": "cloth simulation",
    "GUIText": "text",
    "Halo": "halo",
    "LensFlare": "lens flare",
    "LightProbeProxyVolume": "light probe proxy volume",
    "LineRenderer": "line renderer",
    "ParticleRenderer": "particle system",
    "ParticleSystemRenderer": "particle system",
    "PlayableDirector": "animation",
    "Projector": "projector",
    "SpriteShapeRenderer": "sprite shape",
    "Terrain": "terrain",
    "TextMesh": "text",
    "TilemapRenderer": "tilemap",
    "TrailRenderer": "trail renderer",
    "VideoPlayer": "video player",
    "VisualEffect": "visual effect",
}
_KINDS_BY_SCRIPT = {
    "948f4100a11a5c24981795d21301da5c": "Post Processing v2 layer",
    "8b9a305e18de0c04dbd257a21cd47087": "Post Processing v2 volume",
    "cc4d76f733087744991913c9d19d5274": "lens flare",
    "073797afb82c5a1438f328866b10b3f0": "2D light",
    "cded085d155cde949b60f67a11dbc3bd": "adaptive probe volume",
    "0777d029ed3dffa4692f417d4aba19ca": "decal",
    "9541d86e2fd84c1d9990edf0852d74ab": "text",
}
_UNREAD_CLASS = re.compile(r"Audio|NavMesh|Rigidbody|Joint|Collider2D|Canvas|ParticleSystem|CharacterController")
_IMPORTED_SCRIPTS = (CAMERA_DATA_GUID, LIGHT_DATA_GUID, VOLUME_GUID)
_IGNORED_SCRIPTS = {
    *_IMPORTED_SCRIPTS,
    "76c392e42b5098c458856cdf6ecaaaa1",  # EventSystem
    "4f231c4fb786f3946a6b90b886c48677",  # StandaloneInputModule
    "01614664b831546d2ae94a42149d80ac",  # InputSystemUIInputModule
}
"""The scripts that are imported, or that cannot change an image."""


def can_affect_image(class_name: str, script_guid: str) -> bool:
    """Returns whether a component of `class_name`, with `script_guid` if it is a script, can change our image."""
    if class_name == "MonoBehaviour":
        return script_guid in _IMPORTED_SCRIPTS
    return not (class_name in _KINDS_BY_CLASS or _UNREAD_CLASS.search(class_name))


def list_unrendered_components(graph: ObjectGraph) -> Iterator[Omission]:
    """Yields the enabled components of `graph` that are not rendered. A canvas represents the scripts below it."""
    canvas_objects: set[GameObject] = set()
    for owner in graph.game_objects:
        if owner.parent in canvas_objects or owner.find_component("Canvas"):
            canvas_objects.add(owner)
    for component in graph.list_components("Canvas", "MonoBehaviour", *_KINDS_BY_CLASS):
        fields, owner = component
        if kind := _KINDS_BY_CLASS.get(fields.class_name):
            if fields.class_name != "Animator" or fields["m_Controller"].to_reference().file_id:
                yield Omission(kind, component.location)
        elif fields.class_name == "Canvas":
            if owner.parent not in canvas_objects:
                yield Omission("canvas", component.location)
        elif kind := _KINDS_BY_SCRIPT.get(fields.script_guid):
            yield Omission(kind, component.location)
        elif fields.script_guid not in _IGNORED_SCRIPTS and owner not in canvas_objects:
            yield Omission("script", component.location, graph.assets.find_script_name(fields))
    yield from _list_unrendered_settings(graph)


def _list_unrendered_settings(graph: ObjectGraph) -> Iterator[Omission]:
    """Yields the settings of lights and mesh renderers that are ignored, although the component is rendered."""
    for component in graph.list_components("Light"):
        if component.fields["m_DrawHalo"].to_int():
            yield Omission("halo", component.location)
        if component.fields["m_Flare"].to_reference().file_id:
            yield Omission("lens flare", component.location)
    for component in graph.list_components("MeshRenderer"):
        if component.fields["m_AdditionalVertexStreams"].to_reference().file_id:
            yield Omission("additional vertex streams", component.location)
