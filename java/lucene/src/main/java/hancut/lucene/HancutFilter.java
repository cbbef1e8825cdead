package hancut.lucene;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;

/** Replaces each token with the tokens that the Rust library makes of its term. */
public final class HancutFilter extends TokenFilter {
  private static final Engine DEFAULT = new Engine();

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
  private final PositionIncrementAttribute increment =
      addAttribute(PositionIncrementAttribute.class);

  private final Piece.Analysis analysis;
  private final Piece piece = new Piece();
  private State original;
  private int at;
  private int end;
  private int skipped;
  private int lastStart;

  HancutFilter(TokenStream input, Engine engine, int stream) {
    super(input);
    analysis = engine.stream(stream);
  }

  /** Returns a filter that folds width, case, script and variants, as the analyzers do. */
  public static TokenStream fold(TokenStream input) {
    return new HancutFilter(input, DEFAULT, Stream.FOLDED);
  }

  /** Returns an engine for the parameters of the pinyin filter. */
  static Engine pinyin(Map<String, List<String>> parameters) {
    Map<String, List<String>> settings = new HashMap<>();
    parameters.forEach((name, values) -> settings.put("pinyin." + name, values));
    return new Engine(Path.of(""), settings);
  }

  @Override
  public boolean incrementToken() throws IOException {
    if (at < end) {
      restoreState(original);
      increment.setPositionIncrement(piece.numbers[at + Piece.INCREMENT]);
    } else {
      do {
        if (!input.incrementToken()) {
          return false;
        }
        skipped += increment.getPositionIncrement();
        if (term.length() == 0) {
          increment.setPositionIncrement(skipped);
          skipped = 0;
          return true;
        }
        piece.analyzeWhole(term.buffer(), term.length(), analysis);
        at = Piece.HEADER_SIZE;
        end = piece.end();
      } while (at == end);
      original = end - at > Piece.TOKEN_SIZE ? captureState() : null;
      increment.setPositionIncrement(skipped);
      skipped = 0;
    }
    narrowOffsets();
    piece.copyTerm(at, end, term);
    at += Piece.TOKEN_SIZE;
    return true;
  }

  /** Start offsets may not decrease, which they would after stacked tokens. */
  private void narrowOffsets() {
    int start = offsets.startOffset();
    int stop = offsets.endOffset();
    if (stop - start == piece.length) {
      stop = start + piece.numbers[at + Piece.END];
      start += piece.numbers[at + Piece.START];
    }
    lastStart = Math.max(lastStart, start);
    offsets.setOffset(lastStart, Math.max(lastStart, stop));
  }

  @Override
  public void end() throws IOException {
    super.end();
    increment.setPositionIncrement(increment.getPositionIncrement() + skipped);
  }

  @Override
  public void reset() throws IOException {
    super.reset();
    at = 0;
    end = 0;
    skipped = 0;
    lastStart = 0;
  }
}
