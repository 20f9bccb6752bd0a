import datetime
import importlib.util
import json
from pathlib import Path

import docx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from spacy.tokens import Doc, DocBin

from spacy_admul.files import limits
from spacy_admul.jobs import passages, tagging
from spacy_admul.tables.writing import write_table

CASES = Path(__file__).parents[1] / "reading" / "cases"
RECORD = {
    "id": "007",
    "text": "Prices soared.",
    "lang": "en",
    "sentences": [[0, 14, 2]],
    "n_words": 2,
    "n_metaphors": 1,
    "metaphors": [
        {
            "start": 7,
            "end": 13,
            "text": "soared",
            "lemma": "soar",
            "pos": "VERB",
            "score": 0.9333,
            "novelty": 0.25,
            "vividness": 0.8,
            "vivid": True,
            "domain": "HEIGHT",
            "sentence": [0, 14],
        }
    ],
    "meta": {"year": "1961"},
}
ROW = {"ID": "007", " Text ": "Prices soared.", "year": "1961"}


def column(records, key):
    return [record[key] for record in records]


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_each_row_format_gives_the_same_record(predict, tmp_path, kind):
    path = tmp_path / f"posts.{kind}"
    if kind == "jsonl":
        path.write_text("\ufeff\r\n" + json.dumps(ROW) + "\r\n\r\n", encoding="utf-8")
    elif kind == "parquet":
        pq.write_table(pa.Table.from_pylist([ROW]), path)
    else:
        write_table(path, list(ROW), [list(ROW.values())])
    assert predict(path) == [RECORD]
    assert predict("--input-format", kind, stdin=path.read_bytes()) == [RECORD]


def test_typed_text_and_standard_input(predict):
    assert predict("--text", "Prices soared.") == [RECORD | {"id": "text", "meta": {}}]
    assert predict(stdin="Prices soared.") == [RECORD | {"id": "stdin", "meta": {}}]
    assert column(predict("--text", "", "--text", "a \udcff"), "text") == ["", "a \ufffd"]


def test_offsets_counts_and_lemmas(predict):
    text = "😀 @bob Storms &amp; https://a.org/flood rose\nagain.  \n\n A flood. "
    [record] = predict("--text", text, "--weights", "no-novelty")
    found = [
        (text[m["start"] : m["end"]], m["lemma"], text[slice(*m["sentence"])], m["novelty"])
        for m in record["metaphors"]
    ]
    first = text[: text.index(".  ") + 1]
    assert found == [
        ("Storms", "storm", first, None),
        ("rose", "rise", first, None),
        ("flood", "flood", "A flood.", None),
    ]
    assert (record["n_words"], record["n_metaphors"]) == (5, 3)


def test_ids_count_data_rows_and_empty_texts_keep_their_record(predict, write):
    write("data/b/posts.csv", "Title\ntext,n\nOne,1\n\n,2\nThree,3\n")
    records = predict("data")
    assert column(records, "id") == ["b/posts.csv:1", "b/posts.csv:2", "b/posts.csv:3"]
    assert column(records, "n_words") == [1, 0, 1]


def test_folders_are_sorted_and_say_what_is_left_out(predict, write):
    for name in ("b.txt", "a/z.TXT", "a.txt", "photo.jpg", ".hidden.txt", "~$lock.docx"):
        write(f"data/{name}", "A flood.")
    for _ in range(2):
        predict("data", "-o", "data/out.csv")
    assert column(predict("data"), "id") == ["a/z.TXT", "a.txt", "b.txt"]
    assert "1 file left out as earlier results (data/out.csv)" in predict.messages
    assert "1 .jpg file left out" in predict.messages


def test_choosing_columns(predict, write):
    write("posts.csv", "key,tweet,body\nk1,One,Two\n")
    assert "The columns are 'key', 'tweet', 'body'. Choose one with --text-column" in (
        predict.error("posts.csv")
    )
    [record] = predict("posts.csv", "--text-column", "BODY", "--id-column", "key")
    assert (record["id"], record["text"], record["meta"]) == ("k1", "Two", {"tweet": "One"})


def test_bad_bytes_are_refused_or_become_word_breaks(predict, write):
    write("posts.csv", b'text\nFine\n"a\xd0flood\nand\xd5more"\ncaf\xe9\n')
    message = predict.error("posts.csv")
    assert "posts.csv, line 3, character 3" in message
    assert "--encoding " in message and "--encoding-errors replace" in message
    records = predict("posts.csv", "--encoding-errors", "replace")
    assert column(records, "text") == ["Fine", "a flood\nand more", "caf "]
    assert "2 texts had bad bytes" in predict.messages
    assert predict("posts.csv", "--encoding", "latin-1")[2]["text"] == "café"


def test_awkward_json_values_come_out_as_strict_json(predict, write):
    write(
        "a.jsonl", '{"id": 12345678901234567890123, "text": "\\ud83d flood", "x": [NaN, "\\udc00"]}'
    )
    [record] = predict("a.jsonl")
    assert (record["id"], record["text"]) == ("12345678901234567890123", "\ufffd flood")
    assert record["meta"] == {"x": [None, "\ufffd"]}
    assert record["metaphors"][0]["start"] == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not valid JSON"),
        ('["text"]', "one JSON object"),
        ('{"other": 1}', "found no text column"),
        ('{"text": ["a"]}', "should hold a string"),
        ('{"text": "", "x": ' + "[" * 150 + "]" * 150 + "}", "nested deeper"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_json_line_stops_the_run_or_is_skipped(predict, write, line, cause):
    write("a.jsonl", f'{{"text": "One"}}\n\n{line}\n{{"text": null}}\n')
    message = predict.error("a.jsonl")
    assert message.startswith("a.jsonl, line 3: ") and cause in message
    assert column(predict("a.jsonl", "--skip-bad"), "id") == ["a.jsonl:1", "a.jsonl:3"]
    assert "Skipped a.jsonl, line 3" in predict.messages
    assert "1 broken row skipped (a.jsonl)." in predict.messages


def test_skipping_broken_table_rows_loses_no_other(predict, write):
    write("a.csv", 'id,text\n1,One\n2,"Open\n3,Three\n4,Too,many\n5\n6,"Six"\n')
    assert column(predict("a.csv", "--skip-bad"), "id") == ["1", "3", "6"]
    assert all(f"a.csv, line {line}:" in predict.messages for line in (3, 5, 6))
    assert "Every row is broken" in predict.error(write("b.jsonl", "oops\n"), "--skip-bad")


def test_rows_that_end_early_get_one_warning(predict, write):
    write("a.csv", "text,year\nOne,1961\nTwo\nThree\n")
    assert [record["meta"]["year"] for record in predict("a.csv")] == ["1961", "", ""]
    assert predict.messages.count("fewer cells") == 1
    assert "a.csv, line 3" in predict.messages


def test_parquet_types_become_plain_values(predict, tmp_path):
    table = {
        "id": [7],
        "text": [None],
        "at": pa.array([1_000_000_001], pa.timestamp("ns")),
        "day": [datetime.date(1961, 1, 30)],
        "tags": [["a"]],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    [record] = predict("a.parquet")
    assert (record["id"], record["text"]) == ("7", "")
    assert record["meta"] == {"at": "1970-01-01T00:00:01", "day": "1961-01-30", "tags": ["a"]}


def test_word_documents_include_tables_and_tracked_insertions(predict, tmp_path, monkeypatch):
    document = docx.Document()
    document.add_heading("Title")
    paragraph = document.add_paragraph("Prices ")._p
    for change in ("<w:del {}><w:r><w:delText>fell", "<w:ins {}><w:r><w:t>soared."):
        tags = "</w:delText></w:r></w:del>" if "del" in change else "</w:t></w:r></w:ins>"
        paragraph.append(parse_xml(change.format(nsdecls("w")) + tags))
    document.add_table(1, 1).cell(0, 0).text = "A flood"
    document.save(tmp_path / "a.docx")
    assert column(predict("a.docx"), "text") == ["Title\n\nPrices soared.\n\nA flood"]
    monkeypatch.setattr(limits, "MAX_DOCX_BYTES", 1000)
    assert "limit of 1,000 bytes" in predict.error("a.docx")


def test_documents_give_the_marks_of_their_prose(predict):
    def marks(record):
        return record["n_words"], [(m["start"], m["end"], m["lemma"]) for m in record["metaphors"]]

    [twin] = predict(CASES / "markdown-plain-twin.txt")
    assert marks(predict(CASES / "markdown-code-block.md")[0]) == marks(twin)
    assert marks(twin) == (9, [(15, 21, "soar")])
    assert column(predict(CASES / "two-articles.docx"), "n_words") == [5, 4]


def test_a_document_that_cannot_be_read_is_a_broken_row(predict, write):
    for name, content in {"a.docx": "No", "b.xml": "<a>", "c.txt.gz": "No", "d.txt": "Yes"}.items():
        write(f"data/{name}", content)
    scan = CASES / "pdf-cover-plus-scanned-pages.pdf"
    assert column(predict(scan, "data", "--input-format", "all", "--skip-bad"), "id") == ["d.txt"]
    assert "4 broken rows" in predict.messages


def test_a_docbin_keeps_its_tokens_and_annotations(predict, tmp_path):
    vocab = spacy.blank("en").vocab
    doc = Doc(vocab, words=["New York", "soared"], spaces=[True, False], ents=["B-GPE", "O"])
    DocBin(docs=[doc]).to_disk(tmp_path / "in.spacy")
    assert [(r["id"], r["n_words"]) for r in predict("in.spacy")] == [("in.spacy:1", 2)]
    predict("in.spacy", "-o", "out.spacy")
    [tagged] = DocBin().from_disk(tmp_path / "out.spacy").get_docs(vocab)
    assert [(t.text, t.ent_type_, t._.is_metaphor) for t in tagged] == [
        ("New York", "GPE", False),
        ("soared", "", True),
    ]


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "docx", "pdf", "spacy", "conllu"])
def test_a_damaged_file_is_named(predict, write, kind):
    assert predict.error(write(f"a.{kind}", "Not that.").name).startswith(f"a.{kind}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Prices soared."], "use --text"),
        (["a.doc"], "--input-format"),
        (["a.txt", "--input-format", "rtf"], "is one of text, csv"),
        (["a.txt", "--encoding", "utf-9"], "Unknown encoding"),
        (["a.txt", "--encoding", "zip"], "Unknown encoding"),
        (["a.txt", "--match", "("], "regular expression"),
        (["a.txt", "--name-pattern", "{a"], "--name-pattern"),
        (["a.txt", "--name-pattern", "{a}_{b}"], "a.txt doesn't fit"),
        (["empty"], "holds no file"),
    ],
)
def test_mistakes_are_explained(predict, write, arguments, cause):
    for name in ("a.txt", "a.doc", "empty/.keep"):
        write(name, "A flood.")
    assert cause in predict.error(*arguments)


def test_a_missing_extra_comes_with_its_install_command(predict, write, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert 'pip install "spacy-admul[parquet]"' in predict.error(write("a.parquet", ""))
    assert 'pip install "spacy-admul[cluster]"' in predict.error("--text", "a", "--cluster", "x")


def test_the_size_limit_holds_for_a_text_of_short_lines(predict, write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_CHARACTERS", 100)
    assert "limit of 100 characters" in predict.error(write("a.txt", "word\n" * 30))


def test_columns_from_paths_and_from_a_table(predict, write):
    write("data/us/John_Kennedy_1961.txt", "A flood of taxes.")
    write("data/us/Obama_2009.txt", "Taxes soared.")
    write("data/uk/Blair_1997.txt", "Schools.")
    write("data/about.csv", "File;party;year\nJohn_Kennedy_1961;D;61\nuk\\Blair_1997.txt;L;97\n")
    options = ["data", "--meta", "data/about.csv", "--name-pattern"]
    assert "more than one way" in predict.error(*options, "{speaker}_{year}")
    records = predict(*options, "{land}/{speaker}_{year:d}", "--match", r"\btax")
    assert column(records, "meta") == [
        {"land": "us", "speaker": "John_Kennedy", "year": "1961", "party": "D", "year (2)": "61"},
        {"land": "us", "speaker": "Obama", "year": "2009", "party": "", "year (2)": ""},
    ]
    assert "1 text left out by --match" in predict.messages
    assert "1 text got blank columns" in predict.messages
    assert predict(*options[:3])[0]["meta"]["party"] == "L"
    assert "line 3" in predict.error("data", "--meta", write("twice.csv", "id,x\na,1\na,2\n"))


def test_cutting_a_long_text_changes_nothing(predict, write, monkeypatch):
    sentences = (f'Mr. Day said: "Prices\nsoared {"very " * (n % 7)}high." ' for n in range(600))
    write("book.txt", "".join(sentences))
    whole = predict("book.txt")
    monkeypatch.setattr(passages, "PASSAGE_CHARACTERS", 4_000)
    assert predict("book.txt") == whole
    assert len({tuple(m["sentence"]) for m in whole[0]["metaphors"]}) == 600


@pytest.mark.parametrize("unit", ["word ", "word\n", "x"])
def test_passages_cover_a_text_without_sentences(unit):
    text = unit * 250_000
    parts = list(passages.passages(text, spacy.blank("xx").tokenizer))
    assert "".join(part for _, part in parts) == text
    assert all(text.startswith(part, at) and part.startswith(unit) for at, part in parts)
    assert max(len(part) for _, part in parts) <= passages.PASSAGE_CHARACTERS


def test_new_words_do_not_pile_up(predict, write, monkeypatch):
    write("a.csv", "text\n" + "".join(f"new{n}word soared\n" for n in range(3_000)))
    sizes = []
    add_doc = tagging.add_doc

    def watch(record, doc, *arguments, **options):
        sizes.append(len(doc.vocab.strings))
        add_doc(record, doc, *arguments, **options)

    monkeypatch.setattr(tagging, "add_doc", watch)
    monkeypatch.setattr("spacy_admul.jobs.tokenizing.MAX_VOCABULARY", 3_000)
    assert column(predict("a.csv"), "n_metaphors") == [1] * 3_000
    assert max(sizes) < 3_020
