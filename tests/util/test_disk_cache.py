"""Tests of the disk cache: hits, eviction, invalidation and write failures."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from shaderproof.util import disk_cache
from shaderproof.util.disk_cache import CacheEntry


@pytest.fixture(autouse=True)
def cache_directory(monkeypatch, tmp_path):
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_cache_hit_returns_stored_contents():
    assert [
        CacheEntry("key").get_or_create_contents(lambda: b"first"),
        CacheEntry("key").get_or_create_contents(lambda: b"second"),
    ] == [b"first"] * 2


def test_cache_hit_returns_stored_object():
    assert [CacheEntry("key").get_or_create_object(create) for create in (list, dict)] == [[], []]


@pytest.mark.parametrize("length", [0, 10, 34])
def test_truncated_file_is_a_cache_miss(cache_directory, length):
    CacheEntry("key").get_or_create_contents(lambda: b"first")
    (path,) = (path for path in cache_directory.glob("code/*/*") if path.read_bytes().endswith(b"first"))
    path.write_bytes(path.read_bytes()[:length])
    assert CacheEntry("key").get_or_create_contents(lambda: b"second") == b"second"


def test_uncreatable_cache_directory_is_not_an_error(cache_directory):
    cache_directory.write_text("a file")
    assert CacheEntry("key").get_or_create_contents(lambda: b"code") == b"code"


def test_cache_size_is_bounded(cache_directory, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_CACHE_BYTES", 256 * 2000)
    for index in range(1500):
        CacheEntry(str(index)).get_or_create_contents(lambda: bytes(1000))
    assert sum(path.stat().st_size for path in cache_directory.glob("code/*/*")) <= 256 * 3000


def test_failed_cache_write_creates_no_file(cache_directory, monkeypatch):
    def raise_error(*_):
        raise OSError

    monkeypatch.setattr(Path, "replace", raise_error)
    assert CacheEntry("key").get_or_create_contents(lambda: b"code") == b"code"
    assert not list(cache_directory.glob("code/*/*"))


def test_entries_are_invalidated_by_package_changes_but_not_by_reinstallation(tmp_path):
    def query_cache(copy, contents, setup_code="pass"):
        program = f"from shaderproof.util import disk_cache as cache; {setup_code}"
        program += f"; print(cache.CacheEntry('key').get_or_create_contents(lambda: b'{contents}').decode())"
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / copy, text=True).strip()

    for copy in "ab":
        package, ignored = Path(disk_cache.__file__).parents[1], shutil.ignore_patterns("__pycache__")
        shutil.copytree(package, tmp_path / copy / "shaderproof", ignore=ignored, copy_function=shutil.copy)
    assert [query_cache("a", "first"), query_cache("b", "second")] == ["first", "first"]
    with (tmp_path / "b/shaderproof/unity/data/include/UnityCG.cginc").open("a") as library:
        library.write("// more")
    assert query_cache("b", "third") == "third"

    upgrade = "import time; time.sleep(0.05); print('# new', file=open('shaderproof/version.py', 'a'), flush=True)"
    assert [query_cache("b", "made by the old code", upgrade), query_cache("b", "fourth")] == [
        "made by the old code",
        "fourth",
    ]


def test_missing_home_directory_disables_cache(monkeypatch):
    def raise_error(*_, **__):
        raise RuntimeError

    monkeypatch.delenv("SHADERPROOF_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_dir", raise_error)
    monkeypatch.setattr(disk_cache, "_resolve_cache_directory", disk_cache._resolve_cache_directory.__wrapped__)
    assert [
        CacheEntry("key").get_or_create_contents(lambda: b"first"),
        CacheEntry("key").get_or_create_contents(lambda: b"second"),
    ] == [
        b"first",
        b"second",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="directories have no locks")
def test_contents_are_created_once_under_the_creation_lock():
    created = []

    def create_contents():
        time.sleep(0.05)
        created.append(b"code")
        return b"code"

    def load_contents(_):
        entry = CacheEntry("shared")
        with entry.lock_creation():
            return entry.get_or_create_contents(create_contents)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load_contents, range(4))) == [b"code"] * 4
    assert len(created) == 1
