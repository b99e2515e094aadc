"""The Unity version and the packages that shaders are compiled and rendered for.

Compare a version with a tuple: `installation.version >= (2021, 2)`.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

type PackageVersion = tuple[int, int, int]
type VersionSource = Literal["unity_version", "ProjectVersion.txt", "the SRP packages", "default"]

CORE_PACKAGE = "com.unity.render-pipelines.core"
URP_PACKAGE = "com.unity.render-pipelines.universal"
SHADER_GRAPH_PACKAGE = "com.unity.shadergraph"
SRP_PACKAGES = (URP_PACKAGE, CORE_PACKAGE, SHADER_GRAPH_PACKAGE, "com.unity.render-pipelines.high-definition")
"""The packages that are released together with the editor, under one version number."""

_UNITY_6 = 6000
_EDITOR_VERSION = re.compile(r"(\d{1,4})\.(\d{1,3})(?:\.(\d{1,4})(?:[a-z]\d+)*)?", re.ASCII)


class UnityVersion(NamedTuple):
    major: int
    minor: int
    patch: int = 0

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    @property
    def macro_value(self) -> int:
        """The value of UNITY_VERSION: 6MMMPPPP from Unity 6, and before it YYYYMP, whose digits saturate at 9."""
        if self.major >= _UNITY_6:
            return (self.major + self.minor) * 10_000 + self.patch
        return self.major * 100 + min(self.minor, 9) * 10 + min(self.patch, 9)


OLDEST_VERSION = UnityVersion(2019, 4, 9)
"""The version that a project older than 2019.4 behaves as."""

_SRP_VERSIONS: dict[UnityVersion, PackageVersion] = {
    UnityVersion(2019, 4): (7, 7, 1),
    UnityVersion(2020, 1): (8, 3, 1),
    UnityVersion(2020, 2): (10, 2, 2),
    UnityVersion(2020, 3): (10, 10, 1),
    UnityVersion(2021, 1): (11, 0, 0),
    UnityVersion(2021, 2): (12, 1, 6),
    UnityVersion(2021, 3): (12, 1, 15),
    UnityVersion(2022, 1): (13, 1, 8),
    UnityVersion(2022, 2): (14, 0, 7),
    UnityVersion(2022, 3): (14, 0, 12),
    UnityVersion(2023, 1): (15, 0, 7),
    UnityVersion(2023, 2): (16, 0, 6),
    UnityVersion(2023, 3): (17, 0, 1),
    UnityVersion(6000, 0): (17, 0, 4),
}
"""The version of `SRP_PACKAGES` in each Unity release. Each later release 6000.N has 17.N."""
_UNITY_6_SRP_MAJOR = 17
_XR_PACKAGE_PREFIXES = (
    *(f"com.unity.xr.{name}" for name in ("management", "openxr", "oculus", "openvr", "windowsmr", "visionos")),
    *(f"com.unity.xr.{name}" for name in ("meta-openxr", "androidxr", "picoxr", "mock-hmd")),
    *("com.meta.xr.", "com.valvesoftware.unity.openvr", "com.vrchat."),
)


def parse_unity_version(text: str) -> UnityVersion | None:
    """Returns the version in `text`, such as "6000.0" or "2022.3.10f1", or None if `text` is not a version."""
    match = _EDITOR_VERSION.fullmatch(text)
    return UnityVersion(*(int(number or 0) for number in match.groups())) if match else None


def get_srp_version(version: UnityVersion) -> PackageVersion:
    """Returns the version of `SRP_PACKAGES` that is released with Unity `version`."""
    if version >= (_UNITY_6, 1):
        return _UNITY_6_SRP_MAJOR + (version.major - _UNITY_6) // 1000, version.minor, 0
    return _SRP_VERSIONS[max(release for release in _SRP_VERSIONS if release <= max(version, OLDEST_VERSION))]


def infer_unity_version(srp_version: PackageVersion) -> UnityVersion:
    """Returns the newest Unity release that has the major version of `srp_version`, or in Unity 6 its minor version."""
    major, minor, _ = srp_version
    if major >= _UNITY_6_SRP_MAJOR:
        return UnityVersion(_UNITY_6 + (major - _UNITY_6_SRP_MAJOR) * 1000, minor)
    releases = (release for release, released in _SRP_VERSIONS.items() if released[0] <= major)
    return max(releases, default=UnityVersion(2019, 1))


class Installation(Struct, frozen=True, kw_only=True, cache_hash=True):
    """A Unity version with the packages that a project resolves to. `Installation()` specifies neither."""

    version: UnityVersion = OLDEST_VERSION  # never before 2019.4; if unspecified, the render pipeline's default
    source: VersionSource = "default"
    is_strict: bool = False  # code that `version` rejects is an error; False if unspecified or raised to 2019.4
    packages: tuple[tuple[str, PackageVersion | None], ...] = ()  # sorted by name; None if the version is unknown
    has_all_packages: bool = False  # a package that `packages` omits is not installed; False outside a project

    @property
    def is_specified(self) -> bool:
        return self.source != "default"

    @property
    def has_xr(self) -> bool:
        """Whether a package for headsets is installed, so that builds contain stereo variants."""
        return any(name.startswith(_XR_PACKAGE_PREFIXES) for name, _ in self.packages)

    @property
    def version_name(self) -> str | None:
        """The version as reports show it, or None if it is unspecified."""
        return str(self.version) if self.is_specified else None

    @property
    def srp_version(self) -> PackageVersion:
        """The version of the installed URP, core or Shader Graph package, or else that of the editor."""
        installed = dict(self.packages)
        return next(filter(None, map(installed.get, SRP_PACKAGES)), None) or get_srp_version(self.version)

    def apply_default_version(self, version: UnityVersion) -> Installation:
        """Returns a copy with `version` if the version is unspecified, or else this installation."""
        return self if self.is_specified else replace(self, version=version)
