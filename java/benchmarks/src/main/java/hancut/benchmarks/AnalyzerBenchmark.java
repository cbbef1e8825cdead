package hancut.benchmarks;

import hancut.lucene.HancutAnalyzer;
import hancut.lucene.Stream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKAnalyzer;
import org.apache.lucene.analysis.cn.smart.SmartChineseAnalyzer;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.wltea.analyzer.lucene.IKAnalyzer;

/** Nanoseconds a character, to analyze values and read each term's bytes as an index does. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(value = 1, jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
public class AnalyzerBenchmark {
  private static final int CHARACTERS = 1_000_000;

  @Param({"hancut", "hancut_words", "hancut_search", "cjk", "smartcn", "ik_smart", "ik_max_word"})
  public String name;

  /** The characters in each value. */
  @Param({"20", "2000"})
  public int length;

  /** A UTF-8 file of at least a million characters. */
  @Param("")
  public String file;

  private Analyzer analyzer;
  private String[] values;

  /** Cuts the file into values. */
  @Setup
  public void load() throws IOException {
    String text = Files.readString(Path.of(file));
    values = new String[CHARACTERS / length];
    for (int i = 0; i < values.length; i++) {
      values[i] = text.substring(i * length, (i + 1) * length);
    }
    analyzer = named(name);
  }

  /** Returns the length of all terms, so that none is optimized away. */
  @Benchmark
  @OperationsPerInvocation(CHARACTERS)
  public long analyze() throws IOException {
    long bytes = 0;
    for (String value : values) {
      try (TokenStream stream = analyzer.tokenStream("text", value)) {
        var term = stream.getAttribute(TermToBytesRefAttribute.class);
        stream.reset();
        while (stream.incrementToken()) {
          bytes += term.getBytesRef().length;
        }
        stream.end();
      }
    }
    return bytes;
  }

  private static Analyzer named(String name) {
    return switch (name) {
      case "cjk" -> new CJKAnalyzer();
      case "smartcn" -> new SmartChineseAnalyzer();
      case "ik_smart" -> new IKAnalyzer(true);
      case "ik_max_word" -> new IKAnalyzer(false);
      default -> new HancutAnalyzer(Stream.valueOf(name.toUpperCase(Locale.ROOT)));
    };
  }
}
