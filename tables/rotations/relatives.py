"""Where each person's relatives and friends are playing."""


def barred_tables() -> dict[int, frozenset[str]]:
    return {}
