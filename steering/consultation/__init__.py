"""The parts of a consultation: follow-ups, quoting, notices and putting the answer together."""
