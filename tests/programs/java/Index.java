import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;

/** Indexes the files under a folder of a zip archive with Lucene, a document to a paragraph. */
public final class Index {
  private static final Pattern SPACE = Pattern.compile("\\s+");

  public static void main(String[] arguments) throws IOException {
    IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer());
    config.setMergeScheduler(new SerialMergeScheduler());
    try (Directory index = new NIOFSDirectory(Files.createTempDirectory(Path.of("."), "index"))) {
      try (IndexWriter writer = new IndexWriter(index, config);
          ZipFile archive = new ZipFile(arguments[0])) {
        for (ZipEntry entry : Collections.list(archive.entries())) {
          if (!entry.getName().matches(arguments[1])) continue;
          byte[] text = archive.getInputStream(entry).readAllBytes();
          addParagraphs(writer, entry.getName(), new String(text, StandardCharsets.UTF_8));
        }
        writer.forceMerge(1);
      }
      try (DirectoryReader reader = DirectoryReader.open(index)) {
        System.out.println(
            reader.numDocs() + " documents, " + reader.getSumTotalTermFreq("text") + " words");
      }
    }
  }

  private static void addParagraphs(IndexWriter writer, String path, String text)
      throws IOException {
    int number = 0;
    for (String paragraph : text.split("\n\n")) {
      Document document = new Document();
      document.add(new StringField("path", path, Field.Store.YES));
      document.add(new IntPoint("paragraph", number++));
      document.add(new IntPoint("words", SPACE.split(paragraph).length));
      document.add(new TextField("text", paragraph, Field.Store.YES));
      writer.addDocument(document);
    }
  }
}
