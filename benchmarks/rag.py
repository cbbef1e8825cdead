"""Recall@10 of the RAG retrievers, beside the index that they wrap and LangChain's BM25Retriever.

python benchmarks/rag.py DATA/retrieval/stard
"""

import argparse
from pathlib import Path
from statistics import mean

import jieba
from langchain_community.retrievers import BM25Retriever
from langchain_core.documents import Document
from llama_index.core.schema import TextNode

from hancut.integrations import langchain, llama_index
from hancut.search import TantivyIndex
from search_peers import RetrievalSet

TOP = 10


def rankings(texts):
    """For each retriever, a function from a question to the ids of the best texts."""
    with TantivyIndex.create(None, ["text"]) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
    yield "TantivyIndex", lambda query: [hit.id for hit in index.search(query, TOP)]

    nodes = [TextNode(id_=str(number), text=text) for number, text in enumerate(texts)]
    llama = llama_index.HancutRetriever.from_defaults(nodes, similarity_top_k=TOP)
    yield "HancutRetriever, LlamaIndex", lambda query: [n.node_id for n in llama.retrieve(query)]

    chunks = [Document(text, id=str(number)) for number, text in enumerate(texts)]
    ids = [chunk.id for chunk in chunks]
    retrievers = {
        "HancutRetriever, LangChain": langchain.HancutRetriever.from_documents(chunks, k=TOP)
    }
    for name, cut in ("lcut", jieba.lcut), ("lcut_for_search", jieba.lcut_for_search):
        peer = BM25Retriever.from_texts(texts, ids=ids, preprocess_func=cut, k=TOP)
        retrievers[f"BM25Retriever, jieba.{name}"] = peer
    retrievers["BM25Retriever, by default"] = BM25Retriever.from_texts(texts, ids=ids, k=TOP)
    for name, retriever in retrievers.items():
        yield name, lambda query, retriever=retriever: [d.id for d in retriever.invoke(query)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a set in BEIR's layout")
    folder = parser.parse_args().folder
    sets = RetrievalSet.read_all(folder.parent, "all")
    (data,) = (data for data in sets if data.name == folder.name)
    print(f"{len(data.texts):,} texts, {len(data.queries):,} questions")
    for name, ranking in rankings(data.texts):
        found = (
            len(wanted & set(map(int, ranking(q)))) / len(wanted) for q, wanted in data.queries
        )
        print(f"{name:40}{100 * mean(found):6.2f}")


if __name__ == "__main__":
    main()
