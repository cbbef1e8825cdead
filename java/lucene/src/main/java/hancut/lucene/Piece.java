package hancut.lucene;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** The part of a value that is being analyzed, and its tokens as the Rust library writes them. */
final class Piece {
  /** One of the library's streams. */
  interface Analysis {
    /** Returns 0, or the capacity that the piece needs for its numbers. */
    int fill(Piece piece);
  }

  // The numbers of a token, counted from its first.
  private static final int TERM_START = 0;
  private static final int TERM_END = 1;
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

  /** Few texts have three tokens for each character, so the library is seldom called twice. */
  private static final int NUMBERS_PER_CHAR = 3 * TOKEN_SIZE + 2;

  /** A server has a tokenizer for each thread and field, so the idle ones keep no arrays. */
  private static final ThreadLocal<Piece> SPARE = new ThreadLocal<>();

  char[] text = new char[128];
  int length;
  int done;
  boolean isLast;

  /** The header, the tokens, and then the characters of their terms. */
  int[] numbers = new int[HEADER_SIZE];

  /** Where the piece starts in the value. */
  int start;

  /** Returns an empty piece: this thread's own, unless another stream is using that. */
  static Piece take() {
    Piece piece = SPARE.get();
    if (piece == null) {
      return new Piece();
    }
    SPARE.set(null);
    piece.length = 0;
    piece.start = 0;
    piece.isLast = false;
    Arrays.fill(piece.numbers, 0, HEADER_SIZE, 0);
    return piece;
  }

  /** Lets the next stream have the arrays, unless folding has made them unusually long. */
  void giveBack() {
    if (numbers.length <= NUMBERS_PER_CHAR * MAX_LENGTH) {
      SPARE.set(this);
    }
  }

  /** Moves on to the next piece, which overlaps this one. */
  void advance(Reader input, Analysis analysis) throws IOException {
    int dropped = numbers[NEXT_START];
    done = numbers[NEXT_DONE];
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
    // Servers try each analyzer of each index on an empty value, even where no library loads.
    if (length > 0) {
      analyze(analysis, NUMBERS_PER_CHAR * text.length);
    }
  }

  /** Takes a whole term, however long. */
  void analyzeWhole(char[] term, int termLength, Analysis analysis) {
    text = term;
    length = termLength;
    isLast = true;
    analyze(analysis, 0);
  }

  private void analyze(Analysis analysis, int capacity) {
    int needed = capacity;
    do {
      if (needed > numbers.length) {
        numbers = new int[needed];
      }
      needed = analysis.fill(this);
    } while (needed > 0);
  }

  /** Copies the term of the token at {@code at}, given {@link #end}. */
  void copyTerm(int at, int end, CharTermAttribute term) {
    int from = end + numbers[at + TERM_START];
    int count = numbers[at + TERM_END] - numbers[at + TERM_START];
    char[] buffer = term.resizeBuffer(Math.max(count, 2));
    // Terms of one character and of two alternate too quickly to predict.
    buffer[0] = (char) numbers[from + Math.min(count - 1, 0)];
    buffer[1] = (char) numbers[from + Math.min(count - 1, 1)];
    for (int i = 2; i < count; i++) {
      buffer[i] = (char) numbers[from + i];
    }
    term.setLength(count);
  }

  /** Returns the index in {@link #numbers} after the last token, where the terms start. */
  int end() {
    return HEADER_SIZE + TOKEN_SIZE * numbers[COUNT];
  }

  /** Returns the number of empty positions after the last token. */
  int skipped() {
    return numbers[SKIPPED];
  }
}
