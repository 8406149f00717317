import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;

/**
 * Replaces a queue's entries for so many seconds, or until a file exists if one is named. It then
 * counts the collections of fixed work.
 */
public final class Steady {
  private static final ArrayDeque<String[]> KEPT = new ArrayDeque<>();
  private static int made;

  private static void work(int steps) {
    for (int i = 0; i < steps; i++) {
      KEPT.add(new String[] {Integer.toString(made++), "entry".repeat(10)});
      if (KEPT.size() > 100_000 && Integer.parseInt(KEPT.poll()[0]) != made - 100_001)
        throw new AssertionError();
    }
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount();
  }

  public static void main(String[] arguments) {
    long until = System.nanoTime() + (long) (Double.parseDouble(arguments[0]) * 1e9);
    File end = arguments.length > 1 ? new File(arguments[1]) : null;
    while (System.nanoTime() < until && (end == null || !end.exists())) work(1000);
    work(500_000);
    long before = collections();
    work(2_000_000);
    System.out.println(collections() - before);
  }
}
