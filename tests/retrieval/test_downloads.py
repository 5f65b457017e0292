import shutil
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from sentence_transformers import CrossEncoder, SentenceTransformer

from api.settings import Settings
from kg.errors import UnavailableError
from retrieval.models.loading import load

DEFAULTS = Settings()


@pytest.mark.parametrize(
    ("kind", "name"),
    [(SentenceTransformer, DEFAULTS.embedding.model), (CrossEncoder, DEFAULTS.retrieval.reranker)],
)
def test_a_download_cut_off_after_the_weights_is_finished_or_named(kind, name, tmp_path):
    load(kind, name, "cpu")
    whole = Path(hf_hub_download(name, "config.json", local_files_only=True)).parent
    later = shutil.ignore_patterns("*token*", "*.model", "1_Pooling")
    shutil.copytree(
        whole,
        tmp_path / "cut",
        ignore=later,
        copy_function=lambda file, link: Path(link).symlink_to(file),
    )

    def opening(network_gives):
        def open_model(_, local_files_only=False, **settings):
            return kind(str(tmp_path / "cut" if local_files_only else network_gives), **settings)

        return open_model

    tokenizer = load(opening(whole), name, "cpu").tokenizer
    assert tokenizer.unk_token_id not in tokenizer.encode("срок")
    with pytest.raises(UnavailableError, match="доступ к Hugging Face"):
        load(opening(tmp_path / "cut"), name, "cpu")
