"""Retrievers for RAG frameworks. Each module needs its framework, which an extra installs."""
