import java.nio.file.Files;
import java.nio.file.Path;

/** Holds a shuffled chain, collects once, and prints when that was and the kernel's account. */
public class Holder {
  static final class Node {
    Node next;
  }

  static Node first;

  static void build(int count) {
    Node[] nodes = new Node[count];
    for (int i = 0; i < count; i++) nodes[i] = new Node();
    for (int i = 0; i < count; i++) nodes[i].next = nodes[(i + 1_234_567) % count];
    first = nodes[0];
  }

  public static void main(String[] arguments) throws Exception {
    build(Integer.parseInt(arguments[0]));
    long start = System.currentTimeMillis();
    System.gc();
    long end = System.currentTimeMillis();
    System.out.printf(java.util.Locale.ROOT, "%.3f %.3f%n", start / 1e3, end / 1e3);
    for (String file : new String[] {"status", "smaps_rollup"}) {
      System.out.print(Files.readString(Path.of("/proc/self", file)));
    }
  }
}
