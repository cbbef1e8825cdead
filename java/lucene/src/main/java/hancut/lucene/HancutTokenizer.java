package hancut.lucene;

import java.io.IOException;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionLengthAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.apache.lucene.util.AttributeFactory;

/** Gives one of hancut's streams. Terms are folded: lower case, half width and Simplified. */
public final class HancutTokenizer extends Tokenizer {
  private static final String[] TYPES = {"word", "unit", "pinyin"};

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
  private final PositionIncrementAttribute increment =
      addAttribute(PositionIncrementAttribute.class);
  private final PositionLengthAttribute length = addAttribute(PositionLengthAttribute.class);
  private final TypeAttribute type = addAttribute(TypeAttribute.class);

  private final Engine engine;
  private final int stream;
  private Piece piece;
  private int at;
  private int end;
  private int skipped;

  /** A tokenizer with Lucene's usual attributes. */
  public HancutTokenizer(Engine engine, Stream stream) {
    this(DEFAULT_TOKEN_ATTRIBUTE_FACTORY, engine, stream.number());
  }

  HancutTokenizer(AttributeFactory factory, Engine engine, int stream) {
    super(factory);
    this.engine = engine;
    this.stream = stream;
  }

  @Override
  public boolean incrementToken() throws IOException {
    while (at == end) {
      if (piece == null) {
        piece = Piece.take();
      } else if (piece.isLast) {
        return false;
      }
      skipped += piece.skipped();
      piece.advance(input, engine, stream);
      at = Piece.HEADER_SIZE;
      end = piece.end();
    }
    clearAttributes();
    int[] tokens = piece.numbers;
    int termStart = tokens[at + Piece.TERM_START];
    copyTerm(end + termStart, tokens[at + Piece.TERM_END] - termStart);
    offsets.setOffset(
        correctOffset(piece.start + tokens[at + Piece.START]),
        correctOffset(piece.start + tokens[at + Piece.END]));
    increment.setPositionIncrement(skipped + tokens[at + Piece.INCREMENT]);
    length.setPositionLength(tokens[at + Piece.LENGTH]);
    type.setType(TYPES[tokens[at + Piece.TYPE]]);
    skipped = 0;
    at += Piece.TOKEN_SIZE;
    return true;
  }

  private void copyTerm(int from, int count) {
    int[] numbers = piece.numbers;
    char[] buffer = term.resizeBuffer(Math.max(count, 2));
    // Terms of one character and of two alternate too quickly to predict.
    buffer[0] = (char) numbers[from + Math.min(count - 1, 0)];
    buffer[1] = (char) numbers[from + Math.min(count - 1, 1)];
    for (int i = 2; i < count; i++) {
      buffer[i] = (char) numbers[from + i];
    }
    term.setLength(count);
  }

  @Override
  public void reset() throws IOException {
    super.reset();
    engine.refreshIfDue();
  }

  @Override
  public void end() throws IOException {
    super.end();
    if (piece != null) {
      int last = correctOffset(piece.start + piece.length);
      offsets.setOffset(last, last);
      increment.setPositionIncrement(skipped + piece.skipped());
    }
  }

  @Override
  public void close() throws IOException {
    super.close();
    if (piece != null) {
      piece.giveBack();
      piece = null;
    }
    at = 0;
    end = 0;
    skipped = 0;
  }
}
