"""The triplet graph: entities, definitions, and who must, may or may not do what."""
