from erviz.examples.mentions import authors


def test_the_authors_hold_the_cases_that_their_description_promises():
    table = authors().mentions.table
    people = table.groupby("name")["entity"].agg(set)
    assert len(people["Wei Wang"]) == 6
    assert people["J. Smith"] == {"John Smith", "Jane Smith"}
    assert {"Robert Okafor Sr", "Robert Okafor Jr"} <= set(table["entity"])
    assert table["field"][table["entity"] == "Ingrid Halvorsen"].nunique() == 12
    assert not table.duplicated(["paper", "entity"]).any()


def test_the_seed_decides_the_table():
    assert authors(1).mentions.table.equals(authors(1).mentions.table)
    assert not authors(1).mentions.table.equals(authors(2).mentions.table)
