// Allocates through several collections, asks for a full one, and prints the JVM's own counts.
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

public class Churn {
  public static void main(String[] arguments) {
    byte[][] kept = new byte[4000][];
    for (int i = 0; i < 100_000; ++i) kept[i % kept.length] = new byte[1000];
    System.gc();
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      System.out.println(collector.getName() + " ran " + collector.getCollectionCount() + " times");
    }
  }
}
