"""What the project itself wrote: procedures, act names, word lists, weights and a sample act."""
