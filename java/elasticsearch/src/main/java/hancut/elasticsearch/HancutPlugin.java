package hancut.elasticsearch;

import hancut.lucene.ServerIndexes;
import hancut.lucene.ServerIndexes.Component;
import hancut.lucene.Stream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.analysis.Analyzer;
import org.elasticsearch.common.settings.Settings;
import org.elasticsearch.index.analysis.AnalyzerProvider;
import org.elasticsearch.index.analysis.AnalyzerScope;
import org.elasticsearch.index.analysis.TokenizerFactory;
import org.elasticsearch.indices.analysis.AnalysisModule.AnalysisProvider;
import org.elasticsearch.plugins.AnalysisPlugin;
import org.elasticsearch.plugins.Plugin;

/** Registers an analyzer and a tokenizer for each of hancut's streams. */
public final class HancutPlugin extends Plugin implements AnalysisPlugin {
  private final ServerIndexes indexes = new ServerIndexes();

  @Override
  public Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> getAnalyzers() {
    Map<String, AnalysisProvider<AnalyzerProvider<? extends Analyzer>>> all = new HashMap<>();
    for (Stream stream : Stream.values()) {
      all.put(
          stream.settingName(),
          (index, node, name, settings) -> {
            var component = new Component(index, node.configDir(), name, asMap(settings));
            return new Provider(name, AnalyzerScope.INDEX, indexes.analyzer(component, stream));
          });
    }
    return all;
  }

  @Override
  public Map<String, AnalysisProvider<TokenizerFactory>> getTokenizers() {
    Map<String, AnalysisProvider<TokenizerFactory>> all = new HashMap<>();
    for (Stream stream : Stream.values()) {
      all.put(
          stream.settingName(),
          (index, node, name, settings) -> {
            var component = new Component(index, node.configDir(), name, asMap(settings));
            Settings analysis = index.getSettings().getByPrefix("index.analysis.");
            return TokenizerFactory.newFactory(
                name, indexes.tokenizers(component, stream, () -> asMap(analysis)));
          });
    }
    return all;
  }

  private static Map<String, List<String>> asMap(Settings settings) {
    Map<String, List<String>> map = new TreeMap<>();
    settings.keySet().forEach(key -> map.put(key, settings.getAsList(key)));
    return map;
  }

  private record Provider(String name, AnalyzerScope scope, Analyzer get)
      implements AnalyzerProvider<Analyzer> {}
}
