import io
import pickle

import pandas as pd
import pytest
from Bio import Phylo

from erviz.data import InputError
from erviz.examples.name_lists import name_list
from erviz.io.names import read_names
from erviz.phylogeny.batches import table_with_batches
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.phylogeny.model_file import read_phylogeny


@pytest.fixture(scope="module")
def slides():
    return fit_phylogeny(name_list("slides"))


def test_each_cluster_is_one_tree_listed_from_its_root(slides):
    for tree in slides.trees().itertuples():
        names = slides.tree(tree.cluster)
        assert (names["name"][0], len(names), names["count"].sum()) == (
            tree.root,
            tree.names,
            tree.count,
        )
        assert all(names["parent"][k] in set(names["name"][:k]) for k in range(1, len(names)))


def test_edges_come_least_certain_first_and_mark_mere_respellings(slides):
    edges = slides.edges()
    assert edges["probability"].is_monotonic_increasing
    assert set(edges.query("same_type")["name"]) == {"barack obama", "bill", "clinton"}


def test_a_names_possible_parents_include_the_chosen_one_and_sum_to_one(slides):
    for row in slides.names().itertuples():
        parents = slides.parents(row.name)
        assert parents["probability"].sum() == pytest.approx(1, abs=0.01)
        chosen = parents.query("chosen")[["parent", "probability"]].to_numpy().tolist()
        assert chosen == [[row.parent, row.parent_probability]]


def test_search_ignores_case_script_and_word_order(slides):
    assert slides.search("Biden").empty
    assert slides.search("ОБАМА")["name"][0] == "Obama"
    assert slides.search("clinton rodham")["name"].tolist() == ["Hillary Rodham Clinton"]
    assert slides.search("(.*").empty


def test_unpruned_scores_agree_with_alignments(slides):
    parents, children = ["Barack Obama", "Joe Biden"], ["Obama", "Joseph Biden", "Mitt"]
    expected = [[slides.align(x, y).log_odds for y in children] for x in parents]
    assert slides.log_odds(parents, children).tolist() == [pytest.approx(row) for row in expected]


def test_the_learnt_moves_show_that_the_slides_names_drop_words(slides):
    counts = slides.moves().set_index("operation")["count"]
    assert counts["drop word"] > counts["substitute"]


def test_biopython_reads_every_name_from_the_newick():
    names = ["Moss & Tarn (Holdings); North", "Moss & Tarn", "O'Hara, Ann", "a_b", "Фёдор"]
    tree = Phylo.read(io.StringIO(fit_phylogeny(names).newick()), "newick")
    assert tree.root.name is None
    assert sorted(clade.name for clade in tree.find_clades() if clade.name) == sorted(names)


def test_attaching_keeps_the_old_trees_and_answers_for_the_new_rows(slides):
    new = ["Barak Obamma", "OBAMA", "Obama", "Joe Biden", "Joseph Biden", ""]
    grown = slides.attach(new)
    before, after = (p.names().set_index("name") for p in (slides, grown))
    assert after.loc[before.index].drop(columns="count").equals(before.drop(columns="count"))
    assert after["count"]["Obama"] == 2
    obama, biden = before["cluster"]["Obama"], before["cluster"].max() + 1
    assert grown.table()["cluster"].tolist() == [obama] * 3 + [biden] * 2 + [biden + 1]
    assert grown.attach(["Joseph R. Biden"]).table()["cluster"].tolist() == [biden]


def test_a_cluster_number_has_one_meaning_across_batches_and_a_saved_model():
    rows = pd.DataFrame({"Person": ["Ann Oake", "", "N/A", "N/A"], "age": [1, 2, 3, 4]})
    stages = [fit_phylogeny(read_names(rows, name_column="Person"))]
    stages.append(stages[0].attach(["Bo Wu", "N/A", "", "Anne Oake"]))
    stages.append(read_phylogeny(io.BytesIO(stages[1].to_bytes())).attach(["Cy Young", "n/a"]))
    table = table_with_batches(stages)
    assert list(table) == ["Person", "age", "cluster", "parent", "parent_probability", "batch"]
    assert table["batch"].tolist() == [0] * 4 + [1] * 4 + [2] * 2
    assert table["age"][:4].tolist() == [1, 2, 3, 4]
    shared = table[table["cluster"].duplicated(keep=False)]
    assert shared["Person"].tolist() == ["Ann Oake", "Anne Oake"]


def test_a_relative_is_no_probable_parent(slides):
    assert slides.align("Bill Clinton", "Hillary Clinton").log_odds > 5
    assert "Bill Clinton" not in set(slides.parents("Hillary Clinton")["parent"])


def test_a_relative_is_not_attached(slides):
    assert slides.attach(["Chelsea Clinton"]).table()["parent"].tolist() == [""]


def test_a_phylogeny_can_be_pickled(slides):
    assert pickle.loads(pickle.dumps(slides)).table().equals(slides.table())


def test_an_unknown_name_or_tree_is_refused(slides):
    with pytest.raises(InputError, match="search"):
        slides.parents("Nobody")
    with pytest.raises(InputError, match="no tree 99"):
        slides.tree(99)
