"""Synthetic files in other tools' formats. None comes from a real run."""

GPROF = """\
Flat profile:

Each sample counts as 0.01 seconds.
  %   cumulative   self              self     total
 time   seconds   seconds    calls   s/call   s/call  name
 60.00      6.00     6.00   500000     0.00     0.00  compare_val
 20.00      8.00     2.00                             camlPervasives__$5e_136
  8.00      8.80     0.80      120     0.01     0.01  mark_slice.constprop.0
  7.00      9.50     0.70    90000     0.00     0.00  caml_modify
  5.00     10.00     0.50     4000     0.00     0.00  oldify_one
"""

PERF = """\
# Samples: 8K of event 'cpu-clock'
# Event count (approx.): 2000000000
#
# Children      Self  Command  Shared Object  Symbol
# ........  ........  .......  .............  .........................
#
   100.00%     5.00%  solver   solver         [.] Solver.main_12
            |
            |--70.00%--Stdlib.Map.add_436
    70.00%    55.00%  solver   solver         [.] Stdlib.Map.add_436
    25.00%    25.00%  solver   solver         [.] do_some_marking
    15.00%    15.00%  solver   solver         [.] caml_oldify_one
"""

FOLDED = """\
solver;camlSolver__main_12 50
solver;camlSolver__main_12;caml_call_gc;caml_empty_minor_heap;caml_oldify_one 20
solver;camlSolver__main_12;caml_call_gc;sweep_slice;free 10
solver;camlSolver__main_12;caml_call_gc;caml_callback_exn;camlSolver__release_40 20
"""

STATISTICS = """\
allocated_words: 1100
minor_words: 1000
promoted_words: 200
major_words: 300
minor_collections: 7
major_collections: 2
forced_major_collections: 1
heap_words: 400
top_heap_words: 500
"""

OLLY_TEXT = """\
Execution times:
Wall time (s):\t2.00
CPU time (s):\t4.00
GC time (s):\t1.00
GC overhead (% of CPU time):\t25.00%

GC latency profile:
#[Mean (ms):\t0.50,\t Stddev (ms):\t0.25]
#[Min (ms):\t0.01,\t max (ms):\t3.50]

Percentile \t Latency (ms)
50.0000 \t 0.40
99.0000 \t 2.50
"""

OLLY_JSON = """\
{"wall_time": 2.0, "cpu_time": 4.0, "gc_time": 1.0, "gc_overhead": 25.0, "max_rss_kb": 2048, \
"allocations": {"minor_heap": 1000, "major_heap": 300, "promoted_words": 200}, \
"collections": {"minor": 7, "major": 2, "forced_major": 1, "compactions": 0}}
"""

JIKES = """\
============================ MMTk Statistics Totals ============================
GC\ttime.mu\ttime.gc\tL1contended.mu\tL1contended.gc\tTLBoverflowed.mu\tTLB.gc\tLLC.scaled.mu\t\
LLC.gc\t
12\t750.25\t249.75\tCONTENDED\tCONTENDED\tOVERFLOWED\t40\t123 (SCALED)\t45\t
Total time: 1000.00 ms
------------------------------ End MMTk Statistics -----------------------------
"""

UNIFIED = """\
[0.000s][info][gc] Using G1
[1.000s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)
[1.100s][info][gc,phases] GC(0)   Evacuate Collection Set: 90.0ms
[1.100s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(64M) 100.000ms
[1.500s][info][gc] GC(1) Pause Remark 30M->30M(64M) 50.000ms
[1.600s][info][gc] GC(1) Concurrent Mark Cycle 400.000ms
[2.000s][info][gc] GC(2) Pause Full (System.gc()) 40M->8M(128M) 350.000ms
"""

LEGACY = """\
1.000: [GC (Allocation Failure) [PSYoungGen: 900K->100K(1024K)] 900K->200K(4096K), \
0.1000000 secs] [Times: user=0.20 sys=0.00, real=0.10 secs]
2.600: [Full GC (Ergonomics) [PSYoungGen: 100K->0K(1024K)] [ParOldGen: 100K->150K(3072K)] \
200K->150K(4096K), [Metaspace: 30K->30K(9000K)], 0.4000000 secs] \
[Times: user=0.70 sys=0.00, real=0.40 secs]
"""

BY_FORMAT = {
    "gprof": GPROF,
    "perf-report": PERF,
    "folded-stacks": FOLDED,
    "ocaml-statistics": STATISTICS,
    "olly-text": OLLY_TEXT,
    "olly-json": OLLY_JSON,
    "mmtk": JIKES,
    "hotspot-unified": UNIFIED,
    "hotspot-legacy": LEGACY,
}
