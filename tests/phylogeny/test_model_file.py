import io
import json
from pathlib import Path

import pandas as pd
import pytest

from erviz.data import InputError
from erviz.examples.name_lists import name_list
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.phylogeny.model_file import read_phylogeny
from erviz.text.transducer.name_model import MODELS

SAMPLE = Path(__file__).parent / "model_format_1.json"


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_model_gives_the_same_answers(model, tmp_path):
    fitted = fit_phylogeny(name_list(), model=model).attach(["Joe Biden", "Mitt Romny"])
    fitted.save(tmp_path / "model.json")
    read = read_phylogeny(tmp_path / "model.json")
    assert read.to_bytes() == fitted.to_bytes()
    assert read.align("Mitt", "Joe Biden") == fitted.align("Mitt", "Joe Biden")
    new = ["Barak Obama", "Фёдор"]
    pd.testing.assert_frame_equal(read.attach(new).names(), fitted.attach(new).names())


def test_a_file_of_format_1_is_still_read():
    phylogeny = read_phylogeny(SAMPLE)
    assert phylogeny.trees()["names"].tolist() == [3, 1]
    assert phylogeny.attach(["Ada Lovelase", "A. Turing"]).table()["cluster"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        (["format_version"], 2, "newer erviz"),
        (["kind"], "scenario", "not a phylogeny model"),
        (["alpha"], -1, r"alpha \(-1\): it should be at least 1e-12"),
        (["mu"], "high", r'mu \("high"\): it should be a number'),
        (["model"], "best", "it should be 'extended' or 'paper'"),
        (["names", "count"], [1], "names: its lists differ in length"),
        (["names", "parent", 0], 99, "not listed"),
        (["names", "parent", 0], 0, "own ancestor"),
        (["names", "cluster", 0], 7, "not the trees"),
        (["names", "name", 0], "Alan Turing", "twice"),
        (["names", "name", 0], " ", "blank"),
        (["moves", "move", 0], "fly", "no move 'fly'"),
        (["edits", "given", 0], 999, "given"),
    ],
)
def test_a_damaged_file_is_refused_with_its_fault(path, value, fault):
    part = document = json.loads(SAMPLE.read_text(encoding="utf-8"))
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(InputError, match=fault):
        read_phylogeny(io.StringIO(json.dumps(document)))
