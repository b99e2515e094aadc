"""Cameras and shapes in float64, following Unity's conventions. No module in this directory imports shaderproof."""

from functools import cache
from itertools import product

import numpy as np

X, Y, Z = np.eye(3)
CUBE_FACES = [(Z, -X, Y), (-Z, -X, -Y), (Y, -X, -Z), (-Y, -X, Z), (X, Z, Y), (-X, -Z, Y)]  # normal, u, v


def dot(a, b):
    return np.einsum("...k->...", np.multiply(a, b))[..., None]


def length(vectors):
    return np.sqrt(dot(vectors, vectors))


def normalize(vectors):
    return vectors / length(vectors)


def create_rotation_matrix(degrees):
    """Return the matrix for Euler angles in `degrees`, which rotates about z, then x, then y."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return about_y @ about_x @ about_z


class Camera:
    """A perspective or orthographic camera. Pixel coordinates start at the bottom left."""

    def __init__(self, keys, size):
        self.position = np.array(keys.get("position", [0, 0, -1.5]), float)
        self.near, self.far = keys.get("near", 0.3), keys.get("far", 1000)
        self.axes = create_rotation_matrix(keys.get("rotation", [0, 0, 0])).T  # right, up and forward
        if "look_at" in keys:
            forward = normalize(keys["look_at"] - self.position)
            right = normalize(np.cross(Y, forward))
            self.axes = np.array([right, np.cross(forward, right), forward])
        self.is_orthographic = "orthographic_size" in keys
        self.center = np.array(size) / 2
        self.pixel_size = keys.get("orthographic_size", np.tan(np.radians(keys.get("fov", 60)) / 2)) / self.center[1]

    def compute_view_distance(self, points):
        """Return the distance of `points` along the view direction."""
        return dot(points - self.position, self.axes[2])

    def compute_clip_z(self, points):
        """Return the perspective clip-space z of `points`: -near at the near plane, and far at the far plane."""
        along = (self.compute_view_distance(points) - self.near) / (self.far - self.near)
        return along * (self.far + self.near) - self.near

    def project_points(self, points):
        """Return the homogeneous pixel coordinates of `points`."""
        w = np.ones_like(points[..., :1]) if self.is_orthographic else self.compute_view_distance(points)
        return np.concatenate([(points - self.position) @ self.axes[:2].T / self.pixel_size + self.center * w, w], -1)

    def generate_rays(self, pixels):
        """Return the ray origins and directions for `pixels`, scaled so that the ray parameter is the view distance."""
        across = (pixels - self.center) * self.pixel_size @ self.axes[:2]
        if self.is_orthographic:
            return self.position + across, np.broadcast_to(self.axes[2], across.shape)
        return np.broadcast_to(self.position, across.shape), self.axes[2] + across


def create_rectangle(center, along_u, along_v, cells=1):
    """Return a rectangular mesh. Each attribute is an array indexed by triangle, corner and component."""
    corners = np.array([[(0, 0), (1, 1), (1, 0)], [(1, 1), (0, 0), (0, 1)]])
    uv = np.concatenate([corners + cell for cell in product(range(cells), repeat=2)]) / cells
    position = center + (uv - 0.5) @ np.array([along_u, along_v])
    constant = {"normal": normalize(np.cross(along_v, along_u)), "tangent": normalize(along_u), "color": np.ones(3)}
    return {"position": position, "uv": uv} | {name: np.broadcast_to(v, position.shape) for name, v in constant.items()}


def merge_meshes(meshes):
    return {name: np.concatenate([mesh[name] for mesh in meshes]) for name in meshes[0]}


PRIMITIVES = {
    "quad": create_rectangle(0, X, Y),
    "plane": create_rectangle(0, -10 * X, -10 * Z, cells=10),
    "cube": merge_meshes([create_rectangle(normal / 2, u, v) for normal, u, v in CUBE_FACES]),
}


@cache
def read_obj(path):
    """Read an OBJ file whose vertices have colors, and whose normals have the same indices as its vertices."""
    lines = [line.split() for line in path.read_text("utf-8").splitlines()]
    vertices, normals = (np.array([line[1:] for line in lines if line[0] == kind], float) for kind in ("v", "vn"))
    faces = np.array([[int(token.split("/")[0]) - 1 for token in line[:0:-1]] for line in lines if line[0] == "f"])
    mirror = [-1, 1, 1]
    return {"position": vertices[faces, :3] * mirror, "normal": normals[faces] * mirror, "color": vertices[faces, 3:]}


class RasterizedMesh:
    """The subset of `pixels` that a mesh's front or back faces cover. Its triangles must not overlap."""

    def __init__(self, camera, mesh, pixels, *, from_behind=False):
        self.mesh = mesh
        self._corners = camera.project_points(mesh["world"])
        side = np.linalg.det(self._corners) * (1 if from_behind else -1)
        triangle = np.full(len(pixels), -1)
        nearby = np.flatnonzero(_is_in_bounding_box(self._corners.reshape(-1, 3), pixels))
        nearby_pixels = np.asfortranarray(pixels[nearby])
        for index in np.flatnonzero(side > 1e-9):
            candidates = nearby[_is_in_bounding_box(self._corners[index], nearby_pixels)]
            weights = _convert_to_homogeneous(pixels[candidates]) @ np.linalg.inv(self._corners[index])
            triangle[candidates[(weights > -1e-12).all(1)]] = index
        self.covered = np.flatnonzero(triangle >= 0)
        self.pixels, self.triangle = pixels[self.covered], triangle[self.covered]
        self._inverse = np.linalg.pinv(self._corners).take(self.triangle, 0)
        self.weights = self._compute_weights(self.pixels)

    def __getitem__(self, name):
        return self.interpolate_attribute(self.mesh[name])

    def interpolate_attribute(self, values, weights=None):
        return np.einsum("nc,nck->nk", self.weights if weights is None else weights, values.take(self.triangle, 0))

    def compute_screen_weights(self):
        scaled = self.weights * self._corners[self.triangle, :, 2]
        return scaled / scaled.sum(1, keepdims=True)

    def compute_derivatives(self, name, *, per_block=False):
        """Return the x and y derivatives of attribute `name` within each 2x2 quad.

        They use each pixel's own row and column, or with `per_block` those of the quad's first pixel.
        """

        def compute_difference(step):
            first = self.pixels - np.floor(self.pixels) % 2 * (1 if per_block else step)
            return self.interpolate_attribute(
                self.mesh[name], self._compute_weights(first + step) - self._compute_weights(first)
            )

        return compute_difference(np.array([1, 0])), compute_difference(np.array([0, 1]))

    def _compute_weights(self, pixels):
        weights = np.einsum("nk,nkc->nc", _convert_to_homogeneous(pixels), self._inverse)
        return weights / dot(weights, np.ones(3))


def _convert_to_homogeneous(pixels):
    return np.column_stack([pixels, np.ones(len(pixels))])


def _is_in_bounding_box(corners, pixels):
    if (corners[:, 2] <= 0).any():
        return np.full(len(pixels), (corners[:, 2] > 0).any())
    (left, bottom), (right, top) = np.sort(corners[:, :2] / corners[:, 2:], 0)[[0, -1]]
    x, y = pixels.T
    return (x > left - 1) & (x < right + 1) & (y > bottom - 1) & (y < top + 1)


class RasterizedEllipsoid(dict):
    """The subset of `pixels` that an exact sphere covers after its transform."""

    def __init__(self, camera, matrix, center, pixels):
        origins, directions = camera.generate_rays(pixels)
        inverse = np.linalg.inv(matrix)
        start, step = (origins - center) @ inverse.T, directions @ inverse.T
        a, b, c = dot(step, step), dot(start, step), dot(start, start) - 0.25
        self.covered = inside = np.flatnonzero(b * b > a * c)
        distance = ((-b - np.sqrt(np.abs(b * b - a * c))) / a)[inside]
        gradient = (start[inside] + distance * step[inside]) @ inverse
        super().__init__(world=origins[inside] + distance * directions[inside], world_normal=normalize(gradient))
