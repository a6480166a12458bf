"""What every command says on standard error: progress and warnings."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console

from erviz.kernels.activity import on_first_compile

if TYPE_CHECKING:
    from erviz.data import Progress

# Users' names appear in messages, so nothing is read as markup.
stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)

_QUIET_SECONDS = 2  # between lines, where there is no terminal to draw a bar on


def printable(text: str) -> str:
    """A user's text with its control characters blanked, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def warn(sentence: str) -> None:
    """Tell the user something without disturbing the results on standard output."""
    stderr.print(f"Note: {sentence}")


def deliver(files: Mapping[Path, bytes], text: str) -> None:
    """Write a command's files and print its findings, on standard error if a file is "-"."""
    from erviz.io.output import write_bytes
    from erviz.io.source import STANDARD_STREAM

    is_piped = Path(STANDARD_STREAM) in files
    for path in sorted(files, key=Path(STANDARD_STREAM).__eq__):  # a pipe may close early
        write_bytes(files[path], path)
    print(text, file=sys.stderr if is_piped else sys.stdout)


def say_compiling() -> None:
    """Explain the wait on a first start."""
    stderr.print("Compiling kernels, each on its first use only. `erviz compile` does all at once.")


@contextmanager
def progress_bar(kernels: bool = True) -> Iterator[Progress]:
    """A `Progress` that draws a bar, or in a log writes a line every few seconds.

    With `kernels`, it also says when they are being compiled.
    """
    with (
        _drawn() if stderr.is_terminal else nullcontext(_logged()) as report,
        on_first_compile(say_compiling) if kernels else nullcontext(),
    ):
        yield report


@contextmanager
def _drawn() -> Iterator[Progress]:
    from rich import progress as bars  # slow to load

    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("Starting", total=1)
    with bar:  # completing the task would stop its clock
        yield lambda done, stage: bar.update(task, completed=min(done, 0.999), description=stage)


def _logged() -> Progress:
    logged = stderr.get_time()

    def report(done: float, stage: str) -> None:
        nonlocal logged
        if stderr.get_time() > logged + _QUIET_SECONDS:
            logged = stderr.get_time()
            stderr.print(f"{stage}: {done:.0%}")

    return report
