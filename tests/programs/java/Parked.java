import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** From JDK 21: a thousand virtual threads each hold 16 KiB on their stacks while they wait. */
public final class Parked {
  private static volatile Object sink;

  public static void main(String[] arguments) throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    CountDownLatch ready = new CountDownLatch(1000);
    Runnable task = () -> {
      byte[] held = new byte[16 << 10];
      ready.countDown();
      try {
        go.await();
      } catch (InterruptedException interrupted) {
        return;
      }
      sink = held;
    };
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      threads.add((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class)
          .invoke(null, task));
    }
    ready.await();
    for (int i = 0; i < 100_000; i++) sink = new byte[1000];
    go.countDown();
    for (Thread thread : threads) thread.join();
    for (int i = 0; i < 100_000; i++) sink = new byte[1000];
    System.out.println("done");
  }
}
