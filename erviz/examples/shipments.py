"""A built-in table of shipments between invented firms, as in the first paper's own example."""

import numpy as np
import pandas as pd

TITLE = "Invented shipments"
DESCRIPTION = (
    "400 shipments between 48 invented firms, with a shipper and a consignee in each row. Clerks "
    "often write just a firm's first word or its initials, and then only its partner says which "
    "firm is meant."
)
_FOUNDERS = str.split(
    "Ashgrove Bellamy Corrigan Dunmore Eastlake Fairbairn Galloway Hartigan Ingleby Jessop "
    "Kestrel Lindqvist Marlowe Northcott Okafor Pemberton Quillon Rasmussen Sandoval Thackeray"
)
_TRADES = str.split("Metals Timber Foods Plastics Textiles Paper Chemicals Ceramics Glass Rubber")
_FORMS = (" Ltd", " Limited", " Ltd.", "")
_STREETS = str.split(
    "Dock Harbour Mill Station Canal Foundry Quay Bridge Albion Union Ferry Market"
)
_TOWNS = str.split("Leeds Bristol Hull Glasgow Cardiff Belfast Dover Derby")
_GOODS = ("Raw materials", "Spare parts", "Samples", "Returns", "General cargo")
SHORTENED, NO_ADDRESS = 0.2, 0.15


def shipments(rows: int = 400, firms: int = 48, seed: int = 0) -> pd.DataFrame:
    """The truth is in `entity_shipper` and `entity_consignee`.

    Examples
    --------
    >>> list(shipments())[1:5]
    ['shipper_name', 'shipper_address', 'consignee_name', 'consignee_address']
    """
    rng = np.random.default_rng(seed)
    every = [(founder, trade) for founder in _FOUNDERS for trade in _TRADES]
    names = [every[k] for k in rng.choice(len(every), firms, replace=False)]
    places = [
        (f"{rng.integers(1, 300)} {rng.choice(_STREETS)}", rng.choice(_TOWNS)) for _ in range(firms)
    ]
    routes = [
        (a, (a + rng.integers(1, firms)) % firms) for a in range(firms) for _ in range(1 + a % 2)
    ]

    def written(firm: int) -> tuple[str, str]:
        (founder, trade), (street, town) = names[firm], places[firm]
        if rng.random() < SHORTENED:
            return (founder if rng.random() < 0.85 else founder[0] + trade[0]), ""
        name = f"{founder} {trade}{rng.choice(_FORMS)}"
        if rng.random() < 0.1:
            slip = rng.integers(1, len(founder))
            name = name[:slip] + name[slip + 1 :]
        address = f"{street} {rng.choice(['Road', 'Rd'])}, {town}" * (rng.random() > NO_ADDRESS)
        return (name.upper() if rng.random() < 0.2 else name), address

    ends = [routes[k] for k in rng.integers(len(routes), size=rows)]
    table = [
        (f"S{k:03}", *written(a), *written(b), rng.choice(_GOODS), a + 1, b + 1)
        for k, (a, b) in enumerate(ends, 1)
    ]
    parties = [f"{party}_{x}" for party in ("shipper", "consignee") for x in ("name", "address")]
    headers = ["record_id", *parties, "goods", "entity_shipper", "entity_consignee"]
    return pd.DataFrame(table, columns=headers).astype("str")
