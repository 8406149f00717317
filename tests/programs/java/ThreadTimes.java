// Keeps its collector busy, and then prints each thread's CPU time in nanoseconds, and its name.
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;

public class ThreadTimes {
  public static void main(String[] arguments) {
    Object[] kept = new Object[100_000];
    for (int i = 0; i < 1_000_000; ++i) kept[i % kept.length] = new byte[100];
    for (File task : new File("/proc/self/task").listFiles()) {
      try {
        String time = Files.readString(task.toPath().resolve("schedstat")).split(" ")[0];
        System.out.print(time + " " + Files.readString(task.toPath().resolve("comm")));
      } catch (IOException ended) {
        continue;
      }
    }
    System.gc();  // in its pauses, gcsim reads the same clocks
  }
}
