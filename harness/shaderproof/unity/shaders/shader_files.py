"""Identifies shader files and graph files, and reads their shader names without parsing them."""

from __future__ import annotations

import json
import re
from pathlib import Path

from shaderproof.diagnostics import Source

MATERIAL_SUFFIX = ".mat"
COMPUTE_SUFFIX = ".compute"
GRAPH_SUFFIX = ".shadergraph"
SUB_GRAPH_SUFFIX = ".shadersubgraph"
RAY_TRACING_SUFFIX = ".raytrace"
SHADER_SUFFIXES = (".shader", GRAPH_SUFFIX)
COMPILED_SUFFIXES = (*SHADER_SUFFIXES, COMPUTE_SUFFIX)
INCLUDE_SUFFIXES = (".cginc", ".hlsl", ".hlslinc", ".hlsli", ".cg", ".glslinc")
CUSTOM_FUNCTION_SUFFIXES = (*INCLUDE_SUFFIXES, ".txt")  # of the file of a Custom Function node
SHADER_SOURCE_SUFFIXES = (*COMPILED_SUFFIXES, *INCLUDE_SUFFIXES, SUB_GRAPH_SUFFIX, RAY_TRACING_SUFFIX)
VFX_SUFFIXES = (".vfx", ".vfxblock", ".vfxoperator")

# The tags of a graph's SubShader: the class name of its sub target, and whether that replaces a master node.
TARGET_TAG = "shadergraphtargetid"
MASTER_NODE_TAG = "shadergraphmasternode"

_PATH_FIELD = re.compile(r'"m_Path": *("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')


def scan_graph_name(source: Source) -> str:
    """Returns the shader name of the graph file `source`: its blackboard's path, then its file name."""
    match = _PATH_FIELD.search(source.text)
    category = json.loads(match[1]) if match else "Shader Graphs"
    return "/".join(filter(None, (category, Path(source.name).stem)))
