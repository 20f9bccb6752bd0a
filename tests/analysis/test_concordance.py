import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import keeping


def test_new_columns_come_last_and_none_hides_another(study, record):
    result = record("1", "Prices *soared*.", **{"domain": "news", "Keep": 1, "*": "x"})
    result["metaphors"][0] |= {"paraphrases": ["rose"], "irony": 0.5}
    (part,) = study([result]).concordance()
    assert list(part.row(0, named=True).items())[10:] == [
        *[("domain", "news"), ("meta_Keep", 1), ("*", "x"), ("vividness", 0.8), ("vivid", True)],
        *[("metaphor_domain", "HEIGHT"), ("irony", 0.5), ("paraphrases", ["rose"])],
    ]


def test_context_is_the_sentence_and_says_where_it_is_cut(study, record, lines):
    records = [record("1", "No. " + "so " * 100 + "😀\n *soared*\tup. No.")]
    records.append(record("2", "字" * 300 + " *soared*"))
    (left, right), (unspaced, _) = lines(study(records), "left_context", "right_context")
    assert (left, right) == ("… " + "so " * 65 + "😀", "up.")
    assert unspaced.startswith("…字") and len(unspaced) > 150


def test_topics_choose_the_lines(study, record, lines):
    records = [record("1", "Jobs *soared*. We *fight*. We *fight* for jobs and tax.")]
    found = lines(study(records, about=["work=jobs", "money=tax"]), "word", "about")
    assert found == [("soared", "work"), ("fight", "work; money")]


def test_all_uses_lists_every_form_marked_or_not(study, record, lines):
    text = "They *fight* us. Men fought there. We _fight_ on, Fighting. A fighter *soared*."
    with keeping() as account:
        found = study([record("1", text)], all_uses=["Fight,zzz"], words="vivid")
        assert lines(found, "left_context", "word", "lemma", "marked", "keep") == [
            ("They", "fight", "fight", True, None),
            ("Men", "fought", "fight", False, None),
            ("We", "fight", "fight", False, None),
            ("We fight on,", "Fighting", "fight", False, None),
        ]
    assert account.lines() == ["1 lemma of --all-uses not found in the texts (zzz)."]


def test_all_uses_in_another_language(study, record, lines):
    records = [record("1", "Los precios subieron.") | {"lang": "es"}]
    assert lines(study(records, all_uses=["subir"]), "word") == [("subieron",)]


def test_a_damaged_record_is_named(study, record):
    records = [record(str(n), "Prices *soared*.") for n in range(3)]
    del records[1]["metaphors"][0]["start"]
    with pytest.raises(AdmulError, match="id '1' isn't as `predict` wrote it"):
        study(records)
