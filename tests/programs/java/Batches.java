import java.util.ArrayList;
import java.util.List;

/** Keeps the last few batches of records, and now and then a large buffer that dies at once. */
public final class Batches {
  private static volatile Object sink;

  public static void main(String[] arguments) {
    List<List<long[]>> recent = new ArrayList<>();
    for (int batch = 0; batch < 400; batch++) {
      List<long[]> records = new ArrayList<>();
      for (int i = 0; i < 10_000; i++) {
        sink = new long[i % 16];
        if (i % 4 == 0) records.add(new long[12]);
      }
      recent.add(records);
      if (recent.size() > 50) recent.remove(0);
      if (batch % 10 == 0) sink = new byte[700_000];
    }
    System.out.println(recent.size());
  }
}
