"""From paragraphs to acts, articles and their units, by the conventions of legal drafting."""
