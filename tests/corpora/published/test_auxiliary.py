from spacy_admul.corpora.published.auxiliary import mark_idioms, read_lcc


def test_lccs_span_is_half_open(tmp_path):
    path = tmp_path / "train.csv"
    path.write_text('text,span1,label\n"Well, debts pile up .","[2, 4]",Metaphor\n', "utf-8")
    assert read_lcc(path)[0].labels == [None, None, 1, 1, None]


def test_idiom_text_is_balanced_and_leaves_out_phrasal_verbs(tmp_path):
    lexicon = tmp_path / "idioms.txt"
    lexicon.write_text("spill the beans\ngive up\n", "utf-8")
    texts = ["She gave up", "He spilled the beans", "It rained", "We left"]
    sentences = mark_idioms([text.split() for text in texts], lexicon)
    assert sorted(sentence.labels for sentence in sentences) == [[0, 0, 0], [0, 1, 1, 1]]
