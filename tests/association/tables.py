"""Small tables of records that several tests share."""

import io

import pandas as pd

import erviz

HEADER = "record_id,first_name,last_name,birth_date,email,phone,street,zip\n"


def table(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def resolved(frame, **options):
    reading = {
        name: options.pop(name) for name in ("column", "ignore", "names_only") if name in options
    }
    frame = table(frame) if isinstance(frame, str) else frame
    return erviz.resolve(erviz.read_scenario(frame, notify=lambda _: None, **reading), **options)


def among_others(rows, n=120, seed=3):
    """The rows, after invented people who teach the rates."""
    people = erviz.simulate_records(n, seed=seed)
    names = {"given_name": "first_name", "surname": "last_name", "postcode": "zip"}
    own = table(HEADER + rows)
    return pd.concat([people.rename(columns=names)[own.columns], own], ignore_index=True)


def f1(result):
    return erviz.score(result).pairwise_f1
