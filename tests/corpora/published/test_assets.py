import hashlib

import pytest
import srsly

from spacy_admul.corpora.published.assets import fetch_assets
from spacy_admul.errors import AdmulError


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    monkeypatch.delenv("ADMUL_ASSETS", raising=False)
    source = tmp_path / "upstream.csv"
    source.write_bytes(b"right")
    checksum = hashlib.md5(b"right").hexdigest()
    asset = {"dest": "assets/set/a.csv", "checksum": checksum, "url": source.as_uri()}
    srsly.write_yaml(tmp_path / "project.yml", {"assets": [asset]})
    return source


def test_a_corrupt_file_is_replaced_and_a_good_one_kept(upstream, tmp_path):
    target = tmp_path / "assets" / "set" / "a.csv"
    fetch_assets(tmp_path, ["set"])
    target.write_bytes(b"corrupt")
    fetch_assets(tmp_path, ["set"])
    upstream.unlink()
    fetch_assets(tmp_path, ["set"])
    assert target.read_bytes() == b"right"


def test_a_wrong_checksum_or_failed_download_names_the_file(upstream, tmp_path):
    upstream.write_bytes(b"wrong")
    with pytest.raises(AdmulError, match=r"a\.csv: its checksum"):
        fetch_assets(tmp_path, None)
    upstream.unlink()
    with pytest.raises(AdmulError, match=r"fetch set.a\.csv"):
        fetch_assets(tmp_path, None)
    assert not list((tmp_path / "assets" / "set").iterdir())
