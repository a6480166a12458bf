import io
import re

import pytest

import erviz
from erviz.association.answers import record_rows
from erviz.association.answers.link_review import link_review
from erviz.plot.cell_edits import edits, pieces
from erviz.plot.cell_tables import pair_table, rows_table
from tests.households import CUSTOMERS, DONORS, MEMBERS, scenario_of


@pytest.fixture(scope="module")
def posterior():
    return erviz.resolve(scenario_of())


@pytest.fixture(scope="module")
def linked():
    return erviz.link(io.StringIO(MEMBERS), io.StringIO(DONORS), one_to_one=True)


def marks(html):
    return re.findall("<mark>(.*?)</mark>", html)


def prose(report):
    return " ".join(re.sub("<script.*?</script>|<[^>]*>", "", report, flags=re.DOTALL).split())


@pytest.mark.parametrize(
    ("text", "other", "marked"),
    [
        ("555-201-3344", "555-201-3844", ["3"]),
        ("1971-03-04", "1971-04-03", ["3", "4"]),
        ("SENTANO, Anna", "Anne Sentano", ["a"]),
        ("İpek Uslu", "İpek Ulu", ["s"]),
        ("", "Ann", []),
    ],
)
def test_only_what_differs_is_marked(text, other, marked):
    found = pieces(text, other)
    assert "".join(piece for piece, _ in found) == text
    assert [piece for piece, differs in found if differs] == marked


def test_edits_name_what_was_dropped_added_and_exchanged():
    assert edits("Varnholt", "Varnhlot") == "“ol” → “lo”"
    assert edits("Jon Smith", "John Smit") == "adds “h”, drops “h”"


def test_another_format_or_a_placeholder_is_no_difference(posterior):
    assert marks(pair_table(posterior.compare("c01", "c02"), ["a", "b"])) == []
    near = posterior.neighbourhood("c01")
    found = "".join(marks(rows_table(record_rows.aligned(posterior, near, 9))))
    assert "Quay" in found
    assert not re.search(r"Mar|\(|202", found)
    table = rows_table(record_rows.aligned(posterior, posterior.neighbourhood("c04"), 9))
    assert 'class="blank">n/a<' in table


def test_markup_in_cells_and_labels_stays_text(posterior):
    rows = rows_table(record_rows.aligned(posterior, posterior.neighbourhood("c12"), 9))
    pair = pair_table(posterior.compare("c12", "c10"), [posterior.label("c12"), "b"])
    assert all("<u>" not in html and "&lt;u&gt;Zed" in html for html in (rows, pair))
    marked = erviz.resolve(scenario_of(CUSTOMERS.replace("12 Elm", "<s>12 Elm")))
    tree = "".join(x.text for x in erviz.plot.copy_tree(marked, "c01", "street").layout.annotations)
    assert "<s>" not in tree
    assert "&lt;s&gt;12 Elm" in tree


def test_the_tree_of_copies_has_the_edits_of_each_edge(posterior):
    column = next(name for name in posterior.learnt()["column"] if "family" in name)
    root, copy = (x.text for x in erviz.plot.copy_tree(posterior, "c01", column).layout.annotations)
    assert "2 rows" in root
    assert "“ol” → “lo”" in copy


def test_the_charts_of_what_was_learnt_draw_its_table(posterior):
    learnt = posterior.learnt()
    same, altered, other = erviz.plot.column_agreement(posterior).data
    assert list(same.x) == learnt["agrees"].tolist()
    assert [sum(bar) for bar in zip(same.x, altered.x, other.x, strict=True)] == pytest.approx(
        [1] * len(learnt)
    )
    assert list(erviz.plot.column_weights(posterior).data[1].x) == learnt["if_same"].tolist()
    with pytest.raises(erviz.InputError, match="No column was learnt"):
        erviz.plot.column_weights(erviz.resolve(erviz.example()))


def test_every_row_of_a_link_has_one_state_and_the_doubtful_have_their_rivals(linked):
    found = link_review(linked)
    states = dict(zip(linked.scenario.mentions.record_ids, found.rows["state"], strict=True))
    assert [states[x] for x in ("d1", "c01", "d3", "d4")] == [
        *["matched"] * 2,
        "doubtful",
        "unmatched",
    ]
    assert found.counts().sum(axis=1).tolist() == [8, 4]
    drawn = [list(pair) for pair in erviz.plot.rivals(linked).data[-1].customdata]
    assert {left for left, _ in drawn} >= {"Marit Ostrander", "Mogens Ostrander"}
    assert found.rivals["probability"].tolist() == [linked.pair(*pair) for pair in drawn]


def test_the_report_speaks_of_columns_and_of_two_tables(posterior, linked):
    one, two = (prose(erviz.plot.html_report(result)) for result in (posterior, linked))
    assert "from 4 columns" in one
    assert "updatedno: it says how a row was recorded" in one.replace("updated ", "updated")
    assert "neither table lists anything twice" in two
    assert "no partner Quentin YARROW (d4)" in two.replace("partnerQ", "partner Q")
    assert not re.search("alias|Namesakes", one + two)


def test_a_tie_between_rivals_is_not_put_down_to_a_want_of_evidence(linked):
    sentence = linked.explain("c07", "d3").sentence
    assert "the same surname" in sentence.lower().replace("common ", "").replace("rare ", "")
    assert sentence.endswith("but another row fits about as well.")
