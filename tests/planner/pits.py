"""Seeded pits, as `pitbook rota` reads them."""

from random import Random

from casino.planner import plan
from casino.planner.documents import as_json, read_pit

GAMES = ("roulette", "blackjack", "pontoon", "stud")


def all_round(dealers, tables, *, slots=24, max_run=3, **more):
    return {
        "slots": slots,
        "max_run": max_run,
        "tables": [
            {"name": f"T{n}", "game": "roulette", "grade": 1, "open": [0, slots]} for n in range(tables)
        ],
        "staff": [{"name": f"D{n}", "skills": {"roulette": 1}, "on": [0, slots]} for n in range(dealers)],
        **more,
    }


def strings(seed, count=10):
    """Strings of three tables and four dealers, shuffled. Each covers itself, with nothing to spare."""
    luck, tables, staff = Random(seed), [], []
    games = [f"game{n}" for n in range(luck.choice([4, 6, 10, 30]))]
    for _ in range(count):
        own = [{"game": luck.choice(games), "grade": luck.randint(1, 3)} for _ in range(3)]
        tables += own
        # Either all four deal all three, or each keeps to one table and the fourth relieves them.
        for dealt in [own] * 4 if luck.random() < 0.5 else [own[:1], own[1:2], own[2:], own]:
            skills = {luck.choice(games): luck.randint(1, 3) for _ in range(luck.randint(0, 2))}
            for table in dealt:
                skills[table["game"]] = max(table["grade"], skills.get(table["game"], 0))
            staff.append({"skills": skills})
    luck.shuffle(tables)
    luck.shuffle(staff)
    return {
        "slots": 24,
        "max_run": 3,
        "tables": [{"name": f"T{n}", "open": [0, 24], **table} for n, table in enumerate(tables)],
        "staff": [{"name": f"D{n}", "on": [0, 24], **person} for n, person in enumerate(staff)],
    }


def scarce(seed, *, tables=None, dealers=None, slots=None):
    """Few dealers know each game, shifts are staggered, and about enough are in."""
    luck = Random(seed)
    tables, slots = tables or luck.randint(3, 6), slots or luck.randint(9, 16)
    dealers = dealers or round(tables * luck.uniform(1.3, 2))

    def hours():
        if luck.random() < 0.5:
            return [0, slots]
        return [luck.randint(0, slots // 3), luck.randint(2 * slots // 3, slots)]

    return {
        "slots": slots,
        "max_run": luck.randint(2, 4),
        "tables": [
            {"name": f"T{n}", "game": luck.choice(GAMES[:3]), "grade": luck.randint(1, 2), "open": hours()}
            for n in range(tables)
        ],
        "staff": [
            {
                "name": f"D{n}",
                "skills": {game: luck.randint(1, 3) for game in luck.sample(GAMES[:3], luck.randint(1, 3))},
                "on": hours(),
                "barred": [f"T{luck.randrange(tables)}"] if luck.random() < 0.15 else [],
            }
            for n in range(dealers)
        ],
    }


def varied(seed):
    """A scarce pit with some of everything else: inspectors, chippers, openings, split shifts and locks."""
    luck = Random(f"varied {seed}")
    pit = scarce(seed, tables=luck.randint(1, 10), slots=luck.randint(4, 24))
    slots, tables, staff = pit["slots"], pit["tables"], pit["staff"]
    pit["stay_put"] = luck.random() < 0.5
    for table in tables:
        table["action"] = luck.randint(0, 2)
        table["chipper"] = luck.random() < 0.2
        if luck.random() < 0.4:
            table["steady"] = sorted(
                {table["open"][0] + 1, luck.randrange(slots), table["open"][1] - 1} - {slots}
            )
    if luck.random() < 0.6:
        pit["tables_per_inspector"] = luck.randint(1, 3)
        for n in range(len(tables) // 2 + 1):
            skills = {game: luck.randint(1, 3) for game in GAMES}
            jobs = luck.choice([["inspector"], ["inspector", "dealer"]])
            staff.append({"name": f"I{n}", "jobs": jobs, "skills": skills, "max_run": luck.randint(3, 6)})
    staff += [{"name": f"C{n}", "jobs": ["chipper"]} for n in range(luck.randint(0, 2))]
    for person in staff:
        person.setdefault("on", [0, slots])
        person.update(
            trainee=luck.random() < 0.1, owed=luck.randint(0, 2), run_before=luck.choice([0, 0, 1, 2])
        )
        if luck.random() < 0.1:
            person["on"] = [[0, slots // 3], [slots // 2, slots]]
    pit["locked"] = [{"name": p["name"], "slot": luck.randrange(slots), "post": "break"} for p in staff[::4]]
    return pit


def planned(pit, **options):
    request = read_pit(pit)
    return as_json(plan(request.pit, request.previous, **options))
