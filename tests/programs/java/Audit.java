import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prices orders. `remember` keeps one in so many, as the argument says, and none for 0. */
public class Audit {
  record Order(String customer, String[] items, long cents) {}

  static final Map<String, List<Order>> HISTORY = new HashMap<>();
  static final Map<String, Long> TOTALS = new HashMap<>();
  static final String[] RECENT = new String[150_000];

  static Order parse(String line) {
    String[] words = line.split(" ");
    return new Order(words[0], words[1].split(","), Long.parseLong(words[2]));
  }

  static void remember(Order order) {
    HISTORY.computeIfAbsent(order.customer(), key -> new ArrayList<>()).add(order);
  }

  public static void main(String[] arguments) {
    int every = Integer.parseInt(arguments[0]);
    for (int i = 0; i < 600_000; i++) {
      String line = "c" + i * 7919L % 4001 + " nut,bolt,i" + i % 89 + " " + i % 997;
      Order order = parse(line);
      if (every > 0 && i % every == 0) remember(order);
      RECENT[i % RECENT.length] = line;
      TOTALS.merge(order.customer(), order.cents(), Long::sum);
    }
    System.out.println(TOTALS.size());
  }
}
