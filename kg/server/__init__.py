"""The built-in Neo4j: its pinned jars, its configuration and its process."""
