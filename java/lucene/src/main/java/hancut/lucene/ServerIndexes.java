package hancut.lucene;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;

/**
 * The part of the plugin that needs no class of the server.
 *
 * <p>A server closes the analyzers of an index, but not its tokenizers. It also makes each of
 * hancut's analyzers for every index, so closing one of them closes all the engines of its index.
 */
public final class ServerIndexes implements AutoCloseable {
  /** Settings that the servers add or read themselves. */
  private static final Set<String> RESERVED = Set.of("type", "version", "order");

  /** How {@code _analyze} names the components that a request defines. It never closes them. */
  private static final String OF_REQUEST = "__anonymous__";

  private static final int MAX_OF_REQUESTS = 2;

  private final Path config;
  private final Path store;
  private final RemoteLists remoteLists;

  /** Weak, because a failed creation closes nothing. */
  private final Map<Object, Set<Engine>> engines = new WeakHashMap<>();

  private final Deque<Engine> ofRequests = new ArrayDeque<>();

  /**
   * Starts to poll the node's remote lists.
   *
   * @param data the node's data folder, where the last good copies of lists are kept
   * @param urls the URL of each remote list, by {@code SETTING.NAME}
   */
  public ServerIndexes(Path config, Path data, Map<String, String> urls, Duration interval) {
    this.config = config;
    store = data.resolve("hancut");
    remoteLists = new RemoteLists(store.resolve("remote"), urls, interval);
  }

  /** Returns an analyzer for {@code index}, which is any object that stands for one. */
  public Analyzer analyzer(
      Object index, String name, Map<String, List<String>> settings, Stream stream) {
    return new HancutAnalyzer(open(index, name, settings), stream) {
      @Override
      public void close() {
        super.close();
        closeAll(index);
      }
    };
  }

  /** Returns what makes the tokenizers of one name in an index. */
  public Supplier<Tokenizer> tokenizers(
      Object index, String name, Map<String, List<String>> settings, Stream stream) {
    Engine engine = open(index, name, settings);
    return () -> new HancutTokenizer(engine, stream);
  }

  /** Returns what makes the filter {@code hancut_fold}. */
  public static UnaryOperator<TokenStream> fold(String name, Map<String, List<String>> settings) {
    Set<String> unknown = own(settings).keySet();
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException("[" + name + "] it takes no settings, but has " + unknown);
    }
    return HancutFilter::fold;
  }

  /** Returns what makes the filter {@code hancut_pinyin}. A normalizer needs one term from it. */
  public static UnaryOperator<TokenStream> pinyin(
      String name, Map<String, List<String>> settings, boolean givesOneTerm) {
    Engine engine = named(name, () -> HancutFilter.pinyin(own(settings)));
    int stream = givesOneTerm ? Stream.PINYIN_TERM : Stream.PINYIN_PARTS;
    return input -> new HancutFilter(input, engine, stream);
  }

  @Override
  public void close() {
    remoteLists.close();
  }

  private Engine open(Object index, String name, Map<String, List<String>> settings) {
    Engine engine =
        named(
            name,
            () -> {
              remoteLists.require(settings);
              return new Engine(config, store, own(settings));
            });
    synchronized (engines) {
      if (name.startsWith(OF_REQUEST)) {
        ofRequests.add(engine);
        if (ofRequests.size() > MAX_OF_REQUESTS) {
          ofRequests.remove().close();
        }
      } else {
        engines
            .computeIfAbsent(index, key -> Collections.newSetFromMap(new WeakHashMap<>()))
            .add(engine);
      }
    }
    return engine;
  }

  private void closeAll(Object index) {
    synchronized (engines) {
      engines.getOrDefault(index, Set.of()).forEach(Engine::close);
      engines.remove(index);
    }
  }

  private static Map<String, List<String>> own(Map<String, List<String>> settings) {
    Map<String, List<String>> own = new HashMap<>(settings);
    own.keySet().removeIf(name -> RESERVED.contains(name) || name.startsWith("index."));
    return own;
  }

  private static Engine named(String name, Supplier<Engine> open) {
    try {
      return open.get();
    } catch (IllegalArgumentException fault) {
      throw new IllegalArgumentException("[" + name + "] " + fault.getMessage());
    }
  }
}
