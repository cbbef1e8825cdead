"""Deleting by a filter reaches what has been added but not committed."""

import pytest

import hancut
from hancut.search import TantivyIndex

FIELDS = {"body": "text", "city": "keyword"}


def test_a_filter_deletes_earlier_changes_but_not_later_ones(engine):
    with engine.create([{"id": 1, "city": "南京"}, {"id": 2, "city": "南京"}], FIELDS) as index:
        index.add([{"id": 2, "city": "武汉"}, {"id": 3, "city": "南京"}])
        index.delete(filter={"city": "南京"})
        index.add({"id": 4, "city": "南京"})
    assert list(index.ids()) == ["2", "4"]


@pytest.mark.parametrize("kept", ["city:[a TO c]", 'body:"red app"*'])
def test_a_filter_that_cannot_see_pending_documents_is_refused(kept):
    with TantivyIndex.create(None, FIELDS) as index:
        index.add([{"id": 1, "city": "b", "body": "red apple"}, {"id": 2}])
        with pytest.raises(hancut.QueryError, match="commit before"):
            index.delete(filter=f"* -{kept}")
        index.commit()
        index.delete(filter=f"* -{kept}")
    assert list(index.ids()) == ["1"]
