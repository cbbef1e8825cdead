import sys
import uuid

import pytest

from list_server import ListServer

if sys.platform == "win32":
    nodes = None
else:
    import nodes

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

    def knows(self, word):
        """Whether the analyzer called `write` has this word."""
        return word in self.terms("write", word)


def pytest_generate_tests(metafunc):
    if "server" in metafunc.fixturenames:
        built = list(nodes.built_plugins()) if nodes else []
        needs = pytest.mark.skip(reason="needs Unix, and the zips of scripts/build-plugins")
        releases = built or [pytest.param(None, marks=needs)]
        metafunc.parametrize("server", releases, indirect=True, scope="package")


@pytest.fixture(scope="package")
def server(request):
    with nodes.server(request.param) as installation:
        yield installation


@pytest.fixture(scope="package")
def lists(tmp_path_factory):
    with ListServer() as plain, ListServer(tmp_path_factory.mktemp("tls")) as untrusted:
        plain.untrusted = untrusted
        yield plain


@pytest.fixture(scope="package")
def first_node(server, lists):
    lists.reset()
    settings = {
        "hancut.poll_seconds": 1,
        "hancut.remote.user_dict.words": f"{lists.url}/words?token=hunter2".replace(
            "//", "//shop:hunter2@"
        ),
        "hancut.remote.stopwords_path.dull": f"{lists.url}/dull",
        "hancut.remote.synonyms_path.same": f"{lists.url}/same",
        "hancut.remote.user_dict.untrusted": f"{lists.untrusted.url}/words",
    }
    with server.node(settings=settings) as running:
        yield running


@pytest.fixture
def node(first_node):
    """The node, with what it logs during a test in the report of a failure."""
    first_node.start()
    before = len(first_node.logged())
    yield first_node
    print(first_node.logged()[before:][-6000:])


@pytest.fixture
def needs(server):
    """Skips a test if this distribution lacks a module."""

    def check(module):
        if not server.has(module):
            pytest.skip(f"this distribution for tests lacks {module}")

    return check


@pytest.fixture
def one_release(server):
    if server.release != "opensearch-3.5.0":
        pytest.skip("this is slow, or has data of one release")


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
