"""Time and memory on records, as whole processes one after another.

    python -m benchmarks.record_speed DATA_FOLDER [PEER_SCRIPT] [ROWS]

PEER_SCRIPT is run as `python PEER_SCRIPT NAME FILE OUT.csv`, and should write Splink's clusters.
ROWS invented people, a million by default, are compared with a tenth as many, and those with as
many citations; 0 leaves them out.
The commands that are compared take turns, three times over, and each one's median is given.
"""

import filecmp
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd

import erviz
from benchmarks.citations import citations
from benchmarks.measuring import Timed, measure, timed
from benchmarks.scoring import pairwise_f1, read, resolved

ERVIZ = (sys.executable, "-m", "erviz")
TURNS = 3


def in_turns(*commands: tuple) -> list[Timed]:
    runs = [[timed(*command) for command in commands] for _ in range(TURNS)]
    return [sorted(own)[TURNS // 2] for own in zip(*runs, strict=True)]


def report(what: str, ours: Timed, other: Timed | None, name: str) -> None:
    line = f"{what}: {ours}"
    if other:
        line += f"; {ours.seconds / other.seconds:.2f} times {name} ({other})"
        line += f", or {ours.cpu / other.cpu:.2f} in CPU time"
    print(line, flush=True)


def starting(room: Path) -> None:
    timed(*ERVIZ, "simulate", "--records", 10, "-o", room / "ten.csv")
    ours, libraries = in_turns(
        (*ERVIZ, "resolve", room / "ten.csv", "-o", room / "out.csv"),
        (sys.executable, "-c", "import numba, pandas, scipy.sparse"),
    )
    report("Ten rows", ours, libraries, "importing numba, pandas and scipy.sparse")


def beside_the_peer(folder: Path, peer: str, room: Path) -> None:
    out, army = room / "out.csv", read(folder, "union_army")
    read(folder, "historical_50k").to_csv(room / "historical_50k.csv", index=False)
    army.to_csv(room / "union_army.csv", index=False)
    for side, rows in army.groupby("source"):
        rows.drop(columns="source").to_csv(room / f"{side}.csv", index=False)
    for name, words in (
        ("historical_50k", ("resolve", room / "historical_50k.csv")),
        ("union_army", ("link", room / "a.csv", room / "b.csv", "--one-to-one")),
    ):
        peers = [(sys.executable, peer, name, room / f"{name}.csv", out)] * bool(peer)
        ours, *theirs = in_turns((*ERVIZ, *words, "-o", out), *peers)
        report(name, ours, theirs[0] if peer else None, "the peer's")


def growth(rows: int, room: Path) -> None:
    for n in (rows // 10, rows):
        timed(*ERVIZ, "simulate", "--records", n, "-o", room / f"{n}.csv")
    tenth, two, one = in_turns(
        *(
            (*ERVIZ, "resolve", room / f"{n}.csv", "--workers", k, "-o", room / f"by{k}.csv")
            for n, k in ((rows // 10, 2), (rows, 2), (rows, 1))
        )
    )
    f1 = pairwise_f1(pd.read_csv(room / "by2.csv", usecols=["cluster", "entity"]))
    report(f"{rows:,} rows, F1 {f1:.3f}", two, tenth, "a tenth")
    is_same = filecmp.cmp(room / "by1.csv", room / "by2.csv", shallow=False)
    report(f"With one worker, {'the same' if is_same else 'ANOTHER'} table", one, two, "two")


def write_citations(rows: int, path: Path) -> None:
    citations(rows).to_csv(path, index=False)


def long_texts(rows: int, room: Path) -> None:
    paths = [room / f"{name}.csv" for name in ("persons", "few", "many")]
    timed(*ERVIZ, "simulate", "--records", rows, "-o", paths[0])
    measure(write_citations, rows // 10, paths[1])
    measure(write_citations, rows, paths[2])
    people, tenth, ours = in_turns(*((*ERVIZ, "resolve", x, "-o", room / "out.csv") for x in paths))
    f1 = pairwise_f1(pd.read_csv(room / "out.csv", usecols=["cluster", "entity"]))
    report(f"{rows:,} citations, F1 {f1:.3f}", ours, people, "as many people")
    report("The same", ours, tenth, "a tenth")


def what_if(posterior: erviz.Posterior, whole: float) -> None:
    seconds = []
    for pair in posterior.pair_table().query("0.3 < probability < 0.7")[::50][:10].itertuples():
        start = time.perf_counter()
        posterior.given(same=[(pair.a, pair.b)])
        seconds.append(time.perf_counter() - start)
    share = median(seconds) / whole
    print(f"An assumption: {median(seconds):.2f} s, {share:.0%} of a whole run", flush=True)


def main(folder: str, peer: str = "", rows: str = "1000000") -> None:
    with TemporaryDirectory() as room:
        starting(Path(room))
        beside_the_peer(Path(folder), peer, Path(room))
        if int(rows):
            growth(int(rows), Path(room))
            long_texts(int(rows) // 10, Path(room))
    # Last, since a child's peak starts from the memory of this process.
    start = time.perf_counter()
    what_if(resolved(read(Path(folder), "historical_50k")), time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:]) if 1 < len(sys.argv) < 5 else sys.exit(__doc__)
