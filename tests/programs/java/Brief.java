// Allocates enough for a collector's settings to matter, and ends at once.
public class Brief {
  public static void main(String[] arguments) {
    Object[] kept = new Object[2000];
    for (int i = 0; i < 40_000; ++i) kept[i % kept.length] = new byte[1000];
  }
}
