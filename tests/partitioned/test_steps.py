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
from erviz.partitioned import blocks, reading, shards
from erviz.partitioned.keys import keying_of


def read(table, folder, size):
    table.to_parquet(folder / "all.parquet")
    parts = parts_of(folder, size)
    sample = reading.sample_of([part.read() for part in parts], {})
    return [reading.values_of(part, sample) for part in parts], sample


def dealt(values, sample):
    keying = keying_of(sample)
    keys = pd.concat(blocks.keys_to_send(own, keying, 1) for own in values)
    found = [blocks.strongest(blocks.ties(keys, 1))]
    return keys, *blocks.shards_of(found, sum(map(len, values)), len(values[0]))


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
    keys, shard, n_cut = dealt(*read(people.drop(columns="record_id"), tmp_path, 500))
    assert keys["key"].value_counts().max() <= 3 * blocks.CROWD
    assert np.bincount(shard).max() <= 1000 and (n_cut >= copies) == is_cut
    assert (len(set(shard[people.index == 0])) > 1) == is_cut
    others = pd.Series(shard).groupby(people["entity"].to_numpy()).nunique()
    assert (others > 1).sum() <= 3


def test_many_weak_ties_between_two_sets_count_for_more_than_one_stronger_tie():
    firm = [(0, 1), (2, 3), (4, 5)]
    pairs = np.array([*firm, (1, 4), (0, 2), (1, 3), (0, 3)], np.int32)
    strength = np.array([blocks.FIRM] * 3 + [50, 20, 20, 20], np.uint16)
    sets = np.array([0, 0, 2, 2, 4, 4], np.int32)
    between, total = blocks._between(sets, [(pairs[:5], strength[:5]), (pairs[5:], strength[5:])])
    assert (between.tolist(), total.tolist()) == ([[0, 2], [0, 4]], [60, 50])


def test_no_weak_tie_is_needed_to_deal_out_shards():
    firm = np.array([(0, 1), (2, 3)], np.int32), np.full(2, blocks.FIRM, np.uint16)
    shard, n_cut = blocks.shards_of([firm], 4, 2)
    assert (shard[0], shard[2], n_cut) == (shard[1], shard[3], 0) and shard[0] != shard[2]


def test_a_name_that_other_shards_have_too_says_less(tmp_path):
    people = erviz.simulate_records(600, seed=3)
    people.loc[:1, "given_name":"entity"] = ""
    people.loc[:1, ["given_name", "surname"]] = "Ottilie", "Brankweather"
    people.loc[:1, "town"] = people.loc[2, "town"], ""
    [values], sample = read(people, tmp_path, 600)
    values[str(len(sample.fields) - 1)] = ""  # a shard may lack a field altogether
    own = shards.value_counts(values, 0, len(sample.fields), 1).drop(columns=TO)
    others = shards.value_counts(values.iloc[[0] * 5000], 1, len(sample.fields), 1).drop(columns=TO)
    found = []
    for counts in own, pd.concat([own, others]):
        elsewhere = shards.counts_elsewhere(counts).query(f"{TO} == 0")
        results, _ = shards.solved(values, elsewhere, sample, Parameters(), 6000, None)
        found.append(results["cluster"][:2].nunique())
    assert found == [1, 2]


def test_a_huge_entity_is_not_parted_by_its_own_rows_in_other_shards(tmp_path):
    people = erviz.simulate_records(600, seed=3).drop(columns="record_id")
    huge = people[(people != "").all(axis=1)].iloc[[0] * 600]
    [values], sample = read(pd.concat([huge, people], ignore_index=True), tmp_path, 1200)
    counts = [
        shards.value_counts(rows, k, len(sample.fields), 1).drop(columns=TO)
        for k, rows in enumerate([values, values.iloc[[0] * 20_000]])
    ]
    elsewhere = shards.counts_elsewhere(pd.concat(counts)).query(f"{TO} == 0")
    results, _ = shards.solved(values, elsewhere, sample, Parameters(), 21_200, None)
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
