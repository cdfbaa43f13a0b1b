"""What every command shares: exit codes, JSON, the terminal and progress bars."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING, NoReturn

import typer

from audit.render.model import printable
from audit.verdict import Verdict

if TYPE_CHECKING:
    from rich.console import Console

    from audit.render.model import Document

_PIPED_WIDTH = 120


class ExitCode(IntEnum):
    """What the command tells its caller. Only a check that found a fault exits with 1."""

    DONE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    CANNOT_JUDGE = 3
    COULD_NOT_RUN = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141


_EXIT_CODES = {
    Verdict.PASS: ExitCode.DONE,
    Verdict.FAIL: ExitCode.CHECK_FAILED,
    Verdict.INSUFFICIENT: ExitCode.CANNOT_JUDGE,
}


def exit_with(verdict: Verdict) -> NoReturn:
    """End the command with the verdict's exit code."""
    raise typer.Exit(_EXIT_CODES[verdict])


def use_utf8() -> None:
    """Make redirected output the same bytes on every system: UTF-8, with line feeds.

    A terminal keeps its own encoding, and spells out any character that the encoding lacks.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def discard_output() -> None:
    """Send standard output nowhere, so that flushing it into a closed pipe cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def say(sentence: str, document: object, as_json: bool) -> None:
    """Print a result: the document for --json, and otherwise the sentence."""
    if as_json:
        print_json(document)
    else:
        print(printable(sentence))


def warn(sentence: str) -> None:
    """Print a sentence on standard error."""
    typer.echo(printable(sentence), err=True)


def terminal(stderr: bool = False) -> "Console":
    """Return a console with markup off, so that users' text is never read as styling."""
    from rich.console import Console

    from audit.render.terminal import TrimLineEnds

    class Terminal(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means a failed check

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPED_WIDTH
    console = Terminal(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)
    console.push_render_hook(TrimLineEnds())
    return console


def show(document: "Document") -> None:
    """Print a document on standard output."""
    from audit.render.terminal import print_document

    print_document(terminal(), document)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar, shown on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(label), total=total)
        yield lambda done: bar.advance(task, done)
