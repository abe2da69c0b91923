"""Every command that the docs show with its output is run. pytest runs the >>> examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from perceptron.cli.parsing.cells import MISSING_WORDS

from ..support.helpers import IRIS_FILE, ROOT, find_code_blocks

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_python(directory, *args):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, *args],
        cwd=directory,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md", "docs/export.md"])
def test_documented_command_prints_the_documented_output(page, tmp_path):
    shutil.copy(IRIS_FILE, tmp_path)
    for name, text in find_code_blocks(page, r"\w+ title=(\S+)"):
        (tmp_path / name).write_text(text)
    if page == "docs/export.md":
        shutil.copy(ROOT / "tests" / "commands" / "cases" / "levels.csv", tmp_path)
        run_python(
            tmp_path, "-m", "perceptron", "train", "levels.csv", "--save", "model.json"
        )
    consoles = "".join(text for _, text in find_code_blocks(page, "(console)"))
    commands = re.findall(r"^\$ python (.*)\n((?:(?!\$ ).*\n)*)", consoles, re.MULTILINE)
    assert len(commands) == consoles.count("$ ") > 0
    for command, output in commands:
        assert run_python(tmp_path, *shlex.split(command)) == output
    for name, text in find_code_blocks(page, r"\w+ output=(\S+)"):
        assert (tmp_path / name).read_text("utf-8") == text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve_to_a_file_and_heading(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        text = (page.parent / (name or page.name)).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        ]


def test_documented_missing_words_match_the_code():
    text = (ROOT / "docs" / "commands.md").read_text("utf-8")
    listed = text.split("in any case:")[1].split("Among")[0]
    assert {"", *re.findall("`(.*?)`", listed.lower())} == MISSING_WORDS


def test_ci_script_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^.*/tox$", PAGES[0].read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_documented_recipe_combines_one_file_for_each_label(tmp_path):
    scripts = dict(find_code_blocks("docs/commands.md", r"python title=(\S+)"))
    (tmp_path / "idle.csv").write_bytes(b"u,v\r\n1,2\r\n\r\n")
    (tmp_path / "walk.csv").write_bytes(b"u,v\n3,4\n5,6")
    output = run_python(tmp_path, "-c", scripts["combine.py"], "idle.csv", "walk.csv")
    assert output == "u,v,label\n1,2,idle\n3,4,walk\n5,6,walk\n"
