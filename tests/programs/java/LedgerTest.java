import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** A unit test that books entries. With the property "leak" it also keeps some of them. */
public class LedgerTest {
  static final boolean LEAKS = Boolean.getBoolean("leak");
  static final List<long[]> AUDIT = new ArrayList<>();

  @Test
  public void balances() {
    Map<Integer, String> latest = new HashMap<>();
    for (int i = 0; i < 2_000_000; i++) {
      latest.put(i % 20_000, "entry " + i);
      if (LEAKS && i % 4 == 0) {
        AUDIT.add(new long[] {i, i, i, i}); // the leak
      }
    }
    assertEquals(20_000, latest.size());
  }
}
