"""What labelled tables lose when they are resolved in shards on two Dask workers.

    python -m benchmarks.shards DATA_FOLDER [PARTS]

They are short enough to be resolved whole, so each is cut into PARTS, four by default. Its shards,
and the sample that says how to read it, are as short as a part.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import erviz
from benchmarks.folder import two_workers
from benchmarks.league import tables
from erviz.partitioned import resolving

FEWEST_ROWS = 5000


def main(folder: str, parts: str = "4") -> None:
    with two_workers("4GB") as cluster:
        for table in tables(Path(folder)):
            if table.is_link or len(table.rows) < FEWEST_ROWS:
                continue
            resolving.SHARD_ROWS = -(-len(table.rows) // int(parts))
            with TemporaryDirectory() as room:
                source, target = Path(room, "in"), Path(room, "out.parquet")
                source.mkdir()
                table.blind()[0].to_parquet(source / "rows.parquet", index=False)
                found = erviz.resolve_folder(
                    source, target, scheduler=cluster.scheduler_address, notify=str
                )
                results = erviz.resolve(source, notify=str).table(), pd.read_parquet(target)
            whole, cut = (table.accuracy(own["cluster"].to_numpy())["f1"] for own in results)
            print(
                f"{table.name:20} {len(table.rows):7,} rows in {found.shards} shards: "
                f"F1 {cut:.3f}, or {cut - whole:+.3f} beside {whole:.3f} in memory",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:]) if 1 < len(sys.argv) < 4 else sys.exit(__doc__)
