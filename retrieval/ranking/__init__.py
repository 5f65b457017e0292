"""Which of the provisions found answers the question, and how likely that is."""
