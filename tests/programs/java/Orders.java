import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** A shop in an in-memory H2 database: a seeded mix of orders, payments, queries and deliveries. */
public final class Orders {
  private static final int CUSTOMERS = 20_000;
  private static final int ITEMS = 40_000;

  private final Connection database;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private final Random random = new Random(1);
  private int placed = 0;
  private int delivered = 0;
  private long checksum = 0;

  private Orders(Connection database) {
    this.database = database;
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:h2:mem:shop")) {
      database.setAutoCommit(false);
      Orders shop = new Orders(database);
      shop.populate();
      for (int left = Integer.parseInt(arguments[0]); left > 0; left--) shop.transact();
      System.out.println(shop.placed + " orders, checksum " + shop.checksum);
    }
  }

  private void populate() throws SQLException {
    run("create table customer(id int primary key, name varchar, balance bigint)");
    run("create table item(id int primary key, name varchar, price int, stock int)");
    run("create table orders(id int primary key, customer int, note varchar)");
    run("create table line(orders int, place int, item int, amount int,"
        + " primary key(orders, place))");
    run("create index by_customer on orders(customer)");
    for (int id = 0; id < ITEMS; id++) {
      if (id < CUSTOMERS) run("insert into customer values(?, ?, 0)", id, text(60));
      run("insert into item values(?, ?, ?, 100)", id, text(40), 1 + random.nextInt(500));
      if (id % 100 == 99) database.commit();
    }
  }

  private void transact() throws SQLException {
    int choice = random.nextInt(100);
    int customer = random.nextInt(CUSTOMERS);
    if (choice < 40) {
      placeOrder(customer);
    } else if (choice < 65) {
      run("update customer set balance = balance + ? where id = ?", choice, customer);
    } else if (choice < 80) {
      run("select sum(amount * price) from orders join line on line.orders = orders.id"
          + " join item on item.id = line.item where customer = ?", customer);
    } else if (delivered < placed) {
      run("delete from line where orders = ?", delivered);
      run("delete from orders where id = ?", delivered++);
    }
    database.commit();
  }

  private void placeOrder(int customer) throws SQLException {
    run("insert into orders values(?, ?, ?)", placed, customer, text(30));
    for (int place = 3 + random.nextInt(6); place > 0; place--) {
      int item = random.nextInt(ITEMS);
      int amount = 1 + random.nextInt(9);
      run("select price from item where id = ?", item);
      run("update item set stock = stock - ? where id = ?", amount, item);
      run("insert into line values(?, ?, ?, ?)", placed, place, item, amount);
    }
    placed++;
  }

  private void run(String sql, Object... values) throws SQLException {
    if (!statements.containsKey(sql)) statements.put(sql, database.prepareStatement(sql));
    PreparedStatement statement = statements.get(sql);
    for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
    if (!statement.execute()) return;
    try (ResultSet rows = statement.getResultSet()) {
      while (rows.next()) checksum += rows.getLong(1);
    }
  }

  private String text(int length) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) letters[i] = (char) ('a' + random.nextInt(26));
    return new String(letters);
  }
}
