"""The base is read from Git without changing the repository, whatever the kind of clone."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from projects import read_files, run_git
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.base_files import BaseFiles
from shaderproof.diff.revision import open_work_tree
from shaderproof.overlay import activate_overlay, redirect_path
from shaderproof.sandbox import has_file


@pytest.fixture
def read_base(tmp_path_factory):
    """A function that returns the base's contents of each changed file, or None if it is absent, by name."""

    def read_base(revision="HEAD", root=Path()):
        work_tree = open_work_tree(root.resolve())
        directory = Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))
        files = BaseFiles(work_tree, work_tree.find_commit(revision) or "", directory, [work_tree.root / "reports"])
        with activate_overlay(files.overlay):
            return {
                path.relative_to(work_tree.root).as_posix(): files.unavailable.get(path)
                or (redirect_path(path).read_bytes() if has_file(path) else None)
                for path in files.changed_paths
            }

    return read_base


def format_pointer(contents):
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(contents).hexdigest()}\nsize 1\n"


def add_submodule(repository):
    repository.write_file("source/a.hlsl", "first")
    run_git("init", "source")
    repository.commit("source")
    repository.write_file(".gitignore", "source/")
    run_git("-c", "protocol.file.allow=always", "submodule", "add", "./source", "library")
    repository.commit()


def test_committed_staged_unstaged_and_untracked_changes_are_read_without_writing(repository, read_base):
    for name in ("committed", "staged", "unstaged", "deleted", "touched", "reverted", "crlf", "unwatched"):
        repository.write_file(name, "old\n")
    repository.write_file(".gitignore", "ignored\n")
    repository.commit()
    for name in ("committed", "reverted"):
        repository.write_file(name, "new\n")
    repository.commit()
    for name in ("staged", "unstaged", "unwatched", "untracked", "ignored", "Library/generated", "reports/index.html"):
        repository.write_file(name, "new\n")
    repository.write_file("reverted", "old\n")
    repository.write_file("crlf", "old\r\n")
    run_git("add", "staged")
    run_git("update-index", "--assume-unchanged", "unwatched")
    Path("deleted").unlink()
    os.utime("touched", (1, 1))
    before = read_files(repository.root)
    modified = dict.fromkeys(("committed", "staged", "unstaged", "deleted", "unwatched"), b"old\n")
    assert read_base("HEAD~1") == modified | {"untracked": None}
    assert read_files(repository.root) == before


def test_every_file_is_new_in_a_repository_without_commits(repository, read_base):
    assert read_base() == {"ProjectSettings/ProjectSettings.asset": None}


def test_file_outside_a_sparse_checkout_is_not_deleted(repository, read_base):
    repository.write_file("Other/file", "old")
    repository.commit()
    run_git("sparse-checkout", "set", "ProjectSettings")
    assert not Path("Other/file").exists()
    assert read_base() == {}


def test_lfs_pointer_is_resolved_from_the_local_objects(repository, read_base):
    for name in ("local", "absent", "same", "pointer"):
        repository.write_file(name, format_pointer(name.encode()))
    repository.commit()
    for name in ("local", "pointer"):
        object_id = hashlib.sha256(name.encode()).hexdigest()
        repository.write_file(f".git/lfs/objects/{object_id[:2]}/{object_id[2:4]}/{object_id}", name)
    for name, contents in {"local": "new", "absent": "new", "same": "same", "pointer": format_pointer(b"")}.items():
        repository.write_file(name, contents)
    base = read_base()
    assert base.keys() == {"local", "absent", "pointer"}
    assert base["local"] == b"local"
    assert "git lfs fetch origin " in base["absent"]
    assert "git lfs pull" in base["pointer"]


def test_checkout_encoding_applies_to_the_base(repository, read_base):
    repository.write_file(".gitattributes", "*.txt working-tree-encoding=UTF-16LE")
    repository.write_file("a.txt", "old".encode("utf-16-le"))
    repository.commit()
    repository.write_file("a.txt", "new".encode("utf-16-le"))
    assert read_base() == {"a.txt": "old".encode("utf-16-le")}


def test_submodule_is_compared_by_file_when_added_changed_and_removed(repository, read_base):
    repository.commit()
    add_submodule(repository)
    assert read_base("HEAD~1") == dict.fromkeys((".gitignore", ".gitmodules", "library/a.hlsl"))
    repository.write_file("library/a.hlsl", "second")
    repository.commit("library")
    repository.write_file("library/b.hlsl", "untracked")
    assert read_base() == {"library/a.hlsl": b"first", "library/b.hlsl": None}
    run_git("rm", "--force", "library")
    assert read_base()["library/a.hlsl"] == b"first"


def test_submodule_that_is_not_checked_out_is_an_error_only_if_it_changed(repository, read_base):
    add_submodule(repository)
    repository.commit("library")
    repository.commit()
    run_git("submodule", "deinit", "library")
    assert read_base() == {}
    with pytest.raises(ShaderproofError, match="library has changed, and is not checked out; run: git submodule"):
        read_base("HEAD~1")


def test_partial_clone_names_the_command_that_fetches_the_base(repository, read_base):
    for contents in ("old", "new"):
        repository.write_file("a.hlsl", contents)
        repository.commit()
    run_git("config", "uploadpack.allowFilter", "true")
    run_git("clone", "--filter=blob:none", repository.root.as_uri(), "clone")
    before = read_files(Path("clone"))
    with pytest.raises(ShaderproofError, match="git -C clone diff --shortstat") as error:
        read_base("HEAD~1", Path("clone"))
    assert read_files(Path("clone")) == before
    run_git(*str(error.value).rpartition("git ")[2].split())
    assert read_base("HEAD~1", Path("clone")) == {"a.hlsl": b"old"}


def test_directory_that_became_a_file_is_a_directory_in_the_base(repository, read_base):
    repository.write_file("entry/a.hlsl", "old")
    repository.commit()
    shutil.rmtree("entry")
    repository.write_file("entry", "new")
    assert read_base() == {"entry": None, "entry/a.hlsl": b"old"}


def test_other_letter_case_is_the_same_file_where_git_ignores_case(repository, read_base):
    for name in ("lib/Same.hlsl", "lib/Edited.hlsl"):
        repository.write_file(name, "old")
    repository.commit()
    run_git("mv", "lib", "temporary")
    run_git("mv", "temporary", "Lib")
    run_git("config", "core.ignoreCase", "true")
    repository.write_file("Lib/Edited.hlsl", "new")
    assert read_base() == {"Lib/Edited.hlsl": b"old"}
