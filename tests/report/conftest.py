import csv
import io
import re
import shutil
from pathlib import Path

import pytest

from spacy_admul.analysis.question import Options
from spacy_admul.analysis.study import Study
from spacy_admul.report.html import write_report

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
KEYS = ("lemma", "pos", "score", "novelty", "vividness", "domain")
METAPHORS = {
    "soared": ("soar", "VERB", 0.95, 0.1, 0.6, "HEIGHT"),
    "soar": ("soar", "VERB", 0.9, 0.2, 0.3, "HEIGHT"),
    "furnace": ("furnace", "NOUN", 0.7, 0.9, 0.65, "FIRE"),
    "attacked": ("attack", "VERB", 0.8, 0.3, 0.4, "WAR"),
    "in": ("in", "ADP", 0.6, 0.0, 0.0, ""),
    "نار": ("نار", "NOUN", 0.8, 0.5, 0.5, "FIRE"),
}


def parse(text):
    metaphors, sentences = [], []
    for sentence in re.finditer(r"[^.\s][^.]*\.?", text):
        words = list(re.finditer(r"\w+", sentence[0]))
        sentences.append([*sentence.span(), len(words)])
        for word in (word for word in words if word[0] in METAPHORS):
            start, end = (sentence.start() + offset for offset in word.span())
            mark = dict(zip(KEYS, METAPHORS[word[0]], strict=True))
            mark |= {"start": start, "end": end, "text": word[0], "sentence": list(sentence.span())}
            metaphors.append(mark | {"vivid": mark["vividness"] >= 0.5})
    return text, metaphors, sentences


@pytest.fixture
def record(record_maker):
    return record_maker(parse)


@pytest.fixture
def posts(record):
    return [
        record("a", "Prices soared in May. Rents soar too.", party="red", likes=10),
        record("b", "🔥🔥 Her grief was a furnace.", party="blue", likes=9),
        record("c", "The bus\nwas late.", party="blue", likes=-2),
        record("d", "", party="blue", likes=-30),
    ]


@pytest.fixture
def speeches(record):
    """The reds attack far more often than the blues."""
    return [
        record(
            f"{party}-{n}",
            "They attacked the tax. " * (n % 3 + (8 if party == "red" else 0))
            + "Prices soared in May. " * (n % 4 + 1)
            + "Her grief was a furnace. " * (n % 2)
            + "The tax is fair. " * (n + 1),
            party=party,
            speaker=f"speaker {n % 6}",
            year=2000 + n % 3,
        )
        for party in ("blue", "red")
        for n in range(15)
    ]


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("Chromium isn't on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


class Report:
    """A report in the browser. Each step waits until the page has been drawn."""

    def __init__(self, page, path):
        self.page, self.path = page, path

    def open(self, records, view="", name="", compare=False, **options):
        self.study = Study(records, Options(**options))
        write_report(self.study, self.path, name=name, compare=compare)
        self.page.goto("about:blank")
        return self.visit(view)

    def visit(self, view):
        self.page.goto(f"{self.path.as_uri()}#{view}")
        return self.settled()

    def settled(self):
        self.page.evaluate(
            """async () => {
                do await new Promise((resolve) => setTimeout(resolve, 2));
                while (document.querySelector("main").ariaBusy === "true");
            }"""
        )
        return self

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.settled()

    def set(self, name, value):
        control = self.page.locator(f"[name='{name}'], [id='choice-{name}']")
        is_menu = control.evaluate("control => control.tagName") == "SELECT"
        control.select_option(label=value) if is_menu else control.fill(value)
        return self.settled()

    def save(self, section, button):
        with self.page.expect_download() as download:
            self.page.click(f"{section} button:text-is('{button}')")
        return Path(download.value.path()).read_bytes()

    def csv(self, section):
        saved = self.save(section, "CSV")
        assert saved.startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(saved.decode("utf-8-sig"), newline="")))


@pytest.fixture
def report(browser, tmp_path):
    """Checks afterwards that the page raised no error and made no request."""
    page = browser.new_page()
    page.set_default_timeout(10_000)
    path = tmp_path / "report.html"
    requests, errors = set(), []
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    yield Report(page, path)
    page.close()
    assert errors == []
    assert requests == {path.as_uri()}
