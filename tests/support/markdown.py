"""Tables that read well on a terminal and can be pasted into the docs."""

from collections.abc import Sequence


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n"
                   for row in [header, rule, *rows])


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
