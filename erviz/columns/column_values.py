"""One column's values by themselves, whether or not the column is evidence."""

from erviz.columns.field import Field, distinct_readings
from erviz.columns.kinds import KINDS
from erviz.columns.making import without_placeholders
from erviz.columns.reading import TableReading
from erviz.data import Mentions


def column_values(mentions: Mentions, reading: TableReading, header: str) -> Field:
    """Each row's cell as the column's kind reads it. A placeholder is a blank."""
    column = next(column for column in reading.columns if column.header == header)
    kind = KINDS["identifier" if column.part else column.kind]
    cells = mentions.table[header].str.strip()
    field = Field.of(header, [header], kind, *distinct_readings(cells, kind.read))
    return without_placeholders(field, mentions.name_codes, is_person=False)
