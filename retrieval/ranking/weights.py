"""What each sign of relevance adds to a provision's score in `full`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Fitted by softmax regression, then rounded and adjusted on short everyday questions.

    A difference of 1 in the sum makes one candidate e times as likely to be the answer.
    """

    cosine: float = 6.5
    # The best cosine anywhere in its article, the heading included.
    article_cosine: float = 4.5
    bm25: float = 4.5
    terms: float = 1.5
    heading: float = 2.5
    pairs: float = 2.0
    forms: float = 3.0
    article_terms: float = 2.5
    # Acts state the general rule first and the special cases later.
    earliness: float = 1.5
    # It gives a period or an amount, and the question asks for one.
    figure: float = 1.5
    # The procedural codes word their rules alike, and only the question's subject tells them apart.
    subject: float = 3.0
    named_act: float = 5.0
    cited: float = 10.0
    reranker: float = 0.55
    lexicon: bool = True
    # These two cost more time than they gain; they are here for the benchmark to measure.
    triplets: float = 0.0
    pagerank: float = 0.0
