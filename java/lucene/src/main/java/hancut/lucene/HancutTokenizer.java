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

  private final Piece.Analysis analysis;
  private Piece piece;
  private int at;
  private int end;
  private int skipped;

  /** A tokenizer with Lucene's usual attributes. */
  public HancutTokenizer(Engine engine, Stream stream) {
    this(DEFAULT_TOKEN_ATTRIBUTE_FACTORY, engine, stream);
  }

  HancutTokenizer(AttributeFactory factory, Engine engine, Stream stream) {
    super(factory);
    analysis = analysisOf(engine, stream);
  }

  private static Piece.Analysis analysisOf(Engine engine, Stream stream) {
    if (stream == Stream.HANCUT_SEARCH) {
      return engine.synonymFilters.newSearch();
    }
    // A tokenizer stays on its thread. Servers highlight on these, and index on others.
    if (stream == Stream.HANCUT && Thread.currentThread().getName().contains("[search")) {
      return piece -> {
        boolean isPlain = Caller.find() == Caller.PLAIN_HIGHLIGHTER;
        return engine.analyze(isPlain ? Stream.HIGHLIGHTED : stream.number(), piece);
      };
    }
    return engine.stream(stream.number());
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
      piece.advance(input, analysis);
      at = Piece.HEADER_SIZE;
      end = piece.end();
    }
    clearAttributes();
    int[] tokens = piece.numbers;
    piece.copyTerm(at, end, term);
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
