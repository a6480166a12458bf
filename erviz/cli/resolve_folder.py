"""`erviz resolve FOLDER --scheduler ADDRESS -o OUT.parquet`, which the workers read and write."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from erviz.cli.console import progress_bar, warn
from erviz.cli.resolve_options import Model, Outputs

_OFFERED = {"scheduler", "workers", "effort", "seed", "output", "as_json", "top", "raw"}


def is_partitioned(files: list[Path], model: Model, outputs: Outputs) -> bool:
    """Whether the table is to stay on the workers."""
    is_parquet = outputs.output is not None and outputs.output.suffix.lower() == ".parquet"
    return bool(model.scheduler) and is_parquet and len(files) == 1 and files[0].is_dir()


def resolve_folder(
    folder: Path, how: dict[str, Any], model: Model, outputs: Outputs, *others: Any
) -> None:
    """`how` has the keywords of `read_scenario`, and the `others` are groups of options."""
    from erviz.cli.findings import folder_document, folder_summary
    from erviz.data import InputError
    from erviz.partitioned import resolving

    groups: list[Any] = [model, outputs, *others]
    asked = [
        field.name
        for group in groups
        for field in fields(group)
        if field.name not in _OFFERED and getattr(group, field.name) != field.default
    ]
    if asked := asked + [name for name in ("aliases", "split") if how[name]]:
        raise InputError(
            f"--{asked[0].replace('_', '-')} needs the whole table in memory, and with --scheduler "
            "a folder stays on the workers. Leave out one of the two."
        )
    assert model.scheduler and outputs.output
    with progress_bar(kernels=False) as progress:
        result = resolving.resolve_folder(
            folder,
            outputs.output,
            scheduler=model.scheduler,
            effort=model.effort,
            seed=model.seed,
            progress=progress,
            notify=warn,
            **how,
        )
    print(json.dumps(folder_document(result)) if outputs.as_json else folder_summary(result))
    for warning in result.warnings:
        warn(warning)
