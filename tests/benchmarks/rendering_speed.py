"""Times `shaderproof.render` against an OpenGL driver such as llvmpipe: python tests/benchmarks/rendering_speed.py

Each workload is a function that compiles as both HLSL and GLSL. The baseline renders it with moderngl: one context,
everything uploaded beforehand, and the image read back. Both images must agree. Each time is the minimum of several
interleaved runs, and a ratio above 1 means that shaderproof is faster.

- steady: one more call with the same arguments. Every call renders.
- animated: the same, with a new `time` in each call.
- first: from the source of a shader that neither side has cached to its image. shaderproof reads a `.shader` file, and
  the baseline compiles pregenerated GLSL.

`standard` is the built-in Standard shader with shadows. Its baseline is the GPU backend, and it has no first image.
"""

import argparse
import itertools
import os
import tempfile
from pathlib import Path

import numpy as np
from msgspec import Struct, field
from timing import add_timer_arguments, create_timer, summarize_ratios

import shaderproof
from shaderproof.backends import cpu, opengl
from shaderproof.config.case import load_single_case
from shaderproof.config.overrides import Layer
from shaderproof.config.settings import find_project
from shaderproof.frame import BlendComponent
from shaderproof.runner.rendering import plan_case

SHADERLAB = """Shader "Benchmark" {
Properties { _MainTex ("Texture", 2D) = "white" {} }
SubShader { Pass {
%(state)s
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#include "UnityCG.cginc"
sampler2D _MainTex;
%(body)s
struct v2f { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; float3 normal : TEXCOORD1; float3 world : TEXCOORD2; };
v2f vert(appdata_base v)
{
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.uv = v.texcoord.xy;
    o.normal = v.normal * %(salt)r;
    o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
    o.pos.z *= %(salt)r;
    return o;
}
float4 frag(v2f i) : SV_Target { return shade(i.uv, i.normal, i.world) * %(salt)r; }
ENDCG
} } }
"""
VERTEX = """#version 330
uniform mat4 unity_ObjectToWorld, unity_MatrixVP;
in vec4 POSITION0, NORMAL0, TEXCOORD0;
out vec2 uv; out vec3 normal, world;
void main()
{
    vec4 position = unity_ObjectToWorld * POSITION0;
    gl_Position = unity_MatrixVP * position;
    gl_Position.z *= %(salt)r;
    uv = TEXCOORD0.xy; normal = NORMAL0.xyz * %(salt)r; world = position.xyz;
}
"""
FRAGMENT = """#version 330
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define frac fract
#define tex2D texture
#define saturate(x) clamp(x, 0.0, 1.0)
uniform sampler2D _MainTex;
in vec2 uv; in vec3 normal, world;
out vec4 color;
%(body)s
void main() { color = shade(uv, normal, world) * %(salt)r; }
"""
KINDS = ("steady", "animated", "first")
WARMUP_CALL_COUNT = 10  # after which every routine is compiled
TEXTURE = {"_MainTex": "builtin:uv-grid"}
_shader_ids = itertools.count()


class Workload(Struct):
    name: str
    objects: list[dict]
    state: str = ""
    scene: dict = field(default_factory=dict)

    def generate_sources(self, shader_id):
        """Return the ShaderLab, vertex GLSL and fragment GLSL. Each `shader_id` changes the code but not the image."""
        body = (Path(__file__).parent / "workloads" / f"{self.name}.hlsl").read_text("utf-8")
        fields = {"body": body, "state": self.state, "salt": 1 - (1 + shader_id) * 2**-24}
        return SHADERLAB % fields, VERTEX % fields, FRAGMENT % fields

    def create_case_keys(self, image_size, directory):
        """Write a new shader to `directory`, and return the keys of a case that renders it."""
        shader, shader_id = "builtin:Standard", next(_shader_ids)
        if self.name != "standard":
            shader = directory / f"{shader_id}.shader"
            shader.write_text(self.generate_sources(shader_id)[0], "utf-8")
        return {
            "objects": [{"shader": str(shader), **item} for item in self.objects],
            "size": [image_size, image_size],
            **self.scene,
        }

    def plan_frame(self, image_size, directory):
        layer = Layer(self.create_case_keys(image_size, directory), directory)
        return plan_case(load_single_case(None, [layer], find_project())).frame


def create_workloads(directory):
    sphere = {"mesh": "sphere", "scale": [1.5] * 3, "properties": TEXTURE}
    wall = {"mesh": "quad", "position": [0, 0, 1], "scale": [3] * 3, "properties": TEXTURE}
    layers = [{"mesh": "quad", "position": [0, 0, layer / 16], "scale": [3] * 3} for layer in range(16)]
    sun = [{"type": "directional", "rotation": [25, -30, 0], "shadows": "soft"}]
    return [
        Workload("trivial", [{"mesh": "screen"}]),
        Workload("textured", [sphere, wall]),
        Workload("pbr", [sphere, wall]),
        Workload("standard", [sphere, wall], scene={"lights": sun}),
        Workload("marched", [{"mesh": "screen"}]),
        Workload("fractal", [{"mesh": "screen"}]),
        Workload("blended", layers, "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off"),
        Workload("dense", [{"mesh": str(write_torus(directory / "torus.obj")), "rotation": [-50, 0, 0]}]),
        Workload("cells", [{"mesh": "screen"}]),
        Workload("blurred", [{"mesh": "screen", "properties": TEXTURE}]),
        Workload("toon", [sphere, wall]),
    ]


def write_torus(path, around=400, across=125):
    """Write a torus as an OBJ file. The default resolution has 100,000 triangles."""
    u, v = (np.ravel(axis) for axis in np.meshgrid(np.arange(around), np.arange(across), indexing="ij"))
    a, b = u * 2 * np.pi / around, v * 2 * np.pi / across
    normals = np.stack([np.cos(a) * np.cos(b), np.sin(b), np.sin(a) * np.cos(b)], axis=1)
    positions = 0.5 * np.stack([np.cos(a), 0 * a, np.sin(a)], axis=1) + 0.22 * normals
    corners = [(u + i) % around * across + (v + j) % across + 1 for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))]
    with path.open("w") as file:
        np.savetxt(file, positions, "v %f %f %f")
        np.savetxt(file, normals, "vn %f %f %f")
        np.savetxt(file, np.repeat(np.stack(corners, axis=1), 2, axis=1), "f" + " %d//%d" * 4)
    return path


class BaselineRenderer:
    """Renders a frame's meshes with moderngl and hand-written GLSL."""

    def __init__(self, context, frame):
        self.context = context
        self.background, self.draws = frame.commands[0].color_attachments[0].clear_value, frame.draws
        size = frame.output.width, frame.output.height
        self.target = context.framebuffer(context.renderbuffer(size), context.depth_renderbuffer(size))
        self.pixels = np.empty((*size, 4), np.uint8)
        self.buffers = [
            {
                name: context.buffer(np.ascontiguousarray(array))
                for name, array in {**draw.mesh.attributes, "": draw.mesh.triangles}.items()
            }
            for draw in self.draws
        ]
        for bound in self.draws[0].textures.values():
            first = bound.image.levels[0][0]
            self.texture = context.texture(first.shape[1::-1], 4, first.tobytes())
            self.texture.build_mipmaps()
            self.texture.filter = context.LINEAR_MIPMAP_NEAREST, context.LINEAR

    def compile_program(self, vertex, fragment):
        self.program = self.context.program(vertex, fragment)
        self.arrays = [
            self.context.vertex_array(
                self.program,
                [(buffer, "4f", name) for name, buffer in buffers.items() if name and self.program.get(name, None)],
                buffers[""],
            )
            for buffers in self.buffers
        ]

    def render_frame(self):
        context, state = self.context, self.draws[0].state
        self.target.use()
        self.target.depth_mask = True
        self.target.clear(*self.background)
        self.target.depth_mask = state.depth_write
        context.enable_only(
            context.DEPTH_TEST | context.CULL_FACE | (0 if state.color_blend == BlendComponent() else context.BLEND)
        )
        context.front_face, context.depth_func = "cw", "<="
        if self.draws[0].textures:
            self.texture.use()
        for draw, array in zip(self.draws, self.arrays, strict=True):
            for name in ("unity_ObjectToWorld", "unity_MatrixVP"):
                self.program[name].write(np.float32(draw.uniforms[name]).T.tobytes())
            array.render()
        self.target.read_into(self.pixels, components=4)
        return self.pixels[::-1]


def measure_workload(workload, image_size, directory, context, timer, kinds):
    """Return the times of shaderproof and of the baseline, for each of the `kinds` of measurement."""
    keys, times = workload.create_case_keys(image_size, directory), itertools.count(1)

    def prepare_first_render():
        new_keys = workload.create_case_keys(image_size, directory)
        return lambda: shaderproof.render(**new_keys)

    def prepare_baseline_first_render():
        glsl = workload.generate_sources(next(_shader_ids))[1:]
        return lambda: (baseline.compile_program(*glsl), baseline.render_frame())

    def measure_warm_times(render_baseline):
        differences = np.abs(np.int16(shaderproof.render(**keys)) - render_baseline()[..., :3])
        close = (differences.max(axis=2) <= 8).mean()
        assert close > 0.9, f"{workload.name}: only {close:.1%} of the pixels agree"
        factories = {
            "steady": lambda: lambda: shaderproof.render(**keys),
            "animated": lambda: lambda: shaderproof.render(**keys, time=next(times) / 60),
        }
        factories = {kind: factory for kind, factory in factories.items() if kind in kinds}
        for factory in [*factories.values()] * WARMUP_CALL_COUNT:
            factory()()
        *ours, theirs = timer.measure_best_times([*factories.values(), lambda: render_baseline])
        return {kind: (seconds, theirs) for kind, seconds in zip(factories, ours, strict=True)}

    if workload.name == "standard":
        return measure_warm_times(lambda: shaderproof.render(**keys, backend="gpu"))
    with context:
        baseline = BaselineRenderer(context, workload.plan_frame(image_size, directory))
        prepare_baseline_first_render()()
        results = measure_warm_times(baseline.render_frame)
        if "first" in kinds:
            results["first"] = timer.measure_best_times([prepare_first_render, prepare_baseline_first_render])
        return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="workloads to run (default: all)")
    parser.add_argument("--sizes", nargs="+", type=int, default=[300, 700, 1900])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    add_timer_arguments(parser)
    options = parser.parse_args()
    timer = create_timer(options)
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"SHADERPROOF_CACHE": f"{name}/cache", "MESA_SHADER_CACHE_DISABLE": "true"}
        import moderngl

        print(f"{cpu.query_driver_name()} against {opengl.query_driver_name()}")
        context = moderngl.create_standalone_context(backend="egl")
        ratios = {kind: [] for kind in KINDS if kind in options.kinds}
        print(f"{'':16}" + "".join(f"{kind + ' ms':>13}{'baseline':>10}{'ratio':>7}" for kind in ratios))
        for workload in create_workloads(Path(name)):
            for image_size in options.sizes if workload.name in (options.names or [workload.name]) else []:
                line = f"{workload.name:10}{image_size:6}"
                results = measure_workload(workload, image_size, Path(name), context, timer, options.kinds)
                for kind, (shaderproof_time, baseline_time) in results.items():
                    ratios[kind].append(baseline_time / shaderproof_time)
                    line += f"{shaderproof_time * 1e3:13.2f}{baseline_time * 1e3:10.2f}{ratios[kind][-1]:7.2f}"
                print(line, flush=True)
    for kind, values in ratios.items():
        if values:
            print(f"{kind}: {summarize_ratios(values)}")


if __name__ == "__main__":
    main()
