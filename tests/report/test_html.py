import re
import shutil

import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.report.html import write_report

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# word: lemma, word class, score, novelty
METAPHORS = {
    "soared": ("soar", "VERB", 0.95, 0.1),
    "soar": ("soar", "VERB", 0.9, 0.2),
    "furnace": ("furnace", "NOUN", 0.7, 0.9),
    "in": ("in", "ADP", 0.6, 0.0),
}


def record(id_, text, with_novelty=True, **meta):
    metaphors, n_words = [], 0
    for sentence in re.finditer(r"[^.]+\.?", text):
        for word in re.finditer(r"\w+", sentence[0]):
            n_words += 1
            if word[0] in METAPHORS:
                lemma, pos, score, novelty = METAPHORS[word[0]]
                metaphors.append(
                    {
                        "start": sentence.start() + word.start(),
                        "end": sentence.start() + word.end(),
                        "text": word[0],
                        "lemma": lemma,
                        "pos": pos,
                        "score": score,
                        "novelty": novelty if with_novelty else None,
                        "sentence": list(sentence.span()),
                    }
                )
    counts = {"n_words": n_words, "n_metaphors": len(metaphors)}
    return {"id": id_, "text": text, **counts, "metaphors": metaphors, "meta": meta}


CORPUS = [
    record("a", "Prices soared in May. Rents soar too.", party="red"),
    record("b", "🔥🔥 Her grief was a furnace.", party="blue"),
    record("c", "The bus\nwas late.", party="blue"),
    record("d", "", party="blue"),
]


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("Chromium isn't on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and checks afterwards that it raised no error and made no request."""
    page = browser.new_page()
    path = tmp_path / "report.html"
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def open_report(records, by=()):
        write_report(iter(records), path, by)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert errors == []
    assert requests == [path.as_uri()]


def texts(page, selector):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.locator(selector).all_text_contents()


def test_shows_totals_highlights_and_rankings(show):
    page = show(CORPUS)
    assert texts(page, ".totals dd") == ["4", "16", "4", "250.0"]
    assert texts(page, "#texts mark") == ["soared", "in", "soar", "furnace"]
    assert texts(page, "#novel mark") == ["furnace", "soar", "soared", "in"]
    assert texts(page, "#frequent strong") == ["soar 2 uses", "furnace 1 use"]
    assert texts(page, "#rates .figure") == ["428.6", "200.0", "0.0", "–"]
    page.locator("#frequent summary").first.click()
    page.wait_for_selector("#frequent details li")
    assert texts(page, "#frequent details li p") == ["Prices soared in May.", " Rents soar too."]
    page.check("#function-words")
    assert "in 1 use" in texts(page, "#frequent strong")


def test_filters_apply_to_every_part(show):
    page = show(CORPUS, ["party"])
    page.fill("#score", "0.9")
    assert texts(page, "#texts mark") == ["soared", "soar"]
    assert texts(page, "#rates .figure") == ["0.0", "285.7"]
    page.click("#clear")
    page.fill("#novelty", "0.5")
    assert texts(page, "#texts mark") == texts(page, "#novel mark") == ["furnace"]
    page.click("#clear")
    page.select_option("#word-class", label="Verbs")
    assert texts(page, "#status") == ["Showing 2 of 4 metaphors"]
    page.click("#clear")
    page.locator("#rates .row", has_text="blue").click()
    assert [name.split()[0] for name in texts(page, "#texts h3")] == ["b", "c", "d"]


def test_search_finds_phrases_lemmas_and_ids(show):
    page = show([*CORPUS, record("x-1", "Hopes soared.")])
    page.fill("#search", "BUS WAS")
    assert texts(page, ".hit") == ["bus\nwas"]
    page.fill("#search", "rents")
    assert texts(page, "#novel mark") == ["soar"]
    page.fill("#search", "X-1")
    assert texts(page, "#texts p:not(.note)") == ["Hopes soared."]
    page.fill("#search", "(.*")
    assert texts(page, "#texts li") == ["Nothing to show."]


def test_intervals_show_only_while_they_hold(show):
    page = show(
        [record(str(n), "It soared. " + "Yes. " * n, year=1999) for n in range(6)], ["year"]
    )
    assert len(texts(page, ".interval")) == 1
    page.fill("#novelty", "0.5")
    assert texts(page, ".interval") == []


def test_markup_in_the_input_stays_text(show):
    markup = "</script><!-- <i>x</i> &amp; {{ 1 }} \u2028"
    page = show([record(markup, markup + " soared", **{markup: markup})], [markup])
    assert texts(page, "#texts article p") == [markup + " soared"]
    assert markup in texts(page, "#rates h2")[0]
    assert page.locator("i").count() == 0


def test_weights_without_novelty(show):
    page = show([record("a", "Prices soared.", with_novelty=False)])
    assert page.is_disabled("#novelty")
    assert texts(page, "#texts mark") == ["soared"]


def test_no_records(show):
    assert texts(show([], ["party"]), ".totals dd") == ["0", "0", "0", "0.0"]


def test_a_book_is_drawn_a_page_at_a_time_and_nothing_is_lost(show):
    book = "".join(f"Day {n} 🔥 soared by. " for n in range(2000)) + "🔥" * 4000
    page = show([record("book", book)])
    assert len(texts(page, "#texts article")) == 15
    while page.locator("#texts .more").count():
        page.click("#texts .more button")
    assert "".join(texts(page, "#texts article p")).replace(" ", "") == book.replace(" ", "")
    assert texts(page, "#texts mark") == ["soared"] * 2000


def test_fits_a_phone(show):
    page = show([record("x" * 200, "y" * 300 + " soared.", party="z" * 100)], ["party"])
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_unknown_group_column(tmp_path):
    with pytest.raises(AdmulError, match=r"no column 'year'.*id, party"):
        write_report(iter(CORPUS), tmp_path / "report.html", ["year"])
