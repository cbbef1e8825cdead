package hancut.lucene;

import java.util.Locale;

/** Which tokens an analyzer or a tokenizer gives. The order is that of the Rust library. */
public enum Stream {
  /** For indexing: each character, each run of letters or digits, and the words that they form. */
  HANCUT,
  /** For queries: words, without stop words. */
  HANCUT_SEARCH,
  /** For phrase queries: each character, and each run of letters or digits. */
  HANCUT_PHRASE,
  /** For indexing a pinyin field: the readings of each character, and their first letters. */
  HANCUT_PINYIN,
  /** For phrase queries on a pinyin field: a graph of the ways to read what was typed. */
  HANCUT_PINYIN_SEARCH;

  /** The number of the stream that is the whole text, folded. */
  static final int FOLDED = 0;

  /** Returns the name in a server's settings, such as {@code hancut_search}. */
  public String settingName() {
    return name().toLowerCase(Locale.ROOT);
  }

  int number() {
    return ordinal() + 1;
  }
}
