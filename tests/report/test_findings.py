import csv
import re
from xml.etree import ElementTree

import pytest

from spacy_admul.analysis.table_files import with_selection, write_parts
from spacy_admul.report import findings

SVG = "{http://www.w3.org/2000/svg}"
FORMAT_1 = ("vividness", "vivid", "domain")


def as_numbers(rows):
    def number(cell):
        return float(cell) if re.fullmatch(r"-?[\d.]+(e-?\d+)?", cell) else cell

    return [list(map(number, row)) for row in rows]


@pytest.fixture
def written(tmp_path):
    def cells(*parts):
        write_parts(tmp_path / "table.csv", parts)
        with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
            return as_numbers(csv.reader(file))

    return cells


def test_opens_on_the_findings(report, speeches):
    report.open(speeches, by=["party"])
    assert report.texts("h2") == [
        "Source domains, by party",
        "What differs, by party",
        "Metaphors over time, by party",
        "Most vivid uses",
        "Metaphors, by party",
        "Most frequent words",
    ]
    total = report.study.rates().row(0, named=True)
    figures = [f"{total[name]:,}" for name in ("n_docs", "n_words", "n_metaphors")]
    assert report.texts("#totals dd") == [*figures, f"{total['per_1000']:.2f}"]
    assert report.texts("#differences a title")[0].startswith("WAR, red: log ratio")
    assert report.texts("#vivid mark") == ["furnace", "soared", "attacked", "in"]
    assert report.texts("#frequent .lemma") == ["attack", "soar", "furnace"]


def test_figures_equal_the_tables(report, speeches, written):
    options = {"by": ["party"], "about": ["tax=tax"], "words": "content"}
    study = report.open(speeches, "about=tax", **options).study
    by_domain = study.rates(["party"], by_domain=True).filter(about="tax")
    tables = {
        "#rates": study.summary().filter(about="tax"),
        "#domains": by_domain.filter(by_domain["metaphor_domain"] != ""),
        "#trend": study.trend(["party"]).filter(about="tax"),
        "#differences": study.comparison.filter(about="tax", kind="domain"),
    }
    for section, table in tables.items():
        header, *rows = as_numbers(report.csv(section))
        titles, *expected = written(with_selection(table, "content"))
        assert [[row[header.index(title)] for title in titles] for row in rows] == expected
    drawn = report.texts("#rates a text")
    assert drawn == [f"{rate:.2f}" for rate in tables["#rates"]["per_1000"]]
    assert len(report.texts("#rates .interval")) == 2
    for section in [*tables, "#vivid", "#frequent"]:
        [caption] = report.texts(f"{section} .caption")
        assert caption.startswith(f"Selection: {study.selection}; in sentences about tax.")


@pytest.mark.parametrize(
    "options", [{"by": ["party"]}, {"by": ["speaker", "party"]}, {"about": ["tax=tax"]}]
)
def test_every_bar_cell_and_point_leads_to_its_lines(report, speeches, options):
    report.open(speeches, **options)
    counts = report.page.evaluate(
        """async () => {
            const links = [...document.querySelectorAll(".chart a")];
            const counts = [];
            for (const link of links) {
                location.hash = link.getAttribute("href");
                do await new Promise((resolve) => setTimeout(resolve));
                while (document.querySelector("main").ariaBusy === "true");
                const heading = document.querySelector("h2");
                counts.push([link.firstChild.textContent, heading.textContent]);
            }
            return counts;
        }"""
    )
    assert len(counts) > 15
    for title, heading in counts:
        assert re.search(r"; ([\d,]+) in ", title)[1] == heading.split()[0], title


def test_a_bar_leads_to_lines_and_a_line_to_its_place(report, speeches):
    report.open(speeches, by=["party"]).click("#domains a[href*=FIRE][href*=red]")
    assert report.texts(".use mark") == ["furnace"] * 7
    assert report.texts(".source")[0].startswith("red-1 · party: red · year: 2001 · speaker: sp")
    report.click(".use mark")
    assert report.texts("h2") == ["red-1"]
    assert report.texts("mark:focus") == ["furnace"]
    assert "FIRE · NOUN · vividness 0.65" in report.texts("#panel")[0]


def test_the_saved_concordance_is_the_table(report, speeches, record, written):
    long = record("=1+1", "word " * 60 + "soared, the tax said; " + '"so" ' * 60, score="@x")
    records = [*speeches[:3], long]
    for each in records:
        each["metaphors"] = [m | {"paraphrases": ["rose", "grew"]} for m in each["metaphors"]]
    report.open(records, "view=concordance&about=tax", about=["tax=tax"])
    saved = report.csv("#concordance")
    assert as_numbers(saved) == written(*report.study.concordance())
    assert saved[-1][0] == "'=1+1"


def test_the_saved_concordance_serves_as_corrections(report, posts, tmp_path):
    header, *rows = report.open(posts, "view=concordance&domain=FIRE").csv("#concordance")
    added = dict.fromkeys(header, "") | {"id": "c", "start": 4, "end": 7, "word": "bus"}
    with (tmp_path / "edited.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*header, "keep"], [*rows[0], 0], [*added.values(), 1]])
    report.open(posts, "view=concordance", corrections=tmp_path / "edited.csv")
    assert report.texts(".use mark") == ["soared", "in", "soar", "bus"]
    assert report.texts(".source")[-1].endswith("added by a correction")


def test_a_very_wide_interval_leaves_the_scale(report, record):
    texts = ["It soared. " * 40 + "Yes. " * 40, *["It soared. " + "Yes. " * 400] * 4]
    report.open([record(str(n), text, k="a") for n, text in enumerate(texts)], by=["k"])
    rates = report.study.summary().row(0, named=True)
    ticks = [float(text) for text in report.texts("#rates svg > text") if text[0].isdigit()]
    assert rates["per_1000"] < max(ticks) < rates["ci_high"]


@pytest.mark.parametrize("section", ["#domains", "#differences", "#trend", "#rates"])
def test_a_saved_chart_stands_alone(report, speeches, section):
    name = "The party of a name that is much too long for the room beside a bar\x01"
    for speech in speeches[:15]:
        speech["meta"]["party"] = name
    report.page.emulate_media(color_scheme="dark")
    saved = report.open(speeches, by=["party"]).save(section, "SVG")
    svg = ElementTree.fromstring(saved)
    assert svg.get("width").endswith("mm")
    assert not re.search(rb"var\(|<a |<script|<style", saved)
    lettering = list(svg.iter(f"{SVG}text"))
    words = " ".join(text.text for text in lettering)
    assert name[:-1] in words
    assert "Selection: all marked words." in words
    assert all(int(re.search(r"\d+", text.get("fill"))[0]) < 100 for text in lettering)


def test_small_rates_are_not_zero(report, record):
    report.open([record("a", "It soared. " + "Yes. " * 30_000, k="a")], by=["k"])
    assert report.texts("#totals dd")[-1] == "0.033"
    assert report.texts("#rates a text") == ["0.033"]
    assert report.visit("view=texts&pos=verb").texts("td.number")[0] == "0.033"


def test_too_few_units_show_nothing(report, posts):
    report.open(posts, by=["party"])
    assert "nothing can be shown" in report.texts("#differences .lead")[0]
    assert report.texts(".interval") == []


def test_a_group_or_topic_without_text_says_so(report, posts):
    report.open(posts, "about=rent", by=["party"], about=["rent=rent*", "sea=sea"])
    assert report.texts("#rates a text") == ["no text", "333.33"]
    assert report.set("about", "sea").texts("section .note") == ["No sentence is about sea."]


def test_results_without_the_newer_outputs(report, record):
    old = [record(id_, "Prices soared. A furnace.", FORMAT_1) | {"sentences": None} for id_ in "ab"]
    assert report.open(old).texts("h2")[:2] == ["Metaphors, by text", "Most novel uses"]
    assert report.click("#rates a[href*='only=2']").texts(".source a") == ["b", "b"]
    assert report.texts("[name=domain], [name=vividness], [name=vivid]") == []
    bare = record("a", "Prices soared.", [*FORMAT_1, "novelty"])
    assert report.open([bare]).texts("h2") == ["Surest marks", "Most frequent words"]


@pytest.mark.parametrize("texts", [[], [""], ["Nothing here."]])
def test_no_marks(report, record, texts):
    report.open([record("a", text, party="red") for text in texts], by=["party"])
    assert report.texts("#totals dd")[2] == "0"
    for view in ("concordance", "frequencies", "texts", "methods"):
        assert report.click(f"#tab-{view}").texts("nav [aria-current]") == [view.title()]
    assert report.texts("#methods p") == [report.study.methods["text"]]


def test_hundreds_of_groups(report, record):
    records = [record(str(n), "It soared. " + "Yes. " * n, who=f"w{n}") for n in range(300)]
    report.open(records, by=["who"])
    assert "The first 16 of 300 groups." in report.texts("#domains .caption")[0]
    assert "Add --compare" in report.texts("#differences")[0]
    assert len(report.csv("#rates")) == 301
    for _ in range(3):
        report.click("#more-rates")
    assert len(report.texts("#rates .chart a")) == 300


def test_limits_on_groups_are_stated_and_compare_lifts_one(report, speeches, monkeypatch):
    monkeypatch.setattr(findings, "MAX_GROUPS_BY_DOMAIN", 1)
    monkeypatch.setattr(findings, "MAX_GROUPS_COMPARED_UNASKED", 1)
    report.open(speeches, by=["party"], compare=True)
    assert "too many to show here by domain" in report.texts("#domains .caption")[0]
    assert len(report.texts("#differences .chart a")) == 3
