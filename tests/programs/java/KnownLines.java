import java.util.Arrays;

/** Each marked line allocates so many bytes a round, and a "kept" object is always promoted. */
public class KnownLines {
  static final int RING = 200_000;
  static final Object[] FIRST = new Object[RING];
  static final Object[] SECOND = new Object[RING];
  static final Object[] THIRD = new Object[RING];
  static final long[] MODEL = new long[4];
  static volatile Object brief;

  public static void main(String[] arguments) {
    for (int i = 0; i < 3_000_000; i++) {
      brief = new long[10]; // 96 dropped
      FIRST[i % RING] = new long[2]; // 32 kept
      SECOND[i % RING] = new long[2]; // 32 kept
      THIRD[i % RING] = Arrays.copyOf(MODEL, 6); // 64 kept
      brief = new long[2]; // 32 dropped
      if (i % 100 == 0) brief = new long[598]; // 48 dropped
    }
  }
}
