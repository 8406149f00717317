// The programs that HotSpot's costs are fitted on: java Kernels NAME. Each keeps up to 40 MB alive.
// Real programs have irregular data, so shapes here are random, from a fixed seed.

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

public final class Kernels {
  private static final SplittableRandom RANDOM = new SplittableRandom(1);
  static volatile Object kept;

  private record Term(Object label, Term left, Term right, int size) {}

  private static final class Vertex {
    final List<Vertex> edges = new ArrayList<>(4);
    final long[] weights = new long[RANDOM.nextInt(6)];
  }

  private Kernels() {}

  private static String word() {
    return Long.toString(RANDOM.nextLong() >>> RANDOM.nextInt(40), 36);
  }

  private static Term term(int size, Object[] labels) {
    Object label = RANDOM.nextInt(5) == 0 ? word() : labels[RANDOM.nextInt(labels.length)];
    if (size <= 1) return new Term(label, null, null, 1);
    int part = RANDOM.nextInt(size);
    return new Term(label, term(part, labels), term(size - part - 1, labels), size);
  }

  private static void terms() {
    Object[] labels = new Object[5000];
    for (int i = 0; i < labels.length; i++) labels[i] = word();
    Term[] forest = new Term[1500];
    for (int i = 0; i < 30_000; i++) {
      Term made = term(RANDOM.nextInt(400), labels);
      kept = made;
      if (i % 4 == 0) forest[RANDOM.nextInt(forest.length)] = made;
    }
  }

  private static void tables() {
    for (int round = 0; round < 12; round++) {
      Map<String, List<Integer>> table = new HashMap<>();
      for (int i = 10_000 << (round % 5); i > 0; i--) {
        table.computeIfAbsent(word(), key -> new ArrayList<>(2)).add(i);
        kept = word() + word();
      }
    }
  }

  private static void cache() {
    Map<Integer, String[]> cache = new LinkedHashMap<>(16, 0.75f, true);
    for (int i = 0; i < 700_000; i++) {
      kept = cache.computeIfAbsent(RANDOM.nextInt(250_000), key -> new String[] {word(), word()});
      if (cache.size() > 100_000) cache.remove(cache.keySet().iterator().next());
      kept = new int[RANDOM.nextInt(120)];
    }
  }

  private static void ordered() {
    TreeMap<Long, Object> map = new TreeMap<>();
    for (long i = 0; i < 800_000; i++) {
      map.put(i + RANDOM.nextInt(60_000), new Object[] {word(), i});
      if (map.size() > 150_000) map.pollFirstEntry();
      kept = new byte[RANDOM.nextInt(500)];
    }
  }

  private static void buffers() {
    ArrayDeque<Object> queue = new ArrayDeque<>();
    for (int i = 0; i < 150_000; i++) {
      byte[] buffer = new byte[RANDOM.nextInt(16 << RANDOM.nextInt(12))];
      kept = buffer;
      if (i % 3 == 0) queue.add(buffer);
      if (queue.size() > 6000) queue.poll();
    }
  }

  private static void graph() {
    Vertex[] vertices = new Vertex[100_000];
    for (int i = 0; i < vertices.length; i++) vertices[i] = new Vertex();
    for (int i = 0; i < 1_000_000; i++) {
      int at = RANDOM.nextInt(vertices.length);
      List<Vertex> edges = vertices[at].edges;
      if (edges.size() < 4) {
        edges.add(vertices[RANDOM.nextInt(vertices.length)]);
      } else {
        edges.clear();
        vertices[at] = new Vertex();
      }
      kept = new long[RANDOM.nextInt(80)];
      if (i % 250_000 == 0) System.gc();
    }
  }

  // Next to nothing survives, over a quiet old generation: the fixed cost of a collection.
  private static void garbage() {
    byte[][] ballast = new byte[300][100_000];
    for (int i = 0; i < 4_000_000; i++) kept = new int[RANDOM.nextInt(100)];
    System.gc();
    kept = ballast;
  }

  public static void main(String[] arguments) {
    Map<String, Runnable> kernels =
        new TreeMap<>(
            Map.of(
                "terms", Kernels::terms,
                "tables", Kernels::tables,
                "cache", Kernels::cache,
                "ordered", Kernels::ordered,
                "buffers", Kernels::buffers,
                "graph", Kernels::graph,
                "garbage", Kernels::garbage));
    if (arguments.length == 0) {
      kernels.keySet().forEach(System.out::println);
    } else {
      kernels.get(arguments[0]).run();
    }
  }
}
