"""Records the dispatches that precede a frame."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from shaderproof.diagnostics import Diagnostic, IgnoredKeyWarning, ShaderproofError, format_suggestion
from shaderproof.frame import Dispatch, Frame, SampledTexture, TextureFormat
from shaderproof.frame.dispatch_limits import check_thread_count
from shaderproof.frontend import hlsl
from shaderproof.ir import TextureBinding
from shaderproof.unity.compute_targets import open_compute_shader
from shaderproof.unity.materials.material import TextureSource
from shaderproof.unity.materials.properties import EXPECTED_TEXTURE_MESSAGE, convert_uniform, create_property_source
from shaderproof.unity.pipelines.named_resources import NamedResources
from shaderproof.unity.pipelines.texture_binder import TextureBinder, apply_comparison_filters
from shaderproof.unity.pipelines.time_inputs import create_time_inputs
from shaderproof.unity.scene import Location, Scene, TextureReference
from shaderproof.unity.scene.compute import DispatchDescription
from shaderproof.unity.shaders.compute import ComputeShader, KernelPragma, KernelVariant


class DispatchOrigin(NamedTuple):
    """The kernel and variant that a dispatch was built from, and the location of its keys."""

    shader: ComputeShader
    kernel: KernelPragma
    variant: KernelVariant
    location: Location


class DispatchRecorder:
    """A recorder that appends the dispatches of `scene` to the commands of `resources`."""

    def __init__(self, scene: Scene, resources: NamedResources, options: hlsl.Options) -> None:
        self._scene, self._resources, self._options = scene, resources, options
        self._last_textures: list[str] = []  # those of the last dispatch that writes any
        self.origins: dict[Dispatch, DispatchOrigin] = {}
        self.warnings: list[Diagnostic] = []

    def record_dispatches(self) -> None:
        for description in self._scene.compute.dispatches:
            self._record_dispatch(description)

    def create_output_frame(self) -> Frame:
        """Returns the frame of a scene that only dispatches. Its image has the stored values of a written texture."""
        name, output_format = self._scene.compute.output_texture, self._scene.output.format
        if name is None and len(self._last_textures) != 1:
            message = "there is no image: no dispatch writes a texture; add a 'shader' that draws the buffers"
            if self._last_textures:
                message = f"set 'output_texture' to the image to test: {' or '.join(map(repr, self._last_textures))}"
            raise Location(("dispatches",)).create_error(message)
        with Location(("dispatches",) if name is None else ("output_texture",)).attribute_errors():
            format_ = TextureFormat.RGBA32F if output_format == "float" else TextureFormat.RGBA8
            output = self._resources.copy_to_image(self._last_textures[0] if name is None else name, format_)
        return Frame(self._resources.commands, output, keeps_alpha=output_format != "rgb")

    def _record_dispatch(self, description: DispatchDescription) -> None:
        origin, resources, location = self._compile_kernel(description), self._resources, description.location
        shader = origin.variant.shader
        with location.join_keys("groups").attribute_errors():
            check_thread_count(shader, description.groups)
        _validate_names(description, origin)
        assert shader.workgroup_size
        x, y, z = (count * length for count, length in zip(description.groups, shader.workgroup_size, strict=True))
        with location.attribute_errors():
            resources.create_outputs(shader, description.bindings, (x, y, z))
        resources.validate_bindings(description.bindings, location)
        bindings, errors = resources.bind_buffers([shader], description.bindings)
        if errors:
            raise location.create_error(f"{errors[0].message}; set it under [buffers], or write it in a dispatch")
        values, textures = self._bind_properties(description, origin)
        program, textures = apply_comparison_filters(bindings.specialize_program(origin.variant.program), textures)
        dispatch = Dispatch(program, description.groups, values | bindings.uniforms, textures, bindings.buffers)
        resources.commands.append(dispatch)
        self._last_textures = resources.record_writes(shader, dispatch.buffers) or self._last_textures
        self.origins[dispatch] = origin

    def _compile_kernel(self, description: DispatchDescription) -> DispatchOrigin:
        scene, location = self._scene, description.location
        shader = open_compute_shader(description.shader, scene.overrides, scene.search_paths)
        if description.kernel is None and len(shader.kernels) > 1:
            raise location.create_error(f"set 'kernel' to one of {', '.join(shader.kernels)}")
        with location.join_keys("kernel").attribute_errors():
            kernel = shader.find_kernel(description.kernel or next(iter(shader.kernels)))
        options = replace(self._options, half=scene.overrides.uses_half_precision)
        variant = shader.compile_kernel(kernel, description.keywords, options)
        self.warnings += variant.warnings
        self.warnings += (
            IgnoredKeyWarning(message, kernel.span, key=location.join_keys("keywords").key)
            for message in shader.describe_unknown_keywords(description.keywords)
        )
        return DispatchOrigin(shader, kernel, variant, location)

    def _bind_properties(
        self, description: DispatchDescription, origin: DispatchOrigin
    ) -> tuple[dict[str, Any], dict[TextureBinding, SampledTexture]]:
        """Returns the uniforms and textures of a dispatch. An unset texture is an error, and an unset uniform is 0."""
        variant, is_linear, location = origin.variant, origin.shader.target.is_linear, description.location
        values: dict[str, Any] = {"_Time": create_time_inputs(self._scene.time).uniforms["_Time"]}
        sources: dict[str, TextureSource] = self._resources.get_texture_sources(description.bindings)
        for name, value in description.properties.items():
            with location.join_keys("properties", name).attribute_errors():
                if isinstance(value, TextureReference):
                    sources[name] = create_property_source(value, None, is_linear)
                else:
                    values[name] = convert_uniform(value, is_linear)
        for name in (binding.texture for binding in variant.bindings if binding.texture not in sources):
            message = f"nothing is bound to the texture '{name}'; set it in 'properties', or write it in a dispatch"
            raise location.create_error(message)
        binder = TextureBinder(sources, variant, is_linear)
        textures = {binding: binder.bind_texture(binding, origin.kernel.span) for binding in variant.bindings}
        unset = sorted(name for name in variant.uniforms - values.keys() if "#" not in name)
        values |= {name: uniform for name in unset if (uniform := binder.find_texture_uniform(name))}
        if names := ", ".join(f"'{name}'" for name in unset if name not in values):
            message = f"{location} sets no value for {names}, so the kernel reads 0"
            self.warnings.append(Diagnostic(message, origin.kernel.span, "warning"))
        return values, textures


def _validate_names(description: DispatchDescription, origin: DispatchOrigin) -> None:
    """Raises an error for a property or binding that names no variable of the kernel, or one of another kind."""
    variant = origin.variant
    textures, buffers = {item.texture for item in variant.bindings}, {item.name for item in variant.shader.buffers}
    for key, names in (("properties", description.properties), ("bindings", description.bindings)):
        for name, value in names.items():
            with description.location.join_keys(key, name).attribute_errors():
                if re.split(r"[.\[]", name)[0] not in variant.variable_names:
                    hint = format_suggestion(name, variant.variable_names)
                    raise ShaderproofError(f"the kernel '{origin.kernel.name}' has no variable '{name}'{hint}")
                if key == "properties" and name in buffers:
                    raise ShaderproofError(f"set the resource '{name}' under [buffers] or [render_textures]")
                if name in variant.uniforms and (key == "bindings" or isinstance(value, TextureReference)):
                    raise ShaderproofError(f"the uniform '{name}' accepts numbers in 'properties'")
                if key == "properties" and name in textures and not isinstance(value, TextureReference):
                    raise ShaderproofError(f"'{name}' {EXPECTED_TEXTURE_MESSAGE}")
