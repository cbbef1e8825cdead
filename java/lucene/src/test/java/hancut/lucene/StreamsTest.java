package hancut.lucene;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.tests.analysis.BaseTokenStreamTestCase;
import org.junit.Test;

/** Lucene's rules for token streams, and the tokens themselves. */
public class StreamsTest extends BaseTokenStreamTestCase {
  private static final Path FIXTURES = Path.of("../../fixtures");
  private static final String HIGH = "𠮷".substring(0, 1);
  private static final String LOW = "𠮷".substring(1);

  /** Each token as {@code term@position[start,end]}. */
  static List<String> tokens(Analyzer analyzer, String text) throws IOException {
    List<String> tokens = new ArrayList<>();
    try (TokenStream stream = analyzer.tokenStream("text", text)) {
      var term = stream.getAttribute(CharTermAttribute.class);
      var span = stream.getAttribute(OffsetAttribute.class);
      var increment = stream.getAttribute(PositionIncrementAttribute.class);
      stream.reset();
      for (int position = -1; stream.incrementToken(); ) {
        position += increment.getPositionIncrement();
        tokens.add(term + "@" + position + "[" + span.startOffset() + "," + span.endOffset() + "]");
      }
      stream.end();
      assertEquals(text.length(), span.endOffset());
    }
    return tokens;
  }

  private static String mixedText(Random random, int parts) {
    String[] choices = {
      "中华人民共和国",
      "颱風",
      "的",
      "哈哈",
      "，",
      "……",
      " ",
      "𠮷",
      "😀",
      "ＧＰＵ",
      "㍿",
      "ß",
      "C++",
      "3.14",
      "xian",
      "a@b.cn",
      Character.toString(0x200B),
      Character.toString(0x301),
      HIGH,
      LOW,
      "\0"
    };
    StringBuilder text = new StringBuilder();
    random.ints(parts, 0, choices.length).forEach(choice -> text.append(choices[choice]));
    return text.toString();
  }

  @Test
  public void testRandomText() throws IOException {
    for (Stream stream : Stream.values()) {
      try (Analyzer analyzer = new HancutAnalyzer(stream)) {
        // Words are stacked on units, so these streams are no graphs.
        checkRandomData(random(), analyzer, 200, 40, false, false);
        for (int parts : new int[] {1, 2, 3, 5, 8, 20, 200, 15_000}) {
          checkAnalysisConsistency(random(), analyzer, true, mixedText(random(), parts), false);
        }
      }
    }
  }

  @Test
  public void testTextThatFoldingLengthens() throws IOException {
    String sign = Character.toString(0xFDFA);
    try (Analyzer analyzer = new HancutAnalyzer(Stream.HANCUT)) {
      int each = tokens(analyzer, sign).size();
      assertTrue(each > 3);
      assertEquals(20_000 * each, tokens(analyzer, (sign + "，").repeat(20_000)).size());
    }
  }

  /** The tests of the Python package check the same file. */
  @Test
  public void testStoredTokens() throws IOException {
    Properties stored = new Properties();
    try (Reader file = Files.newBufferedReader(FIXTURES.resolve("lucene-tokens.properties"))) {
      stored.load(file);
    }
    assertTrue(stored.size() > 20);
    var engine = new Engine(FIXTURES, Map.of("model", List.of("model-v1.hancut")));
    for (Stream stream : List.of(Stream.HANCUT_PHRASE, Stream.HANCUT_WORDS)) {
      try (Analyzer analyzer = new HancutAnalyzer(engine, stream)) {
        for (int number = 0; stored.containsKey(number + ".text"); number++) {
          List<String> tokens = tokens(analyzer, stored.getProperty(number + ".text"));
          assertEquals(stored.get(number + "." + stream.settingName()), String.join(" ", tokens));
        }
      }
    }
  }

  /** The heap is too small to hold the value. */
  @Test
  public void testValueOfHundredMegabytes() throws IOException {
    String paragraph = "南京市长江大桥于1968年通车，𠮷野家的 Wi-Fi 很快。\n";
    int copies = 50_000_000 / paragraph.length();
    Reader value =
        new Reader() {
          private int at;

          @Override
          public int read(char[] buffer, int start, int room) {
            int inside = at % paragraph.length();
            int count = Math.min(room, paragraph.length() - inside);
            paragraph.getChars(inside, inside + count, buffer, start);
            at += count;
            return at > copies * paragraph.length() ? -1 : count;
          }

          @Override
          public void close() {}
        };
    try (Analyzer analyzer = new HancutAnalyzer(Stream.HANCUT)) {
      long[] two = sums(analyzer.tokenStream("text", paragraph.repeat(2)), paragraph.length());
      long[] three = sums(analyzer.tokenStream("text", paragraph.repeat(3)), paragraph.length());
      long[] all = sums(analyzer.tokenStream("text", value), paragraph.length());
      for (int i = 0; i < all.length; i++) {
        assertEquals(two[i] + (copies - 2) * (three[i] - two[i]), all[i]);
      }
    }
  }

  private static long[] sums(TokenStream stream, int period) throws IOException {
    long[] sums = new long[4];
    try (stream) {
      var term = stream.getAttribute(CharTermAttribute.class);
      var span = stream.getAttribute(OffsetAttribute.class);
      var increment = stream.getAttribute(PositionIncrementAttribute.class);
      stream.reset();
      while (stream.incrementToken()) {
        sums[0] += term.charAt(0) + ((long) term.length() << 16);
        sums[1] += span.startOffset() % period;
        sums[2] += span.endOffset() - span.startOffset();
        sums[3] += increment.getPositionIncrement();
      }
      stream.end();
    }
    return sums;
  }

  @Test
  public void testFactoriesByName() throws IOException {
    for (Stream stream : Stream.values()) {
      try (Analyzer named = CustomAnalyzer.builder().withTokenizer(stream.settingName()).build();
          Analyzer plain = new HancutAnalyzer(stream)) {
        assertEquals(tokens(plain, "我的長江大橋 xian"), tokens(named, "我的長江大橋 xian"));
      }
    }
    var builder =
        CustomAnalyzer.builder()
            .addCharFilter("htmlStrip")
            .withTokenizer("hancut_words", "stopwords", "咖啡,茶");
    try (Analyzer analyzer = builder.build()) {
      assertEquals(List.of("牛奶@0[10,12]"), tokens(analyzer, "<p>咖啡&amp;牛奶。</p>"));
    }
  }

  @Test
  public void testFiltersOnRandomText() throws IOException {
    for (String tokenizer : List.of("hancut", "hancut_words", "keyword")) {
      var chain = CustomAnalyzer.builder().withTokenizer(tokenizer).addTokenFilter("hancut_fold");
      try (Analyzer analyzer = chain.addTokenFilter("hancut_pinyin").build()) {
        checkRandomData(random(), analyzer, 200, 40, false, false);
        checkAnalysisConsistency(random(), analyzer, true, mixedText(random(), 200), false);
      }
    }
  }

  @Test
  public void testWildcardTextIsFolded() {
    try (Analyzer analyzer = new HancutAnalyzer(Stream.HANCUT_SEARCH)) {
      assertEquals("台风 gp", analyzer.normalize("text", "颱風 ＧP").utf8ToString());
      assertEquals("", analyzer.normalize("text", "").utf8ToString());
    }
  }
}
