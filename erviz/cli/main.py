"""The `erviz` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from erviz.cli.app import app
from erviz.cli.compile import compile_kernels
from erviz.cli.console import stderr
from erviz.cli.dendrogram import dendrogram
from erviz.cli.link import link
from erviz.cli.match import match
from erviz.cli.phylogeny import phylogeny
from erviz.cli.resolve import resolve
from erviz.cli.resolve_options import TakesPairs
from erviz.cli.score import score
from erviz.cli.simulate import simulate
from erviz.cli.slides import EXPERIMENTS, slides
from erviz.cli.sweep import sweep

_OBJECTS_A_COLLECTION = 300_000  # more than a small run makes; Python's own choice is 700

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
experiments = typer.Typer(help="Run an experiment, by name.", no_args_is_help=True)

cli.command()(app)
cli.command()(simulate)
cli.command(cls=TakesPairs)(resolve)
cli.command(cls=TakesPairs)(link)
cli.command()(match)
cli.command()(dendrogram)
cli.command()(phylogeny)
cli.command()(score)
cli.command("compile")(compile_kernels)
for name, summary in EXPERIMENTS.items():
    experiments.command(name, help=summary)(slides)
experiments.command()(sweep)
cli.add_typer(experiments, name="experiment")


@cli.callback(invoke_without_command=True)
def erviz(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Which references are the same entity, how sure can anyone be, and why?

    With no command, erviz opens the app.
    """
    if version:
        from erviz.data.version import VERSION

        print(f"erviz {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        app()


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends with its one sentence and exit status 2."""
    if arguments is None:  # the process is the command's own
        _start_and_end_quickly()
    _find_a_home_for_kernels()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's script
    try:
        cli(arguments, prog_name="erviz", windows_expand_args=False)  # --split "*" is no glob
    except ValueError as error:
        from erviz.data import InputError

        if not isinstance(error, InputError):
            raise
        stderr.print(f"Error: {error}")
        sys.exit(2)
    except OSError as error:  # such as a full disk under redirected output
        stderr.print(f"Error: {error}.")
        sys.exit(1)
    except MemoryError:
        stderr.print("Error: out of memory. Use part of the file, or a machine with more.")
        sys.exit(1)


def _start_and_end_quickly() -> None:
    """Most of a small run is loading libraries, whose objects are never garbage."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # or its idle threads spin for 0.1 s


def _find_a_home_for_kernels() -> None:
    """numba caches beside the source or in the user's home, and will not start if it can't."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    places = (Path(__file__).parent, cache if os.access(cache, os.F_OK) else cache.parent)
    if "NUMBA_CACHE_DIR" not in os.environ and not any(os.access(p, os.W_OK) for p in places):
        # A new private folder each time, since numba runs whatever it finds in its cache.
        os.environ["NUMBA_CACHE_DIR"] = folder = tempfile.mkdtemp(prefix="erviz-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
