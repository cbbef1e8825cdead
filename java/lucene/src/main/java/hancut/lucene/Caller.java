package hancut.lucene;

/**
 * Who reads a tokenizer, where that needs other tokens than the usual ones.
 *
 * <p>Lucene tells a tokenizer nothing of its chain or its reader, so only the stack can.
 */
enum Caller {
  SYNONYM_PARSER,
  SYNONYM_FILTER,
  PLAIN_HIGHLIGHTER,
  OTHER;

  /** More calls than a chain of filters puts between the tokenizer and its reader. */
  private static final int MAX_FRAMES = 40;

  /** Takes some microseconds. */
  static Caller find() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(MAX_FRAMES)
                    .map(frame -> named(frame.getClassName()))
                    .filter(caller -> caller != OTHER)
                    .findFirst()
                    .orElse(OTHER));
  }

  private static Caller named(String name) {
    if (name.endsWith(".SynonymMap$Parser")) {
      return SYNONYM_PARSER;
    }
    if (name.endsWith("SynonymFilter") || name.endsWith("SynonymGraphFilter")) {
      return SYNONYM_FILTER;
    }
    return name.endsWith(".highlight.Highlighter") ? PLAIN_HIGHLIGHTER : OTHER;
  }
}
