"""Reads the code blocks of the manual's pages, and runs those in Python."""

import contextlib
import io
import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]

# A comment such as <!-- not run: it needs a network --> exempts the block below it.
_BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    text: str
    line: int


def blocks(page):
    text = page.read_text()
    return [
        Block(found[2], found[3], text.count("\n", 0, found.start(3)))
        for found in _BLOCK.finditer(text)
        if not found[1]
    ]


def run_python(page):
    """Runs the page's Python blocks as one script. Gives its variables and all that it printed."""
    variables, printed = {}, io.StringIO()
    sys.path.insert(0, str(ROOT))
    try:
        with contextlib.redirect_stdout(printed):
            for block in blocks(page):
                if block.language == "python":
                    exec(compile("\n" * block.line + block.text, page, "exec"), variables)
    finally:
        sys.path.remove(str(ROOT))
    return variables, printed.getvalue()
