"""Under `ulimit -v` and `-d`, a program that finishes by itself also finishes when watched."""

from support import case, gcsim, programs

# OCaml 5 reserves 256 MiB for its minor heaps, which only -v counts.
TOOLCHAINS = ((programs.system(), 0), (programs.ocaml5(), 256))


def limited(option, mebibytes):
    return ["bash", "-c", f'ulimit {option} {mebibytes << 10}; exec "$@"', "-"]


class MemoryLimits(case.Case):
    def check(self, program, limit, watcher):
        plain = program.run(limit)
        plain.run.checked()
        watched = program.run([*limit, *watcher]).run
        self.assertEqual(watched.stdout, plain.run.stdout, watched.stderr)
        return watched

    def test_the_recorder_gives_way(self):
        for toolchain, reserved in TOOLCHAINS:
            for shape, size, limit in (("lists", 50, 120), ("lists", 50, 170), ("array", 64, 190),
                                       ("bigarray", 150, 190)):
                for option in (("-v", limit + reserved), ("-d", limit)):
                    with self.subTest(shape, runtime=toolchain.runtime, limit=option):
                        self.check(toolchain.program("hold_memory", shape, str(size)),
                                   limited(*option), gcsim.recorder(self.trace))

    def test_a_fiber_that_grows(self):
        program = programs.ocaml5().program("hold_memory", "stack", "50")
        for limit in (256 + 190, 4000):
            self.check(program, limited("-v", limit), gcsim.recorder(self.trace))

    def test_threads(self):
        program = programs.system().program("system_threads").with_env(MALLOC_ARENA_MAX="1")
        for limit in (105, 115, 125):
            self.check(program, limited("-v", limit), gcsim.recorder(self.trace))

    def test_the_trace_says_why_it_stops(self):
        program = programs.system().program("hold_memory", "lists", "50")
        run = self.check(program, limited("-v", 170), gcsim.recorder(self.trace))
        self.assertIn("ulimit -v", run.stderr)
        self.assertFalse(gcsim.info(self.trace)["complete"])

    def test_with_room_to_spare_nothing_is_given_up(self):
        for toolchain, reserved in TOOLCHAINS:
            program = toolchain.program("hold_memory", "lists", "50")
            self.check(program, limited("-v", 600 + reserved), gcsim.recorder(self.trace)).checked()
            self.assertTrue(gcsim.info(self.trace)["complete"])
            self.check(program, limited("-v", 170 + reserved),
                       gcsim.measurer(self.scratch / "run.json")).checked()
