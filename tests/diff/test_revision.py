"""BASE means what it means to `git diff`."""

from pathlib import Path

import pytest

from projects import run_git
from shaderproof.diagnostics import ShaderproofError
from shaderproof.diff.revision import open_work_tree, resolve_revision, split_arguments


@pytest.fixture
def work_tree(repository):
    """A work tree on the branch `topic`, which has diverged from `main` at the tag `fork`."""
    repository.commit()
    run_git("tag", "fork")
    run_git("commit", "--allow-empty", "-m", "On main")
    run_git("checkout", "-b", "topic", "fork")
    run_git("commit", "--allow-empty", "-m", "On topic")
    return open_work_tree(repository.root)


def test_branch_is_its_own_commit_and_three_dots_select_the_merge_base(work_tree):
    revision = resolve_revision(work_tree, "main", uses_merge_base=False)
    assert revision.subject == "On main"
    assert revision.notices[0].endswith("shaderproof diff main...")
    for argument, uses_merge_base in (("main...", False), ("main...HEAD", False), ("main", True)):
        revision = resolve_revision(work_tree, argument, uses_merge_base=uses_merge_base)
        assert (revision.commit, revision.argument, revision.notices) == (work_tree.find_commit("fork"), "main...", ())


def test_first_argument_is_a_path_if_it_names_no_commit(work_tree):
    assert split_arguments(work_tree, ["Assets"]) == ("HEAD", ["Assets"])
    assert split_arguments(work_tree, ["main", "Assets"]) == ("main", ["Assets"])


def test_unknown_revision_is_an_error_with_a_remedy(work_tree):
    messages = {"mian": "did you mean 'main'", "main..topic": "is a range", "--output=x": "neither a revision"}
    for argument, message in messages.items():
        with pytest.raises(ShaderproofError, match=message):
            resolve_revision(work_tree, argument, uses_merge_base=False)
    run_git("clone", "--depth=1", work_tree.root.as_uri(), "clone")
    with pytest.raises(ShaderproofError, match="git fetch --unshallow"):
        resolve_revision(open_work_tree(Path("clone").resolve()), "HEAD~1", uses_merge_base=False)


def test_directory_outside_a_repository_is_a_usage_error(workspace):
    result = workspace.run_command("diff")
    assert result.exit_code == 2
    assert "is not in a Git repository" in result.output
