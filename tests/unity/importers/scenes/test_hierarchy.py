"""Hierarchies and prefab instances resolve to the renderers and transforms that Unity would have."""

import math
import re

import numpy as np
import pytest

from shaderproof import ShaderproofError
from unity_projects import UnityProjectBuilder
from unity_scenes import SceneBuilder, format_local, import_file, write_color_material

QUARTER_TURN_ABOUT_Z = (0, 0, math.sqrt(0.5), math.sqrt(0.5))


@pytest.fixture
def project(tmp_path):
    return UnityProjectBuilder(tmp_path)


@pytest.fixture
def scene(project):
    return SceneBuilder(project)


@pytest.fixture
def prefab(project):
    """A prefab whose root has the IDs 100 and 101, and whose child has 102 and 103 and the renderer 105."""
    builder = SceneBuilder(project, "Assets/Base.prefab")
    root = builder.add_object("Root", (9, 9, 9))
    child = builder.add_object("Child", (1, 0, 0), parent=root.transform)
    builder.add_renderer(child.game_object, write_color_material(project, "Red", (1, 0, 0, 1)))
    builder.write_file()
    return builder.name


def list_renderers(scene):
    return {
        renderer.location.name: (
            renderer.transform.position.round(6).tolist(),
            [material.asset.path.stem if material.asset else None for material in renderer.materials],
        )
        for renderer in scene.renderers
    }


def test_child_transform_includes_the_shear_of_a_scaled_parent(scene):
    parent = scene.add_object("Parent", (1, 2, 3), scale=(2, 1, -1))
    child = scene.add_object("Child", (1, 0, 0), rotation=QUARTER_TURN_ABOUT_Z, parent=parent.transform)
    scene.add_renderer(child.game_object)
    [renderer] = scene.import_scene().renderers
    expected = [[0, -2, 0, 3], [1, 0, 0, 2], [0, 0, -1, 3], [0, 0, 0, 1]]
    np.testing.assert_allclose(renderer.transform.local_to_world, expected, atol=1e-12)
    np.testing.assert_allclose(renderer.transform.world_to_local, np.linalg.inv(expected), atol=1e-12)
    assert renderer.transform.is_mirrored


def test_inactive_ancestors_and_disabled_components_are_not_imported(scene):
    hidden = scene.add_object("Hidden", m_IsActive=0)
    scene.add_renderer(scene.add_object("Child", parent=hidden.transform).game_object)
    scene.add_renderer(scene.add_object("Disabled").game_object, m_Enabled=0)
    scene.add_renderer(scene.add_object("'It''s: \\u here'").game_object)
    assert list(list_renderers(scene.import_scene())) == ["It's: \\u here"]


def test_each_instance_has_its_own_overrides(project, scene, prefab):
    green = write_color_material(project, "Green", (0, 1, 0, 1))
    holder = scene.add_object("Holder", (0, 0, 10))
    scene.add_instance(prefab, [(100, "m_Name", "'A: 1'"), (101, "m_LocalPosition.y", -2)], parent=holder.transform)
    materials = [(105, "m_Materials.Array.data[2]", green), (105, "m_Materials.Array.size", 3)]
    stale = [(105, "m_Materials.Array.data[7]", green), (999, "m_Name", "Deleted")]
    scene.add_instance(prefab, [(100, "m_Name", "B"), *materials, *stale])
    scene.add_instance(prefab, [(102, "m_IsActive", 0)])
    assert list_renderers(scene.import_scene()) == {
        "Holder/A: 1/Child": ([10, -2, 19], ["Red"]),
        "B/Child": ([10, 9, 9], ["Red", "Red", "Green"]),
    }


def test_outer_overrides_take_precedence_over_those_of_a_variant(project, scene, prefab):
    variant = SceneBuilder(project, "Assets/Variant.prefab")
    instance = variant.add_instance(prefab, [(103, "m_LocalPosition.x", 2), (103, "m_LocalPosition.y", 2)])
    variant.write_file()
    scene.add_instance(variant.name, [(instance ^ 103, "m_LocalPosition.y", 3)])
    assert list_renderers(scene.import_scene()) == {"Root/Child": ([11, 12, 9], ["Red"])}


@pytest.mark.parametrize("removal", [{"m_RemovedComponents": [105]}, {"m_RemovedGameObjects": [102]}])
def test_instance_removes_components_and_objects(scene, prefab, removal):
    scene.add_instance(prefab, **removal)
    assert scene.import_scene().renderers == ()


def test_objects_and_components_attach_to_stripped_objects(scene, prefab):
    instance = scene.add_instance(prefab)
    scene.add_renderer(scene.add_stripped("GameObject", instance, prefab, 100))
    child = scene.add_stripped("Transform", instance, prefab, 103)
    scene.add_renderer(scene.add_object("Added", (0, 1, 0), parent=child).game_object)
    scene.add_instance(prefab, [(100, "m_Name", "Nested")], parent=child)
    positions = {name: position for name, (position, _) in list_renderers(scene.import_scene()).items()}
    assert positions == {
        "Root": [9, 9, 9],
        "Root/Child": [10, 9, 9],
        "Root/Child/Added": [10, 10, 9],
        "Root/Child/Nested/Child": [20, 18, 18],
    }


def test_format_before_unity_2018_3_gives_the_same_renderers(project, scene, prefab):
    instance = scene.add_instance(prefab, [(101, "m_LocalPosition.x", 0)])
    scene.add_renderer(scene.add_object("Added", parent=scene.add_stripped("Transform", instance, prefab, 101))[0])
    expected, text = list_renderers(scene.import_scene()), scene.format_text()
    for new, old in [
        ("\nPrefabInstance:", "\nPrefab:"),
        ("m_PrefabInstance", "m_PrefabInternal"),
        ("m_SourcePrefab", "m_ParentPrefab"),
        ("m_CorrespondingSourceObject", "m_PrefabParentObject"),
        ("- component:", "- 4:"),
    ]:
        text = text.replace(new, old)
    assert list_renderers(import_file(project.write_asset("Assets/Old.unity", text))) == expected


def test_byte_order_mark_crlf_and_wrapped_references_give_the_same_renderers(project, scene, prefab):
    scene.add_instance(
        prefab, [(105, "m_Materials.Array.data[0]", write_color_material(project, "Blue", (0, 0, 1, 1)))]
    )
    text = "\ufeff" + scene.format_text().replace(", type:", ",\n        type:").replace("\n", "\r\n")
    assert list_renderers(import_file(project.write_asset("Assets/Other.unity", text))) == {
        "Root/Child": ([10, 9, 9], ["Blue"])
    }


@pytest.mark.parametrize("has_object", [True, False])
def test_exponential_prefab_nesting_is_rejected_before_expansion(project, scene, has_object):
    for depth in range(40):
        builder = SceneBuilder(project, f"Assets/{depth}.prefab")
        if has_object:
            builder.add_object("Root")
        for _ in range(2):
            builder.add_instance(f"Assets/{depth + 1}.prefab")
        builder.write_file()
    scene.add_instance("Assets/0.prefab")
    with pytest.raises(ShaderproofError, match=r"Main\.unity:\d+:.*at most 2,000,000 objects"):
        scene.import_scene()


def test_prefab_cycle_reports_its_files(project, scene):
    for name, other in (("A", "B"), ("B", "A")):
        builder = SceneBuilder(project, f"Assets/{name}.prefab")
        builder.add_instance(f"Assets/{other}.prefab")
        builder.write_file()
    scene.add_instance("Assets/A.prefab")
    with pytest.raises(ShaderproofError, match=r"B\.prefab:8:.*cycle: A\.prefab > B\.prefab > A\.prefab"):
        scene.import_scene()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  m_Name: A\n", "<<<<<<< ours\n  m_Name: A\n", "merge conflict"),
        ("m_Father: {fileID: 0}", "m_Father: {fileID: 77}", "the object 77 is not in this file"),
        ("m_Father: {fileID: 0}", "m_Father: {fileID: 101}", "its own ancestor"),
        ("&102", "&101", "two objects have the file ID 101"),
        ("Position: {x: 0", "Position: {x: zero", "expected a number, not 'zero'"),
        ("Position: {x: 0", "Position: {x: NaN", "not NaN"),
    ],
)
def test_corrupt_scene_reports_file_and_line(project, scene, old, new, message):
    scene.add_renderer(scene.add_object("A").game_object)
    with pytest.raises(ShaderproofError, match=rf"Main\.unity:\d+:\d+: error: .*{re.escape(message)}"):
        import_file(project.write_asset(scene.name, scene.format_text().replace(old, new)))


def test_truncation_inside_an_object_never_drops_it_silently(project, scene):
    scene.add_renderer(scene.add_object("A").game_object, format_local(0))
    text = scene.format_text()
    for length in range(text.index("- component") + 20, len(text) - 1, 7):
        with pytest.raises(ShaderproofError, match=r"Main\.unity:\d+"):
            import_file(project.write_asset(scene.name, text[:length]))
