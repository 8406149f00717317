import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Leaves its streams for the collector to close. Each is in use for a while first. */
public final class OpenStreams {
  private static volatile Object sink;

  public static void main(String[] arguments) throws IOException {
    InputStream[] recent = new InputStream[64];
    for (int i = 0; i < 20_000; i++) {
      recent[i % recent.length] = new FileInputStream("/dev/null");
      for (int j = 0; j < 50; j++) sink = new byte[1000];
    }
    System.out.println("ok");
  }
}
