"""Fixtures for the tests of traced routines."""

import pytest


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Uses an empty cache directory, as the cache key does not cover the source of test routines."""
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
