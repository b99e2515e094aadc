"""The case keys that describe a scene, with their defaults and limits. Units, axes and angles are Unity's.

A key that can inherit its value from the Unity project or a scene file is None while unset. `scene_importer` converts
these structs to the scene model.
"""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from shaderproof.diagnostics import ShaderproofError
from shaderproof.frame.dispatch_limits import MAX_GROUPS_PER_AXIS
from shaderproof.unity.color import HEX_COLOR, parse_color, reject_byte_color
from shaderproof.unity.installation import UnityVersion, parse_unity_version
from shaderproof.unity.scene import (
    BUILTIN,
    MAX_SIZE,
    Api,
    ColorSpace,
    Fog,
    FogMode,
    LightRenderMode,
    LightType,
    OutputFormat,
    PipelineName,
    ShadowType,
)
from shaderproof.unity.scene.compute import TexelFormatName
from shaderproof.unity.scene.render_settings import DEFAULT_EYE_SEPARATION, SampleCount, StereoMode
from shaderproof.unity.scene.renderer import MeshTopology
from shaderproof.unity.scene.renderer_data import RenderingPath
from shaderproof.util.validation import InvalidValueError

MAX_NUMBER = 1e9

type Number = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
type Positive = Annotated[float, Meta(ge=1e-6, le=1e9)]
type NonNegative = Annotated[float, Meta(ge=0, le=1e9)]
type Fraction = Annotated[float, Meta(ge=0, le=1)]
type Angle = Annotated[float, Meta(ge=1e-5, le=179)]
type Extent = Annotated[int, Meta(ge=1, le=MAX_SIZE)]
type Vector2 = tuple[Number, Number]
type Vector3 = tuple[Number, Number, Number]
type HexColor = Annotated[str, Meta(pattern=f"^{HEX_COLOR}$", description='"#rrggbb"')]
type ColorValue = Annotated[tuple[NonNegative, ...], Meta(min_length=3, max_length=4)] | HexColor
type Keyword = Annotated[str, Meta(pattern="^[A-Za-z_][A-Za-z0-9_]*$", description="a keyword's name")]
type WrapName = Literal["repeat", "clamp", "mirror", "mirror_once"]

VERTEX_SEMANTICS = (
    "POSITION",
    "NORMAL",
    "TANGENT",
    "COLOR",
    "BLENDWEIGHTS",
    "BLENDINDICES",
    *(f"TEXCOORD{index}" for index in range(8)),
)
DEFAULT_CAMERA_POSITION = (0.0, 0.0, -1.5)
DEFAULT_FOV, DEFAULT_NEAR, DEFAULT_FAR = 60.0, 0.3, 1000.0
DEFAULT_AMBIENT = (0.2, 0.2, 0.2)
DEFAULT_BACKGROUND = (0.19, 0.3, 0.47, 1.0)
DEFAULT_FOG = Fog("none", (0.5, 0.5, 0.5, 1.0), density=0.01, start=0.0, end=300.0)


class _ConfigTable(Struct, frozen=True, forbid_unknown_fields=True):
    def __post_init__(self) -> None:
        for name in ("color", "background", "ambient", "sky", "equator", "ground"):
            try:
                reject_byte_color(getattr(self, name, None))
            except ShaderproofError as error:
                raise InvalidValueError(str(error), (name,)) from None


class TextureConfig(_ConfigTable, frozen=True):
    """A texture whose source is one of `file`, `faces` and `layers`."""

    file: str | None = None
    """An image file, or a name such as "builtin:uv-grid", "builtin:checker", "builtin:noise" or "builtin:normal"."""
    faces: Annotated[tuple[str, ...], Meta(min_length=6, max_length=6)] | None = None
    """A cube map's six images: +x, -x, +y, -y, +z, -z."""
    layers: Annotated[tuple[str, ...], Meta(min_length=1, max_length=256)] | None = None
    """The images of a 3D texture or an array."""
    tiling: Vector2 | None = None
    """The UV scale. Defaults to the material's, or else [1, 1]."""
    offset: Vector2 | None = None
    """The UV offset. Defaults to the material's, or else [0, 0]."""
    filter: Literal["point", "bilinear", "trilinear"] | None = None
    """The filter mode. Defaults to the .meta file's, or else bilinear."""
    wrap: WrapName | tuple[WrapName, WrapName] | None = None
    """The wrap mode, or a pair of modes for u and v. Defaults to the .meta file's, or else repeat."""
    mipmaps: bool | None = None
    """Whether mip levels are generated. Defaults to the .meta file's, or else true."""
    srgb: bool | None = None
    """Whether the texels are sRGB-encoded. Defaults to the .meta file's, or else true except for a normal map."""

    def __post_init__(self) -> None:
        if sum(source is not None for source in (self.file, self.faces, self.layers)) > 1:
            raise ValueError("a texture accepts only one of 'file', 'faces' and 'layers'")


type PropertyConfig = (
    bool | int | float | str | tuple[float | tuple[float | tuple[float, ...], ...], ...] | TextureConfig
)


class MaterialConfig(_ConfigTable, frozen=True):
    shader: str | None = None
    """A .shader file, or a built-in shader such as "builtin:Standard"."""
    material: str | None = None
    """A .mat file, instead of `shader`."""
    keywords: tuple[Keyword, ...] = ()
    """Shader keywords to enable. They add to those that the material implies, unless the list contains "_"."""
    queue: Annotated[int, Meta(ge=0, le=5000)] | None = None
    """The render queue. Defaults to the material's, or else the shader's."""
    properties: dict[str, PropertyConfig] = field(default_factory=dict)
    """Values of material properties and other uniforms, as Material.Set... would set them."""
    bindings: dict[str, str] = field(default_factory=dict)
    """The buffer or render texture of each shader variable whose name differs from it, as in _MainTex = "Result"."""

    @property
    def has_source(self) -> bool:
        """Whether `shader` or `material` is set."""
        return self.shader is not None or self.material is not None


class InstanceConfig(_ConfigTable, frozen=True):
    position: Vector3 = (0.0, 0.0, 0.0)
    """The position, relative to the object."""
    rotation: Vector3 = (0.0, 0.0, 0.0)
    """Euler angles in degrees, relative to the object."""
    scale: Vector3 = (1.0, 1.0, 1.0)
    """The scale, relative to the object."""
    properties: dict[str, PropertyConfig] = field(default_factory=dict)
    """Values that replace the material's for this instance, as in a MaterialPropertyBlock."""


class ObjectConfig(MaterialConfig, frozen=True):
    prefab: str | None = None
    """A .prefab or model file with its own meshes, materials and lights, instead of `mesh` and a material."""
    mesh: str | None = None
    """A file, or sphere, quad, plane, cube, cylinder, capsule, screen, cutaway, text, text_packed, ui or particles."""
    vertex_colors: Annotated[tuple[ColorValue, ...], Meta(max_length=4)] = ()
    """Vertex colors instead of the mesh's: one, or four interpolated between uv (0, 0), (1, 0), (0, 1) and (1, 1)."""
    position: Vector3 = (0.0, 0.0, 0.0)
    """The position in world space, which is left-handed with Y up."""
    rotation: Vector3 = (0.0, 0.0, 0.0)
    """Euler angles in degrees, as in Unity's inspector."""
    scale: Vector3 = (1.0, 1.0, 1.0)
    """The scale along the local x, y and z axes."""
    materials: Annotated[tuple[MaterialConfig, ...], Meta(max_length=64)] = ()
    """One material for each submesh, in order. Further materials draw the last submesh again."""
    instances: (
        Annotated[int, Meta(ge=1, le=1023)] | Annotated[tuple[InstanceConfig, ...], Meta(min_length=1, max_length=250)]
    ) = 1
    """The instance count of each draw, or the transform and properties of each instance."""
    vertices: dict[str, str | tuple[float | tuple[float, ...], ...]] = field(default_factory=dict)
    """Vertex attributes by semantic: one vector, one for each vertex, or a .npy file. POSITION can replace `mesh`."""
    vertex_count: Annotated[int, Meta(ge=1, le=4_000_000)] | None = None
    """The vertex count of a procedural draw, which has no mesh."""
    indices: str | Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1)] | None = None
    """The index buffer, or a .npy file. Defaults to the mesh's, or else to the vertices in order."""
    topology: MeshTopology | None = None
    """The primitive topology. Defaults to the mesh's, or else triangles."""
    cast_shadows: bool = True
    """Whether the object is drawn into shadow maps."""
    receive_shadows: bool = True
    """Whether the object receives shadows."""
    lightmap: str | TextureConfig | None = None
    """A baked lightmap, which enables LIGHTMAP_ON and is mapped with UV set 1."""

    @property
    def has_material(self) -> bool:
        return self.has_source or bool(self.materials)

    @property
    def is_drawable(self) -> bool:
        """Whether the keys describe an object: they name a material or a prefab."""
        return self.has_material or self.prefab is not None


class EffectConfig(MaterialConfig, frozen=True):
    passes: Annotated[tuple[Annotated[int, Meta(ge=0)] | str, ...], Meta(max_length=64)] = ()
    """The passes to draw, by name or index, with one blit for each. By default, one blit draws every pass."""
    input: str | None = None
    """The name of an earlier effect's output to bind as _MainTex. Defaults to the current image."""
    output: str | None = None
    """The texture name under which later shaders read the result. By default, the result replaces the image."""
    downsample: Extent = 1
    """The divisor of the result's width and height."""


class BufferConfig(_ConfigTable, frozen=True):
    """A buffer, whose element type is the one that its first shader declares."""

    file: str | None = None
    """A .npy file with the elements."""
    values: tuple[Any, ...] | None = None
    """The elements: numbers, rows of numbers, or for structs, tables of fields."""
    length: Annotated[int, Meta(ge=0)] | None = None
    """The element count. Elements without data are 0. Defaults to the data's, or else the first dispatch's threads."""
    counter: Annotated[int, Meta(ge=0, lt=1 << 32)] | None = None
    """The initial value of the counter. Defaults to 0, or to the length of a consume buffer."""

    def __post_init__(self) -> None:
        if self.file is not None and self.values is not None:
            raise ValueError("a buffer accepts either 'file' or 'values'")


class RenderTextureConfig(_ConfigTable, frozen=True):
    """A texture that kernels can write."""

    file: str | None = None
    """An image or a .npy file with the initial texels, which are otherwise 0."""
    size: Annotated[tuple[Extent, ...], Meta(min_length=1, max_length=3)] | None = None
    """The width, height, and depth or layer count, instead of `file`. Defaults to the first dispatch's threads."""
    format: TexelFormatName | None = None
    """The channels and their precision. Defaults to the .npy file's, or else the declared channels, with 32 bits."""
    filter: Literal["point", "bilinear"] = "bilinear"
    """The filter mode with which later shaders sample it."""
    wrap: WrapName = "clamp"
    """The wrap mode with which later shaders sample it."""

    def __post_init__(self) -> None:
        if self.file is not None and self.size is not None:
            raise ValueError("a render texture accepts either 'file' or 'size'")


class DispatchConfig(_ConfigTable, frozen=True):
    compute: str
    """A .compute file."""
    groups: Annotated[tuple[Annotated[int, Meta(ge=1, le=MAX_GROUPS_PER_AXIS)], ...], Meta(min_length=1, max_length=3)]
    """The number of thread groups along x, y and z."""
    kernel: str | None = None
    """The kernel's name. It is optional if the file has one kernel."""
    keywords: tuple[Keyword, ...] = ()
    """Shader keywords to enable."""
    properties: dict[str, PropertyConfig] = field(default_factory=dict)
    """Values of uniforms, and the image files of sampled textures."""
    bindings: dict[str, str] = field(default_factory=dict)
    """The buffer or render texture of each variable whose name differs from it, as in Source = "Result"."""


class CameraConfig(_ConfigTable, frozen=True):
    name: str | None = None
    """The name or hierarchy path of a camera in `scene`. Defaults to the one tagged MainCamera, or else the first."""
    position: Annotated[Vector3, Meta(extra={"default": DEFAULT_CAMERA_POSITION})] | None = None
    """The position in world space. With a prefab, it defaults to one that frames the objects' bounds."""
    rotation: Vector3 | None = None
    """Euler angles in degrees. By default, the camera looks along +z."""
    look_at: Vector3 | None = None
    """A point to look at, instead of `rotation`."""
    fov: Annotated[Angle, Meta(extra={"default": DEFAULT_FOV})] | None = None
    """The vertical field of view, in degrees."""
    orthographic_size: Positive | None = None
    """Half the height of an orthographic view, instead of `fov`."""
    near: Annotated[Number, Meta(extra={"default": DEFAULT_NEAR})] | None = None
    """The distance of the near clipping plane."""
    far: Annotated[Number, Meta(extra={"default": DEFAULT_FAR})] | None = None
    """The distance of the far clipping plane."""
    eye_separation: NonNegative = DEFAULT_EYE_SEPARATION
    """With `stereo`, the distance between the eyes, in world units."""
    hdr: bool | None = None
    """Whether the camera has a half-float target, so that effects see values above 1. Defaults to the project's."""
    depth_texture: bool | None = None
    """In URP, whether objects can read _CameraDepthTexture. Defaults to the project's, or else true."""
    opaque_texture: bool | None = None
    """In URP, whether objects can read _CameraOpaqueTexture. Defaults to the project's, or else true."""

    def __post_init__(self) -> None:
        if self.rotation is not None and self.look_at is not None:
            raise ValueError("a camera accepts either 'rotation' or 'look_at'")
        if self.look_at == (self.position or DEFAULT_CAMERA_POSITION):
            raise ValueError("'look_at' must differ from the camera's position")
        near = DEFAULT_NEAR if self.near is None else self.near
        if (DEFAULT_FAR if self.far is None else self.far) - near < 1e-6:
            raise ValueError("'far' must be greater than 'near'")
        if near < 1e-6 and self.orthographic_size is None:
            raise ValueError("'near' must be greater than 0, unless the camera is orthographic")


class LightConfig(_ConfigTable, frozen=True):
    type: LightType = "directional"
    """The light type."""
    position: Vector3 = (0.0, 0.0, 0.0)
    """The position of a point or spot light, in world space."""
    rotation: Vector3 = (50.0, -30.0, 0.0)
    """The rotation of a directional or spot light, as Euler angles in degrees."""
    color: ColorValue = (1.0, 1.0, 1.0)
    """The color: [r, g, b] from 0 to 1, or "#rrggbb"."""
    intensity: NonNegative = 1.0
    """The multiplier of the color."""
    range: Positive = 10.0
    """The range of a point or spot light, in world units."""
    spot_angle: Angle = 30.0
    """The full angle of a spot light's cone, in degrees."""
    inner_spot_angle: Annotated[float, Meta(ge=0, le=179)] | None = None
    """In URP, the full angle at which the cone starts to fade, in degrees. The default depends on `spot_angle`."""
    mode: LightRenderMode = "auto"
    """Unity's Render Mode, which selects between per-pixel and per-vertex lighting."""
    shadows: ShadowType = "none"
    """The shadow type."""
    shadow_strength: Fraction = 1.0
    """The shadow strength, from 0 (no shadow) to 1."""
    shadow_bias: Annotated[float, Meta(ge=0, le=10)] | None = None
    """The shadow depth bias. Defaults to 0.05; in URP, to 1."""
    shadow_normal_bias: Annotated[float, Meta(ge=0, le=10)] | None = None
    """The shadow normal bias. Defaults to 0.4; in URP, to 1."""
    shadow_resolution: Annotated[int, Meta(ge=16, le=4096)] | None = None
    """The width and height of the shadow map, in texels. Defaults to the pipeline's."""
    cookie: str | TextureConfig | None = None
    """A texture that masks the light."""
    cookie_size: Positive = 10.0
    """The size of a directional light's cookie, in world units."""


class GradientConfig(_ConfigTable, frozen=True):
    sky: ColorValue
    """The ambient color from above."""
    equator: ColorValue
    """The ambient color from the sides."""
    ground: ColorValue
    """The ambient color from below."""


class FogConfig(_ConfigTable, frozen=True):
    mode: Annotated[FogMode, Meta(extra={"default": "exp2"})] | None = None
    """The function that maps distance to fog."""
    color: Annotated[ColorValue, Meta(extra={"default": DEFAULT_FOG.color[:3]})] | None = None
    """The color: [r, g, b] from 0 to 1, or "#rrggbb"."""
    density: Annotated[NonNegative, Meta(extra={"default": DEFAULT_FOG.density})] | None = None
    """The density of exp and exp2 fog."""
    start: Annotated[Number, Meta(extra={"default": DEFAULT_FOG.start})] | None = None
    """The distance at which linear fog begins."""
    end: Annotated[Number, Meta(extra={"default": DEFAULT_FOG.end})] | None = None
    """The distance at which linear fog is opaque."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.override_fog(DEFAULT_FOG)

    def override_fog(self, base: Fog) -> Fog:
        """Returns `base` with the keys that are set. Raises ValueError if the result is invalid."""
        fog = Fog(
            mode=self.mode or ("exp2" if base.mode == "none" else base.mode),
            color=base.color if self.color is None else parse_color(self.color),
            density=base.density if self.density is None else self.density,
            start=base.start if self.start is None else self.start,
            end=base.end if self.end is None else self.end,
        )
        if fog.mode == "linear" and abs(fog.end - fog.start) < 1e-4:
            raise ValueError("linear fog requires an 'end' that differs from its 'start'")
        return fog


class SceneConfig(ObjectConfig, frozen=True):
    """A scene. The inherited keys describe a first object, which exists if it has a material or a prefab."""

    scene: str | None = None
    """A .unity file, whose cameras, lights, renderers and environment the other keys override or add to."""
    objects: Annotated[tuple[ObjectConfig, ...], Meta(max_length=1000)] = ()
    """Further objects, in addition to the top-level one or instead of it."""
    camera: CameraConfig = CameraConfig()
    """The camera that renders the scene."""
    lights: Annotated[tuple[LightConfig, ...], Meta(max_length=64)] | None = None
    """The lights. Defaults to those of `scene`, or else one directional light; an empty list has none."""
    ambient: Annotated[ColorValue, Meta(extra={"default": DEFAULT_AMBIENT})] | GradientConfig | None = None
    """The ambient light, as the color of a white Lambert surface without lights: a color or a gradient."""
    background: Annotated[ColorValue, Meta(extra={"default": DEFAULT_BACKGROUND})] | None = None
    """The clear color: [r, g, b] or [r, g, b, a] from 0 to 1, or "#rrggbb"."""
    fog: FogConfig | None = None
    """The fog settings. By default, fog is off."""
    skybox: MaterialConfig | None = None
    """The skybox material, as in { shader = "builtin:Skybox/Procedural" }."""
    reflection: str | TextureConfig | None = None
    """The reflection cube map, or "none". Defaults to a neutral environment."""
    image: str | TextureConfig | None = None
    """A texture that fills the image before any object is drawn."""
    effects: Annotated[tuple[EffectConfig, ...], Meta(max_length=64)] = ()
    """Image effects, in order."""
    dispatches: Annotated[tuple[DispatchConfig, ...], Meta(max_length=1024)] = ()
    """Compute dispatches, which run in order before the frame."""
    buffers: dict[str, str | tuple[Any, ...] | BufferConfig] = field(default_factory=dict)
    """The buffers of dispatches and draws, by name: a .npy file, an array of elements, or a table."""
    render_textures: dict[str, RenderTextureConfig] = field(default_factory=dict)
    """The textures that dispatches write, by name. One that is not listed has a texel for each thread."""
    output_texture: str | None = None
    """The render texture that is the image of a case that draws nothing. Defaults to the last one written."""

    size: tuple[Extent, Extent] = (256, 256)
    """The image's width and height, in pixels."""
    time: Number = 0.0
    """The time that _Time and related uniforms report, in seconds."""
    unity_version: str | float | None = None
    """The Unity version, such as "6000.0" or "2022.3.10f1". Defaults to the Unity project's."""
    pipeline: PipelineName | None = None
    """The render pipeline. Defaults to the Unity project's, or else the one that the shaders require."""
    light_modes: Annotated[tuple[str, ...], Meta(max_length=16)] = ()
    """In URP, the LightMode tags of further passes to draw."""
    color_space: ColorSpace | None = None
    """The color space. Defaults to the Unity project's, or else gamma; in URP, linear."""
    format: OutputFormat = "rgb"
    """The image format: rgb is 8-bit without alpha, rgba includes alpha, and float is unclamped float32 RGBA."""
    api: Api | None = None
    """The graphics API whose conventions apply. Defaults to glcore, unless a shader excludes it."""
    precision: Literal["full", "half"] = "full"
    """The floating-point precision. With half, the types half and fixed have 16 bits, as on most phones."""
    render_target: Annotated[int, Meta(ge=0, le=7)] = 0
    """The index of the SV_Target that the image shows."""
    named_targets: dict[str, Annotated[int, Meta(ge=0, le=7)]] = field(default_factory=dict)
    """The index of the SV_Target that image effects read under each texture name."""
    stereo: StereoMode = "none"
    """The stereo rendering mode. The left half of the image is the left eye, and the right half the right eye."""
    quality_level: str | None = None
    """The project's quality level, whose render settings apply, or "none". Defaults to the current level."""
    msaa: SampleCount | None = None
    """The number of samples in each pixel. Defaults to the project's, or else 1."""
    rendering_path: RenderingPath | None = None
    """URP's rendering path. Defaults to the project's, or else forward."""
    render_scale: Annotated[float, Meta(ge=0.1, le=2)] | None = None
    """The size at which cameras render, relative to the image's. Defaults to the project's, or else 1."""
    pixel_lights: Annotated[int, Meta(ge=0, le=64)] | None = None
    """Unity's Pixel Light Count; in URP, the Per Object Limit. Defaults to the project's, or else 4."""
    linear_intensity: bool | None = None
    """Unity's "lights use linear intensity". Defaults to true in URP, or else to the Unity project's."""
    lod: Annotated[int, Meta(ge=0)] | None = None
    """Shader.maximumLOD. By default, there is no limit."""
    shadow_distance: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    """The maximum distance from the camera at which shadows are drawn. Defaults to the project's, or else 20."""
    shadow_cascades: Annotated[int, Meta(ge=1, le=4)] | None = None
    """The number of shadow cascades of a directional light. Defaults to the project's, or else 1."""
    include_dirs: tuple[str, ...] = ()
    """Directories that are searched for includes, before those of the settings."""
    shader_dirs: tuple[str, ...] = ()
    """Directories in which FallBack and UsePass names are looked up, before those of the settings."""
    unity_project: str | None = None
    """The Unity project whose settings and assets apply. Defaults to that of the first material or shader."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.stereo != "none" and self.size[0] % 2:
            raise InvalidValueError(f"with 'stereo', the width in 'size' must be even, not {self.size[0]}", ("size",))
        version = self.parsed_unity_version
        if self.unity_version is not None and (version is None or version.major < 2017):  # 6.0 is written 6000.0
            message = f"must be a version such as '6000.0' or '2022.3.10f1', not '{self.unity_version}'"
            raise InvalidValueError(f"'unity_version' {message}", ("unity_version",))

    @property
    def parsed_unity_version(self) -> UnityVersion | None:
        """The value of `unity_version`, which is a float if it was written without quotes."""
        return None if self.unity_version is None else parse_unity_version(str(self.unity_version))

    @property
    def has_draws(self) -> bool:
        return bool(self.is_drawable or self.objects or self.scene or self.skybox or self.image or self.effects)

    def list_material_files(self) -> list[Path]:
        """Returns the material, shader, compute, prefab and scene files that the keys name."""
        objects = (self, *self.objects)
        submesh_materials = (material for item in objects for material in item.materials)
        materials = filter(None, (*objects, *submesh_materials, *self.effects, self.skybox))
        names = [name for material in materials for name in (material.material, material.shader)]
        names += [self.scene, *(item.prefab for item in objects)]
        names += [dispatch.compute for dispatch in self.dispatches]
        return [Path(name) for name in names if name and not name.startswith(BUILTIN)]
