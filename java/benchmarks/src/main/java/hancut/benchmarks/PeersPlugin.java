package hancut.benchmarks;

import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.cn.smart.SmartChineseAnalyzer;
import org.opensearch.index.analysis.PreBuiltAnalyzerProviderFactory;
import org.opensearch.indices.analysis.PreBuiltCacheFactory.CachingStrategy;
import org.opensearch.plugins.AnalysisPlugin;
import org.opensearch.plugins.Plugin;
import org.wltea.analyzer.lucene.IKAnalyzer;

/** Puts smartcn and IK into OpenSearch, since Maven Central has the plugin of neither. */
public final class PeersPlugin extends Plugin implements AnalysisPlugin {
  @Override
  public List<PreBuiltAnalyzerProviderFactory> getPreBuiltAnalyzerProviderFactories() {
    return List.of(
        named("smartcn", SmartChineseAnalyzer::new),
        named("ik_smart", () -> new IKAnalyzer(true)),
        named("ik_max_word", () -> new IKAnalyzer(false)));
  }

  private static PreBuiltAnalyzerProviderFactory named(String name, Supplier<Analyzer> make) {
    return new PreBuiltAnalyzerProviderFactory(name, CachingStrategy.ONE, make);
  }
}
