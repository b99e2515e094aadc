"""OpenGL objects are released, and exceeded driver limits are reported as errors."""

import ctypes

import numpy as np
import pytest

from frames import (
    SOLID,
    build_program,
    create_draw,
    create_rectangle,
    create_render_pass,
    make_value,
    render_commands,
    render_draws,
)
from shaderproof.backends import opengl
from shaderproof.backends.opengl import context, writer
from shaderproof.backends.opengl.cache import ObjectCache
from shaderproof.backends.opengl.translation import translate_program
from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame import Framebuffer, SampledTexture, TextureFormat, create_render_target, create_texture
from shaderproof.ir import (
    LodMode,
    Op,
    Program,
    ShaderStage,
    TextureBinding,
    TextureDimension,
    TextureSample,
    Type,
    Uniform,
)

IMAGE = TextureBinding("image", "image", TextureDimension.D2)
KINDS = ["Texture", "Buffer", "Program", "Shader", "VertexArray", "Framebuffer", "Sampler"]


def sample_texture(builder, binding):
    return builder.sample_texture(
        TextureSample(binding, LodMode.BIAS), [*builder.read_semantic("TEXCOORD0", 2), make_value(0.0)]
    )


def count_live_objects(driver):
    tests = [ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint)(driver.get_proc_address(f"glIs{kind}")) for kind in KINDS]
    return {kind: sum(map(test, range(1, 6000))) for kind, test in zip(KINDS, tests, strict=True)}


def test_cache_evicts_least_recently_used_items_only_on_trim():
    released = []
    cache = ObjectCache(released.append, max_items=3, max_bytes=10)
    for key, size in ("a", 1), ("b", 1), ("c", 1), ("a", 1), ("d", 1):
        assert cache.get_or_create_item(key, key.upper, size) == key.upper()
    assert released == []
    cache.evict_items()
    assert released == ["B"]
    cache.get_or_create_item("e", lambda: "E", 9)
    cache.evict_items()
    assert released == ["B", "C", "A"]


@pytest.mark.gpu
def test_live_opengl_object_count_is_bounded():
    textured = build_program(lambda builder: sample_texture(builder, IMAGE))

    def render_and_count_objects():
        for index in range(260):
            texture = create_texture((np.full((1, 1, 1, 4), index % 256, np.uint8),))
            program = Program(textured.vertex, textured.fragment) if index % 4 == 0 else textured
            textures = {IMAGE: SampledTexture(texture)}
            image = render_draws(
                "gpu",
                create_draw(program, create_rectangle(), textures=textures),
                size=(1 + index % 3, 1),
                format_=TextureFormat.RGBA8,
            )
            assert (image == index % 256).all()
        return context.run_with_context(count_live_objects)

    assert render_and_count_objects() == render_and_count_objects()


@pytest.mark.gpu
def test_renders_reuse_one_context(monkeypatch):
    opengl.query_driver_name()
    monkeypatch.setattr("moderngl.create_context", None)
    assert [render_draws("gpu", create_draw(color=(red, 0, 0, 1)))[0, 0, 0] for red in range(1000)] == list(range(1000))


def test_glsl_version_is_supported_on_macos():
    assert max(int(text.partition("#version ")[2].split()[0]) for text in writer.write_glsl(SOLID).values()) <= 410


def render_texture_sum(count):
    """Renders the sum of 200 bindings that cycle through `count` distinct textures, each times its width of 1."""
    bindings = [TextureBinding(f"image{index}", "shared", TextureDimension.D2) for index in range(200)]

    def build_fragment(builder):
        total = make_value(0.0)
        for binding in bindings:
            weighted = builder.build_op(Op.MUL, sample_texture(builder, binding)[0], builder.query_size(binding, 0))
            total = builder.build_op(Op.ADD, total, weighted)
        return [total]

    textures = [
        create_texture((np.full((1, 1, 1, 4), index, np.float32),), TextureFormat.RGBA32F) for index in range(count)
    ]
    bound = {binding: SampledTexture(textures[index % count]) for index, binding in enumerate(bindings)}
    return render_draws("gpu", create_draw(build_program(build_fragment), textures=bound))[0, 0, 0]


@pytest.mark.gpu
def test_bindings_of_one_texture_share_a_texture_unit():
    assert render_texture_sum(4) == 50 * (0 + 1 + 2 + 3)


def exceed_texture_limit():
    render_texture_sum(200)


def exceed_uniform_limit():
    huge = Uniform("huge", Type.FLOAT, elements=1 << 29, columns=4)
    render_draws("gpu", create_draw(build_program(lambda builder: [builder.read_uniform(huge)])))


def exceed_size_limit():
    targets = Framebuffer(create_render_target(1 << 17, 1, TextureFormat.RGBA8))
    render_commands("gpu", [create_render_pass(targets)], targets.color)


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (exceed_texture_limit, "requires 200 textures in a fragment shader, but .* allows"),
        (exceed_uniform_limit, "bytes of uniforms in a fragment shader"),
        (exceed_size_limit, "requires 131,072 texels per side of a texture"),
    ],
)
def test_exceeded_driver_limit_is_reported_and_the_next_frame_renders(attempt, message):
    with pytest.raises(ShaderproofError, match=message):
        attempt()
    assert (render_draws("gpu", create_draw()) == 1).all()


@pytest.mark.gpu
def test_driver_compile_error_is_reported(monkeypatch):
    def translate_to_invalid_glsl(*arguments):
        translation = translate_program(*arguments)
        glsl = "#version 330 core\nvoid main() { missing_function(); }"
        translation.stages[ShaderStage.FRAGMENT] = translation.stages[ShaderStage.FRAGMENT]._replace(glsl=glsl)
        return translation

    monkeypatch.setattr("shaderproof.backends.opengl.programs.translate_program", translate_to_invalid_glsl)
    with pytest.raises(ShaderproofError, match=r"cannot compile this shader: .*missing_function"):
        render_draws("gpu", create_draw(Program(SOLID.vertex, SOLID.fragment)))


@pytest.mark.gpu
def test_compilation_is_retried_without_extensions(monkeypatch):
    # glslang defines the gpu_shader5 macro under GLSL 330, but rejects the `precise` qualifier.

    def translate_with_failing_extensions(*arguments):
        translation = translate_program(*arguments)
        source = translation.stages[ShaderStage.FRAGMENT]
        assert "\n#extension" in source.glsl
        translation.stages[ShaderStage.FRAGMENT] = source._replace(glsl=source.glsl.replace("\n#extension", "\n#error"))
        return translation

    monkeypatch.setattr("shaderproof.backends.opengl.programs.translate_program", translate_with_failing_extensions)
    assert (
        render_draws("gpu", create_draw(Program(SOLID.vertex, SOLID.fragment), color=(1, 2, 3, 4))) == (1, 2, 3, 4)
    ).all()
