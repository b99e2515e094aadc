"""Checks every pixel of the goldens against closed-form models that use none of shaderproof's code."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from analytic import basic_models, feature_models
from analytic.canvas import Canvas, read_variants

ROOT = Path(__file__).parents[2]
DIRECTORIES = ["basics", "diffuse", "language", "state", "subshaders", "surface", "textures", "unlit"]
MODELS = vars(basic_models) | vars(feature_models)

TOLERANCE = 1.25  # half a level for each rounding to 8 bits: of a mip level, and of each pass
SNAPPING_ERROR = 1 / 128  # pixels; the rasterizer rounds vertices to 1/256
TESSELLATION_ERROR = 1.0  # pixels; how far the sphere's mesh lies inside a perfect sphere

CASES = {
    Path(directory, path.name.removesuffix(".case.toml"), variant).as_posix(): (path.parent, keys)
    for directory in DIRECTORIES
    for path in sorted((ROOT / "cases" / directory).glob("*.case.toml"))
    for variant, keys in read_variants(path).items()
}


def render_model(directory, keys, pixels):
    canvas = Canvas(directory, keys, pixels)
    for scene_object in canvas.objects:
        MODELS[f"draw_{scene_object.shader}"](canvas, scene_object)
    return canvas.color[:, : 4 if keys.get("format") == "rgba" else 3] * 255


def find_mismatched_pixels(directory, keys, image, step=1):
    """Return the pixels whose color matches neither the model at their center nor its range at nearby points.

    Only every `step`th pixel is tested.
    """
    height, width, channels = image.shape
    pixels = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1).reshape(-1, 2)[::step] + 0.5
    actual = image[::-1].reshape(-1, channels)[::step]
    is_mismatched = (np.abs(render_model(directory, keys, pixels) - actual) > TOLERANCE).any(1)
    has_sphere = any(scene_object.shape == "sphere" for scene_object in Canvas(directory, keys, pixels[:0]).objects)
    steps = np.array(list(product((-1, 0, 1), repeat=2))) * (TESSELLATION_ERROR if has_sphere else SNAPPING_ERROR)
    pixels, actual = pixels[is_mismatched], actual[is_mismatched]
    nearby = render_model(directory, keys, (pixels + steps[:, None]).reshape(-1, 2)).reshape(len(steps), -1, channels)
    mismatched = ((actual < nearby.min(0) - TOLERANCE) | (actual > nearby.max(0) + TOLERANCE)).any(1)
    if has_sphere:  # at the silhouette the normal changes too fast for nine points to bound it
        is_background = (nearby == render_model(directory, keys, np.zeros((1, 2)))).all(2)
        mismatched &= is_background.all(0) | ~is_background.any(0)
    return pixels[mismatched]


def load_golden(name):
    with Image.open(ROOT / "golden" / f"{name}.png") as image:
        return np.asarray(image.convert("RGBA" if CASES[name][1].get("format") == "rgba" else "RGB"), float)


@pytest.mark.parametrize("name", CASES)
def test_golden_matches_the_closed_form_model(name):
    assert find_mismatched_pixels(*CASES[name], load_golden(name)).tolist() == []


def test_every_analytic_golden_has_a_closed_form_model():
    goldens = [path for directory in DIRECTORIES for path in (ROOT / "golden" / directory).rglob("*.png")]
    assert (
        {path.relative_to(ROOT / "golden").as_posix().removesuffix(".png") for path in goldens} == set(CASES) != set()
    )


@pytest.mark.parametrize(
    ("name", "corrupt"),
    [
        ("unlit/transform", lambda image: np.roll(image, 1, 0)),
        ("diffuse/half_lambert", lambda image: image * 0.98),
        ("unlit/mipmaps/bilinear", lambda _: load_golden("unlit/mipmaps/trilinear")),
        ("unlit/fog/exp", lambda _: load_golden("unlit/fog/exp2")),
    ],
)
def test_model_detects_a_slightly_corrupted_golden(name, corrupt):
    assert len(find_mismatched_pixels(*CASES[name], corrupt(load_golden(name)), step=11)) > 50
