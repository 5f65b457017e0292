"""The embedder and the reranker, and how both run on a CPU."""
