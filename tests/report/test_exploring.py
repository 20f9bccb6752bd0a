from spacy_admul.report import corpus_packs


def test_filters_apply_to_every_list(report, posts):
    report.open(posts, "view=concordance", by=["party"])
    assert report.texts(".use mark") == ["soared", "in", "soar", "furnace"]
    for name, value, expected in [
        ("score", "0.9", ["soared", "soar"]),
        ("novelty", "0.5", ["furnace"]),
        ("vividness", "0.6", ["soared", "furnace"]),
        ("vivid", "Vivid only", ["soared", "furnace"]),
        ("domain", "HEIGHT", ["soared", "soar"]),
        ("by.party", "blue", ["furnace"]),
        ("pos", "Content words", ["soared", "soar", "furnace"]),
    ]:
        assert report.set(name, value).texts(".use mark") == expected
        report.click("#clear")
    assert report.set("sort", "By novelty").texts("mark") == ["furnace", "soar", "soared", "in"]
    report.set("pos", "Verbs").click("#tab-frequencies")
    assert report.texts("#rates a text") == ["0.00", "285.71"]
    assert report.texts("#rates .caption")[0].startswith("Selection: all marked words; verbs.")
    assert report.csv("#words") == [["lemma", "n", "n_texts"], ["soar", "2", "1"]]
    assert report.click("#tab-texts").texts("tbody th") == ["a"]


def test_function_words_are_counted_when_asked_for(report, posts):
    assert report.open(posts, "view=frequencies").texts(".lemma") == ["soar", "furnace"]
    assert report.set("classes", "With function words").texts(".lemma")[-1] == "in"
    assert report.click(".lemma").texts(".sentence") == ["Prices soared in May.", "Rents soar too."]


def test_search_finds_whole_words(report, record, monkeypatch):
    monkeypatch.setattr(corpus_packs, "_BLOCK_CHARACTERS", 40)
    texts = {
        "toward": "It soared toward wars.",
        "war": "🔥🔥🔥🔥🔥🔥 A furnace. The WAR’s cost soared. We soar.",
        "accent": "Éwar soared. Un cafe\u0301 in town.",
        "chinese": "这是战争啊 soared.",
        "X-1": "The bus\nwas late",
        "next": "again, it attacked.",
    }
    report.open([record(f"t {id_}", text) for id_, text in texts.items()], "view=concordance")
    for query, expected in {
        "war": ["t war"],
        "war's cost": ["t war"],
        "war*": ["t toward", "t war"],
        "café": ["t accent"],
        "战争": ["t chinese"],
        "attack": ["t next"],
        "T ACCENT": ["t accent", "t accent"],
        "late again": [],
        "(.": [],
    }.items():
        assert report.set("q", query).texts(".source a") == expected, query
    assert report.set("q", "cost soared").texts(".hit") == ["cost ", "soared"]
    assert report.set("q", "BUS WAS").click("#tab-texts").texts(".hit") == ["bus\nwas"]


def test_typing_on_the_findings_opens_the_lines_in_one_step(report, posts):
    report.open(posts).page.locator("[name=q]").press_sequentially("rents", delay=30)
    assert report.settled().texts(".use mark") == ["soar"]
    report.page.go_back()
    assert report.settled().texts("nav [aria-current]") == ["Findings"]
    assert report.page.input_value("[name=q]") == ""


def test_reload_back_and_a_link_keep_the_filters_and_the_place(report, speeches):
    page = report.open(speeches, "view=concordance", by=["party"]).page
    report.set("q", "tax").set("by.party", "red").click("text=Next")
    line = page.locator(".use .sentence a").nth(40)
    line.scroll_into_view_if_needed()

    def view():
        report.settled()
        return report.texts(".source"), page.input_value("[name=q]"), page.evaluate("scrollY")

    before, address = view(), page.url
    assert before[2] > 1000
    page.reload()
    assert view() == before
    line.click()
    assert report.settled().texts("mark:focus") == ["attacked"]
    page.go_back()
    assert view() == before
    assert line.evaluate("link => link === document.activeElement")
    page.goto("about:blank")
    page.goto(address)
    assert view()[:2] == before[:2]


def test_texts_sort_by_rate_or_any_column(report, posts):
    report.open(posts, "view=texts")
    assert report.click("#sort-per_1000").texts("tbody th") == ["a", "b", "c", "d"]
    assert report.texts("td.number a") == ["428.57", "200.00", "0.00", "no text"]
    assert report.click("text=likes").texts("tbody th") == ["d", "c", "b", "a"]
    assert report.click("th >> text=party").texts("tbody th") == ["b", "c", "d", "a"]
    assert report.click("th >> text=party").csv("#texts")[:2] == [
        ["id", "per_1000", "n_metaphors", "n_words", "party", "likes"],
        ["a", "428.57", "3", "7", "red", "10"],
    ]


def test_dates_sort_as_dates(report, record):
    dates = ["2/11/2020", "25/1/2021", "13/2/2020", "1/3/2021"]
    report.open([record(date, "", date=date) for date in dates], "view=texts&sort=column.date")
    assert report.texts("tbody th") == ["13/2/2020", "2/11/2020", "25/1/2021", "1/3/2021"]


def test_the_keyboard_reaches_charts_lines_and_marks(report, posts):
    page = report.open(posts, by=["party"]).page

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab doesn't reach {selector}")

    for selector in ("#domains a[href*=HEIGHT][href*=red]", ".use a"):
        tab_to(selector)
        page.keyboard.press("Enter")
        report.settled()
    tab_to("mark")
    assert report.texts("#panel")[0].startswith("in · ADP")
    page.keyboard.press("Enter")
    assert report.settled().texts(".use mark") == ["in"]
    page.go_back()
    assert report.settled().texts("mark:focus") == ["in"]


def test_a_book_is_drawn_a_part_at_a_time_and_nothing_is_lost(report, record):
    book = "".join(f"Day {n} 🔥 soared by. " + "So it goes. " * 20 for n in range(400))
    book += "🔥" * 30_000 + " A furnace."
    report.open([record("book", book)], "view=text&text=1")
    parts = report.texts("article")
    while report.texts(".pager a:text-is('Next')"):
        parts += report.click(".pager a:text-is('Next')").texts("article")
    assert len(parts) == 3
    assert "".join(parts) == book
    report.visit("view=concordance&domain=FIRE").click(".use mark")
    assert 0 < report.page.locator("mark:focus").bounding_box()["y"] < 720
    report.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert report.texts("article") == [book]


def test_a_link_to_what_the_report_lacks(report, posts):
    report.open(posts, "view=concordance&domain=SEA&page=9&sort=x&rows=-1")
    assert report.texts("h2") == ["0 uses"]
    assert report.visit("view=text&text=99").texts("h2") == ["This report has no such text"]
    assert report.visit("view=x").texts("nav [aria-current]") == ["Findings"]


def test_paraphrases_stand_under_their_lines(report, posts):
    for mark in (mark for post in posts for mark in post["metaphors"]):
        mark["paraphrases"] = ["rose", "<b>grew"] if mark["text"] == "soared" else []
    assert report.open(posts, "view=concordance").texts(".use .plain") == ["≈ rose; <b>grew"]
    assert [row[-1] for row in report.csv("#concordance")[:3]] == [
        "paraphrases",
        "rose; <b>grew",
        "",
    ]
