"""Small scenarios of names, written as one string for each group."""

import pandas as pd

import erviz

# Small enough to enumerate, with initials, a slip, a rival and shared partners.
LABORATORY = [
    "John Smith; Anna Keller",
    "J. Smith; A. Keller; Omar Haddad",
    "Jane Smith; Omar Haddad",
    "Jane Smyth; O. Haddad",
    "Anna Kellner",
]


def table_of(groups):
    rows = [(name.strip(), f"g{k}") for k, group in enumerate(groups) for name in group.split(";")]
    table = pd.DataFrame(rows, columns=["name", "group_id"])
    return table.assign(record_id=[f"r{k}" for k in range(len(table))])


def resolve_groups(groups, **options):
    return erviz.resolve(erviz.read_scenario(table_of(groups)), **options)


def clusters_of(posterior):
    """The reported entities, each as the set of its rows' names."""
    return sorted(map(set, posterior.table().groupby("cluster")["name"].agg(list)), key=sorted)
