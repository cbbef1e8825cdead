package hancut.lucene;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Fits {@code hancut_search} to Lucene's synonym filters, wherever one of them follows it.
 *
 * <p>Such a filter takes no stacked tokens, and makes a phrase of the tokens of an entry. So each
 * entry must be spelled out, in the rules and in queries alike. The parser of rules hands over each
 * entry, in any format and after every reload. Chains without such a filter are never affected.
 */
final class SynonymFilters {
  private final Engine engine;
  private final Set<String> entries = new TreeSet<>();

  /** The engine that knows the entries, or null if some have come since. */
  private volatile Engine spelling;

  SynonymFilters(Engine engine) {
    this.engine = engine;
  }

  /** Returns the analysis for one tokenizer, which stays in its chain. */
  Piece.Analysis newSearch() {
    return new Piece.Analysis() {
      private Caller caller = Caller.SYNONYM_PARSER;

      @Override
      public int fill(Piece piece) {
        if (caller == Caller.SYNONYM_PARSER) {
          caller = Caller.find();
        }
        switch (caller) {
          case SYNONYM_PARSER:
            add(new String(piece.text, 0, piece.length));
            return engine.analyze(Stream.SYNONYM_ENTRY, piece);
          case SYNONYM_FILTER:
            Engine known = spelling;
            return (known == null ? open() : known).analyze(Stream.FLAT_SEARCH, piece);
          default:
            return engine.analyze(Stream.HANCUT_SEARCH.number(), piece);
        }
      }
    };
  }

  synchronized void close() {
    if (spelling != null) {
      spelling.close();
      spelling = null;
    }
  }

  private synchronized void add(String entry) {
    if (entries.add(entry)) {
      close();
    }
  }

  private synchronized Engine open() {
    if (spelling == null) {
      spelling = engine.with("synonym_entries", List.copyOf(entries));
    }
    return spelling;
  }
}
