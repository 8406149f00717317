import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** A shop on Tomcat that keeps the baskets of its last 10,000 visitors. /quit ends it. */
public final class Shop extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final ArrayDeque<HttpSession> VISITORS = new ArrayDeque<>();
  private static final CountDownLatch OPEN = new CountDownLatch(1);

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getRequestURI().equals("/quit")) OPEN.countDown();
    List<String> basket = new ArrayList<>();
    for (int i = 0; i < 30; i++) basket.add(String.format("<li>item %d, %05d</li>", i, i * 7919));
    HttpSession session = request.getSession();
    session.setAttribute("basket", basket);
    synchronized (VISITORS) {
      VISITORS.add(session);
      if (VISITORS.size() > 10_000) VISITORS.poll().invalidate();
    }
    byte[] page = String.join("\n", basket).getBytes("UTF-8");
    response.setContentLength(page.length);
    response.getOutputStream().write(page);
  }

  public static void main(String[] arguments) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir("tomcat");
    tomcat.setPort(arguments.length == 0 ? 0 : Integer.parseInt(arguments[0]));
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "shop", new Shop()).addMapping("/*");
    tomcat.start();
    Files.writeString(Path.of("port"), Integer.toString(tomcat.getConnector().getLocalPort()));
    OPEN.await();
    Thread.sleep(50);
    System.exit(0);
  }
}
