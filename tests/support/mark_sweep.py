"""A plain mark-sweep heap of a fixed size, as GarCoSim's tests use, over what `export` prints."""


def replay(text: str, capacity: int) -> tuple[int, int] | None:
    """The collections and the bytes in use at the end, or None if it runs out of memory."""
    sizes: dict[str, int] = {}
    slots: dict[str, list[str]] = {}
    roots: dict[tuple[str, str], str] = {}
    collections = 0
    for kind, *fields in map(str.split, text.splitlines()):
        values = [field for field in fields if "=" not in field]
        if kind == "root_at":
            roots[values[0], values[1]] = values[2]
        elif kind == "write":
            slots[values[0]][int(values[1])] = values[2]
        elif kind == "alloc":
            name, size = values[0], int(values[1])
            if sum(sizes.values()) + size > capacity:
                collections += 1
                unmarked, sizes, pending = sizes, {}, list(roots.values())
                while pending:
                    if (found := pending.pop()) in unmarked:
                        sizes[found] = unmarked.pop(found)
                        pending += slots[found]
            if sum(sizes.values()) + size > capacity:
                return None
            sizes[name], slots[name] = size, values[2:]
    return collections, sum(sizes.values())
