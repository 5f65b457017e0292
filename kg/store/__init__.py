"""The graph in Neo4j: reading it, searching it and changing it."""
