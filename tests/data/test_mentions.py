import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from erviz.data import Columns, Mentions, Scenario

CELLS = st.sampled_from(["", " ", "a", " A", "a b", "é\xa0", "e\u0301", "\uffee", "😀"])


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS, CELLS), min_size=1, max_size=6))
def test_names_aliases_and_truth_are_those_of_plain_python(rows):
    table = pd.DataFrame(rows, columns=["given", "middle", "family", "entity"])
    mentions = Mentions(table, Columns(("given", "middle", "family"), entity="entity"))
    scenario = Scenario.from_mentions(mentions)
    names = [" ".join(cell.strip() for cell in row[:3] if cell.strip()) for row in rows]
    assert mentions.names.tolist() == names
    assert list(scenario.aliases) == sorted(set(names) - {""})
    labelled = {(name, row[3].strip()) for name, row in zip(names, rows, strict=True) if name}
    is_true = 0 < len(labelled) == len(scenario.aliases) and all(label for _, label in labelled)
    assert (scenario.truth is not None) == is_true
    for a, label in labelled if is_true else ():
        assert all(scenario.truth.together(a, b) == (label == other) for b, other in labelled)


def test_ranks_ignore_letter_case_and_how_accents_are_stored():
    cells = ["b", "Éz", "A", "e\u0301z", "C"]
    table = pd.DataFrame({"name": cells, "id": cells})
    mentions = Mentions(table, Columns(("name",), record="id"))
    assert mentions.name_ranks.tolist() == [1, 3, 0, 3, 2]
    assert mentions.id_ranks.tolist() == [1, 4, 0, 3, 2]
