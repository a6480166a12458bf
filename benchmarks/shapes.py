"""Time and memory on a file ten times as large, and on awkward shapes.

    python -m benchmarks.shapes DATA_FOLDER

The baseline is the folder's patents.csv. Its ten copies each get surnames of their own, so that the
large file has ten times the people. Times run from the file to the result table. The long names go
to `phylogeny`, and the rest to `resolve`.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

import erviz
from benchmarks.measuring import Measured, measure
from erviz.cli.compile import compile_kernels

COPIES = 10
LONGEST = 490


def respelt(names: pd.Series, copy: int) -> pd.Series:
    """Shift the lower-case letters of each last word, which keeps near names near."""
    shift = str.maketrans(ascii_lowercase, ascii_lowercase[copy:] + ascii_lowercase[:copy])
    last_word = r"\S+(?=,|$)"
    new = names.drop_duplicates()
    new.index = new.to_numpy()
    return names.map(new.str.replace(last_word, lambda m: m[0].translate(shift), n=1, regex=True))


def shapes(patents: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, bool]]:
    """A label, a table, and whether namesakes are switched on."""
    yield "patents.csv", patents, False
    copies = [
        patents.assign(name=respelt(patents["name"], k), group_id=patents["group_id"] + f"-{k}")
        for k in range(COPIES)
    ]
    yield f"{COPIES} times patents.csv", pd.concat(copies), False
    people = patents["name"].drop_duplicates().sample(frac=1, random_state=0).to_numpy()
    paper = pd.DataFrame({"name": people[:3000], "group_id": "big"})
    yield "patents.csv and a paper of 3,000", pd.concat([patents, paper]), False
    yield (
        "a hub in 50,000 transactions",
        pd.DataFrame({"source": "Ida Hub", "target": people[:50_000]}),
        False,
    )
    one_name = pd.DataFrame({"source": "Wei Wang", "target": people[people != "Wei Wang"][:50_000]})
    yield "50,000 rows of one name", pd.DataFrame({"name": ["Wei Wang"] * 50_000}), False
    yield "the same in company, --namesakes", one_name, True
    forenames = pd.Series(people).str.rpartition(" ")[0].drop_duplicates()[:20_000]
    yield (
        "5,000 people with one surname",
        pd.DataFrame({"name": forenames[:5000] + " Smith"}),
        False,
    )
    yield "20,000 people with one surname", pd.DataFrame({"name": forenames + " Smith"}), False
    yield "20,000 ordinary names", pd.DataFrame({"name": people[:20_000]}), False
    authors = pd.DataFrame({"name": [*people[:300]] * 3, "group_id": sorted("abc" * 300)})
    short = authors["name"].sample(frac=0.4, random_state=0)
    authors.loc[short.index, "name"] = short.str[0] + ". " + short.str.rpartition(" ")[2]
    yield "three papers by 300 authors", authors, False
    hub = pd.DataFrame({"source": "John Smith", "target": people[:250]})
    yield "a hub in 250 groups, --namesakes", hub, True


def long_names(patents: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Lists for `phylogeny`: of unrelated names, and of names that each have two near copies."""
    people = patents["name"].drop_duplicates().sample(frac=1, random_state=0).tolist()
    names = [" ".join(people[k : k + 60])[:LONGEST].strip() for k in range(0, 300 * 60, 60)]
    yield f"300 names of {LONGEST} characters", pd.DataFrame({"name": names})
    copies = [name.replace("e", vowel, 3) for name in names[:100] for vowel in "eai"]
    yield "the same, in threes that are alike", pd.DataFrame({"name": copies})


def grown(path: Path) -> int:
    return len(erviz.fit_phylogeny(erviz.read_names(path)).table())


def resolved(path: Path, namesakes: bool) -> int:
    posterior = erviz.resolve(erviz.read_scenario(path), namesakes=namesakes)
    return len(posterior.table())


def runs(patents: pd.DataFrame, path: Path) -> Iterator[tuple[str, Measured]]:
    for label, table, namesakes in shapes(patents):
        table.to_csv(path, index=False)
        yield label, measure(resolved, path, namesakes)
    for label, table in long_names(patents):
        table.to_csv(path, index=False)
        yield label, measure(grown, path)


def main(folder: Path) -> None:
    compile_kernels()
    patents = pd.read_csv(folder / "patents.csv", dtype=str, usecols=["name", "group_id"])
    baseline = None
    with tempfile.TemporaryDirectory() as scratch:
        for label, run in runs(patents, Path(scratch) / "shape.csv"):
            baseline = baseline or run.seconds
            cost = f"{run.seconds:6.1f} s ({run.seconds / baseline:5.2f} ×) {run.megabytes:6,} MB"
            print(f"{label:34} {run.result:9,} rows {cost}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
