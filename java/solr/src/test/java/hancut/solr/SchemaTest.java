package hancut.solr;

import static org.junit.Assert.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.solr.client.solrj.embedded.EmbeddedSolrServer;
import org.apache.solr.common.SolrInputDocument;
import org.apache.solr.common.params.MapSolrParams;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The field type that the manual gives, in an embedded Solr. */
public class SchemaTest {
  private static final List<String> TEXTS =
      List.of("南京長江大橋通車", "长江上的南京大桥", "博世 家用电烤箱", "計算機课程", "iPhone手机", "蓝瘦香菇");

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void testTheSchemaInTheManual() throws Exception {
    Path home = folder.getRoot().toPath();
    Path config = Files.createDirectories(home.resolve("shop/conf"));
    String manual = Files.readString(Path.of("../../docs/plugin.md"));
    Files.writeString(
        config.resolve("schema.xml"),
        "<schema name='shop' version='1.7'><fieldType name='int' class='solr.IntPointField'/>"
            + "<field name='n' type='int'/><field name='text' type='chinese'/>"
            + manual.split("```xml")[1].split("```")[0]
            + "</schema>");
    Files.writeString(
        config.resolve("solrconfig.xml"),
        "<config><luceneMatchVersion>9.12</luceneMatchVersion>"
            + "<schemaFactory class='ClassicIndexSchemaFactory'/>"
            + "<requestHandler name='/select' class='solr.SearchHandler'/></config>");
    Files.writeString(home.resolve("solr.xml"), "<solr/>");
    Files.writeString(home.resolve("shop/core.properties"), "");
    Files.writeString(home.resolve("brands.dic"), "蓝瘦香菇\n");
    Files.writeString(home.resolve("synonyms.txt"), "电脑, 计算机\n");
    System.setProperty("solr.solr.home", home.toString());

    try (var solr = new EmbeddedSolrServer(home, "shop")) {
      for (String text : TEXTS) {
        solr.add(new SolrInputDocument("n", "" + TEXTS.indexOf(text), "text", text));
      }
      solr.commit();
      Map<String, List<Integer>> expected =
          Map.of(
              "南京大桥", List.of(0, 1),
              "\"南京长江大桥\"", List.of(0),
              "博世电烤箱", List.of(2),
              "电脑课程", List.of(3),
              "\"电脑课程\"", List.of(3),
              "IPHO*", List.of(4),
              "蓝瘦香菇", List.of(5));
      for (String query : expected.keySet()) {
        var request = new MapSolrParams(Map.of("q", query, "df", "text", "q.op", "AND"));
        var hits = solr.query(request).getResults().stream().map(hit -> hit.get("n"));
        assertEquals(query, expected.get(query), hits.sorted().collect(Collectors.toList()));
      }
    }
  }
}
