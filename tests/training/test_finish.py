from dataclasses import replace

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


def test_the_threshold_is_half_the_f1_and_not_at_a_chance_peak(train, encoder, metaphors, tmp_path):
    train(encoder).to_disk(tmp_path)
    load_config(project_folder() / "configs" / "admul.cfg").to_disk(tmp_path / "config.cfg")
    # Half of the metaphors are called literal, so that precision can't pass a half.
    denied = [replace(sentence, labels=[0] * len(sentence.words)) for sentence in metaphors]
    description = finish(tmp_path, (metaphors + denied) * 20, int8=False, device="cpu").description
    assert description.records["dev"]["metaphor"]["f1"] == pytest.approx(2 / 3)
    assert description.learned["metaphor"].threshold == 0.33
