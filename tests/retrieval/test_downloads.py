import shutil
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download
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


def test_a_stopped_download_goes_on_and_shows_how_far_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    name, heard = "sentence-transformers/all-MiniLM-L6-v2", []

    def stop_halfway(step, done=0, total=0):
        if done > total / 2:
            raise KeyboardInterrupt

    def opening(_, **settings):
        return SentenceTransformer(name, cache_folder=str(tmp_path), **settings)

    with pytest.raises(KeyboardInterrupt):
        load(opening, name, "cpu", stop_halfway)
    model = load(opening, name, "cpu", lambda *told: heard.append(told))
    shares = [done / total for step, done, total in heard if "safetensors" in step]
    assert 0.5 <= shares[0] < shares[-1] == 1
    assert model.encode("term").shape == (384,)
    assert sum(file.lstat().st_size > 10**7 for file in tmp_path.rglob("*")) == 1
