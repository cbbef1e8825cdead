package hancut.lucene;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.TokenFilterFactory;
import org.apache.lucene.analysis.TokenStream;

/** The token filters by name, for Solr, {@code CustomAnalyzer} and the like. */
public final class HancutFilterFactory {
  private HancutFilterFactory() {}

  /** Folds each term, and the text of wildcard and fuzzy queries. */
  public static final class Fold extends TokenFilterFactory {
    public static final String NAME = "hancut_fold";

    /** For the service loader only. */
    public Fold() {
      throw defaultCtorException();
    }

    /** Takes no arguments. */
    public Fold(Map<String, String> args) {
      super(args);
      if (!args.isEmpty()) {
        throw new IllegalArgumentException(NAME + " takes no settings: " + args.keySet());
      }
    }

    @Override
    public TokenStream create(TokenStream input) {
      return HancutFilter.fold(input);
    }

    @Override
    public TokenStream normalize(TokenStream input) {
      return create(input);
    }
  }

  /** Spells each term in pinyin. */
  public static final class Pinyin extends TokenFilterFactory {
    public static final String NAME = "hancut_pinyin";

    private final Engine engine;

    /** For the service loader only. */
    public Pinyin() {
      throw defaultCtorException();
    }

    /** Takes the parameters of the pinyin filter. */
    public Pinyin(Map<String, String> args) {
      super(args);
      Map<String, List<String>> parameters = new HashMap<>();
      args.forEach((name, value) -> parameters.put(name, List.of(value)));
      engine = HancutFilter.pinyin(parameters);
    }

    @Override
    public TokenStream create(TokenStream input) {
      return new HancutFilter(input, engine, Stream.PINYIN_PARTS);
    }

    @Override
    public TokenStream normalize(TokenStream input) {
      return new HancutFilter(input, engine, Stream.PINYIN_TERM);
    }
  }
}
