"""The rules again, from the JSON alone. Nothing here comes from the planner."""


def within(ranges, slot):
    pairs = ranges if ranges and isinstance(ranges[0], list) else [ranges]
    return any(start <= slot < end for start, end in pairs)


def posts_in(pit, slot):
    """Each open post, with its job and the open tables that it serves."""
    found, size = {}, pit.get("tables_per_inspector")
    for table in pit["tables"]:
        if within(table["open"], slot):
            found[table["name"]] = ("dealer", [table])
            if table.get("chipper"):
                found[table["name"] + " chip"] = ("chipper", [table])
    for start in range(0, len(pit["tables"]), size) if size else ():
        group = pit["tables"][start : start + size]
        if watched := [table for table in group if within(table["open"], slot)]:
            found["+".join(table["name"] for table in group) + " insp"] = ("inspector", watched)
    return found


def faults(pit, answer):
    rows, now = answer["plan"], pit.get("now", 0)
    assert list(rows) == [person["name"] for person in pit["staff"]]
    assert all(len(row) == pit["slots"] for row in rows.values())
    found = [f"lock {lock}" for lock in pit.get("locked", []) if _lock_is_lost(pit, lock, rows)]
    empty = set()
    for slot in range(now, pit["slots"]):
        posts = posts_in(pit, slot)
        cells = [row[slot] for row in rows.values()]
        found += [f"two at {post} in {slot}" for post in posts if cells.count(post) > 1]
        empty |= {(post, slot) for post in posts if post not in cells}
        for person in pit["staff"]:
            found += [f"{person['name']} in {slot}: {f}" for f in _at(pit, person, rows, slot, posts)]
    if sorted(empty) != sorted((gap["table"], gap["slot"]) for gap in answer["uncovered"]):
        found.append("the uncovered posts are not those listed")
    for name, row in pit.get("previous", {}).items():
        if name in rows and rows[name][:now] != row[:now]:
            found.append(f"the past of {name} has changed")
    return found


def _lock_is_lost(pit, lock, rows):
    return lock["slot"] >= pit.get("now", 0) and rows[lock["name"]][lock["slot"]] != lock["post"]


def _at(pit, person, rows, slot, posts):
    row, on = rows[person["name"]], within(person["on"], slot)
    cell, locked = row[slot], {(lock["name"], lock["slot"]) for lock in pit.get("locked", [])}
    if (cell == "off") == on and (person["name"], slot) not in locked:
        yield "hours"
    if slot and on and row[slot - 1] != cell and row[slot - 1] in posts:
        served = [table for table in pit["tables"] if table["name"] in row[slot - 1].split()[0].split("+")]
        if any(slot in table.get("steady", []) for table in served):
            yield "left during an opening or closing"
    if cell in ("break", "off"):
        return
    if cell not in posts:
        yield "not an open post"
        return
    job, tables = posts[cell]
    if job not in person.get("jobs", ["dealer"]):
        yield "job"
    for table in tables:
        if table["name"] in person.get("barred", []):
            yield "barred"
        if job != "chipper" and person.get("skills", {}).get(table["game"], 0) < table["grade"]:
            yield "grade"
    so_far = ["work"] * person.get("run_before", 0) + row[: slot + 1]
    window = person.get("max_run", pit["max_run"]) + 1
    if len(so_far) >= window and not {"break", "off"} & set(so_far[-window:]):
        yield "run"
