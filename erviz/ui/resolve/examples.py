"""The built-in tables that the pages for files open on."""

from erviz.columns.two_tables import paired_tables
from erviz.data import Scenario
from erviz.examples import records
from erviz.examples import shipments as trade
from erviz.examples.mentions import authors
from erviz.io.columns import find_records
from erviz.io.parties import find_parties
from erviz.io.scenarios import scenario_from_table
from erviz.ui.resolve.opening import table_of


def customers() -> Scenario:
    """A table of records to deduplicate."""
    table = table_of(records.CUSTOMERS_TITLE, records.customers())
    return _built_in(
        scenario_from_table(table, find_records(table)), table.name, records.CUSTOMERS_DESCRIPTION
    )


def shipments() -> Scenario:
    """A table with two parties in each row. The page cannot score it, so it has no truth."""
    rows = trade.shipments().drop(columns=["entity_shipper", "entity_consignee"])
    table = table_of(trade.TITLE, rows)
    columns = find_parties(table, None, ())
    assert columns is not None
    return _built_in(scenario_from_table(table, columns), table.name, trade.DESCRIPTION)


def members_and_donors() -> Scenario:
    """Two tables to link."""
    left, right = map(table_of, records.LISTS_TITLES, records.two_lists())
    scenario = paired_tables(left, right, one_to_one=True)
    return _built_in(scenario, f"{left.name} and {right.name}", records.LISTS_DESCRIPTION)


ONE_TABLE = {"customers": customers, "authors on papers": authors, "shipments": shipments}
TWO_TABLES = {"members and donors": members_and_donors}


def _built_in(scenario: Scenario, title: str, notes: str) -> Scenario:
    return scenario.replace(title=title, notes=notes, uploaded=False)
