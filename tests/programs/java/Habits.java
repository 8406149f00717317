import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;

/** Things that programs do to a heap. The argument names one. */
public final class Habits {
  private static final int MEBIBYTE = 1 << 20;
  private static volatile Object sink;

  private static final class Link {
    final long[] payload = new long[27];
    Link next;

    void cut() {
      next = null;
    }
  }

  private static final class Mortal {
    static final CountDownLatch ALIVE = new CountDownLatch(100);

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      ALIVE.countDown();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Habits.class.getDeclaredMethod(arguments[0]).invoke(null);
  }

  /** With compressed references, a link and its payload take 256 bytes. */
  private static Link chain(int mebibytes) {
    Link head = null;
    for (int left = mebibytes * (MEBIBYTE / 256); left > 0; left--) {
      Link link = new Link();
      link.next = head;
      head = link;
    }
    return head;
  }

  private static int length(Link head) {
    int length = 0;
    for (Link link = head; link != null; link = link.next) length++;
    return length;
  }

  private static void churn(int mebibytes) {
    for (int left = mebibytes * 1024; left > 0; left--) sink = new byte[1024 - 16];
  }

  /** Keeps 16 MiB, then drops it from compiled code, whose null store marks no card. */
  static void drop() {
    Link holder = new Link();
    for (int i = 0; i < 1_000_000; i++) holder.cut();
    holder.next = chain(16);
    churn(32);
    System.out.println(length(holder));
    holder.cut();
    churn(80);
    System.out.println(length(holder));
  }

  /** Keeps the last eight of many chains, so that all are promoted and most die. */
  static void rotate() {
    Link[] recent = new Link[8];
    long links = 0;
    for (int i = 0; i < 200; i++) {
      links += length(recent[i % recent.length]);
      recent[i % recent.length] = chain(1);
    }
    System.out.println(links);
  }

  static void largeGarbage() {
    for (int i = 0; i < 50; i++) sink = new long[MEBIBYTE / 2];
  }

  static void hoard() {
    System.out.println(length(chain(100)));
  }

  /** Holds hashes, a plain lock and a waited-on one while garbage below them is collected. */
  static void identities() throws InterruptedException {
    Link[] recent = new Link[8];
    Map<Object, Integer> hashes = new HashMap<>();
    for (int round = 0; round < 100; round++) {
      recent[round % recent.length] = chain(1);
      Object locked = new Object();
      Object awaited = new Object();
      synchronized (locked) {
        synchronized (awaited) {
          awaited.wait(1);
          hashes.put(awaited, awaited.hashCode());
          recent[round % recent.length] = chain(2);
          awaited.notify();
        }
      }
    }
    System.out.println(hashes.keySet().stream().filter(it -> hashes.get(it) == it.hashCode()).count());
  }

  /** In units of 16 MiB. */
  static void heapFigures() {
    Link kept = chain(20);
    sink = new int[5 * MEBIBYTE];
    churn(2);
    Link later = chain(1);
    sink = later;
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    MemoryUsage usage = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    System.out.println(runtime.maxMemory() + " " + usage.getMax() + " " + usage.getInit());
    System.out.println((runtime.totalMemory() - runtime.freeMemory() >> 24) + " "
        + (usage.getUsed() >> 24) + " " + length(kept));
  }

  /** Allocates 202 MiB in arrays larger than the recorder's eden, and keeps 22 of it. */
  static void largeArrays() {
    Object[] kept = new Object[MEBIBYTE / 2];
    for (int i = 0; i < 50; i++) kept[i / 10 * 100_000] = new long[MEBIBYTE / 2];
    churn(4);
    sink = kept;
  }

  /** Finishes only if System.gc really collects. */
  static void awaitCollector() throws InterruptedException {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Object[] referents = {chain(1), chain(1), chain(1)};
    Reference<Object> soft = new SoftReference<>(referents[0]);
    Reference<Object> weak = new WeakReference<>(referents[1]);
    Reference<Object> phantom = new PhantomReference<>(referents[2], queue);
    for (int i = 0; i < 100; i++) sink = new Mortal();
    churn(4);
    System.gc();
    System.out.println(weak.get() == referents[1]);
    referents[0] = referents[1] = referents[2] = null;
    System.gc();
    Mortal.ALIVE.await();
    System.out.println(weak.get() + " " + (queue.remove() == phantom));
    System.out.println(length((Link) soft.get()));
  }

  /** The JDK frees direct buffers by calling System.gc when it reaches its limit. */
  static void directBuffers() {
    for (int i = 0; i < 50; i++) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(MEBIBYTE);
      churn(2);
      System.out.print(buffer.get());
    }
  }

  /** A class histogram runs a full collection of which agents are not told. */
  static void histogram() throws Exception {
    Link kept = chain(4);
    chain(4);
    ManagementFactory.getPlatformMBeanServer().invoke(
        new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
        new Object[] {null}, new String[] {String[].class.getName()});
    churn(8);
    System.out.println(length(kept));
  }

  static void weakTable() {
    Map<Object, Integer> table = new WeakHashMap<>();
    for (int i = 0; i < 300_000; i++) table.put(new Object(), i);
  }

  static void racingThreads() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    CountDownLatch[] rounds = new CountDownLatch[50];
    for (int i = 0; i < rounds.length; i++) rounds[i] = new CountDownLatch(8);
    for (int i = 0; i < 8; i++) {
      threads.add(new Thread(() -> {
        for (CountDownLatch round : rounds) {
          churn(1);
          round.countDown();
          while (round.getCount() > 0) Thread.yield();
        }
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
  }

  static void surroundings() {
    System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
    System.out.println(new TreeMap<>(System.getenv()).keySet());
    System.out.println(Runtime.getRuntime().maxMemory());
  }

  static void exitFromThread() {
    churn(8);
    new Thread(() -> System.exit(7)).start();
    while (true) churn(1);
  }
}
