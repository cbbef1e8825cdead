"""Chinese full-text search on tantivy, OpenSearch and SQLite, with highlights.

>>> index = TantivyIndex.create(None, fields=["body"])
>>> index.add([{"id": "1", "body": "南京市长江大桥"}])
>>> index.commit()
>>> index.search("长江大桥")[0].spans["body"]
[(3, 7)]
"""

from ._fields import Between, Field
from ._headings import Heading
from ._highlight import Highlight, highlight
from ._hits import Hit, Hits
from ._index import SearchIndex
from ._weights import Recency
from .opensearch.bulk import RejectedDocumentsError
from .opensearch.index import OpenSearchIndex
from .tantivy.field import TantivyField
from .tantivy.index import TantivyIndex

__all__ = [
    "Between",
    "Field",
    "Heading",
    "Highlight",
    "Hit",
    "Hits",
    "OpenSearchIndex",
    "Recency",
    "RejectedDocumentsError",
    "SearchIndex",
    "TantivyField",
    "TantivyIndex",
    "highlight",
]
