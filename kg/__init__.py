"""The law as data: citations, provisions, and the Neo4j schema, store, server and console."""
