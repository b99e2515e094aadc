"""Tests which library names each Unity version has. The expected values are from the packages' sources."""

import pytest

from planning import write_shader
from shaderproof.unity import check_shader
from shaderproof.unity.installation import URP_PACKAGE, Installation, UnityVersion, parse_unity_version
from shaderproof.unity.shaders.library_release import select_library_release
from urp_shaders import format_urp_pass

CLAMP_SAMPLER = "SAMPLER(sampler_LinearClamp);"
VIEW_DIRECTION = "float3 GetWorldSpaceViewDir(float3 position) { return position; }"
FORWARD_PLUS_TEST = "#ifdef USE_FORWARD_PLUS\n#error defined\n#endif"


@pytest.mark.parametrize(
    ("body", "code", "accepted", "rejected", "message"),
    [
        ("return 1;", CLAMP_SAMPLER, "2021.3", "6000.0", "redefinition of 'sampler_LinearClamp'"),
        ("return 1;", VIEW_DIRECTION, "2019.4", "2021.3", "redefinition of 'GetWorldSpaceViewDir'"),
        ("return 1;", FORWARD_PLUS_TEST, "2021.3", "6000.0", "#error defined"),
        ("return GetMeshRenderingLayer();", "", "6000.0", "2021.3", "does not exist in Unity 2021.3"),
        ("return GetMainLight().layerMask;", "", "2021.3", "2019.4", "'Light.layerMask' does not exist"),
        ("return GetMeshRenderingLightLayer();", "", "2021.3", "6000.0", "use 'GetMeshRenderingLayer'"),
    ],
)
def test_urp_names_follow_the_unity_version(tmp_path, body, code, accepted, rejected, message):
    path = write_shader(tmp_path, format_urp_pass(body, code))
    assert not check_shader(path, unity_version=parse_unity_version(accepted)).diagnostics
    assert message in check_shader(path, unity_version=parse_unity_version(rejected)).diagnostics[0].message


def test_name_that_the_library_builds_with_a_macro_cannot_be_redefined(tmp_path):
    path = write_shader(tmp_path, format_urp_pass("return 1;", "float3 TransformObjectToWorld(float3 p) { return p; }"))
    [diagnostic] = check_shader(path, unity_version=UnityVersion(2022, 3)).diagnostics
    assert diagnostic.message == "redefinition of 'TransformObjectToWorld'"


def test_shader_graph_names_are_not_mistaken_for_those_of_unity_cg(tmp_path):
    path = write_shader(
        tmp_path, format_urp_pass("return IsGammaSpace();", includes=("Lighting", "ShaderGraphFunctions"))
    )
    assert check_shader(path, unity_version=UnityVersion(2022, 3)).passed


def test_unspecified_version_has_every_name():
    assert select_library_release(Installation(), "urp") is None


@pytest.mark.parametrize(("package_version", "expected"), [((10, 4, 0), (2020, 3)), ((8, 2, 0), (2020, 1))])
def test_urp_version_overrides_the_editor_version(package_version, expected):
    packages = ((URP_PACKAGE, package_version),)
    installation = Installation(version=UnityVersion(2020, 3), source="package", is_strict=True, packages=packages)
    assert select_library_release(installation, "urp").version == expected
    assert select_library_release(installation, "built-in").version == (2020, 3)
