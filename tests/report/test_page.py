import io

import pypdf

VIEWS = ["", "view=concordance", "view=frequencies", "view=texts", "view=text&text=1"]


def test_reports_and_views_have_their_own_titles(report, posts):
    assert report.open(posts).page.title() == "Metaphors in a and 3 more"
    report.open(posts, name="posts", by=["party"], words="vivid")
    assert report.page.title() == "Vivid metaphors in posts, by party"
    assert report.click("#vivid mark").page.title() == "b · Vivid metaphors in posts, by party"


def test_markup_in_the_input_stays_text(report, record):
    markup = "</script><!-- <i>x</i> &amp; {{ 1 }} \u2028"
    records = [record(markup, markup + " soared", **{markup: markup + n}) for n in "12"]
    records[0]["metaphors"][0] |= {"domain": markup, "lemma": markup}
    report.open(records, by=[markup], name=markup, about=[f"{markup}=soared"])
    assert markup in report.texts("#rates h2")[0]
    for view in VIEWS:
        assert report.visit(view).texts("i") == []
    assert report.texts("article") == [markup + " soared"]


def test_right_to_left_text(report, record):
    report.open([record("a", "Prices soared.\nRT @someone: في قلبها نار لا تنطفئ.")], VIEWS[1])
    for line, direction in zip(report.page.locator(".sentence").all(), (1, -1), strict=True):
        before, word, after = (part.bounding_box()["x"] for part in line.locator("> *").all())
        assert direction * before < direction * word < direction * after
    report.visit(VIEWS[-1])
    directions = "lines => lines.map((line) => getComputedStyle(line).direction)"
    assert report.page.locator("article p").evaluate_all(directions) == ["ltr", "rtl"]


def test_fits_a_phone(report, record):
    report.page.set_viewport_size({"width": 340, "height": 700})
    text = "y" * 300 + " soared."
    records = [record("x" * 200, text, party="z" * 100 + n, year=f"199{n}") for n in "12"]
    report.open(records, by=["party"])
    for view in VIEWS:
        assert report.visit(view).page.evaluate("document.documentElement.scrollWidth") == 340


def test_printing_cuts_nothing(report, speeches):
    for speech in speeches:
        speech["meta"] |= {f"column{n}": f"value{n}" for n in range(14)}
    report.page.emulate_media(color_scheme="dark")
    report.open(speeches[::3], by=["speaker", "party"])
    sticking_out = """() => [...document.querySelectorAll("main, main *")]
        .filter((node) => node.getBoundingClientRect().right > innerWidth + 1).length"""
    report.page.set_viewport_size({"width": 670, "height": 900})
    report.page.emulate_media(media="print")
    for view in VIEWS[::-1]:
        assert report.visit(view).page.evaluate(sticking_out) == 0
    assert report.page.evaluate("getComputedStyle(document.body).color") == "rgb(31, 35, 40)"
    pages = pypdf.PdfReader(io.BytesIO(report.page.pdf(format="A4"))).pages
    printed = "".join("".join(page.extract_text().split()) for page in pages).replace("ﬀ", "ff")
    assert all(heading.replace(" ", "") in printed for heading in report.texts("h2"))
    assert "Search" not in printed
