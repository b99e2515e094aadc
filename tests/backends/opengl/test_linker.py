"""Program binaries replace compilation, and a rejected binary is compiled again."""

from unittest.mock import Mock

import pytest

from frames import SOLID, create_draw, render_draws
from shaderproof.backends.opengl import context
from shaderproof.backends.opengl.functions import Functions
from shaderproof.backends.opengl.linker import Linker
from shaderproof.ir import Program

pytestmark = pytest.mark.gpu


@pytest.fixture
def compilation_counter(monkeypatch, tmp_path):
    """A function that draws a new copy of a program, checks its image, and returns the total number of compilations."""
    compile_program = Mock(wraps=Linker._compile_program)
    monkeypatch.setattr(Linker, "_compile_program", lambda *arguments: compile_program(*arguments))
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))

    def draw_and_count():
        draw = create_draw(Program(SOLID.vertex, SOLID.fragment), color=(1, 2, 3, 4))
        assert (render_draws("gpu", draw) == (1, 2, 3, 4)).all()
        return compile_program.call_count

    return draw_and_count


def has_binary_format(driver):
    return Linker(driver, Functions(driver.get_proc_address))._has_binaries


def test_cached_binary_replaces_compilation(compilation_counter):
    expected = [1, 1] if context.run_with_context(has_binary_format) else [1, 2]
    assert [compilation_counter(), compilation_counter()] == expected


@pytest.mark.parametrize("format_offset", [0, 1])
def test_rejected_binary_is_compiled_again(compilation_counter, monkeypatch, format_offset):
    read_binary = Linker._read_binary
    monkeypatch.setattr(
        Linker, "_read_binary", lambda *arguments: (read_binary(*arguments)[0] + format_offset, bytes(256))
    )
    assert [compilation_counter(), compilation_counter()] == [1, 2]
