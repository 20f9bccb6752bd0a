import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.corpora.user.labelled_files import read_labelled
from spacy_admul.corpora.user.marked import parse_marked
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.files.decoding import Decoding

WORDS = ["Prices", "soared", "again"]


@pytest.fixture
def save(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("a.tsv", "Prices\tO\nsoared\tB-METAPHOR\nagain\tO\n\n", [0, 1, 0]),
        ("a.tsv", "Prices\tO\n\tO\nsoared\tB-METAPHOR\nagain\tO\n", [0, 1, 0]),
        ("a.TSV", "\ufeffToken\tTag\r\nPrices\to\r\nsoared\tb-met\r\nagain\t\r\n", [0, 1, None]),
        ("a.txt", "# a comment\nPrices NOUN O\nsoared VERB B\nagain ADV I", [0, 1, 1]),
        ("a.tsv", "Prices\t0\nsoared\t1\nagain\n", [0, 1, None]),
        ("a.tsv", "Prices\tN\tO\t\nsoared\tV\tB\t\nagain\tN\t\t\n", [0, 1, None]),
        ("a.csv", "sentence,verb_idx,label\nPrices soared again,1.0,1.0\n", [None, 1, None]),
        ("a.conll", "Prices X 0\nsoared X 1\nagain X _\n", [0, 1, None]),
        ("a.csv", "Sentence ID,Token,Tag\n1,Prices,O\n1,soared,B\n1,again,\n", [0, 1, None]),
        ("a.tsv", "sentence_id\tword\tlabel\n1\tPrices\tO\n1\tsoared\tB\n1\tagain\tO\n", [0, 1, 0]),
        ("a.txt", "\nPrices  M_soared again\r\n\r\n", [0, 1, 0]),
        ("a.csv", "txt_id,sentence_txt\nx,Prices M_soared again\n", [0, 1, 0]),
        ("a.csv", "verb,sentence,verb_idx,label\nsoar, Prices soared again,1,1\n", [None, 1, None]),
        ("a.csv", 'text,span1,label\nPrices soared again,"[0, 2]",Non-metaphor\n', [0, 0, None]),
        (
            "a.csv",
            "My data\n\nText;Target;LABEL\nPrices soared again;Soared;yes\n",
            [None, 1, None],
        ),
        ("a.tsv", "sentence\ttarget\tlabel\nPrices soared again\tsoared again\t1\n", [None, 1, 1]),
    ],
)
def test_formats(save, name, text, labels):
    (sentence,) = read_labelled(save(name, text))
    assert (sentence.words, sentence.labels) == (WORDS, labels)
    assert sentence.meta.get("doc") in (None, "x")


def test_quotation_marks_in_tsv_are_tokens(save):
    rows = ['" Prices soared .\t1\t2', "Rent eats\t1\t1", 'We are drowning . "\t1\t2', "Go\t0\t0"]
    sentences = read_labelled(save("a.tsv", "\n".join(["sentence\tlabel\ttarget_idx", *rows])))
    marked = [s.words[s.labels.index(1)] for s in sentences if 1 in s.labels]
    assert (len(sentences), marked) == (4, ["soared", "eats", "drowning"])

    text = 'sentence_id\ttoken\tlabel\n1\t"\t0\n1\tPrices\t0\n1\tsoared\t1\n1\t"\t0\n2\teats\t1\n'
    assert [(s.words, s.labels) for s in read_labelled(save("b.tsv", text))] == [
        (['"', "Prices", "soared", '"'], [0, 0, 1, 0]),
        (["eats"], [1]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "sentence_id,word,label,vivid,metaphor_domain,domain\n"
        "1,Prices,O,1,,news\n1,soared,B,yes,Height,news\n1,again,O,,,news\n",
        "target,label,Vivid,Metaphor Domain,domain,sentence\nprices,0,,,news,Prices soared again\n"
        "soared,1,1,height,news,Prices soared again\nagain,0,0,NA,news,Prices soared again\n",
        "sentence,vivid,metaphor_domain,domain\nPrices M_soared again,1,height,news\n",
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_vividness_and_domains(save, text, suffix):
    path = save(f"a.{suffix}", text if suffix == "csv" else text.replace(",", "\t"))
    (sentence,) = read_labelled(path)
    assert sentence.outputs == {"vividness": [0, 1, 0], "domain": [None, "HEIGHT", None]}
    assert sentence.meta["domain"] == "news"


def test_empty_columns_and_a_corpus_own_domain_teach_nothing(save):
    path = save("a.csv", "sentence,vivid,domain\nPrices M_soared again,,news\n")
    assert read_labelled(path)[0].outputs == {}


def test_marks():
    assert parse_marked("“M_Flooded M_M_in M_ FM_radio M_'s a\xa0b") == (
        ["“Flooded", "in", "M_", "FM_radio", "'s", "a\xa0b"],
        [1, 1, 0, 0, 1, 0],
    )


def test_bio_keeps_odd_tokens_and_documents(save):
    text = '# newdoc id = one\n"\tO\n#\tO\n\n\n#tag\tB\n-DOCSTART- O\n\n# O\n'
    first, second, third = read_labelled(save("a.tsv", text.replace("-DOC", "\n-DOC")))
    assert [first.words, second.words, third.words] == [['"', "#"], ["#tag"], ["#"]]
    assert first.meta["doc"] == second.meta["doc"] == "one" != third.meta["doc"]


def test_rows_of_one_sentence_merge(save, caplog):
    rows = ["d1,news,0,0", "d2,talk,1,1", "d1,news,1,1", "d1,news,2,1", "d1,news,2,0", "d3,talk,1,"]
    text = "text_id,genre,target_idx,label,sentence,row\n" + "".join(
        f"{row},Prices soared again,{n}\n" for n, row in enumerate(rows)
    )
    first, second = read_labelled(save("a.csv", text))
    assert (first.labels, second.labels) == ([0, 1, None], [None, 1, None])
    assert first.meta == {"doc": "d1", "text_id": "d1", "genre": "news"}
    assert "1 row left out for having no label" in caplog.text
    assert "1 word left out, with as many votes" in caplog.text


def test_a_folder(save, tmp_path, caplog):
    one, two = save("data/1.txt", "It M_soared\nIt M_sank"), save("data/2.txt", "It rained")
    for ignored in ("README.txt", ".notes.txt", "~$lock.xlsx", "cover.png"):
        save(f"data/{ignored}", "not data")
    sentences = read_labelled(tmp_path / "data", one)
    assert [s.meta["doc"] for s in sentences] == [str(one), str(one), str(two)]
    assert f"literal, in {two}" in caplog.text
    assert "1 .png file left out" in caplog.text


def test_coders_copies_of_a_sheet_count_once(save):
    sheet = "sentence_no,word_no,word,label,context,id\n1,1,a,0,a b,x\n1,2,b,{},a b,x\n"
    (sentence,) = read_labelled(save("1.csv", sheet.format(1)), save("2.csv", sheet.format(0)))
    assert (sentence.labels, sentence.meta) == ([0, None], {"doc": "x"})


def test_docbins(tmp_path):
    path = tmp_path / "a.spacy"
    write_docbin([Sentence(WORDS, [0, 1, None], meta={"doc": "x"})], path)
    assert [(s.labels, s.meta) for s in read_labelled(path)] == [([0, 1, None], {"doc": "x"})]

    doc = Doc(Vocab(), words=["It", "soared", ".", "\n", "It", "fell"])
    DocBin(docs=[doc]).to_disk(path)
    with pytest.raises(AdmulError, match="Doc 1 has no labels"):
        read_labelled(path)
    doc.spans["metaphors"] = [doc[1:2]]
    DocBin(docs=[doc]).to_disk(path)
    first, second = read_labelled(path)
    assert (first.labels, second.labels) == ([0, 1, 0], [0, 0])
    assert first.meta["doc"] == second.meta["doc"]


def test_another_encoding(save):
    path = save("a.txt", "Un M_mar de cafés".encode("cp1252"))
    with pytest.raises(AdmulError, match=r"line 1.*not valid utf-8"):
        read_labelled(path)
    assert read_labelled(path, decoding=Decoding("cp1252"))[0].words[-1] == "cafés"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "Plain text, never labelled.", "neither M_ marks nor"),
        ("a.tsv", "It\tO\nParis\tB-LOC\n", "line 2: 'B-LOC' isn't a label"),
        ("a.tsv", "It\tO\n\tB-MET\n", "line 2: the first column"),
        ("a.csv", "id,text\n1,Plain text\n", "neither a 'label' column nor M_"),
        ("a.csv", "a,b\n1,2\n", "needs a column 'sentence'.*'a', 'b'"),
        ("a.csv", "sentence,label\nIt soared,1\n", "which word"),
        ("a.csv", "sentence,target,label\nin and in,in,1\n", "line 2.*2 times"),
        ("a.csv", "sentence,target,label\nIt soared,soar,1\n", "0 times"),
        ("a.csv", "sentence,target,label\nIt soared,soared,\n", "no labelled words"),
        ("a.csv", "sentence,verb_idx,label\nIt soared,2,1\n", "2 tokens"),
        ("a.csv", "sentence,verb_idx,label\nIt soared,-1,1\n", "isn't an index"),
        ("a.csv", "sentence,verb,verb_idx,label\nIt soared up,soar,2,1\n", "count from 1"),
        ("a.csv", "sentence,vivid\nIt M_soared,4\n", "line 2: '4' doesn't say whether"),
        ("a.tsv", "word\tvivid\tlabel\nIt\t0\tO\nsoared\t1\tB\n", "columns sentence_id"),
        ("a.spacy", "not a DocBin", "can't be read as a DocBin"),
        ("a.pdf", "", "labelled files end in"),
    ],
)
def test_refusals(save, name, text, message):
    with pytest.raises(AdmulError, match=message):
        read_labelled(save(name, text))
