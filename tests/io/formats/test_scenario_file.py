import base64
import json
import re
import zlib
from pathlib import Path

import pytest

from erviz.data import Assumption, InputError, Scenario, limits
from erviz.data.pick import Pick
from erviz.examples.scenarios import example
from erviz.io.formats.link import pack, unpack
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.io.scenarios import read_scenario
from erviz.io.source import File

SAMPLE = Path(__file__).with_name("scenario_v1.json")
TEXT = SAMPLE.read_text("utf-8")
NEWEST = TEXT.replace('"format_version": 1', '"format_version": 3')


def test_version_1_is_read_and_differs_from_the_newest_only_in_its_number():
    scenario = read_scenario(SAMPLE)
    assert scenario.positions[2].tolist() == [0.1 + 0.2, -1.5]
    assert scenario.assumptions == (Assumption("same", "007", "Zoë", "One address", False),)
    assert (scenario.parameters.seed, scenario.world.edges[1]) == (7, (1, 2, 0))
    assert scenario_bytes(scenario).decode() == NEWEST


def test_version_1_with_a_table_is_read():
    scenario = read_scenario(SAMPLE.with_name("scenario_v1_mentions.json"))
    assert scenario.links() == (("Lee, Ann", "NA", 1),)
    assert scenario.mentions.table["Author"][2] == " Lee, Ann"
    assert scenario.uploaded and scenario.parameters.namesakes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_file_survives_an_editor(encoding):
    edited = TEXT.replace(r"\u00eb", "ë").replace('"objects": 3', '"objects": 3.0')
    saved = edited.replace("\n", "\r\n").encode(encoding)
    assert scenario_bytes(read_scenario(File("notes.txt", saved))).decode() == NEWEST


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 4', "Install a newer erviz"),
        ('"format_version": 1,', "", "is not a scenario file"),
        ('"count": 2},', '"count": 2}', "line 17, column 5"),
        ('"count": 2', '"count": "two"', "transactions, item 1, count"),
        ('"count": 2', '"cuont": 2', "cuont: there is no such key"),
        ('"target": "b"', '"target": "z"', "Transaction 1: unknown alias 'z'"),
        ('"sigma": 0.25', '"sigma": 0', "positive"),
        ('"sigma": 0.25', '"sigma": NaN', "NaN"),
        ('"sigma"', '"sigmma"', "no parameter 'sigmma'"),
        ('"seed": 7', '"seed": 7, "seed": 8', "'seed' twice"),
        ("[0.1, -2.0]", "[0.1]", "same number of coordinates"),
        ('"owners": [0, 1, 0]', '"owners": [0, 1, 9]', "world does not match"),
        ("Three aliases", r"\ud800", "not text"),
        ('"Three aliases"', "[" * 30 + "]" * 30, "limit of 20 levels"),
        pytest.param('"Three aliases"', "[" * 10**5, "limit of 20 levels", id="very deep"),
    ],
)
def test_a_broken_scenario_file_gets_its_place(old, new, message):
    with pytest.raises(InputError, match=f"^s.json.*{message}"):
        read_scenario(File("s.json", TEXT.replace(old, new).encode()))


def test_a_file_cut_off_anywhere_is_said_to_be_cut_short():
    for end in range(1, len(TEXT.rstrip())):
        with pytest.raises(InputError, match=r"^s\.json is cut short"):
            read_scenario(File("s.json", TEXT[:end].encode()))


def test_json_in_utf8_keeps_its_few_accents():
    saved = TEXT.replace("Three aliases", "Höök").encode()
    assert read_scenario(File("s.json", saved)).title == "Höök"


def test_a_model_is_sent_to_the_command_that_opens_it():
    with pytest.raises(InputError, match=r"is a phylogeny model.*erviz phylogeny"):
        read_scenario(File("m.json", b'{"format_version": 1, "kind": "phylogeny", "mu": 0.1}'))


@pytest.mark.parametrize("limit", ["JSON_BYTES", "JSON_VALUES", "JSON_CONTAINERS"])
def test_a_scenario_too_large_to_reopen_is_not_saved(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(InputError, match=r"limit of 10\. It could not be opened again"):
        scenario_bytes(example())


def test_text_that_could_not_be_reopened_is_not_saved():
    with pytest.raises(InputError, match="not text"):
        scenario_bytes(example().replace(notes="\ud83d"))
    saved = scenario_bytes(example().replace(notes="😀"))
    assert read_scenario(File("s.json", saved)).notes == "😀"


def test_counts_cannot_add_up_to_more_than_a_file_may_hold():
    with pytest.raises(InputError, match="add up to 2,000,000,000"):
        Scenario(("a", "b"), [("a", "b", 10**9), ("b", "a", 10**9)], [[0], [1]])


def test_a_link_holds_the_whole_scenario_in_url_safe_text():
    token = pack(example())
    assert re.fullmatch(r"[\w-]+", token, re.ASCII)
    assert scenario_bytes(unpack(token)) == scenario_bytes(example())


def test_uploaded_data_never_goes_into_a_link():
    with pytest.raises(InputError, match="never"):
        pack(example().replace(uploaded=True))


@pytest.mark.parametrize("token", ["", "é", "abc", pack(example())[:-3]], ids=len)
def test_a_damaged_link_is_refused(token):
    with pytest.raises(InputError, match="damaged"):
        unpack(token)


def test_a_short_link_cannot_unpack_to_a_huge_scenario():
    huge = json.dumps({"format_version": 1, "aliases": [], "notes": " " * 3_000_000}).encode()
    with pytest.raises(InputError, match="limit of 1,000,000"):
        unpack(base64.urlsafe_b64encode(zlib.compress(huge)).decode())


def test_version_3_opens_with_its_decisions_and_what_changed_since_last_time():
    scenario = read_scenario(SAMPLE.with_name("scenario_v3_records.json"))
    assert (scenario.picks, scenario.latest) == ((Pick("c01", "street"),), "updated")
    assert [(x.a, x.active) for x in scenario.assumptions] == [
        ("c07", True),
        ("Imre Calloway (formerly c10)", False),
    ]
    assert [name for _, name in scenario.ids.last_time.departed] == ["Imre Calloway"]
    assert scenario.learnt and scenario.rules and scenario.households and scenario.audit.answered
