package hancut.lucene;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;

/** A {@link HancutTokenizer}, which needs no filters. */
public class HancutAnalyzer extends Analyzer {
  /** Keeps a phrase from running across the values of a field, as the servers do. */
  private static final int POSITION_GAP = 100;

  private final Engine engine;
  private final Stream stream;

  /** An analyzer with the bundled model and the default stop words. */
  public HancutAnalyzer(Stream stream) {
    this(new Engine(), stream);
  }

  /** An analyzer on an engine, which stays the caller's to close. */
  public HancutAnalyzer(Engine engine, Stream stream) {
    this.engine = engine;
    this.stream = stream;
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    return new TokenStreamComponents(new HancutTokenizer(engine, stream));
  }

  @Override
  public int getPositionIncrementGap(String field) {
    return POSITION_GAP;
  }

  /** Folds the text of a wildcard, fuzzy or range query as the terms in the index were. */
  @Override
  protected TokenStream normalize(String field, TokenStream input) {
    return HancutFilter.fold(input);
  }
}
