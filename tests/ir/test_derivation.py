"""A derived shader is the result of its pass, which runs only when its body or an uncached summary is required."""

from frames import SOLID
from shaderproof.ir.derivation import derive_shader
from shaderproof.ir.passes.perturb import perturb_precision


def test_pass_is_deferred_once_its_summary_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("SHADERPROOF_CACHE", str(tmp_path))
    expected, sources = perturb_precision(SOLID).fragment, []

    def transform(source):
        sources.append(source)
        return source.replace_body(expected.body)

    first, second = (derive_shader(SOLID.fragment, "pass", transform) for _ in range(2))
    assert second.uniform_layout == expected.uniform_layout != SOLID.fragment.uniform_layout
    assert len(sources) == 1
    assert second.format_text() == expected.format_text() and len(sources) == 2
    assert first.digest == second.digest != derive_shader(SOLID.fragment, "other pass", transform).digest
