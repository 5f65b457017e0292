"""The retrieval modes, each a LlamaIndex retriever."""
