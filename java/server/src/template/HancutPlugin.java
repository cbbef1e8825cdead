package hancut.server;

import hancut.lucene.ServerIndexes;
import hancut.lucene.Stream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.$server$.common.settings.Setting;
import org.$server$.common.settings.Settings;
import org.$server$.index.IndexSettings;
import org.$server$.index.analysis.AnalyzerProvider;
import org.$server$.index.analysis.AnalyzerScope;
import org.$server$.index.analysis.NormalizingTokenFilterFactory;
import org.$server$.index.analysis.TokenFilterFactory;
import org.$server$.index.analysis.TokenizerFactory;
import org.$server$.indices.analysis.AnalysisModule.AnalysisProvider;
import org.$server$.plugins.AnalysisPlugin;
import org.$server$.plugins.Plugin;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;

/** Registers the analyzers, tokenizers and filters. The build puts in the name of the server. */
public final class HancutPlugin extends Plugin implements AnalysisPlugin {
  private static final Setting<Settings> REMOTE =
      Setting.groupSetting("hancut.remote.", Setting.Property.NodeScope);
  private static final Setting<Integer> POLL_SECONDS =
      Setting.intSetting("hancut.poll_seconds", 60, 1, Setting.Property.NodeScope);

  private final ServerIndexes indexes;

  /** Takes the folders from here, since the methods that give them differ among releases. */
  public HancutPlugin(Settings node, Path config) {
    List<String> data = node.getAsList("path.data");
    Settings remote = REMOTE.get(node);
    Map<String, String> urls = new TreeMap<>();
    remote.keySet().forEach(key -> urls.put(key, remote.get(key)));
    indexes =
        new ServerIndexes(
            config,
            config.resolve(node.get("path.home")).resolve(data.isEmpty() ? "data" : data.get(0)),
            urls,
            Duration.ofSeconds(POLL_SECONDS.get(node)));
  }

  @Override
  public List<Setting<?>> getSettings() {
    return List.of(REMOTE, POLL_SECONDS);
  }

  /** A URL can hold a password or a token, which the node's APIs must not show. */
  @Override
  public List<String> getSettingsFilter() {
    return List.of(REMOTE.getKey() + "*");
  }

  @Override
  public Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> getAnalyzers() {
    Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> all = new HashMap<>();
    for (Stream stream : Stream.values()) {
      all.put(
          stream.settingName(),
          (index, node, name, settings) ->
              provider(name, indexes.analyzer(index, name, asMap(settings), stream)));
    }
    return all;
  }

  @Override
  public Map<String, AnalysisProvider<TokenizerFactory>> getTokenizers() {
    Map<String, AnalysisProvider<TokenizerFactory>> all = new HashMap<>();
    for (Stream stream : Stream.values()) {
      all.put(
          stream.settingName(),
          (index, node, name, settings) ->
              TokenizerFactory.newFactory(
                  name, indexes.tokenizers(index, name, asMap(settings), stream)));
    }
    return all;
  }

  @Override
  public Map<String, AnalysisProvider<TokenFilterFactory>> getTokenFilters() {
    return Map.of(
        "hancut_fold",
        (index, node, name, settings) -> {
          UnaryOperator<TokenStream> fold = ServerIndexes.fold(name, asMap(settings));
          return filter(name, fold, fold);
        },
        "hancut_pinyin",
        (index, node, name, settings) -> {
          boolean normalizes = isIn(index, "normalizer", name) && !isIn(index, "analyzer", name);
          return filter(
              name,
              ServerIndexes.pinyin(name, asMap(settings), normalizes),
              ServerIndexes.pinyin(name, asMap(settings), true));
        });
  }

  @Override
  public void close() {
    indexes.close();
  }

  private static boolean isIn(IndexSettings index, String kindOfChain, String filter) {
    return index.getSettings().getGroups("index.analysis." + kindOfChain).values().stream()
        .anyMatch(chain -> chain.getAsList("filter").contains(filter));
  }

  private static Map<String, List<String>> asMap(Settings settings) {
    Map<String, List<String>> map = new TreeMap<>();
    for (String key : settings.keySet()) {
      boolean commasSeparate = !key.equals("synonyms");
      map.put(key, settings.getAsList(key, List.of(), commasSeparate));
    }
    return map;
  }

  private static AnalyzerProvider<Analyzer> provider(String name, Analyzer analyzer) {
    return new AnalyzerProvider<>() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public AnalyzerScope scope() {
        return AnalyzerScope.INDEX;
      }

      @Override
      public Analyzer get() {
        return analyzer;
      }
    };
  }

  private static TokenFilterFactory filter(
      String name, UnaryOperator<TokenStream> create, UnaryOperator<TokenStream> normalize) {
    return new NormalizingTokenFilterFactory() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public TokenStream create(TokenStream input) {
        return create.apply(input);
      }

      @Override
      public TokenStream normalize(TokenStream input) {
        return normalize.apply(input);
      }
    };
  }
}
