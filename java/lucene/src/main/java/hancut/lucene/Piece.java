package hancut.lucene;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;

/** The part of a value that is being analyzed, and its tokens as the Rust library writes them. */
final class Piece {
  // The numbers of a token, counted from its first.
  static final int TERM_START = 0;
  static final int TERM_END = 1;
  static final int START = 2;
  static final int END = 3;
  static final int INCREMENT = 4;
  static final int LENGTH = 5;
  static final int TYPE = 6;
  static final int TOKEN_SIZE = 7;

  // The numbers before the first token.
  private static final int COUNT = 0;
  private static final int SKIPPED = 1;
  private static final int NEXT_START = 2;
  private static final int NEXT_DONE = 3;
  static final int HEADER_SIZE = 4;

  private static final int MAX_LENGTH = 16_384;

  /** A server has a tokenizer for each thread and field, so an idle one keeps small arrays. */
  private static final int IDLE_LENGTH = 512;

  char[] text = new char[IDLE_LENGTH / 4];
  int length;
  int done;
  boolean isLast;
  int[] tokens;
  char[] terms;

  /** Where the piece starts in the value. */
  int start;

  Piece() {
    makeRoom(text.length);
  }

  /** Gets ready for another value. */
  void clear() {
    length = 0;
    start = 0;
    isLast = false;
    Arrays.fill(tokens, 0, HEADER_SIZE, 0);
  }

  void shrink() {
    if (text.length > IDLE_LENGTH) {
      text = new char[IDLE_LENGTH];
      makeRoom(2 * IDLE_LENGTH);
    }
  }

  /** Moves on to the next piece, which overlaps this one. */
  void advance(Reader input, Engine engine, int stream) throws IOException {
    int dropped = tokens[NEXT_START];
    done = tokens[NEXT_DONE];
    start += dropped;
    length -= dropped;
    System.arraycopy(text, dropped, text, 0, length);
    while (!isLast && length < MAX_LENGTH) {
      if (length == text.length) {
        text = Arrays.copyOf(text, 2 * length);
      }
      int count = input.read(text, length, text.length - length);
      isLast = count < 0;
      length += Math.max(count, 0);
    }
    // Few texts have two tokens for each character, so the library is seldom called twice.
    for (int needed = 2 * length + 1; needed > 0; needed = engine.analyze(stream, this)) {
      if (needed > terms.length) {
        makeRoom(needed);
      }
    }
  }

  /** Returns the index in {@link #tokens} after the last token. */
  int end() {
    return HEADER_SIZE + TOKEN_SIZE * tokens[COUNT];
  }

  /** Returns the number of empty positions after the last token. */
  int skipped() {
    return tokens[SKIPPED];
  }

  private void makeRoom(int capacity) {
    tokens = new int[HEADER_SIZE + TOKEN_SIZE * capacity];
    terms = new char[capacity];
  }
}
