package hancut.lucene;

import java.util.Locale;

/** Which tokens an analyzer or a tokenizer gives. The order is that of the Rust library. */
public enum Stream {
  /** For indexing: each character, each run of letters or digits, their bigrams and the words. */
  HANCUT,
  /** For queries: a position for each clause, with the terms of which any one will do. */
  HANCUT_SEARCH,
  /** For phrase queries: each character, and each run of letters or digits. */
  HANCUT_PHRASE,
  /** For indexing a pinyin field: the readings of each character, and their first letters. */
  HANCUT_PINYIN,
  /** For phrase queries on a pinyin field: a graph of the ways to read what was typed. */
  HANCUT_PINYIN_SEARCH,
  /** The precise cut, one word on each position. */
  HANCUT_WORDS,
  /** For a completion field: the whole text, its pinyin and its initials. */
  HANCUT_COMPLETION,
  /** For a prefix that is to be completed. */
  HANCUT_COMPLETION_SEARCH;

  // The numbers of the streams that have no analyzer.
  static final int FOLDED = 8;
  static final int FLAT_SEARCH = 9;
  static final int SYNONYM_ENTRY = 10;
  static final int PINYIN_PARTS = 11;
  static final int PINYIN_TERM = 12;
  static final int HIGHLIGHTED = 13;

  /** Returns the name in a server's settings, such as {@code hancut_search}. */
  public String settingName() {
    return name().toLowerCase(Locale.ROOT);
  }

  int number() {
    return ordinal();
  }
}
