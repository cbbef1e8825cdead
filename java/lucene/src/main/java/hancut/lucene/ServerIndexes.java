package hancut.lucene;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.Tokenizer;

/**
 * What the plugins for OpenSearch and Elasticsearch have in common.
 *
 * <p>A server closes the analyzers of an index, but not its tokenizers. It also makes each of
 * hancut's analyzers for every index, so closing one of them closes all the engines of its index.
 */
public final class ServerIndexes {
  /** Settings that the servers add or read themselves. */
  private static final Set<String> RESERVED = Set.of("type", "version", "order");

  private static final Set<String> SYNONYM_FILTERS = Set.of("synonym", "synonym_graph");

  /** Weak, because {@code _analyze} and a failed creation close nothing. */
  private final Map<Object, Set<Engine>> engines = new WeakHashMap<>();

  /**
   * An analyzer or a tokenizer in the settings of an index.
   *
   * @param index any object that stands for the index
   * @param folder the server's config folder
   * @param name what the settings call the component
   * @param settings its own settings
   */
  public record Component(
      Object index, Path folder, String name, Map<String, List<String>> settings) {}

  /** Returns the analyzer for a component. */
  public Analyzer analyzer(Component component, Stream stream) {
    Object index = component.index();
    return new HancutAnalyzer(open(component, Map.of()), stream) {
      @Override
      public void close() {
        super.close();
        closeAll(index);
      }
    };
  }

  /**
   * Returns what makes the tokenizers for a component.
   *
   * @param analysis the settings under {@code index.analysis.}
   */
  public Supplier<Tokenizer> tokenizers(
      Component component, Stream stream, Supplier<Map<String, List<String>>> analysis) {
    boolean givesWords = stream == Stream.HANCUT_SEARCH;
    Engine engine =
        open(component, givesWords ? synonymsAfter(component.name(), analysis.get()) : Map.of());
    return () -> new HancutTokenizer(engine, stream);
  }

  /** The rules of the synonym filters that follow a tokenizer, whose entries it must spell out. */
  private static Map<String, List<String>> synonymsAfter(
      String tokenizer, Map<String, List<String>> analysis) {
    List<String> rules = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    analysis.forEach(
        (key, value) -> {
          if (!key.matches("analyzer\\..+\\.tokenizer") || !value.equals(List.of(tokenizer))) {
            return;
          }
          String filters = key.replaceFirst("tokenizer$", "filter");
          for (String name : analysis.getOrDefault(filters, List.of())) {
            String filter = "filter." + name + ".";
            List<String> type = analysis.getOrDefault(filter + "type", List.of());
            if (!Collections.disjoint(type, SYNONYM_FILTERS)) {
              rules.addAll(analysis.getOrDefault(filter + "synonyms", List.of()));
              paths.addAll(analysis.getOrDefault(filter + "synonyms_path", List.of()));
            }
          }
        });
    boolean isNone = rules.isEmpty() && paths.isEmpty();
    return isNone ? Map.of() : Map.of("synonym_filter_rules", rules, "synonym_filter_path", paths);
  }

  private Engine open(Component component, Map<String, List<String>> more) {
    Map<String, List<String>> settings = new HashMap<>(more);
    settings.putAll(component.settings());
    settings.keySet().removeIf(name -> RESERVED.contains(name) || name.startsWith("index."));
    Engine engine;
    try {
      engine = new Engine(component.folder(), settings);
    } catch (IllegalArgumentException fault) {
      throw new IllegalArgumentException("[" + component.name() + "] " + fault.getMessage());
    }
    synchronized (engines) {
      engines
          .computeIfAbsent(component.index(), key -> Collections.newSetFromMap(new WeakHashMap<>()))
          .add(engine);
    }
    return engine;
  }

  private void closeAll(Object index) {
    synchronized (engines) {
      engines.getOrDefault(index, Set.of()).forEach(Engine::close);
      engines.remove(index);
    }
  }
}
