"""The code on the manual's task pages runs, and prints what the pages show."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import networkx
import pytest
from manual_pages import ROOT, blocks, run_python

import brushfire

TASKS = sorted((ROOT / "docs/tasks").glob("*.md"))


def pages_with(language, pages):
    found = [page for page in pages if any(block.language == language for block in blocks(page))]
    assert found, f"no page has a block of {language}"
    return pytest.mark.parametrize("page", found, ids=lambda page: page.stem)


def texts(page, language):
    return [block.text for block in blocks(page) if block.language == language]


@pytest.fixture(autouse=True)
def like_a_checkout(tmp_path, monkeypatch):
    """The pages read the sample graphs, write files, and change NetworkX's settings."""
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    priority = list(networkx.config.backend_priority.algos)
    yield
    networkx.config.backend_priority.algos = priority


@pages_with("python", [ROOT / "README.md", *TASKS])
def test_python_prints_what_the_page_shows(page, backend, monkeypatch):
    if backend == "gpu":  # "auto" would keep graphs this small on the CPU
        make = brushfire.Graph.__init__
        monkeypatch.setattr(
            brushfire.Graph, "__init__", lambda *data, **options: make(*data, **{**options, "backend": "gpu"})
        )
    _, printed = run_python(page)
    assert printed == "".join(texts(page, "text"))


@pages_with("console", [ROOT / "docs/cli.md", *TASKS])
def test_commands_print_what_the_page_shows(page):
    build = Path(brushfire.__file__).parents[2]
    path = f"{build}{os.pathsep}{os.environ['PATH']}"
    if not shutil.which("brushfire", path=path):
        pytest.skip("the command is neither beside the package nor on the PATH")
    for session in texts(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
            ran = subprocess.run(
                ["bash", "-c", command], env={**os.environ, "PATH": path}, capture_output=True, text=True
            )
            # A command that succeeds also writes its times to standard error, and pages leave those out.
            assert (ran.stderr if ran.returncode else ran.stdout) == shown, command


@pages_with("cpp", TASKS)
def test_cpp_is_quoted_from_examples_that_other_tests_run(page):
    linked = re.findall(r"\]\((\S*/examples/\S+)\)", page.read_text())
    examples = " ".join("".join((page.parent / link).read_text() for link in linked).split())
    for quoted in texts(page, "cpp"):
        assert " ".join(quoted.split()) in examples


def test_the_readme_has_no_figure_that_the_page_of_figures_lacks():
    def numbers(text):
        return set(re.findall(r"\d+(?:[.,]\d+)*", text))

    speed = re.search(r"^## Speed$(.*?)^## ", (ROOT / "README.md").read_text(), re.MULTILINE | re.DOTALL)[1]
    assert numbers(speed) <= numbers((ROOT / "docs/performance.md").read_text())
