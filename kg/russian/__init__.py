"""Russian text: words, numbers, periods, sums and clauses."""
