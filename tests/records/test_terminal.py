from spacy_admul.records.terminal import highlight


def test_only_our_own_escape_sequences_reach_the_terminal(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    record = {
        "id": "\x07",
        "text": "\x1b[2J soared\r\x9b\n",
        "metaphors": [{"start": 5, "end": 11, "text": "soared"}],
    }
    shown = highlight(record, with_id=True)
    assert shown == "\x1b[2m\\x07\x1b[0m  \\x1b[2J \x1b[1;4msoared\x1b[0m\\r\\x9b"


def test_paraphrases_follow_their_word():
    metaphor = {"start": 0, "end": 6, "text": "Soared", "paraphrases": ["Rose", "Grew"]}
    shown = highlight({"text": "Soared.", "metaphors": [metaphor]}, with_id=False)
    assert shown.endswith("Soared\x1b[0m\x1b[2m [Rose, Grew]\x1b[0m.")
