"""A result that is cached with its file lookups is recomputed after any change that could affect it."""

import os
import time
from types import SimpleNamespace

import pytest

from shaderproof import lookups
from shaderproof.lookups import LookupCache
from shaderproof.overlay import has_entry, list_directory, redirect_path, walk_directory
from shaderproof.unity.dependencies import cache_with_dependencies, record_file_dependency


def wait_until_cached(cache, compute):
    """Return the result of `compute` through `cache`, once a call no longer computes it."""
    calls = []
    for _ in range(2000):
        calls.clear()
        result = cache.get_or_compute("key", lambda: calls.append(None) or compute())
        if not calls:
            return result
        time.sleep(0.005)
    pytest.fail("the result is never cached")


def retarget_link(root):
    (root / "a/link").unlink()
    (root / "a/link").symlink_to("b/second")


CHANGES = {
    "contents of equal size": (
        lambda root: redirect_path(root / "a/b/first").read_text(),
        lambda root: (root / "a/b/first").write_text("9"),
    ),
    "new file": (lambda root: has_entry(root / "a/new"), lambda root: (root / "a/new").touch()),
    "new directories": (lambda root: has_entry(root / "a/x/y"), lambda root: (root / "a/x/y").mkdir(parents=True)),
    "renamed ancestor": (lambda root: has_entry(root / "a/b/first"), lambda root: (root / "a").rename(root / "c")),
    "listing": (lambda root: list_directory(root / "a/b"), lambda root: (root / "a/b/first").unlink()),
    "walk": (lambda root: list(walk_directory(root)), lambda root: (root / "a/b/third").touch()),
    "link target": (lambda root: redirect_path(root / "a/link").read_text(), retarget_link),
}


@pytest.mark.parametrize(("read", "change"), CHANGES.values(), ids=CHANGES)
def test_change_invalidates_the_result_and_results_that_used_it(tmp_path, read, change):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/first").write_text("1")
    (tmp_path / "a/b/second").write_text("2")
    (tmp_path / "a/link").symlink_to("b/first")
    inner, outer = LookupCache(1), LookupCache(1)

    def read_through_inner_cache():
        return inner.get_or_compute("key", lambda: read(tmp_path))

    wait_until_cached(inner, lambda: read(tmp_path))
    before = wait_until_cached(outer, read_through_inner_cache)
    change(tmp_path)

    assert outer.get_or_compute("key", read_through_inner_cache) == read(tmp_path) != before


def test_result_is_not_cached_if_its_file_changes_while_it_is_computed(tmp_path):
    (path := tmp_path / "counter").write_text("0")
    cache = LookupCache(1)

    def increment_counter():
        count = int(redirect_path(path).read_text())
        path.write_text(str(count + 1))
        return count

    assert [cache.get_or_compute("key", increment_counter) for _ in range(4)] == [0, 1, 2, 3]


@pytest.mark.parametrize(("age_seconds", "expected_count"), [(0.5, 4), (1.9, 4), (2.1, 1)])
def test_whole_second_timestamp_is_trusted_only_after_two_seconds(tmp_path, monkeypatch, age_seconds, expected_count):
    timestamp = 1_700_000_000 * 10**9
    status = SimpleNamespace(st_mtime_ns=timestamp, st_ctime_ns=timestamp, st_size=1, st_ino=1)
    monkeypatch.setattr(lookups, "os", SimpleNamespace(**vars(os) | {"stat": lambda _path: status}))
    monkeypatch.setattr(lookups, "time", SimpleNamespace(time_ns=lambda: timestamp + int(age_seconds * 1e9)))
    cache, reads = LookupCache(1), []

    @cache_with_dependencies(1)
    def read_file():
        record_file_dependency(tmp_path / "file")
        reads.append(None)

    for _ in range(4):
        cache.get_or_compute("key", read_file)
    assert len(reads) == expected_count
