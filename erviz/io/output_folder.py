"""A result that is a folder of Parquet files, and is never left half written."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from erviz.data import InputError
from erviz.io.drafts import unwinding_on_termination
from erviz.io.targets import check_target

PART_NAME = "erviz-{:06}.parquet"
_OURS = re.compile(r"erviz-\d+\.parquet")


@contextmanager
def draft_folder(target: Path, source: Path) -> Iterator[Path]:
    """A new folder, which takes the target's place if the block ends well."""
    _check(target, source)
    draft = target.with_name(f".erviz-{secrets.token_hex(6)}.tmp")
    with unwinding_on_termination():
        try:
            with writing(target):
                (draft / "new").mkdir(parents=True)
            yield draft / "new"
            with writing(target):
                if target.exists():
                    target.rename(draft / "old")
                (draft / "new").rename(target)
        finally:
            if (draft / "old").exists() and not target.exists():
                (draft / "old").rename(target)
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turn a failure to write into a sentence."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror or error}. Choose a path that has space, and "
            "that every worker can write to. Any old result is as it was."
        ) from None


def _check(target: Path, source: Path) -> None:
    if target.is_relative_to(source):
        raise InputError(f"Writing {target} would alter the table {source}. Choose another path.")
    if not target.is_dir():
        check_target(target, [".parquet"])
    elif others := sorted(p.name for p in target.iterdir() if not _OURS.fullmatch(p.name)):
        raise InputError(
            f"Writing {target} would destroy {others[0]}, which is in that folder and no part of "
            "an earlier result. Choose another path."
        )
