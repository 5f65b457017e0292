from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from kg.errors import UnavailableError
from retrieval.models.embedder import Embedder
from retrieval.models.int8 import uses_int8
from retrieval.models.loading import load
from retrieval.options import EmbeddingOptions

TEXTS = [
    "Арендатор обязан вернуть лодку в течение десяти дней.",
    "Сбор равен 417 рублям.",
    "залог",
    "Судно осматривают в порту, а груз взвешивают на причале. " * 9,
]


@pytest.fixture(scope="module")
def plain_vectors():
    model = load(SentenceTransformer, EmbeddingOptions().model, "cpu")
    return model.encode(TEXTS, normalize_embeddings=True)


def test_in_float32_the_vectors_are_the_library_s(plain_vectors):
    embedder = Embedder(EmbeddingOptions(precision="float32", passage_prefix="Сбор "))

    vectors = [*map(embedder.get_query_embedding, TEXTS), embedder.get_text_embedding(TEXTS[1][5:])]

    np.testing.assert_allclose(vectors, [*plain_vectors, plain_vectors[1]], atol=1e-5)
    assert embedder.model_name != Embedder(EmbeddingOptions()).model_name


def test_the_default_precision_stays_close_to_them(laws, plain_vectors):
    vectors = laws.embedder.get_text_embedding_batch(TEXTS)

    assert (vectors * plain_vectors).sum(axis=1).min() > 0.99


def test_a_vector_depends_on_neither_its_batch_nor_other_threads(laws):
    together = laws.embedder.get_text_embedding_batch(TEXTS)
    with ThreadPoolExecutor(16) as clients:
        alone = list(clients.map(laws.embedder.get_text_embedding, TEXTS * 4))

    np.testing.assert_allclose(alone, together * 4, rtol=0, atol=0 if uses_int8("auto") else 1e-5)


def test_the_reranker_scores_as_the_library_does(laws):
    question = "Чему равен сбор?"
    plain = load(CrossEncoder, laws.settings.retrieval.reranker, "cpu")
    expected = plain.predict([(question, t) for t in TEXTS], activation_fn=torch.nn.Identity())

    scores = laws.reranker.score(question, TEXTS)

    np.testing.assert_allclose(scores, expected, atol=0.6)
    assert np.argmax(scores) == 1


def test_a_model_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(UnavailableError, match=tmp_path.name):
        Embedder(EmbeddingOptions(model=str(tmp_path))).get_query_embedding("закон")
