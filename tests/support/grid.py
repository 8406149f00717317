"""The settings at which predictions are validated."""

MINOR_HEAPS = ("32k", "256k", "1M", "8M")
OVERHEADS = ("40", "120", "300")

CURRENT = "s=256k,o=120"
GRID = [f"s={s},o={o}" for s in MINOR_HEAPS for o in OVERHEADS]
VARY = ("--vary", "s=" + ",".join(MINOR_HEAPS), "--vary", "o=" + ",".join(OVERHEADS))
