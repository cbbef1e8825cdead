package hancut.lucene;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Fits {@code hancut_search} to Lucene's synonym filters, wherever one of them follows it.
 *
 * <p>Such a filter takes no stacked tokens, and makes a phrase of the tokens of an entry. So each
 * entry must be spelled out, in the rules and in queries alike. Lucene tells a tokenizer nothing of
 * its chain, but the caller shows it: the parser of rules hands over each entry, in any format and
 * after every reload. Chains without such a filter are thus never affected.
 */
final class SynonymFilters {
  /** More calls than a chain of filters puts between the tokenizer and its consumer. */
  private static final int MAX_FRAMES = 40;

  private enum Caller {
    PARSER,
    FILTER,
    OTHER
  }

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
      private Caller caller = Caller.PARSER;

      @Override
      public int fill(Piece piece) {
        if (caller == Caller.PARSER) {
          caller = findCaller();
        }
        switch (caller) {
          case PARSER:
            add(new String(piece.text, 0, piece.length));
            return engine.analyze(Stream.SYNONYM_ENTRY, piece);
          case FILTER:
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

  private static Caller findCaller() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(MAX_FRAMES)
                    .map(frame -> callerNamed(frame.getClassName()))
                    .filter(caller -> caller != Caller.OTHER)
                    .findFirst()
                    .orElse(Caller.OTHER));
  }

  private static Caller callerNamed(String name) {
    if (name.endsWith(".SynonymMap$Parser")) {
      return Caller.PARSER;
    }
    boolean isFilter = name.endsWith("SynonymFilter") || name.endsWith("SynonymGraphFilter");
    return isFilter ? Caller.FILTER : Caller.OTHER;
  }
}
