// Keeps a heap of 32 MiB nearly full, so that every kind of collection runs. It then prints the
// JVM's own counters. Written for Java 8.
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;

public class Pressure {
  public static void main(String[] arguments) {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    Object[] kept = new Object[Integer.parseInt(arguments[0])];
    for (int i = 0; i < 150_000; ++i) {
      byte[] block = new byte[1000];
      kept[i % kept.length] = i % 50 == 0 ? new WeakReference<>(block) : block;
    }
    kept = null;
    System.gc();  // leaves room, so that a collection seldom follows the counters
    for (GarbageCollectorMXBean it : collectors) {
      System.err.println(
          it.getName() + ": " + it.getCollectionCount() + " in " + it.getCollectionTime() + " ms");
    }
  }
}
