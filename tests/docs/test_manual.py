"""Runs every fenced block of the README and of docs/, and follows every link.

The blocks of a page run in order, in one temporary directory.

| Fence            | What is checked                                                            |
|------------------|----------------------------------------------------------------------------|
| sh               | Every command succeeds                                                     |
| console          | Each "$ command" prints the lines after it. "..." stands for any text      |
| python, pycon    | It runs, in the page's one namespace; pycon as a doctest                   |
| cpp, cmake       | It is an excerpt of a file in examples/, which the install test builds     |
| json             | It is JSON, or members of an object                                        |
| LANGUAGE file=F  | It is saved as F, and a later block uses F                                 |
| text             | Nothing; it is not a command                                               |

A block that cannot run here has the line `<!-- not run: ... -->` above it, which names the file of
the repository that covers it.
"""

import doctest
import json
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "CONTRIBUTING.md"]
FENCE = re.compile(r"^(?:<!-- not run: ([^\n]*) -->\n)?( *)```([^\n]*)\n(.*?)^\2```$", re.M | re.S)

for_each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@dataclass
class Block:
    location: str
    skip_reason: str | None
    language: str
    file: str
    text: str


def parse_blocks(name, text):
    assert "```" not in FENCE.sub("", text), f"{name} has a fence that is not closed"
    for match in FENCE.finditer(text):
        language, _, file = match[3].partition(" file=")
        line = text.count("\n", 0, match.start(3)) + 1
        yield Block(f"{name}:{line}", match[1], language, file, textwrap.dedent(match[4]))


def run_shell(script):
    return subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


def matches_expected_output(expected_output, actual_output):
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in expected_output.splitlines()
    )
    return re.fullmatch(pattern, re.sub(r" +$", "", actual_output, flags=re.M)) is not None


def run_console(block):
    preamble, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", block.text, flags=re.M)
    assert parts and not preamble, f"{block.location} does not begin with a command"
    for command, expected_output in zip(parts[::2], parts[1::2], strict=True):
        result = run_shell(command)
        report = f"{block.location}: $ {command}\n{result.stdout}"
        assert matches_expected_output(expected_output, result.stdout), report
        assert result.returncode == 0 or expected_output.strip(".\n"), report


def run_doctest(block, namespace):
    test = doctest.DocTestParser().get_doctest(block.text, {}, block.location, block.location, 0)
    test.globs = namespace
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False)
    assert result.attempted and not result.failed, block.location


def strip_lines(text):
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines() if line.strip())


def check_excerpt(block):
    sources = (ROOT / "examples").rglob("*.cpp" if block.language == "cpp" else "CMakeLists.txt")
    is_excerpt = any(strip_lines(block.text) in strip_lines(path.read_text()) for path in sources)
    assert is_excerpt, f"{block.location} is not an excerpt of a file in examples/"


def run_page(name, text):
    namespace = {"__name__": "__main__"}
    blocks = list(parse_blocks(name, text))
    for index, block in enumerate(blocks):
        if block.skip_reason is not None:
            mentioned_paths = re.findall(r"[\w.-]+(?:/[\w.-]*\w)+", block.skip_reason)
            assert any((ROOT / path).is_file() for path in mentioned_paths), (
                f"{block.location}: no such file"
            )
        elif block.file:
            is_used = any(
                Path(block.file).stem in later_block.text for later_block in blocks[index + 1 :]
            )
            assert is_used, f"{block.location}: no later block uses {block.file}"
            Path(block.file).write_text(block.text)
        elif block.language == "sh":
            result = run_shell(block.text)
            assert result.returncode == 0, f"{block.location}:\n{result.stdout}"
        elif block.language == "console":
            run_console(block)
        elif block.language == "python":
            exec(compile(block.text, block.location, "exec"), namespace)
        elif block.language == "pycon":
            run_doctest(block, namespace)
        elif block.language in ("cpp", "cmake"):
            check_excerpt(block)
        elif block.language == "json":
            json.loads(f"{{{block.text}}}" if block.text.startswith('"') else block.text)
        else:
            assert block.language == "text", f"{block.location}: no test for {block.language!r}"


def read_prose(page):
    return FENCE.sub("", page.read_text())


def find_anchors(page):
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def find_links(page):
    return re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", read_prose(page))
    )


@for_each_page
def test_code_blocks_run(page, working_directory):
    run_page(page.name, page.read_text())


@for_each_page
def test_links_resolve(page):
    for path, anchor in find_links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in find_anchors(target), f"{path}#{anchor}"


def test_readme_lists_every_page():
    linked_pages = {ROOT / path for path, _ in find_links(PAGES[0])}
    assert set(PAGES[1:]) - linked_pages == set()


def test_stored_plot_is_current(working_directory):
    run_page("plots.md", (ROOT / "docs/reference/plots.md").read_text())
    assert (working_directory / "iris.svg").read_text() == (
        ROOT / "docs/images/iris.svg"
    ).read_text()


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nfalse | cat\ntrue\n```",
        "```console\n$ echo one\ntwo\n```",
        "```console\n$ echo one; echo two\none\n```",
        "```console\n$ percert absent\n...\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```cpp\nint invented;\n```",
        "```\npercert separable\n```",
        "```csv file=unused.csv\n1\n```",
        "<!-- not run: tests/absent.sh -->\n```sh\ntrue\n```",
        "```sh\ntrue\n",
    ],
)
def test_incorrect_or_untested_block_fails(text, working_directory):
    with pytest.raises(AssertionError):
        run_page("page.md", text)
