"""What the recorder and the model must get right on each version of OCaml."""

from collections.abc import Mapping

from . import gcsim, programs, truth
from .accuracy import QUANTITIES, KnownMiss, Limit, Pair
from .case import Case
from .workload import Workload

_SETTINGS = ("", "s=32k,o=80")
_POLICIES = ("s=32k,a=0", "s=32k,a=1", "s=32k,a=2")

_QUANTITIES = (*QUANTITIES, "allocated_bytes")


def _all_but(quantity: str) -> tuple[str, ...]:
    return tuple(other for other in _QUANTITIES if other != quantity)


class Behaviours(Case):
    toolchain: programs.Toolchain
    # These programs are short, so one collection or growth step can be a large part of the whole.
    limit = Limit(0.10, or_one_step=True)

    def allows(self, pair: Pair) -> bool:
        return (Limit(0.02) if pair.quantity == "allocated_bytes" else self.limit).allows(pair)

    def check(self, program: str | Workload, settings: tuple[str, ...] = _SETTINGS,
              events: tuple[str, ...] = (), revives_objects: bool = False,
              quantities: tuple[str, ...] = _QUANTITIES,
              misses: Mapping[tuple[str, str], KnownMiss] | None = None,
              options: tuple[str, ...] = ()) -> None:
        """Records the program, then holds its replay at each setting to the real runtime.
        The keys of `misses` are a setting and a quantity."""
        workload = self.toolchain.program(program) if isinstance(program, str) else program
        self.record(workload, *options).checked()
        info = gcsim.info(self.trace)
        self.assertEqual(info["runtime"], self.toolchain.runtime)
        self.assertTrue(info["complete"])
        for kind in events:
            self.assertGreater(info["events"].get(kind, 0), 0, kind)
        for setting in settings:
            with self.subTest(setting=setting):
                result = gcsim.replay(self.trace, setting)
                self.assertNotIn("self-check", " ".join(result["warnings"]))
                if not revives_objects:
                    self.assertEqual(result["counts"]["lost_references"], 0)
                real = truth.measure(workload, setting)
                for pair in (Pair(q, result["counts"][q], real[q]) for q in quantities):
                    if miss := (misses or {}).get((setting, pair.quantity)):
                        self.assert_known_miss(pair, miss)
                    else:
                        self.assertTrue(self.allows(pair), pair)

    def test_bigarrays(self) -> None:
        self.check("bigarray_churn", ("", "M=80,m=50,n=6000"), events=("off_heap",))

    def test_marshal(self) -> None:
        self.check("marshal_heavy")

    def test_infix_closures(self) -> None:
        self.check("infix_closures")

    def test_lazy_values(self) -> None:
        self.check("lazy_values")

    def test_large_arrays(self) -> None:
        self.check("large_arrays", ("", "s=64k,o=80"), events=("array_fill",))

    def test_dynamic_link(self) -> None:
        plugin = self.toolchain.compile("plugin", "-shared")
        self.check(self.toolchain.program("dynamic_link", str(plugin)))

    def test_system_threads(self) -> None:
        # How much is promoted depends on how the threads interleave, which varies by run.
        self.check("system_threads", quantities=("allocated_bytes",))

    def test_channels(self) -> None:
        self.check("channels", events=("off_heap",))

    def test_weak_tables(self) -> None:
        self.check("weak_tables", ("",), revives_objects=True,
                   quantities=_all_but("allocated_bytes"))

    def test_ephemerons(self) -> None:
        self.check("ephemerons", revives_objects=True)

    def test_finalisers_and_alarms(self) -> None:
        self.check("finalisers", events=("finaliser",), revives_objects=True)

    def test_gc_set(self) -> None:
        # --set wins over Gc.set but OCAMLRUNPARAM does not, so vary only what the program leaves.
        # It also changes the growth step, so the usual allowance for the peak does not apply.
        self.check("gc_set", ("", "M=50"), events=("set",), quantities=_all_but("peak_heap_bytes"))

    def test_explicit_collections(self) -> None:
        kinds = ("minor", "slice", "major", "full_major", "compact")
        self.check("explicit_collections", ("", "s=128k,o=80"), events=kinds)
        events = gcsim.info(self.trace)["events"]
        self.assertEqual({kind: events[kind] for kind in kinds}, dict.fromkeys(kinds, 3))

    def test_deep_stack(self) -> None:
        self.check("deep_stack")
        info = gcsim.info(self.trace)
        # Whole stacks at each epoch would take more than the program allocates.
        self.assertLess(info["file_bytes"], info["allocated_bytes"] / 10)

    def test_caught_stack_overflow(self) -> None:
        self.check("stack_overflow")

    def test_hole_in_the_minor_heap(self) -> None:
        self.check("allocation_hole")

    def test_children_stay_out_of_their_parent_s_trace(self) -> None:
        self.check("forks", options=("--process", "forks"))
        self.assertEqual(self.traces(), ["trace.2.bin", "trace.3.bin", "trace.bin"])


class Ocaml4Behaviours(Behaviours):
    def test_automatic_compaction(self) -> None:
        self.check("fragmenting", ("", "O=1000000"))
        self.assertGreater(gcsim.replay(self.trace)["counts"]["compactions"], 0)
        self.assertEqual(gcsim.replay(self.trace, "O=1000000")["counts"]["compactions"], 0)

    def test_allocation_policies(self) -> None:
        self.check("infix_closures", _POLICIES)
        self.check("large_arrays", ("s=64k,a=0", "s=64k,a=1", "w=5"))
        # At this size the real table happens to double, which a trace is too coarse to show.
        self.assertIn("remembered set", " ".join(gcsim.replay(self.trace, "s=32k")["warnings"]))

    def test_warning_of_lost_references(self) -> None:
        self.record(self.toolchain.program("weak_tables")).checked()
        # This program's own allocation depends on when its table is cleared.
        self.assertIn("weak", " ".join(gcsim.replay(self.trace, "s=32k,o=80")["warnings"]))


class Ocaml5Behaviours(Behaviours):
    # In heaps this small one slice is most of a cycle, so a few words decide whether it ends one.
    limit = Limit(0.25, or_one_step=True)

    def test_channels(self) -> None:
        # Each cycle ends with a minor collection of a few words, or of none, which is not counted.
        # That depends on where the code polls, and is not in a trace.
        self.check("channels", events=("off_heap",),
                   misses={("s=32k,o=80", "minor_collections"): KnownMiss(0.74, margin=0.05)})

    def test_effects(self) -> None:
        self.check("effects")

    def test_atomics(self) -> None:
        self.check("atomics")
