"""Gives the site the layout of the repository, so that the same relative links work in both.

MkDocs takes pages only from docs/. These hooks add the README and other pages outside it, and a page for each
source file that the manual links to.
"""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = ["README.md", "CONTRIBUTING.md", "datasets/README.md", "docs/**/*.md", "docs/pictures/*.png"]
LANGUAGES = {"cpp": "cpp", "cu": "cuda", "hpp": "cpp", "py": "python", "sh": "bash", "txt": "cmake"}
SOURCE_LINK = re.compile(rf"\]\(([\w./-]+\.(?:{'|'.join(LANGUAGES)}))\)")


def _source_page(source: Path, config: MkDocsConfig) -> File:
    name = source.relative_to(ROOT)
    text = f"---\nsearch:\n  exclude: true\n---\n# `{name}`\n\n"
    text += f"````{LANGUAGES[source.suffix[1:]]}\n{source.read_text()}````\n"
    return File.generated(config, f"{name}.md", content=text, inclusion=InclusionLevel.NOT_IN_NAV)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    theme = [file for file in files if file.src_dir != config.docs_dir]
    paths = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))
    manual = [
        File(os.path.relpath(path, ROOT), str(ROOT), config.site_dir, config.use_directory_urls)
        for path in paths
    ]
    sources = {
        (page.parent / link).resolve()
        for page in paths
        if page.suffix == ".md"
        for link in SOURCE_LINK.findall(page.read_text())
    }
    # A source that is missing gets no page, so MkDocs reports the link to it.
    return Files(theme + manual + [_source_page(path, config) for path in sorted(sources) if path.is_file()])


def on_page_markdown(markdown: str, **_: object) -> str:
    return SOURCE_LINK.sub(r"](\1.md)", markdown)
