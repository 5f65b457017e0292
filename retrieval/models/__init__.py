"""The embedder and the reranker, and the encoder that runs both on a CPU."""
