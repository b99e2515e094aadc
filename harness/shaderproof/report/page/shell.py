"""The head of a page: its styles, scripts and index. The attachments and `PAGE_END` follow it."""

from __future__ import annotations

import base64
import html
import os
from pathlib import Path
from string import Template
from typing import Any

from shaderproof.report.page.attachments import encode_script_json

PAGE_END = b"</div>\n</body>\n</html>\n"

_PAGE_DIRECTORY = Path(__file__).parent
_STYLES = (
    "theme",
    "controls",
    "layout",
    "cases",
    "viewer",
    "panels",
    "causes",
    "playback",
    "explanations",
    "graph",
    "cost",
)


def format_page_head(script: str, index: dict[str, Any]) -> bytes:
    """Returns the HTML that precedes a page's attachments, with the JSON `index` embedded.

    `script` names the JavaScript module that builds the page from `index`.
    """
    modules = {
        f"report/{path.name}": f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in sorted(_PAGE_DIRECTORY.glob("scripts/*.js"))
    }
    text = Template((_PAGE_DIRECTORY / "head.html").read_text("utf-8")).substitute(
        headline=html.escape(index["headline"]),
        nonce=os.urandom(16).hex(),
        server="'self'" if index.get("review") else "",
        styles="\n".join((_PAGE_DIRECTORY / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES),
        modules=encode_script_json({"imports": modules}).decode(),
        index=encode_script_json(index).decode(),
        script=script,
    )
    return text.encode()
