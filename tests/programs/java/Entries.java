import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Reads from an archive and closes no stream, so that cleaners hand the inflaters back. */
public class Entries {
  static volatile Object kept;

  public static void main(String[] arguments) throws IOException {
    byte[] text = new byte[30_000];
    new SplittableRandom(1).nextBytes(text);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Path.of("a.zip")))) {
      out.putNextEntry(new ZipEntry("text"));
      out.write(text);
    }
    long total = 0;
    try (ZipFile archive = new ZipFile("a.zip")) {
      for (int i = 0; i < 2000; i++) {
        total += archive.getInputStream(archive.getEntry("text")).readAllBytes().length;
        for (int j = 0; j < 400; j++) kept = new byte[1000];
      }
    }
    System.out.println(total);
  }
}
