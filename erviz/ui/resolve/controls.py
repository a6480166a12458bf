"""What this page calls the control for each option that a message may name."""

from erviz.ui.core import reading

CONTROLS = reading.CONTROLS | {
    "name_column": "“Names”",
    "group_column": "“Appeared together in”",
    "split": "“Several names in a cell”",
    "aliases": "on the page “Scenario”",
    "population": "“Population”",
    "names_only": "“Columns”, then “Names only”",
    "column": "“Columns”",
    "party": "“Columns”",
    "ignore": "“Columns”",
    "review_sheet": "“Sheets”",
    "previous": "“Last time”",
    "effort": "“Run 4× longer”",
}
