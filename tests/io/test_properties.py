"""Whatever is written can be read back, and whatever is read raises only InputError."""

import csv
import io
import json
from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from erviz.data import Assumption, InputError, Scenario
from erviz.evaluation.metrics import score
from erviz.io.formats.link import pack, unpack
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.io.names import read_names
from erviz.io.output import csv_bytes
from erviz.io.scenarios import read_scenario
from erviz.io.source import File
from erviz.io.tables.reader import read_table
from erviz.io.tables.workbook_writer import xlsx_bytes
from tests.io.formats.test_scenario_file import SAMPLE

CELLS = st.text(st.sampled_from([*"aZé欧07 ,;|\t\n\"'=-\\<", "\x07"]), max_size=8)
NAMES = CELLS.filter(str.strip)
HEADER = ["name", "group_id", "note"]
ROWS = st.lists(st.tuples(NAMES, CELLS, CELLS).map(list), min_size=1, max_size=6)
WORDS = "name source target alias x y count entity cluster is_canonical Total sep= Ann é"
FRAGMENTS = st.sampled_from([*WORDS.split(), "1,234", "1e999", "-2", *'1#",,,;\t\n\n\r \0{'])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "b", "name"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


def ignore(note):
    pass


def read_every_way(data):
    file = File("in", data)
    links, places = File("links", b"source,target\nAnn,1"), File("places", b"alias,x\nAnn,0\n1,1")
    for read in (
        lambda: read_scenario(file, notify=ignore).links(),
        lambda: read_scenario(file, split=";", notify=ignore).links(),
        lambda: read_scenario(file, places, notify=ignore),
        lambda: read_scenario(links, file, notify=ignore),
        lambda: read_names(file, notify=ignore),
        lambda: score(file),
    ):
        with suppress(InputError):
            read()


@st.composite
def scenarios(draw):
    aliases = draw(st.lists(NAMES, min_size=2, max_size=5, unique=True))
    position = st.tuples(*[st.floats(-1e9, 1e9)] * draw(st.integers(1, 3)))
    pair = st.permutations(aliases).map(lambda order: order[:2])
    return Scenario(
        aliases,
        [(*ends, draw(st.integers(1, 9))) for ends in draw(st.lists(pair, max_size=4))],
        [draw(position) for _ in aliases],
        assumptions=[Assumption("same", *draw(pair), draw(CELLS), draw(st.booleans()))],
        notes=draw(CELLS),
    )


@given(ROWS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_table_that_the_csv_module_writes_is_read_exactly(rows, separator, encoding):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([HEADER, *rows])
    table = read_table(File("in", stream.getvalue().encode(encoding)), encoding=encoding)
    assert table.frame.to_numpy().tolist() == rows


@settings(max_examples=30)
@given(ROWS)
def test_a_table_survives_each_way_of_saving_it(rows):
    frame = pd.DataFrame(rows, columns=HEADER)
    for data in (
        csv_bytes(frame, raw=True),
        xlsx_bytes(frame),
        scenario_bytes(read_scenario(frame, notify=ignore)),
    ):
        assert read_scenario(File("in", data), notify=ignore).mentions.table.equals(frame)


@given(ROWS, st.floats(), st.integers(1, 3))
def test_csv_is_written_as_pandas_writes_it(rows, number, width):
    texts = pd.DataFrame(rows, columns=HEADER)
    others = {"x": number, "n": pd.array([None] * len(rows), "Int64"), "flag": True, "any": None}
    for frame in (texts.iloc[:, -width:], texts.assign(**others), texts.head(0)):
        expected = frame.to_csv(index=False, lineterminator="\r\n")
        assert csv_bytes(frame, raw=True).decode("utf-8-sig") == expected


@given(scenarios())
def test_a_scenario_survives_a_file_and_a_link(scenario):
    for again in read_scenario(File("in", scenario_bytes(scenario))), unpack(pack(scenario)):
        assert again.positions.tolist() == scenario.positions.tolist()
        for field in ("aliases", "transactions", "assumptions", "parameters", "notes"):
            assert getattr(again, field) == getattr(scenario, field)


@given(ROWS, st.randoms(), st.sampled_from([None, ";"]))
def test_row_order_changes_no_alias_or_link(rows, random, split):
    def read(rows):
        with suppress(InputError):
            scenario = read_scenario(pd.DataFrame(rows, columns=HEADER), split=split, notify=ignore)
            return scenario.aliases, scenario.links()

    assert read(random.sample(rows, len(rows))) == read(rows)


@settings(max_examples=80)
@given(st.lists(FRAGMENTS, max_size=25).map("".join).map(str.encode) | st.binary(max_size=40))
def test_no_text_makes_a_reader_raise_anything_but_input_error(data):
    read_every_way(data)


@settings(max_examples=20)
@given(st.integers(0, 5000), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_raises_only_input_error(place, noise):
    data = xlsx_bytes(pd.DataFrame({"name": ["Ann"]}))
    read_every_way(data[:place] + noise + data[place + len(noise) :])


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAMPLE.parent.glob("scenario_v1*.json"))), JSON, st.data())
def test_any_value_anywhere_in_a_scenario_file_raises_only_input_error(path, value, data):
    node = document = json.loads(path.read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(node) if type(node) is dict else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 3))):
            break
        node = node[key]
    node[key] = value
    with suppress(InputError):
        read_scenario(File("in.json", json.dumps(document).encode())).links()
