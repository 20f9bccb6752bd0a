import json

import pytest

from spacy_admul.evaluation.agreement import coder_report, format_coder_report

WORDS = ["w", "x", "y", "z"]


def sheet(path, columns, sentences):
    """Each sentence is (id, party, a string of labels for each coder), with "." for a blank."""
    lines = [f"sentence_no,word_no,word,context,id,party,{columns}"]
    for number, (doc, party, *coders) in enumerate(sentences, 1):
        for i, word in enumerate(WORDS):
            labels = ",".join(labels[i].strip(".") for labels in coders)
            lines.append(f"{number},{i + 1},{word},w x y z .,{doc},{party},{labels}")
    path.write_text("\n".join(lines))
    return path


def mark_first_word(sentences):
    return [[word == "w" for word in sentence.words] for sentence in sentences]


def test_kappa_and_rates(tmp_path):
    sentences = [("1", "red", "1100", "1000"), ("2", "blue", "100.", "10..")]
    path = sheet(tmp_path / "s.csv", "label_a,label_b", sentences)
    report = coder_report([path], ["party"], mark_first_word)
    coders, a_model, b_model = report["agreement"]
    # Six shared words: agreement is 5/6, and 1/2 by chance.
    assert coders == {
        "between": ["label_a", "label_b"],
        "n_words": 6,
        "observed": pytest.approx(5 / 6),
        "kappa": pytest.approx(2 / 3),
    }
    assert (a_model["n_words"], b_model["kappa"], report["n_tied"]) == (7, 1.0, 1)
    assert [
        (row["group"], row["n_words"], row["coders"]["per_1000"], row["model"]["per_1000"])
        for row in report["rates"]
    ] == [
        ({}, 7, 357.14, 285.71),
        ({"party": "blue"}, 3, 333.33, 333.33),
        ({"party": "red"}, 4, 375.0, 250.0),
    ]
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    text = " ".join(format_coder_report(report).split())
    assert "label_a / label_b 6 83.3% 0.67" in text
    assert "red 1 4 375.0 250.0" in text


def test_a_folder_of_copies_with_undefined_kappa_and_intervals(tmp_path):
    for name, labels in [("a", ".00."), ("b", ".00."), ("c", "0...")]:
        sheet(tmp_path / f"{name}.csv", "label", [(n, "red", labels) for n in range(5)])
    report = coder_report([tmp_path], [], mark_first_word)
    # Coder c shares no word with the others.
    assert [pair["kappa"] for pair in report["agreement"]] == [None, None, None, 0.0]
    text = format_coder_report(report)
    assert "undefined" in text
    assert "333.3 (333.3-333.3)" in text


def test_agreement_on_vividness_and_domains(tmp_path):
    columns = "label_a,label_b,vivid_a,vivid_b,metaphor_domain_a,metaphor_domain_b"
    sentences = [("1", "red", "1110", "1110", "110.", "100.", "ABC.", "abb.")]
    report = coder_report([sheet(tmp_path / "s.csv", columns, sentences)], [], mark_first_word)
    # The literal word isn't vivid for either. Chance agreement is 1/2, and 1/3 for domains.
    assert [(x["output"], x["n_words"], x["kappa"]) for x in report["output_agreement"]] == [
        ("vividness", 4, pytest.approx(0.5)),
        ("domain", 3, pytest.approx(0.5)),
    ]
    assert "label_a / label_b: domain 3 66.7% 0.50" in " ".join(format_coder_report(report).split())


def test_labels_that_are_all_the_models_are_pointed_out(tmp_path):
    sentences = [(n, "red", "1000", "1100") for n in range(20)]
    path = sheet(tmp_path / "s.csv", "label_a,label_b", sentences)
    text = format_coder_report(coder_report([path], [], mark_first_word))
    assert "label_a has the model's label" in text and "label_b has" not in text
