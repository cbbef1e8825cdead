import uuid

import pytest

FIELD = {
    "type": "text",
    "analyzer": "hancut",
    "search_analyzer": "hancut_search",
    "search_quote_analyzer": "hancut_phrase",
}


class Index:
    """An index with the field `text`, whose documents are numbered from 0."""

    def __init__(self, node, texts=(), field=None, analysis=None, **settings):
        self.node, self.name = node, uuid.uuid4().hex
        settings = {"number_of_replicas": 0, "analysis": analysis or {}} | settings
        mappings = {"properties": {"text": FIELD | (field or {})}}
        node("PUT", self.name, {"settings": settings, "mappings": mappings})
        node.add(self.name, ({"text": text} for text in texts))

    def hits(self, query, **body):
        body = {"query": query, "size": 1000, "_source": False} | body
        return self.node("POST", f"{self.name}/_search", body)["hits"]["hits"]

    def find(self, kind, text, **options):
        hits = self.hits({kind: {"text": {"query": text} | options}})
        return sorted(int(hit["_id"]) for hit in hits)

    def marked(self, query, highlighter="unified", field="text"):
        """The values of each hit with their matches in brackets, those that touch joined."""
        options = {"type": highlighter, "number_of_fragments": 0}
        highlight = {"fields": {field: options}, "pre_tags": ["["], "post_tags": ["]"]}
        hits = self.hits(query, highlight=highlight)
        return [value.replace("][", "") for hit in hits for value in hit["highlight"][field]]

    def terms(self, analyzer, text):
        answer = self.node("POST", f"{self.name}/_analyze", {"analyzer": analyzer, "text": text})
        return [token["token"] for token in answer["tokens"]]


@pytest.fixture(scope="package", params=["opensearch", "elasticsearch"])
def server(request):
    nodes = pytest.importorskip("nodes", reason="the servers are run on Unix only")
    if not nodes.built_plugin(request.param):
        pytest.skip("needs the plugins, which scripts/build-plugins builds")
    with nodes.server(request.param) as installation:
        yield installation


@pytest.fixture(scope="package")
def node(server):
    with server.node() as running:
        yield running


@pytest.fixture
def opensearch_only(server):
    if server.name != "opensearch":
        pytest.skip("Elasticsearch's distribution for tests lacks the modules that this needs")


@pytest.fixture
def index(node):
    """Makes indexes, which are deleted after the test."""
    made = []

    def make(*arguments, **options):
        made.append(Index(node, *arguments, **options))
        return made[-1]

    yield make
    for each in made:
        node("DELETE", each.name)
