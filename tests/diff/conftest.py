"""A Unity project in a Git repository, for the tests of `diff`."""

import os

import pytest

from projects import run_git
from unity_projects import UnityProjectBuilder


class Repository(UnityProjectBuilder):
    def __init__(self, workspace):
        super().__init__(workspace.root)
        self.workspace = workspace
        (self.root / "cases/ramp.shader").unlink()
        run_git("init", "-b", "main", "--template=")

    def commit(self, directory="."):
        run_git("-C", directory, "add", "--all")
        run_git("-C", directory, "commit", "--allow-empty", "-m", "Change")

    def replace_text(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write_file(name, text.replace(old, new))

    def move_asset(self, name, new_name):
        (self.root / new_name).parent.mkdir(exist_ok=True)
        for suffix in ("", ".meta"):
            (self.root / f"{name}{suffix}").rename(self.root / f"{new_name}{suffix}")

    def run_diff(self, *arguments):
        return self.workspace.run_command("diff", "-j", "1", *arguments)

    def list_differences(self, *arguments):
        """Run `diff`, check that its exit status agrees with the report, and return the verdicts other than passed."""
        result = self.run_diff(*arguments)
        assert result.exit_code in (0, 1), result.output
        assert result.exit_code == (not self.workspace.read_report()["passed"])
        return {name: verdict for name, verdict in self.workspace.read_verdicts().items() if verdict != "passed"}


@pytest.fixture
def repository(workspace, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return Repository(workspace)
