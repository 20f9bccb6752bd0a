import pytest

from spacy_admul.analysis.saving import Amended
from spacy_admul.errors import AdmulError

TEXT = "We _attack_ it. Prices *soared*. Dogs attack men."
SEEN = ("word", "start", "vivid", "metaphor_domain")
ATTACK, SOARED = ("attack", 3, False, "WAR"), ("soared", 21, True, "HEIGHT")


@pytest.fixture
def correct(study, record, tmp_path):
    def correct(table, ids=("a",), texts=None, domains=None, **options):
        path = tmp_path / "edited.csv"
        path.write_text(table, encoding="utf-8")
        if domains:
            options["domains"] = tmp_path / "domains.csv"
            options["domains"].write_text(domains, encoding="utf-8")
        records = list(map(record, ids, texts or [TEXT] * len(ids), strict=True))
        return study(records, corrections=path, **options)

    return correct


@pytest.mark.parametrize(
    ("row", "expected", "n"),
    [
        ("a,3,9,0,", [SOARED], 1),
        ("a,3.0,9.0,FALSE,WAR", [SOARED], 1),
        ("a,34,40,1,", [ATTACK, SOARED, ("attack", 34, True, "WAR")], 1),
        ("a,14,20,yes,money", [ATTACK, ("Prices", 14, True, "MONEY"), SOARED], 1),
        ("a,3,9,,harm", [("attack", 3, False, "HARM"), SOARED], 1),
        ("a,3,9,1,", [("attack", 3, True, "WAR"), SOARED], 1),
        ("a,3,9,,WAR\na,21,27,1,height\na,34,40,0,\na,0,2,,", [ATTACK, SOARED], 0),
    ],
)
def test_edits(correct, lines, row, expected, n):
    found = correct(f"id,start,end,keep,metaphor_domain\n{row}\n")
    assert lines(found, *SEEN) == expected
    assert found.methods["n_corrections"] == n


def test_ticking_a_line_of_the_concordance_only_confirms_it(correct, lines):
    table = "id,start,end,keep,vivid{}\na,3,9,1,0{}\n"
    assert lines(correct(table.format("", ""), words="vivid"), *SEEN) == [SOARED]
    assert correct(table.format(",marked", ",0"), words="vivid").corpus.marks.height == 2


def test_corrections_win_over_domains_but_untouched_cells_do_not(correct, lines):
    table = "id,start,end,metaphor_domain\na,3,9,WAR\na,21,27,BIRD\n"
    found = correct(table, domains="word,domain\nattack,sport\nsoar,flight\n")
    assert lines(found, "metaphor_domain") == [("SPORT",), ("BIRD",)]


def test_an_added_mark_has_its_sentence_and_is_saved(correct, record, lines):
    found = correct("id,start,end,keep\na,34,40,1\na,3,9,0\n", about=["pets=dogs"], words="vivid")
    assert lines(found, "left_context", "right_context") == [("Dogs", "men.")]
    (saved,) = Amended([record("a", TEXT)], found)
    assert [(m["text"], m["sentence"], m["score"]) for m in saved["metaphors"]] == [
        ("soared", [14, 28], 0.9),
        ("attack", [29, 45], None),
    ]


@pytest.mark.parametrize(
    ("ids", "as_saved"),
    [
        (["008", "007"], "7"),
        (["7", "007"], "7"),
        (["1234567890123456789", "1234567890123456790"], "1,23457E+18"),
        (["1234567890123456789", "1234567890123456790"], "1234567890123450000"),
        (["2024-01-05", "2024-01-06"], "1/6/2024"),
        (["3-1", "3-2"], "2-Mar"),
        (["1.1", "1.10"], "1.1"),
        (["a", "=b"], "'=b"),
    ],
)
def test_ids_that_a_spreadsheet_rewrote(correct, lines, ids, as_saved):
    table = f"ID;left_context;word;Start;End;Keep\r\n{as_saved};Rents;soared;6;12;0\r\n;;;;;\r\n"
    found = correct(table, ids, ["Costs *soared*.", "Rents *soared*."])
    assert lines(found, "id") == [(ids[0],)]


@pytest.mark.parametrize(
    ("rows", "ids", "message"),
    [
        ("b,3,9,0,", ["a"], "row 2: no text has the id 'b'"),
        ("a,3,9,,\na,4,9,0,", ["a"], "row 3 matches no word.*'ttack'"),
        ("a,35,40,1,", ["a"], "matches no word"),
        ("a,29,40,1,", ["a"], "matches no word"),
        ("a,41,45,1,", ["a"], "matches no word"),
        ("a,400,409,1,", ["a"], "matches no word"),
        ("a,9,3,1,", ["a"], "matches no word"),
        ("a,3,9,0,flood", ["a"], "'attack', not 'flood'"),
        ("a,3,9,maybe,", ["a"], "row 2: keep is 1, 0 or blank"),
        ("a,,9,0,", ["a"], "whole numbers"),
        ("a,3,9,0,\na,3,9,1,", ["a"], "row 3 and row 2 disagree"),
        ("a,3,9,0,", ["a", "a"], "several have the id 'a'"),
        ("7,3,9,0,attack", ["07", "007"], "could be '07' or '007'"),
        ("1234567890123456781,3,9,0,attack", ["1234567890123456789"], "no text has"),
    ],
)
def test_refusals(correct, rows, ids, message):
    with pytest.raises(AdmulError, match=message):
        correct(f"id,start,end,keep,word\n{rows}\n", ids)


def test_a_table_without_corrections_is_refused(correct):
    with pytest.raises(AdmulError, match="Add a column 'keep'"):
        correct("id,start,end\na,3,9\n")


def test_words_and_contexts_in_other_scripts_are_compared(correct, lines):
    texts = ["Цены *взлетели*.", "Горы *взлетели*."]
    with pytest.raises(AdmulError, match="has 'взлетели', not 'утонули'"):
        correct("id,start,end,word,keep\na,5,13,утонули,0\n", texts=texts[:1])
    for word in ("Взлетели", "????????"):
        found = correct(f"id,start,end,word,keep\na,5,13,{word},0\n", texts=texts[:1])
        assert lines(found, "word") == []
    # Excel has made 7 of both ids.
    table = "id,left_context,word,start,end,keep\n7,Горы,взлетели,5,13,0\n"
    assert lines(correct(table, ["07", "007"], texts), "id") == [("07",)]
