package hancut.lucene;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.TokenizerFactory;
import org.apache.lucene.util.AttributeFactory;

/**
 * The tokenizers by name, for Solr, {@code CustomAnalyzer} and the like.
 *
 * <p>The arguments are the settings of an {@link Engine}, with commas between the items of a list
 * and semicolons between synonym rules, and {@code folder}, which holds the files and is the
 * working directory by default.
 */
public abstract class HancutTokenizerFactory extends TokenizerFactory {
  private final Engine engine;
  private final Stream stream;

  private HancutTokenizerFactory() {
    throw defaultCtorException();
  }

  private HancutTokenizerFactory(Map<String, String> args, Stream stream) {
    super(args);
    Path folder = Path.of(get(args, "folder", ""));
    Map<String, List<String>> settings = new HashMap<>();
    args.forEach(
        (name, value) -> settings.put(name, splitAt(name.equals("synonyms") ? ';' : ',', value)));
    this.engine = new Engine(folder, settings);
    this.stream = stream;
  }

  @Override
  public Tokenizer create(AttributeFactory factory) {
    return new HancutTokenizer(factory, engine, stream);
  }

  /** Gives {@link Stream#HANCUT}. */
  public static final class Index extends HancutTokenizerFactory {
    public static final String NAME = "hancut";

    /** For the service loader only. */
    public Index() {}

    /** Takes the arguments that the outer class describes. */
    public Index(Map<String, String> args) {
      super(args, Stream.HANCUT);
    }
  }

  /** Gives {@link Stream#HANCUT_SEARCH}. */
  public static final class Search extends HancutTokenizerFactory {
    public static final String NAME = "hancut_search";

    /** For the service loader only. */
    public Search() {}

    /** Takes the arguments that the outer class describes. */
    public Search(Map<String, String> args) {
      super(args, Stream.HANCUT_SEARCH);
    }
  }

  /** Gives {@link Stream#HANCUT_PHRASE}. */
  public static final class Phrase extends HancutTokenizerFactory {
    public static final String NAME = "hancut_phrase";

    /** For the service loader only. */
    public Phrase() {}

    /** Takes the arguments that the outer class describes. */
    public Phrase(Map<String, String> args) {
      super(args, Stream.HANCUT_PHRASE);
    }
  }

  /** Gives {@link Stream#HANCUT_PINYIN}. */
  public static final class Pinyin extends HancutTokenizerFactory {
    public static final String NAME = "hancut_pinyin";

    /** For the service loader only. */
    public Pinyin() {}

    /** Takes the arguments that the outer class describes. */
    public Pinyin(Map<String, String> args) {
      super(args, Stream.HANCUT_PINYIN);
    }
  }

  /** Gives {@link Stream#HANCUT_PINYIN_SEARCH}. */
  public static final class PinyinSearch extends HancutTokenizerFactory {
    public static final String NAME = "hancut_pinyin_search";

    /** For the service loader only. */
    public PinyinSearch() {}

    /** Takes the arguments that the outer class describes. */
    public PinyinSearch(Map<String, String> args) {
      super(args, Stream.HANCUT_PINYIN_SEARCH);
    }
  }

  /** Gives {@link Stream#HANCUT_WORDS}. */
  public static final class Words extends HancutTokenizerFactory {
    public static final String NAME = "hancut_words";

    /** For the service loader only. */
    public Words() {}

    /** Takes the arguments that the outer class describes. */
    public Words(Map<String, String> args) {
      super(args, Stream.HANCUT_WORDS);
    }
  }

  /** Gives {@link Stream#HANCUT_COMPLETION}. */
  public static final class Completion extends HancutTokenizerFactory {
    public static final String NAME = "hancut_completion";

    /** For the service loader only. */
    public Completion() {}

    /** Takes the arguments that the outer class describes. */
    public Completion(Map<String, String> args) {
      super(args, Stream.HANCUT_COMPLETION);
    }
  }

  /** Gives {@link Stream#HANCUT_COMPLETION_SEARCH}. */
  public static final class CompletionSearch extends HancutTokenizerFactory {
    public static final String NAME = "hancut_completion_search";

    /** For the service loader only. */
    public CompletionSearch() {}

    /** Takes the arguments that the outer class describes. */
    public CompletionSearch(Map<String, String> args) {
      super(args, Stream.HANCUT_COMPLETION_SEARCH);
    }
  }
}
