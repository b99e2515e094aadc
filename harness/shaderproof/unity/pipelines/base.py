"""The abstract base class of the render pipelines, which adds the passes that they have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from shaderproof.frame import Command, Texture
from shaderproof.unity.pipelines.context import RenderContext
from shaderproof.unity.pipelines.environment import create_environment_inputs
from shaderproof.unity.pipelines.lights import list_visible_lights
from shaderproof.unity.pipelines.passes.background import BackgroundPass
from shaderproof.unity.pipelines.passes.post_processing import create_post_processing_passes
from shaderproof.unity.pipelines.passes.skybox import SkyboxPass
from shaderproof.unity.pipelines.render_graph import GraphPass, RenderGraph, RenderPassEvent
from shaderproof.unity.pipelines.renderers import VisibleRenderer, load_sorted_renderers
from shaderproof.unity.pipelines.shader_inputs import NO_INPUTS, ShaderInputs
from shaderproof.unity.pipelines.time_inputs import create_time_inputs
from shaderproof.unity.pipelines.view import create_camera_inputs
from shaderproof.unity.scene import MeshRenderer
from shaderproof.unity.shaders.pragmas import STEREO_KEYWORD


class RenderPipeline(ABC):
    """A render pipeline, which records `components` as the camera of `context` sees them.

    A `PipelineDescriptor` defines the pipeline's light modes and defaults.
    """

    def __init__(self, context: RenderContext, components: Iterable[MeshRenderer]) -> None:
        self.context = context
        self.renderers = load_sorted_renderers(context, components)  # including those that only cast shadows
        in_view = [renderer for renderer in self.renderers if renderer.is_in_view]
        self.opaque_renderers = [renderer for renderer in in_view if renderer.is_opaque]
        self.transparent_renderers = [renderer for renderer in in_view if not renderer.is_opaque]
        self.lights = list_visible_lights(context)

    @abstractmethod
    def create_frame_inputs(self, common_inputs: ShaderInputs) -> ShaderInputs:
        """Returns the inputs that this pipeline adds to `common_inputs` for every pass."""

    @abstractmethod
    def create_forward_pass(self, event: RenderPassEvent, renderers: Sequence[VisibleRenderer]) -> GraphPass:
        """Returns the pass at `event` that draws `renderers` to the camera's framebuffer."""

    @abstractmethod
    def create_additional_passes(self) -> Iterator[GraphPass]:
        """Yields the render graph passes that are specific to this pipeline.

        Within one `RenderPassEvent`, they execute after the passes common to all pipelines.
        """

    def create_feature_passes(self, output: Texture) -> Iterable[GraphPass]:
        """Returns the passes that execute first within their events. `output` is the camera's final image."""
        return ()

    def get_post_processing_inputs(self) -> ShaderInputs:
        """Returns the additional inputs that only image effects receive."""
        return NO_INPUTS

    def create_stack_pass(self, image: Texture) -> GraphPass | None:
        """Returns the pass that applies the pipeline's post-processing stack to `image`, if the camera has one."""
        return None

    def record_camera(self) -> tuple[list[Command], Texture]:
        """Builds the render graph, and returns the commands of the passes that are not culled, and their image."""
        context, scene = self.context, self.context.scene
        inputs = create_environment_inputs(scene.environment, context.settings.is_linear)
        inputs |= create_time_inputs(scene.time)
        inputs |= create_camera_inputs(context.eye_camera, scene.output.size, context.clip_space)
        if context.is_single_pass_stereo:
            inputs |= ShaderInputs(keywords=frozenset({STEREO_KEYWORD}))
        inputs |= self.create_frame_inputs(inputs)
        post_passes, output = create_post_processing_passes(
            context, self.get_post_processing_inputs(), self.create_stack_pass
        )
        passes = [BackgroundPass(context), *self.create_feature_passes(output), *self._create_camera_passes()]
        passes += [*post_passes, *self.create_additional_passes()]
        # An image effect is validated even if no shader reads its output.
        effect_targets = [texture for graph_pass in post_passes for texture in graph_pass.writes]
        graph = RenderGraph(passes, inputs, context.state.budget.create_encoder)
        return graph.record_commands([context.camera_color, context.camera_depth, *effect_targets]), output

    def _create_camera_passes(self) -> Iterator[GraphPass]:
        if self.opaque_renderers:
            yield self.create_forward_pass(RenderPassEvent.BEFORE_RENDERING_OPAQUES, self.opaque_renderers)
        scene = self.context.scene
        if (skybox := scene.camera.skybox or scene.environment.skybox) and scene.camera.clear_flags == "skybox":
            yield SkyboxPass(self.context, skybox)
        if self.transparent_renderers:
            yield self.create_forward_pass(RenderPassEvent.BEFORE_RENDERING_TRANSPARENTS, self.transparent_renderers)
