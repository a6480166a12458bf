import pytest

from erviz.data import Columns, InputError, Partition
from erviz.io.columns import guess_columns
from erviz.io.names import read_names
from erviz.io.scenarios import read_scenario
from erviz.io.source import File
from erviz.io.tables.reader import read_table

LINKS = "source,target\na,b\n"
PLACES = "alias,x\na,0\nb,1\n"


def read(text, aliases=None, notes=None, **options):
    aliases = aliases and File("aliases.csv", aliases.encode())
    notify = ([] if notes is None else notes).append
    return read_scenario(File("in.csv", text.encode()), aliases, notify=notify, **options)


def test_an_empty_axis_is_pointed_out():
    notes = []
    assert read(LINKS, "alias,x,y\na,0,\nb,1,\n", notes).positions.shape == (2, 1)
    [note] = notes
    assert "aliases.csv: the column 'y' is empty" in note


def test_transactions_and_aliases_make_a_scenario_with_positions():
    scenario = read(
        "Source,TARGET,count\n01,1,2\n1,01,\n1,c,3.0\n",
        "alias,x (m),y,z,entity\n01,1,2,3,p\n1,4,5,6,q\nc,7,8,9,p\n",
    )
    assert scenario.transactions == (("01", "1", 3), ("1", "c", 3))
    assert scenario.positions.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert scenario.truth == Partition([["01", "c"], ["1"]])
    assert scenario.uploaded


@pytest.mark.parametrize(
    ("aliases", "decimal", "expected"),
    [
        ("alias;x\na;1,5\nb;-1,234\n", None, [1.5, -1.234]),
        ("alias;x\na;1.204,5\nb;1.234\n", None, [1204.5, 1234]),
        ('alias,x\na,1.5\nb,"1,234"\n', None, [1.5, 1234]),
        ("alias,x\na,2\nb,1.234\n", None, [2, 1.234]),
        ("\ufeffalias;x\na;1 204,5\nb;−2e1\n", None, [1204.5, -20]),
        ("alias;x\na;2\nb;1,234\n", ",", [2, 1.234]),
    ],
)
def test_coordinates_follow_the_tables_decimal_mark(aliases, decimal, expected):
    assert read(LINKS, aliases, decimal=decimal).positions.ravel().tolist() == expected


@pytest.mark.parametrize(
    ("links", "aliases", "message"),
    [
        (LINKS + "\na,z\n", PLACES, "in.csv, line 4: unknown alias 'z'. Add it to aliases.csv"),
        (LINKS + "b,b\n", PLACES, "line 3: 'b' deals with itself"),
        (LINKS + "b,\n", PLACES, "line 3: an alias is missing"),
        ("source,target,count\na,b,many\n", PLACES, "line 2: the count is 'many'"),
        ("source,target,count\na,b,1.5\n", PLACES, "line 2: the count is '1.5'"),
        ("source,target,count\na,b,1.000\n", PLACES, "may be 1 or 1000"),
        (LINKS, PLACES + "c,nan\n", "aliases.csv, line 4: x is 'nan'"),
        (LINKS, PLACES + "a,2\n", "line 4: the alias 'a' is also on line 2"),
        (LINKS, "alias;x\na;2\nb;1,234\n", "may be 1.234 or 1234"),
        (LINKS, "alias,y\na,0\nb,1\n", "no column 'x'"),
        (PLACES, LINKS, "needs the columns source and target"),
        (PLACES, None, "--aliases"),
        ("name,name\nAnn,Bo\n", None, "both read as 'name'"),
        ("id,name\n1, \n", None, "'name' is empty"),
    ],
)
def test_bad_input_gets_its_place_and_cure(links, aliases, message):
    with pytest.raises(InputError, match=message):
        read(links, aliases)


def test_without_aliases_the_two_columns_are_names():
    mentions = read("source,target,count\nAnn,Bo,2.0\nBo,Cy,\n").mentions
    assert mentions.names.tolist() == ["Ann", "Bo", "Bo", "Cy"]
    assert mentions.counts.tolist() == [2, 1, 2, 1]


def test_headers_match_in_any_case_and_spacing():
    columns = read("Record ID,GROUP_ID,Name ,Entity\n1,p,Ann,a\n").mentions.columns
    roles = {"group": "GROUP_ID", "record": "Record ID", "entity": "Entity"}
    assert columns == Columns(("Name ",), evidence=("Name ",), **roles)


def test_chosen_columns_are_joined_and_found_below_a_title():
    text = "Staff,2021\nvoor,achter,team\nAnn,Lee,1\n,Wu,1\n"
    scenario = read(text, name_column=["VOOR", "achter"], group_column="team")
    assert scenario.links() == (("Ann Lee", "Wu", 1),)


def test_a_plain_synonym_for_name_is_used_and_said():
    notes = []
    scenario = read("Surname,First name,paper\nLee,Ann,1\nWu,Bo,1\n", notes=notes)
    assert scenario.aliases == ("Ann Lee", "Bo Wu")
    assert scenario.links() == ()
    assert "took the names from" in notes[0]
    assert "--group-column" in notes[1]


@pytest.mark.parametrize(
    "text",
    [
        "Company,Last name,First name\nEni,Lee,Ann\n",
        "Company,Full name\nEni,Ann Lee\n",
        "Nom;Prénom\nLee;Ann\n",
        "Last, First\nLee, Ann\n",
        "author,author name\n17,Ann Lee\n",
    ],
)
def test_the_likeliest_name_columns_win(text):
    assert read(text).aliases == ("Ann Lee",)


def test_rows_swallowed_by_two_stray_quotes_are_noted():
    notes = []
    read('id,name\n1,"Ann\n2,Bo"\n', notes=notes)
    assert "line 2: a name runs over several lines" in notes[0]
    assert read('name\n"Ann\r\nBo"\n', split="\\n").aliases == ("Ann", "Bo")


def test_the_guess_for_a_preview_finds_names_under_any_header():
    table = read_table(File("in.csv", b"nr,wie,doi\n1,Ann Lee,10.1\n2,Bo Wu,10.1\n"))
    assert guess_columns(table) == Columns(("wie",), group="doi")


@pytest.mark.parametrize("other", ["record_id", "title", "group_id"])
def test_a_split_cell_becomes_a_group_with_a_row_for_each_name(other):
    scenario = read(f"name,{other}\nAnn; Bo;,1\n,2\nAnn; Bo;,3\nCy,4\n", split=";")
    assert scenario.mentions.table["name"].tolist() == ["Ann", "Bo", "", "Ann", "Bo", "Cy"]
    assert scenario.mentions.table[other].tolist() == list("112334")
    assert scenario.links() == (("Ann", "Bo", 2),)


def test_a_list_of_names_keeps_counts_labels_and_blanks():
    text = b"name,count,entity,is_canonical\nAnn Lee,12,a,TRUE\n,,,0\nA. Lee,,a,\n"
    names = read_names(File("in.csv", text))
    assert names.names == ("Ann Lee", "", "A. Lee")
    assert (names.counts, names.entities) == ((12, 1, 1), ("a", "", "a"))
    assert names.canonical == (True, False, False)


def test_notes_are_warnings_in_python():
    with pytest.warns(UserWarning, match="no header"):
        read_names(File("in.txt", b"Ann\nBo\n"))


def test_an_accent_matches_its_alias_however_each_table_composes_it():
    scenario = read("\ufeffsource,target\nJose\u0301,b\n", "\ufeffalias,x\nJos\u00e9,0\nb,1\n")
    assert scenario.transactions == (("Jos\u00e9", "b", 1),)


def test_transactions_with_an_empty_side_are_refused():
    with pytest.raises(InputError, match="'source' is empty"):
        read("source,target\n,Ann\n,Bo\n")


def test_a_scenario_file_under_a_comment_is_not_a_list_of_names():
    with pytest.raises(InputError, match="line 1, column 1: this is not valid JSON"):
        read('// mine\n{\n"format_version": 1,\n"aliases": []\n}\n')
