"""Runs the manual's examples, compares what they print with the pages, and checks every link.

    python scripts/check_manual.py [PAGE.md ...]

It needs `seepwrap` on PATH and its module importable. docs/architecture.md says how to mark blocks.
"""

import contextlib
import functools
import io
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import traceback
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCED = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")
NUMBER = r"(?:(?<!\w)-)?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"
COMMAND = re.compile(r"^(?:seepwrap|cargo xtask) (.*)", re.MULTILINE)
MARKS = {"skip", "output", "exit", "file", "append"}


class Mismatch(Exception):
    """The page says something that is not so."""


@dataclass
class Block:
    line: int
    language: str
    marks: dict[str, str]
    text: str


def blocks(markdown: str) -> Iterator[Block]:
    for match in FENCED.finditer(markdown):
        indent, heading, text = match.groups()
        language, *marks = heading.split() or [""]
        yield Block(
            line=markdown.count("\n", 0, match.start()) + 1,
            language=language,
            marks=dict(mark.partition("=")[::2] for mark in marks),
            text=re.sub(f"(?m)^{indent}", "", text),
        )


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text("utf-8"))


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link."""
    found = LINK.findall(prose(page))
    return [(page.parent / path if path else page, anchor) for path, anchor in found]


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for target, anchor in links(page):
        if not target.exists():
            yield f"{page}: there is no file {target}"
        elif anchor and anchor not in anchors(target):
            yield f"{page}: {target} has no heading #{anchor}"


def is_same_number(shown: str, printed: str) -> bool:
    """To the digits shown. Another processor may round the last digit of a decimal otherwise."""
    ours, theirs = (Decimal(number.replace(",", "")) for number in (shown, printed))
    last_digit = Decimal(1).scaleb(int(ours.as_tuple().exponent))
    return abs(ours - theirs) <= (last_digit if "." in shown else last_digit / 2)


def is_same_line(shown: str, printed: str) -> bool:
    pieces = re.split(f"({NUMBER})", " ".join(shown.split()))
    words = [".*".join(map(re.escape, piece.split("..."))) for piece in pieces[::2]]
    match = re.fullmatch(rf"(?<![\d.])({NUMBER})(?!\d)".join(words), " ".join(printed.split()))
    return match is not None and all(map(is_same_number, pieces[1::2], match.groups()))


def compare(shown: str, printed: str) -> None:
    remaining = iter(printed.splitlines())
    for line in filter(str.strip, shown.splitlines()):
        if not any(is_same_line(line, other) for other in remaining):
            raise Mismatch(f"the page shows\n{line}\nbut the output is\n{printed}")


def shell(script: str, status: int = 0) -> str:
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False
    )
    if done.returncode != status:
        raise Mismatch(f"the exit status is {done.returncode}, not {status}\n{done.stdout}")
    return done.stdout


@functools.cache
def options_of(command: str) -> set[str]:
    return set(re.findall(r"--[\w-]+", shell(f"seepwrap {shlex.quote(command)} --help")))


def check_options(script: str) -> None:
    for line in COMMAND.findall(re.sub(r" *(&&|\|\||;) *", "\n", script.replace("\\\n", " "))):
        command, *words = shlex.split(line.partition(" -- ")[0], comments=True)
        used = {word.partition("=")[0] for word in words if word.startswith("--")}
        if unknown := used - options_of(command):
            raise Mismatch(f"`{command}` has no option {', '.join(sorted(unknown))}")


class Reader:
    """Does what a page says, block by block, in the current folder."""

    def __init__(self) -> None:
        self.printed = ""
        self.variables: dict[str, object] = {"__name__": "__main__"}

    def follow(self, block: Block) -> None:
        marks, text = block.marks, block.text
        if unknown := marks.keys() - MARKS:
            raise Mismatch(f"unknown mark {', '.join(sorted(unknown))}")
        if "file" in marks:
            Path(marks["file"]).write_text(text, "utf-8")
        elif "append" in marks:
            path = Path(marks["append"])
            path.write_text(f"{path.read_text('utf-8')}\n{text}", "utf-8")
        elif "output" in marks:
            compare(text, self.printed)
        elif block.language == "toml":
            tomllib.loads(text)
        elif block.language == "sh" and "skip" in marks:
            check_options(text)
        elif block.language == "sh":
            self.printed = shell(text, int(marks.get("exit", 0)))
        elif block.language == "python":
            code = compile(text, "the block", "exec")
            if "skip" not in marks:
                printed = io.StringIO()
                with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                    exec(code, self.variables)  # noqa: S102
                self.printed = printed.getvalue()


def failed_example(page: Path) -> str | None:
    """The first block that fails, since later ones build on it."""
    markdown, start = page.read_text("utf-8"), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        for target, _ in links(page):
            if target.is_file() and target.suffix != ".md":
                shutil.copy(target, folder)
        reader = Reader()
        with contextlib.chdir(folder):
            for block in blocks(markdown):
                try:
                    reader.follow(block)
                except Mismatch as mismatch:
                    return f"{page}:{block.line}: {mismatch}"
                except Exception:  # noqa: BLE001 (an example may raise anything)
                    return f"{page}:{block.line}: {traceback.format_exc()}"
    if (seconds := time.monotonic() - start) > 1:
        print(f"{seconds:3.0f} s  {page}", flush=True)
    return None


def markdown_files() -> list[Path]:
    listed = shell(f"git -C {shlex.quote(str(ROOT))} ls-files -co --exclude-standard '*.md'")
    return [ROOT / name for name in listed.splitlines()]


def main() -> int:
    pages = [Path(name).absolute() for name in sys.argv[1:]] or markdown_files()
    faults = [fault for page in pages for fault in broken_links(page)]
    # A process for each page keeps its folder and its imports from the others.
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        faults += filter(None, pool.map(failed_example, pages))
    print(*faults, f"{len(pages)} pages, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
