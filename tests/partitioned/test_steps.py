"""The steps of a partitioned run, without a cluster. tests/parallel/test_cluster.py has one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import erviz
from erviz.data import InputError, Parameters
from erviz.io.output_folder import PART_NAME, draft_folder
from erviz.io.tables.parquet_parts import Part, parts_of
from erviz.parallel.shuffle import TO
from erviz.partitioned import blocks, counts, reading, shards, ties
from erviz.partitioned.keys import keying_of


def read(table, folder, size):
    table.to_parquet(folder / "all.parquet")
    parts = parts_of(folder, size)
    sample = reading.sample_of([part.read() for part in parts], {})
    return [reading.values_of(part, sample) for part in parts], sample


def tied(values, sample):
    keying = keying_of(sample)
    keys = pd.concat(ties.keys_to_send(own, keying, 1) for own in values)
    return keys, ties.strongest(ties.shared_keys(keys, 1))


def dealt(found, sets, size):
    return blocks.dealt([ties.to_deal_by(found)], np.array(sets, np.int32), size, size)


def ties_of(*listed):
    """Each is two rows and a strength."""
    both = np.array([*listed, *((b, a, strength) for a, b, strength in listed)])
    pairs = ties.packed(*both[:, :2].T.astype(np.uint32))
    return ties.strongest(pd.DataFrame({"pair": pairs, "strength": both[:, 2].astype(np.uint16)}))


def solved(values, sample, elsewhere, n_rows):
    """A shard, beside which the table has the rows `elsewhere`."""
    found = counts.of_part(pd.concat([values, elsewhere]), sample, 0, 1).drop(columns=TO)
    shard = counts.with_totals(values, counts.totals(found), sample)
    return shards.solved(shard, sample, Parameters(), n_rows, None)


def test_parts_cross_files_and_row_groups_and_have_one_schema(tmp_path):
    table = pd.DataFrame({"name": list("abcdefghij"), "n": range(10)}).rename_axis("id")
    table[:7].to_parquet(tmp_path / "2.parquet", row_group_size=3)
    table[7:].drop(columns="n").to_parquet(tmp_path / "10.parquet")
    parts = parts_of(tmp_path, 4)
    assert [len(part.read()) for part in parts] == [3, 3, 4]
    assert pa.concat_tables(map(Part.read, parts)).to_pydict() == {
        "id": list(range(10)),
        "name": list("abcdefghij"),
        "n": [*range(7), None, None, None],
    }
    (tmp_path / "2.parquet").write_bytes((tmp_path / "2.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match=r"2\.parquet is a Parquet file that is cut short"):
        parts_of(tmp_path, 4)


@pytest.mark.parametrize(("copies", "is_cut"), [(200, False), (1200, True)])
def test_a_hub_sends_few_keys_and_a_huge_entity_is_cut_only_if_it_must(tmp_path, copies, is_cut):
    people = erviz.simulate_records(1500 - copies, seed=2)
    people = pd.concat([people, people.iloc[[0] * copies]]).sample(frac=1, random_state=0)
    keys, found = tied(*read(people.drop(columns="record_id"), tmp_path, 500))
    shard = dealt(found, range(1500), 500).shards
    assert keys["key"].value_counts().max() <= 3 * ties.CROWD
    assert np.bincount(shard).max() <= 1000
    assert (len(set(shard[people.index == 0])) > 1) == is_cut
    others = pd.Series(shard).groupby(people["entity"].to_numpy()).nunique()
    assert (others > 1).sum() <= 3


def test_many_weak_ties_between_two_sets_count_for_more_than_one_stronger_tie():
    firm = [(0, 1, ties.FIRM), (2, 3, ties.FIRM), (4, 5, ties.FIRM)]
    found = ties.to_deal_by(ties_of(*firm, (1, 4, 50), (0, 2, 20), (1, 3, 20), (0, 3, 20)))
    halves = [found.where(found.pairs[:, 0] % 2 == k) for k in range(2)]
    between, total = blocks._between(np.array([0, 0, 2, 2, 4, 4], np.int32), halves)
    assert (between.tolist(), total.tolist()) == ([[0, 2], [0, 4]], [60, 50])


def test_a_rows_best_tie_is_cut_after_the_firm_ties_of_others():
    found = ties_of((0, 1, 3000), (2, 3, 3000), (1, 2, 2000), (3, 4, 20), (5, 6, 20))
    shard = dealt(found, range(8), 4).shards
    assert shard[3] == shard[4] and shard[5] == shard[6]


def test_a_further_round_keeps_the_sets_whole_and_deals_by_the_ties_not_yet_tried():
    found = ties_of((0, 2, 900), (1, 4, 30), (3, 6, 30), (4, 6, 900))
    sets, earlier = np.arange(8, dtype=np.int32) // 2 * 2, np.arange(8) // 4
    left = ties.strongest(ties.untried(found, sets, [earlier], 1))
    assert left.pairs.tolist() == [[0, 4], [2, 6], [4, 0], [6, 2]]
    shard, n_cut = dealt(left, sets, 4)
    assert (shard[[0, 1, 4, 5]] == shard[0]).all() and (shard[[2, 3, 6, 7]] == 1 - shard[0]).all()
    assert (n_cut, dealt(left, sets, 3).n_cut) == (0, 8)


def test_the_gain_of_a_round_is_the_share_of_its_matches_that_were_dealt_apart():
    first = pd.DataFrame({reading.ROW: [0, 1, 4, 5], "cluster": [1, 1, 1, 2]})
    second = pd.DataFrame({reading.ROW: [2, 3], "cluster": [1, 1]})
    assert shards.gain([first, second], np.arange(6) // 4) == 2 / 4
    assert shards.gain([first[2:]], np.arange(6) // 4) == 0


@pytest.mark.parametrize(
    "cells", [("Brankweather", "", "", ""), ("Otilie", "Brankweathor", "", "")], ids=str
)
def test_a_short_row_is_tied_though_its_name_is_misplaced_or_has_slips(tmp_path, cells):
    people = erviz.simulate_records(600, seed=3)[["given_name", "surname", "birth_date", "town"]]
    people.iloc[0], people.iloc[1] = ("Ottilie", "Brankweather", "1961-03-04", "Ely"), cells
    _, found = tied(*read(people, tmp_path, 200))
    assert [1, 0] in found.pairs.tolist()


def test_a_name_that_other_shards_have_too_says_less(tmp_path):
    people = erviz.simulate_records(600, seed=3)
    people.loc[:1, "given_name":"entity"] = ""
    people.loc[:1, ["given_name", "surname"]] = "Ottilie", "Brankweather"
    people.loc[:1, "town"] = people.loc[2, "town"], ""
    [values], sample = read(people, tmp_path, 600)
    values[str(len(sample.fields) - 1)] = ""  # a shard may lack a field altogether
    found = [solved(values, sample, values.iloc[[0] * n], 6000).results for n in (0, 5000)]
    assert [own["cluster"][:2].nunique() for own in found] == [1, 2]


def test_entities_that_may_be_one_stay_together_for_the_next_round(tmp_path):
    people = erviz.simulate_records(600, seed=3)[["given_name", "surname", "town"]]
    [values], sample = read(people, tmp_path, 600)
    results, _, sets = solved(values, sample, values[:0], 600)
    results["set"] = shards.sets_of([sets[300:], sets[:300]], 600)
    assert (results.groupby("cluster")["set"].nunique() == 1).all()
    rivals = results.groupby("set")["cluster"].transform("nunique") - 1
    is_alone = ~results["cluster"].duplicated(keep=False)
    assert (rivals[is_alone & (results["confidence"] < 0.7)] > 0).sum() > 5
    assert (rivals[is_alone & (results["confidence"] < 0.7)] > 0).all()
    assert not rivals[is_alone & (results["confidence"] > 0.99)].any()


def test_a_huge_entity_is_not_parted_by_its_own_rows_in_other_shards(tmp_path):
    people = erviz.simulate_records(600, seed=3).drop(columns="record_id")
    huge = people[(people != "").all(axis=1)].iloc[[0] * 600]
    [values], sample = read(pd.concat([huge, people], ignore_index=True), tmp_path, 1200)
    results = solved(values, sample, values.iloc[[0] * 20_000], 21_200).results
    assert results["cluster"][:600].nunique() == 1
    assert results["confidence"][:600].min() == 1


def test_a_result_replaces_only_an_earlier_one_and_only_when_it_is_whole(tmp_path):
    source, target, name = tmp_path / "in.parquet", tmp_path / "out.parquet", PART_NAME.format
    for k in range(2):
        with draft_folder(target, source) as draft:
            (draft / name(k)).touch()
    with pytest.raises(KeyboardInterrupt), draft_folder(target, source):
        raise KeyboardInterrupt
    assert sorted(tmp_path.rglob("*")) == [target, target / name(1)]
    with pytest.raises(InputError, match="alter the table"), draft_folder(target, target):
        pass
    (target / "mine.parquet").touch()
    with pytest.raises(InputError, match=r"destroy mine\.parquet"), draft_folder(target, source):
        pass


def test_an_option_that_needs_the_whole_table_is_refused_at_once(command, tmp_path):
    words = "resolve", tmp_path, "--scheduler", "tcp://127.0.0.1:port", "-o", "out.parquet"
    finished = command(*words, "--save", tmp_path / "session.json")
    assert finished.status == 2 and "--save needs the whole table in memory" in finished.err
