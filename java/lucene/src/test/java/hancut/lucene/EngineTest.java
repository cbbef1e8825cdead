package hancut.lucene;

import static hancut.lucene.StreamsTest.tokens;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.tests.util.LuceneTestCase;
import org.junit.Test;

/** What keeps the JVM safe from the native library. */
public class EngineTest extends LuceneTestCase {
  @Test
  public void testPanicBecomesException() throws IOException {
    var engine = new Engine();
    var panic = expectThrows(RuntimeException.class, () -> engine.analyze(99, new Piece()));
    assertTrue(panic.getMessage(), panic.getMessage().contains("panic"));
    try (Analyzer analyzer = new HancutAnalyzer(engine, Stream.HANCUT_WORDS)) {
      assertEquals(List.of("北京@0[0,2]"), tokens(analyzer, "北京"));
    }
  }

  @Test
  public void testThreadsWhileEngineClosesAndReloads() throws Exception {
    Path folder = createTempDir();
    Path dictionary = Files.writeString(folder.resolve("words.dic"), "山间小筑\n");
    var settings = Map.of("user_dict", List.of("words.dic"));
    var engine = new Engine(folder, settings);
    var pool = Executors.newFixedThreadPool(32);
    try (Analyzer analyzer = new HancutAnalyzer(engine, Stream.HANCUT)) {
      String text = "山间小筑今天开业，欢迎光临。".repeat(10);
      List<String> expected = tokens(analyzer, text);
      assertTrue(expected.contains("山间小筑@0[0,4]"));
      List<Future<List<String>>> results = new ArrayList<>();
      for (int task = 0; task < 3000; task++) {
        results.add(pool.submit(() -> tokens(analyzer, text)));
        if (task % 50 == 0) {
          Files.writeString(dictionary, "别的词\n", StandardOpenOption.APPEND);
          new Engine(folder, settings).close();
          engine.close();
        }
      }
      for (Future<List<String>> result : results) {
        assertEquals(expected, result.get());
      }
    } finally {
      pool.shutdown();
    }
  }
}
