"""Every limit on input. All but those on uploads hold in the pages, the commands and Python."""

from erviz.data.errors import Advice, InputError

FILE_BYTES = 1_000_000_000  # also unpacked, and over a folder
PARQUET_BYTES = 2_000_000_000  # unpacked
ROWS = 5_000_000
FOLDER_ROWS = 2_000_000_000  # on a cluster, where a row's number has 31 bits
LINES = 15_000_000  # counting empty ones
LINE_CHARACTERS = 1_000_000
COLUMNS = 2_000
CELLS = 100_000_000
TEXT_CELLS = 300_000_000  # lines × the widest row, counting empty lines
BIBTEX_CHARACTERS = 200_000_000
WORKBOOK_BYTES = 200_000_000  # unpacked
WORKBOOK_CELLS = 40_000_000  # counting empty ones
UPLOAD_BYTES = 200_000_000  # the app holds every visitor's tables at once
UPLOAD_ROWS = 2_000_000
UPLOAD_CELLS = 40_000_000
NAME_CHARACTERS = 500
PHYLOGENY_NAMES = 200_000
GENERATED_MENTIONS = 2_000  # of a generated list of names
RANKED_PAIRS = 50_000_000  # canonical names × aliases, in the ranking experiment
GROUP_ROWS = 5_000
GROUP_PAIRS = 15_000_000  # pairs of rows that share a group, over a whole file
POSITIONED_ALIASES = 2_000
DENDROGRAM_ALIASES = 1_000
EXACT_ALIASES = 14  # counting only aliases that can join another
TYPED_RECORDS = 12  # rows of a table that is typed into the explorer
TYPED_COLUMNS = 12
SQUARE_ALIASES = 2_000  # the side of `Posterior.pairs()`
LISTED_PAIRS = 5_000_000
JSON_BYTES = 200_000_000
JSON_DEPTH = 20
JSON_VALUES = 12_000_000
JSON_CONTAINERS = 1_000_000  # lists and objects
LINK_CHARACTERS = 8_000
LINK_BYTES = 1_000_000  # unpacked
XLSX_ROWS = 1_048_575  # the format's own limits
XLSX_CELL_CHARACTERS = 32_767
SIMULATED_OBJECTS = 500
SIMULATED_TRANSACTIONS = 100_000  # expected
SWEEP_SCENARIOS = 1_000_000
SWEEP_OBJECTS = 100
KEPT_HOURS = 12  # the work of a browser tab that has gone
KEPT_BYTES = 2_000_000_000  # over all such tabs


def enforce(found: float, limit: int, what: str, cure: str, place: str = "") -> None:
    """Refuse `found` of `what` when that is more than `limit`."""
    if found > limit:
        where = f"{place}: " if place else ""
        fault = f"{where}{found:,.0f} {what} is past the limit of {limit:,}."
        if isinstance(cure, Advice):
            raise InputError(Advice(f"{fault} {cure.sentence}", cure.option, cure.value))
        raise InputError(f"{fault} {cure}")
