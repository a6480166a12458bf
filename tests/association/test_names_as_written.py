"""The ways in which the world writes names, in `resolve` and in `phylogeny`."""

import pandas as pd
import pytest

import erviz

# "|" parts the spellings of one entity, and "; " parts entities.
LISTS = {
    "stacked titles": "Prof. Dr. h.c. Ulla Brenkholz | Ulla Brenkholz; Mag. Dr. rer. soc. oec. "
    "Jost Amrainer | Jost Amrainer; Mag. Dr. rer. soc. oec. Edda Amrainer; Dott.ssa Ilva Morzetti "
    "| Ilva Morzetti; prof. dr hab. inż. Lech Wrzosiak | Lech Wrzosiak",
    "credentials": "Ada Pellgrove, Ph.D., LCSW | Ada Pellgrove; Ada Norvick, Ph.D., LCSW; "
    "Hugh Tessock FRCS | Hugh Tessock; Cora Vintlay, R.N. | Vintlay, Cora; Otis Grell, QZXP | "
    "Otis Grell",
    "roles": "Ada Pellgrove, Executrix | Ada Pellgrove; ADA NORVICK SUCC TTEE | Ada Norvick; "
    "Hugh Tessock, as Custodian | Hugh Tessock (deceased) | Hugh Tessock",
    "roles in full": "Ada Pellgrove, Trustee of the Norvick Family Trust | Ada Pellgrove; "
    "Hugh Tessock, Trustee of the Norvick Family Trust | Hugh Tessock P.E. | PD Dr. Hugh Tessock",
    "other authors": "Pellgrove, A. u. a. | Ada Pellgrove; Ada Norvick and others | Ada Norvick "
    "et al. (2004) | Ada Norvick",
    "agents": "Ada Pellgrove c/o Hugh Tessock | Ada Pellgrove; Hugh Tessock; Otis Grell, Attn: "
    "Hugh Tessock | Otis Grell",
    "trade names": "Varnlow Ltd t/a Blue Kettle | Varnlow Limited; Osprell Ltd trading as Blue "
    "Kettle | Osprell Ltd",
    "titles of either sex": "Dhr. Verlinckt; Mevr. Verlinckt; Sr. Ozcarriz; Sra. Ozcarriz; "
    "Signor A. Morzetti; Signora A. Morzetti; Pan Wrzosiak; Pani Wrzosiak",
    "life dates": "Pellgrove, Otis, 1811-1870 | Otis Pellgrove (b. 1811); Pellgrove, Otis, 1902-; "
    "Norvick, Ada, d. 1744 | Ada Norvick",
    "ids": "Otis Pellgrove (10442) | Pellgrove, Otis [ID 10442]; Otis Pellgrove (20917)",
    "bare initials": "VAN TESSOCK HR | Hugh R. van Tessock | van Tessock HR; PELLGROVE AK | "
    "Ada K. Pellgrove; Pellgrove JR | Jane R. Pellgrove",
    "two surnames": "Ana Ozcarriz-Belmundo | Ozcarriz Belmundo, Ana; Ana Terrazola Belmundo; "
    "Iker Ozcarriz Belmundo",
    "patronymics": "Вершигоров Олег Ильич | Олег Ильич Вершигоров | Вершигоров О. И.; "
    "Вершигоров Павел Ильич; Лунегина Вера Олеговна | Вера Олеговна Лунегина",
    "Vietnamese": "Lưu Văn Khoát | Van Khoat Luu | Luu Van Khoat; Lưu Đức Khoát; "
    "Thạch Thị Kim Thoa | Thi Kim Thoa Thach; Thạch Thị Kim Hoa",
    "Arabic": "Abd el-Karim el-Mazrouki | Abdulkarim Al Mazrouki | Abdel Karim Almazrouki; "
    "Abdul Rahim Al-Mazrouki; Abdur Rahman Al-Mazrouki | Abdulrahman Al-Mazrouki",
    "two-letter spellings": "Søren Blåkjær | Soeren Blaakjaer; Götz Rüßmöller | Goetz Ruessmoeller",
    "Chinese characters": "鄺偉業 | 邝伟业; 邝伟强; 邝维业",
    "garbled": "Zoé Péchardin | ZoÃ© PÃ©chardin; Ana D&#x27;Ozcarriz | <i>Ana</i> D'Ozcarriz",
    "East Asian legal forms": "砚溪精工股份有限公司 | 硯溪精工; 有限会社ホシノキ | ホシノキ(有); "
    "㈜다솔누리 | 다솔누리 주식회사; 禾桥精工股份有限公司",
    "legal forms in full": "Varnlow Gesellschaft mit beschränkter Haftung | Varnlow GmbH; Osprell "
    "Gesellschaft mit beschränkter Haftung; Tessoka Osakeyhtiö | Tessoka Oy; Общество с "
    "ограниченной ответственностью Вершигор | ООО «Вершигор»; Morzetti Società per Azioni | "
    "Morzetti S.p.A.",
    "the same forenames": "Ottilie Zenobia Brankweather; Ottilie Zenobia Quill",
    "particles": "Ada van den Tessock | Tessock, Ada van den | Ada Van Den Tessock",
    "Mc and O": "Otis McVarnlow | Otis Mc Varnlow; Ada O'Pellgrove | Ada O’Pellgrove",
    "couples": "Otis and Ada Pellgrove | Otis & Ada Pellgrove; Hugh and Cora Norvick",
    "pinyin": "Xiaoming Qiu | Xiao-Ming Qiu | Xiao Ming Qiu",
    "Turkish": "İlkay Işıkdemir | ILKAY ISIKDEMIR",
}


def resolved(names):
    return erviz.resolve(erviz.read_scenario(pd.DataFrame({"name": names})))


def fitted(names):
    return erviz.fit_phylogeny(names)


@pytest.mark.parametrize("run", [resolved, fitted])
@pytest.mark.parametrize("kind", LISTS)
def test_a_list_is_grouped_as_a_reader_would(kind, run):
    entities = [[name.strip() for name in entity.split("|")] for entity in LISTS[kind].split("; ")]
    names = [name for entity in entities for name in entity]
    table = run(names).table()
    assert table["name"].tolist() == names
    assert sorted(map(sorted, table.groupby("cluster")["name"].agg(list))) == sorted(
        map(sorted, entities)
    )


@pytest.mark.parametrize("run", [resolved, fitted])
def test_each_placeholder_stays_alone_with_a_note(run):
    names = ["Unknown", "Unknown", "UNKNOWN", "n/a", "n/a", "Unbekannt", "Unbekannt"]
    result = run([*names, "Null", "Null", "Na Li", "Li, Na"])
    table = result.table()
    assert table["cluster"][:7].is_unique
    assert table["cluster"].nunique() == 9
    assert any("7 rows hold a placeholder" in warning for warning in result.warnings)


@pytest.mark.parametrize("run", [resolved, fitted])
def test_a_list_of_placeholders_is_no_error(run):
    assert run(["Unknown", "Unknown"]).table()["cluster"].is_unique


def test_the_file_shows_that_an_unlisted_word_is_no_part_of_a_name():
    people = ["Ada Pellgrove", "Hugh Tessock", "Ada Norvick"]
    table = resolved([*people, *(f"{name} Wardmote" for name in people)]).table()
    assert table["cluster"][:3].tolist() == table["cluster"][3:].tolist()
    assert table["cluster"].nunique() == 3


@pytest.mark.parametrize("headers", [("first", "last"), ("last", "first")])
def test_given_and_family_columns_are_not_turned_round(headers):
    rows = {"first": ["Martin", "Oliver", "M."], "last": ["Oliver", "Martin", "Oliver"]}
    scenario = erviz.read_scenario(pd.DataFrame(rows), name_column=list(headers))
    clusters = erviz.resolve(scenario, newcomers=100).table()["cluster"]
    assert clusters[0] == clusters[2] != clusters[1]


def test_a_count_weighs_as_the_rows_written_out():
    names, counts = ["John Thistlewood", "J. Thistlewood", "Jane Thistlewood"], [90, 3, 1]
    tables = {"name": names, "count": counts}, {"name": pd.Series(names).repeat(counts).tolist()}
    counted, written = (erviz.resolve(pd.DataFrame(x), namesakes=False) for x in tables)
    assert counted.pair(*names[:2]) == pytest.approx(written.pair(*names[:2]))
    assert counted.pair(*names[:2]) > 0.7
    expected = written.table().drop_duplicates("name")["confidence"].tolist()
    assert counted.table()["confidence"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    "pair",
    [
        ("Ottilie Zenobia Li", "Ottilie Zenobia Lu"),
        ("Ottilie Zenobia Brankweather", "Ottilie Zenobia Quill"),
        ("Philip Meier", "Filip Meyer"),
        ("Ottilie Tarn", "Ottilie Tarm"),
    ],
)
def test_in_a_small_file_pair_and_explain_agree(pair):
    posterior = resolved(list(pair))
    assert posterior.explain(*pair).probability == pytest.approx(posterior.pair(*pair), abs=1e-3)


def test_a_short_surname_has_its_typos():
    assert resolved(["Ottilie Tarn", "Ottilie Tarm"]).pair("Ottilie Tarn", "Ottilie Tarm") > 0.5


@pytest.mark.parametrize("written", ["LIAN ZHUWEN", "lian zhuwen", "Lian\xa0Zhuwen"])
@pytest.mark.parametrize("row", [0, 1])
def test_two_rows_of_one_spelling_in_one_group_keep_their_ids_however_written(written, row):
    table = pd.DataFrame(
        {"record_id": list("abc"), "name": ["Lian Zhuwen"] * 2 + ["Ann Oake"], "group_id": "1"}
    )
    plain = erviz.resolve(erviz.read_scenario(table)).table()
    table.loc[row, "name"] = written
    assert erviz.resolve(erviz.read_scenario(table)).table()["cluster"].equals(plain["cluster"])


def test_two_rows_of_one_spelling_in_one_group_keep_their_results_when_shuffled():
    table = pd.DataFrame(
        {
            "record_id": list("abcd"),
            "name": ["Lian Zhuwen"] * 3 + ["Ann Oake"],
            "group_id": ["1", "1", "2", "2"],
        }
    )
    first, second = (
        erviz.resolve(erviz.read_scenario(rows)).table().set_index("record_id").sort_index()
        for rows in (table, table[::-1])
    )
    pd.testing.assert_frame_equal(first, second)
