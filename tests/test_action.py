"""The step of the GitHub Action that fetches the base of a diff, run on a shallow clone of a local repository."""

import os
import shutil
import subprocess
from pathlib import Path

import yaml

from projects import run_git

STEPS = yaml.safe_load((Path(__file__).parents[1] / "action.yml").read_bytes())["runs"]["steps"]


def find_commit(name):
    return subprocess.run(["git", "rev-parse", name], check=True, capture_output=True, text=True).stdout.strip()


def fetch_base(root, branch, **variables):
    """Run the step in a new shallow clone of `branch`, and return the commit that it selects."""
    [step] = (step for step in STEPS if step.get("id") == "base")
    clone = root / f"clone{len(list(root.iterdir()))}"
    run_git("clone", "--depth=1", "--branch", branch, root.as_uri(), clone)
    environment = os.environ | dict.fromkeys(step["env"], "") | variables | {"GITHUB_OUTPUT": "output"}
    command = [shutil.which("bash"), "-e", "-o", "pipefail", "-c", step["run"]]
    subprocess.run(command, cwd=clone, env=environment, check=True, capture_output=True)
    commit = (clone / "output").read_text().strip().removeprefix("commit=")
    run_git("-C", clone, "cat-file", "-e", commit)
    return commit


def test_base_is_fetched_for_each_event(workspace):
    run_git("init", "-b", "main")
    for name in ("uploadpack.allowFilter", "uploadpack.allowAnySHA1InWant"):
        run_git("config", name, "true")
    for command in (
        "commit --allow-empty -m fork",
        "branch topic",
        "commit --allow-empty -m main",
        "checkout topic",
        "commit --allow-empty -m topic",
        "checkout -b merged main",
        "merge --no-ff topic -m merge",
    ):
        run_git(*command.split())
    fork, main, topic = map(find_commit, ("main~1", "main", "topic"))
    pull_request = {"PULL_REQUEST_BASE": main, "PULL_REQUEST_HEAD": topic}
    assert fetch_base(workspace.root, "merged", **pull_request) == main
    assert fetch_base(workspace.root, "topic", **pull_request) == fork
    assert fetch_base(workspace.root, "merged", BEFORE=fork) == fork
    assert fetch_base(workspace.root, "topic", BEFORE="0" * 40) == fork
    assert fetch_base(workspace.root, "topic", BASE="origin/main") == main
    assert fetch_base(workspace.root, "merged", BASE="HEAD~2") == fork
