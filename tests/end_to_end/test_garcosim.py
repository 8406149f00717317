"""`gcsim import` of GarCoSim's traces."""

import random

from support import gcsim
from support.reading import SAVED, ReadCase


def random_trace(rng):
    """A trace, and the bytes that are reachable at its end."""
    lines, sizes, slots, roots, statics = [], {}, {}, [], {}

    def reachable():
        found, pending = set(), [name for _, name in roots] + list(statics.values())
        while pending:
            if (name := pending.pop()) and name not in found:
                found.add(name)
                pending += slots[name]
        return sorted(found)

    for name in range(1, rng.randrange(2, 80)):
        thread = rng.randrange(3)
        sizes[name], slots[name] = 8 * rng.randrange(3, 20), [0, 0]
        roots.append((thread, name))
        lines += [f"a T{thread} O{name} S{sizes[name]} N2", f"+ T{thread} O{name}"]
        live = reachable()
        parent, slot, target = rng.choice(live), rng.randrange(2), rng.choice([0, *live])
        if rng.random() < 0.8:
            slots[parent][slot] = target
            lines.append(f"w T{thread} P{parent} #{slot} O{target}")
        else:
            statics[slot] = target
            lines.append(f"c T{thread} C1 F{slot} O{target}")
        if rng.random() < 0.8:
            lines.append("- T{} O{}".format(*roots.pop(rng.randrange(len(roots)))))
    return "\n".join(lines), sum(sizes[name] for name in reachable())


class GarCoSim(ReadCase):
    SYNTHETIC = ("% synthetic\na T1 O1 S32 N2\n+ T1 O1\n+ T1 O1\na T1 O2 N0 S104\nw T1 P1 #1 O2\n"
                 "a T1 O3 S40 N0\nc T1 C1 F0 O3\nr T1 O1 F8\na T1 O4 S64 N0\n- T1 O1\n")

    def test_roots_are_a_multiset_and_include_statics(self):
        for more, live in (("", 176), ("- T1 O1\n", 40), ("c T1 C1 F0 O0\n", 136)):
            self.assertEqual(self.imported(self.SYNTHETIC + more)["final_live_bytes"], live)

    def test_random_traces_keep_what_is_reachable(self):
        rng = random.Random(6)
        for _ in range(30):
            text, live = random_trace(rng)
            self.assertEqual(self.imported(text)["final_live_bytes"], live, text)

    def test_long_traces_share_epochs_and_keep_unrooted_newborns(self):
        # Each thread roots its new object only after the other has allocated.
        text = "".join(f"a T1 O{n} S32 N0\na T2 O{n + 1} S32 N0\n+ T1 O{n}\n+ T2 O{n + 1}\n"
                       f"- T2 O{n + 1}\n" for n in range(1, 200_000, 2))
        info = self.imported(text)
        self.assertEqual(info["final_live_bytes"], 100_000 * 32)
        self.assertLess(info["epochs"], 50_000)
        counts = gcsim.document("replay", self.trace, "--model", "genms", "--no-cache",
                                "--set", "nursery=100k")["counts"]
        self.assertEqual(counts["lost_references"], 0)

    def test_saved_traces_give_the_same_result(self):
        expected = self.imported(self.SYNTHETIC)
        for change in SAVED.values():
            self.assertEqual(self.imported(change(self.SYNTHETIC)), expected)

    def test_changes_are_reported(self):
        run = gcsim.run("import", self.file("a T1 O1 S8 N4\n"), "-o", self.trace).checked()
        self.assertIn("enlarged", run.stderr)

    def test_errors_name_the_line(self):
        for line, cause in (("+ T1 O9", "not been allocated"), ("a T1 O5 S1,5 N0", "whole number"),
                            ("Done.", "not a kind")):
            self.assert_error(1, f":12: .*{cause}", "import", self.file(self.SYNTHETIC + line),
                              "-o", self.trace)
