"""What each publisher adds to the text of a law. Every module only marks or removes blocks."""
