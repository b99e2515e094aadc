"""The comparison of a file's contents across Git's conversions. The pointers follow the Git LFS specification."""

import hashlib

import pytest

from shaderproof.util.git_contents import has_same_contents

POINTER = (
    b"version https://git-lfs.github.com/spec/v1\noid sha256:%b\nsize 6\n"
    % hashlib.sha256(b"texels").hexdigest().encode()
)
EXTENDED_POINTER = POINTER.replace(b"oid", b"ext-0-crypt sha256:%b\noid" % (b"0" * 64))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (POINTER, b"texels", True),
        (POINTER, b"pixels", False),
        (POINTER, POINTER.replace(b"\n", b"\r\n"), True),
        (EXTENDED_POINTER, b"texels", True),
        (b"a\nb\n", b"a\r\nb\r\n", True),
        (b"\0a\nb\n", b"\0a\r\nb\r\n", False),
    ],
    ids=["pointer", "other contents", "CRLF pointer", "extension", "CRLF text", "binary"],
)
def test_contents_are_compared_across_pointers_and_line_endings(first, second, is_same):
    assert has_same_contents(first, second) is has_same_contents(second, first) is is_same
