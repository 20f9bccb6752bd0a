import pytest
from spacy.util import load_config

from spacy_admul.training.finish import finish
from spacy_admul.training.project import project_folder


@pytest.mark.parametrize(
    ("config", "shape"), [("paper", {"pair": {"marked": False}}), ("ets", {"projection": 8})]
)
def test_a_run_of_either_papers_config_is_finished(
    train, encoder, metaphors, config, shape, tmp_path
):
    train(encoder, steps=2, **shape).to_disk(tmp_path)
    load_config(project_folder() / "configs" / f"{config}.cfg").to_disk(tmp_path / "config.cfg")
    records = finish(tmp_path, metaphors, int8=False, device="cpu").description.records
    assert records["recipe"]["learn_rate"] == 3e-5
    assert records["dev"]["metaphor"]["positive"] == 3
