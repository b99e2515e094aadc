"""The plugin in real pytest runs: plain, and under pytest-xdist with local and remote workers."""

import re
import shutil
import subprocess
import sys

import pytest

from projects import FAULTY_DRIVER, INTERRUPTIBLE, NO_OPENGL, RED, send_interrupt, wait_until

TESTS = """
    import numpy as np
    import pytest

    def test_shader(shader_golden):
        shader_golden("../cases/ramp.shader", size=(16, 16))
        shader_golden("cases/ramp.shader", size=(16, 16), mesh="cube")

    class TestArrays:
        @pytest.mark.parametrize("text", ["a/b"])
        def test_array(self, shader_golden, text):
            shader_golden(np.full((8, 8), {gray}, np.uint8), name="gray")
"""


@pytest.fixture
def run_pytest(pytester):
    # Each of these features adds a fraction of a second to a run.
    options = "--assert=plain", "-p", "no:hypothesispytest", "-p", "no:unraisableexception"
    return lambda *arguments: pytester.runpytest_subprocess(*options, *arguments, timeout=240)


@pytest.fixture
def run_in_process(pytester):
    """A faster `run_pytest`, for a test that does not depend on the state of a new process."""
    options = "-p", "no:hypothesispytest", "-W", "ignore::pytest.PytestAssertRewriteWarning"
    return lambda *arguments: pytester.runpytest_inprocess(*options, *arguments)


def test_array_of_any_dtype_matches_its_written_golden(pytester, run_in_process):
    pytester.makepyfile("""
        import numpy as np, pytest

        @pytest.mark.parametrize("kind", ["uint8", "uint16", "float16", "float64"])
        @pytest.mark.parametrize("channels", [1, 2, 3, 4])
        def test_array(shader_golden, kind, channels):
            shader_golden(np.linspace(0, 200, 15 * channels).reshape(3, 5, channels).astype(kind))
    """)
    run_in_process("--shaderproof-update").assert_outcomes(passed=16)
    run_in_process("-n", "0").assert_outcomes(passed=16)  # xdist without workers


@pytest.mark.gpu
def test_update_writes_goldens_and_later_image_changes_fail_tests(workspace, run_in_process):
    workspace.write_case("lit/a", "[matrix]\ntime = [1, 2]")
    workspace.write_case("b")
    workspace.write_file("tests/test_x.py", TESTS.format(gray=10))
    result = run_in_process("-p", "no:xdist", "--shaderproof-update")
    result.assert_outcomes(passed=8)
    result.stdout.fnmatch_lines(["wrote golden/b.png", "6 cases passed, 6 goldens written"])
    goldens = workspace.read_goldens()
    assert (result.ret, sorted(goldens)) == (
        0,
        [
            "b.png",
            "lit/a/time=1.png",
            "lit/a/time=2.png",
            "tests/test_x.py/TestArrays.test_array[a%2Fb].gray.png",
            "tests/test_x.py/test_shader.2.png",
            "tests/test_x.py/test_shader.png",
        ],
    )

    workspace.write_case("b", RED)
    workspace.write_case("broken", "[matrix")
    workspace.write_file("cases/empty.shader", "Shader")
    workspace.write_case("expected", 'expect_failure = "not written yet"', shader="empty.shader")
    workspace.write_file("tests/test_x.py", TESTS.format(gray=200))
    result = run_in_process("-n", "2", "--shaderproof-report", "out")
    result.assert_outcomes(passed=5, failed=5, xfailed=2)
    result.stdout.fnmatch_lines(["3 of 8 cases failed", "Report: out/index.html"])
    result.stdout.fnmatch_lines(["Accept the new image: pytest *TestArrays::test_array* --shaderproof-update"])
    assert (result.ret, workspace.read_goldens()) == (1, goldens)

    workspace.run_command("update", "--prune", "-k", "lit or tests")
    assert workspace.read_goldens() == goldens
    workspace.run_command("check")
    for name, case in workspace.read_results().items():
        assert case | {"seconds": 0} == workspace.read_results("out")[name] | {"seconds": 0}


def test_missing_golden_fails_test_and_missing_gpu_skips_test_only_outside_ci(workspace, run_pytest, monkeypatch):
    workspace.write_case("a")
    workspace.add_startup_code(NO_OPENGL)
    result = run_pytest("-v")
    result.assert_outcomes(failed=1, skipped=1)
    result.stdout.fnmatch_lines(["cases/a.case.toml::a[[]cpu[]] FAILED*", "*GPU backend was skipped*install Mesa*"])
    assert (result.ret, workspace.read_goldens(), workspace.read_verdicts()) == (1, {}, {"a": "missing"})

    workspace.run_command("update")
    monkeypatch.setenv("CI", "true")
    result = run_pytest()
    result.assert_outcomes(passed=1, failed=1)
    assert (result.ret, workspace.read_verdicts()) == (1, {"a": "error"})


def test_crashes_and_name_collisions_fail_only_the_affected_tests(workspace, run_pytest):
    workspace.write_case("a", "[matrix]\ntime = [13, 2, 3]")
    workspace.write_case("a/time=3")
    workspace.write_file(
        "test_x.py",
        """
        import pytest

        @pytest.mark.parametrize("text", ["a", "A"])
        def test_case(shader_golden, text):
            shader_golden([[0]])

        def test_twice(shader_golden):
            shader_golden([[0]], name="x")
            shader_golden([[9]], name="X")
        """,
    )
    workspace.add_startup_code(FAULTY_DRIVER)
    result = run_pytest("--shaderproof-backend", "cpu", "--shaderproof-update")
    result.assert_outcomes(passed=1, failed=6)
    result.stdout.fnmatch_lines(["*ended with status 70", "*would share its golden with*"])
    assert sorted(workspace.read_goldens()) == ["a/time=2.png", "test_x.py/test_twice.x.png"]


def test_crash_or_timeout_in_fixture_fails_one_test(workspace, run_pytest):
    workspace.write_file("shaderproof.toml", "timeout = 4")
    workspace.write_file(
        "test_x.py",
        """
        import enum, pytest

        class Shape(enum.Enum):
            CUBE = "cube"

        @pytest.mark.parametrize("time", [13, 99, lambda: 1, 1], ids=["crash", "hang", "invalid", "valid"])
        def test_time(shader_golden, time):
            shader_golden("cases/ramp.shader", size=(8, 8), mesh=Shape.CUBE, time=time)
        """,
    )
    workspace.add_startup_code(FAULTY_DRIVER)
    result = run_pytest("--shaderproof-backend", "cpu", "--shaderproof-update")
    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(["*ended with status 70", "*stopped after 4 seconds*", "*'time' must be a number*"])
    assert list(workspace.read_verdicts().values()) == ["crashed", "crashed", "error", "passed"]


def test_sigint_interrupts_hung_case_without_writing_a_report(workspace):
    workspace.write_case("a", "[matrix]\ntime = [1, 99]")
    workspace.run_command("update")
    assert workspace.run_check().exit_code == 0
    workspace.add_startup_code(FAULTY_DRIVER + INTERRUPTIBLE)
    process = workspace.start_process("-p", "no:hypothesispytest", "--shaderproof-backend=cpu", module="pytest")
    wait_until((workspace.root / "stuck").exists)
    assert not list((workspace.root / "reports").iterdir())
    assert "interrupted, so there is no report" in send_interrupt(process)
    assert (process.returncode, list((workspace.root / "reports").iterdir())) == (pytest.ExitCode.INTERRUPTED, [])


def test_run_with_plugin_option_fails_if_no_image_is_checked(workspace, run_in_process):
    workspace.write_case("a")
    workspace.write_file("tests/test_x.py", "def test_other(): pass")
    workspace.write_file("pytest.ini", "[pytest]\ntestpaths = tests\naddopts = --shaderproof-report=out")
    assert run_in_process("tests").ret == pytest.ExitCode.OK
    result = run_in_process("tests", "--shaderproof-backend=cpu")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    result.stdout.fnmatch_lines(["error: *no image was checked*"])


@pytest.mark.parametrize(
    ("arguments", "expected_names"),
    [
        ([], {"build/a", "lit/dist/b", "lit/x.egg/c", "node_modules/d"}),
        (["cases/lit"], {"lit/dist/b", "lit/x.egg/c"}),
        (["cases", "--ignore=cases/build", "--ignore-glob=*.egg", "-k", "not d["], {"lit/dist/b"}),
    ],
)
def test_pytest_collects_the_same_cases_as_the_check_command(workspace, run_in_process, arguments, expected_names):
    for name in ("build/a", "lit/dist/b", "lit/x.egg/c", "node_modules/d", ".hidden/e"):
        workspace.write_case(name)
    workspace.write_file("shaderproof.toml", "")
    workspace.write_file("tests/test_x.py", "")
    workspace.write_file("pytest.ini", "[pytest]\ntestpaths = tests")
    output = run_in_process("--collect-only", "-q", "--shaderproof-backend=cpu", *arguments).stdout.str()
    assert sorted(re.findall(r"^cases/(.*)\.case\.toml::", output, re.MULTILINE)) == sorted(expected_names)


def test_collection_starts_no_process_and_creates_no_opengl_context(workspace, run_pytest):
    workspace.write_case("a")
    workspace.write_file("conftest.py", "import sys\nsys.executable = sys.modules['glcontext'] = None")
    result = run_pytest("--collect-only", "-q")
    assert (result.ret, result.outlines[:2]) == (0, ["cases/a.case.toml::a[cpu]", "cases/a.case.toml::a[gpu]"])


def test_goldens_of_skipped_or_deselected_tests_are_not_orphans(workspace, run_in_process):
    tests = "import pytest\n{}def test_one(shader_golden): shader_golden([[0]])"
    for name in ("active", "deselected", "renamed"):
        workspace.write_case(name)
    for directory in "ab":
        workspace.write_file(f"{directory}/test_{directory}.py", tests.format(""))
    run_in_process("--shaderproof-backend=cpu", "--shaderproof-update").assert_outcomes(passed=5)
    workspace.write_file("a/test_a.py", tests.format("@pytest.mark.skip\n"))
    (workspace.root / "cases/renamed.case.toml").unlink()
    run_in_process("--shaderproof-backend=cpu", "-k", "active or test_a").assert_outcomes(
        passed=1, skipped=1, deselected=2
    )
    assert (workspace.read_report()["orphans"], len(workspace.read_goldens())) == (["golden/renamed.png"], 5)


def test_plugin_is_inactive_in_project_without_cases(workspace, run_pytest):
    workspace.write_file("test_x.py", "import sys\ndef test_light(): assert 'numpy' not in sys.modules")
    (workspace.root / "shaderproof.toml").unlink(missing_ok=True)
    result = run_pytest()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= shaderproof =*")
    assert not (workspace.root / "reports").exists()


def test_invalid_settings_are_a_pytest_usage_error(workspace, run_in_process):
    workspace.write_file("test_x.py", "def test_other(): pass")
    workspace.write_file("shaderproof.toml", "not TOML")
    result = run_in_process()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*shaderproof.toml:1:5: error: invalid TOML*"])


@pytest.mark.parametrize("options", [[], ["--shaderproof-report=out"]], ids=["reports", "out"])
def test_invalid_settings_report_one_error_and_remove_stale_reports(workspace, run_in_process, options):
    workspace.write_case("a")
    workspace.run_check()
    directory = (workspace.root / "reports").rename(workspace.root / ("out" if options else "reports"))
    workspace.write_file("shaderproof.toml", "goldens = 'g'")
    run_in_process("--collect-only", *options)
    assert list(directory.iterdir())
    result = run_in_process(*options)
    assert not list(directory.iterdir())
    assert result.ret in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.USAGE_ERROR)
    assert "did you mean 'golden'" in str(result.stdout) + str(result.stderr)
    result.stdout.no_fnmatch_line("*.py:*")


SERVER = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]


def test_remote_worker_sends_images_to_controller(workspace, run_pytest, tmp_path):
    # The worker has its own copy of the project, as on another machine.
    workspace.write_file("pytest.ini", "[pytest]")
    workspace.write_case("a")
    shutil.copytree(workspace.root, remote := tmp_path / "remote")
    with subprocess.Popen(SERVER, cwd=remote, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r"(\d+)\)", server.stdout.readline())[1]
            options = ["--shaderproof-backend=cpu", "--shaderproof-update"]
            result = run_pytest("-d", "--tx", f"socket=127.0.0.1:{port}//chdir={remote}", *options)
        finally:
            server.kill()
    result.assert_outcomes(passed=1)
    assert not (remote / "golden").exists() and not (remote / "reports").exists()
    assert workspace.read_verdicts() == {"a": "passed"} and workspace.run_check().exit_code == 0


def test_failed_case_records_pixel_history(workspace, run_in_process):
    workspace.write_case("a")
    workspace.run_command("update", "--backend", "cpu")
    workspace.write_case("a", RED)
    result = run_in_process("--shaderproof-backend=cpu", "--shaderproof-report=reports")
    result.stdout.fnmatch_lines(["*Trace the worst pixel: shaderproof debug --pixel * cases/a.case.toml"])
    assert workspace.read_results()["a"]["trace"]["color"][1:3] == [0, 0]
