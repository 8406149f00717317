// Ways to pass a heap of 64 MiB, and ways to come near it without passing it.
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

public class Limits {
  static final int MIB = 1 << 20;
  static Object sink;

  record Link(Link next, long value) {}

  record Entry(WeakReference<Object> key, byte[] value) {}

  static List<byte[]> blocks(int mebibytes) {
    List<byte[]> all = new ArrayList<>();
    for (int i = 0; i < mebibytes * 64; ++i) all.add(new byte[MIB / 64]);
    return all;
  }

  static void leak() {
    Link last = null;
    for (int i = 0; i < 25_000_000; ++i) last = new Link(last, i);
    sink = last;
  }

  static void attempt(Runnable work) {
    try {
      work.run();
      System.out.println("fits");
    } catch (OutOfMemoryError error) {
      System.out.println(error);
    }
    sink = null;
  }

  static void recover() {
    attempt(() -> sink = new byte[100 * MIB]);
    attempt(() -> sink = blocks(40));
    attempt(() -> sink = blocks(70));
    attempt(() -> sink = new Object[] {blocks(40), new byte[30 * MIB]});
    attempt(() -> sink = blocks(40));
  }

  /** Another thread's small objects fit all along. */
  static void bystander() {
    Thread other = new Thread(() -> {
      for (int i = 0; i < 50; ++i) blocks(4);
      System.out.println("the other thread is done");
    });
    other.start();
    while (other.isAlive()) {
      try {
        sink = new byte[70 * MIB];
        System.out.println("fits");
      } catch (OutOfMemoryError error) {
        continue;
      }
    }
  }

  /** Beside 50 MiB, far more passes through that only a collection can show to be garbage. */
  static void crowd() {
    List<byte[]> kept = blocks(50);
    List<Entry> table = new ArrayList<>();
    for (int i = 0; i < 1000; ++i) {
      table.removeIf(it -> it.key.refersTo(null));
      table.add(new Entry(new WeakReference<>(new Object()), new byte[MIB / 16]));
    }
    table = null;
    for (int i = 0; i < 20; ++i) sink = new byte[2 * MIB];
    List<SoftReference<byte[]>> cache = new ArrayList<>();
    for (int i = 0; i < 400; ++i) {
      cache.add(new SoftReference<>(new byte[MIB / 8]));
      cache.forEach(SoftReference::get);
    }
    System.out.println(kept.size());
  }

  public static void main(String[] arguments) {
    switch (arguments[0]) {
      case "leak" -> leak();
      case "recover" -> recover();
      case "bystander" -> bystander();
      default -> crowd();
    }
  }
}
