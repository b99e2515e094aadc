"""Compares the work tree with a Git revision, by rendering both. docs/diff.md describes the behavior."""
