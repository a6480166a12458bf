"""A few records that stand for a larger table, and are called by their numbers."""

from erviz.data.mentions import Mentions


def is_numbered(mentions: Mentions | None) -> bool:
    """Whether each row is an alias, whose name is its record id and no evidence.

    Such a table is too short to judge its own columns, and takes its rates from elsewhere.
    """
    if mentions is None:
        return False
    roles = mentions.columns
    is_called_by_id = roles.name == (roles.record,) and roles.record not in roles.evidence
    return bool(roles.evidence) and is_called_by_id
