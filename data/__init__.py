"""What the project itself wrote: procedures, act names, a lexicon and a sample act."""
