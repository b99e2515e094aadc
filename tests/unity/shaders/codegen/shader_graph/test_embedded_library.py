"""Generated code uses only the names that Unity's own library has, because a project may embed that library."""

import re
from pathlib import Path

from shaderproof.unity.dependencies import DATA_DIRECTORY
from shaderproof.unity.shaders.codegen import shader_graph

INCLUDE_DIRECTORY = DATA_DIRECTORY / "include"


def join_files(directory, pattern):
    return "\n".join(path.read_text("utf-8") for path in directory.rglob(pattern))


def test_graphs_call_no_private_function_of_a_replaceable_package():
    definitions = re.findall(r"^\w+ (sp_\w+)\(", join_files(INCLUDE_DIRECTORY / "Packages", "*.hlsl"), re.MULTILINE)
    code = join_files(INCLUDE_DIRECTORY / "shaderproof", "graph*/*.hlsl")
    code += join_files(Path(shader_graph.__file__).parent, "*.py")
    assert definitions
    assert not set(definitions) & set(re.findall(r"\bsp_\w+", code))
