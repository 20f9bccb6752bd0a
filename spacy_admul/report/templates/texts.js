// The view that lists the texts, in the order of any column.

const EXCERPT_LENGTH = 280;

// The opening, or else the first place with what the filters look for.
function excerptOf(text, { passes, firstHit }) {
  const [first, end] = [texts.firstMark[text], texts.firstMark[text + 1]];
  const use = hasFilter(["about", ...MARK_FILTERS]) ? passes.subarray(first, end).indexOf(1) : -1;
  const at = use >= 0 ? marks.start[first + use] : Math.max(0, firstHit?.[text] ?? 0);
  const from =
    at > EXCERPT_LENGTH / 2 && texts.length[text] > EXCERPT_LENGTH ? boundaryAfter(text, at - 80, 40) : 0;
  const stop = boundaryAfter(text, from + EXCERPT_LENGTH, 40);
  const to = from + [...cut(text, from, stop).trimEnd()].length;
  const body = marked(text, from, to, (mark, word) => (passes[mark] ? highlight(mark, word) : word));
  const attributes = {
    class: "sentence",
    dir: direction(cut(text, from, to)),
    lang: texts.lang.at(text) || null,
  };
  return {
    at: at || null,
    node: element("p", attributes, from > 0 && "…", body, stop < texts.length[text] && "…"),
  };
}

function sortHeading({ key, title, isNumber }) {
  const order = setting("sort") === key ? "ascending" : setting("sort") === `-${key}` ? "descending" : null;
  const descends = order ? order === "ascending" : isNumber;
  const href = link({ sort: descends ? `-${key}` : key, page: null });
  return element(
    "th",
    { scope: "col", "aria-sort": order, class: isNumber && "number" },
    element("a", { id: `sort-${key}`, href }, isolated(title)),
  );
}

async function textsView() {
  const selection = await select();
  const counts = tally(selection.uses, marks.text, texts.count);
  const { words, rate } = topicColumns();
  const isFiltered = hasFilter(MARK_FILTERS);
  const rateOf = (text) =>
    !words[text] ? null : isFiltered ? filteredRate(counts[text], words[text]) : rate[text];
  const searchAlone = activeFilters(MARK_FILTERS).join() === "q";
  const rows = selection.textRows.filter(
    (text) => !isFiltered || counts[text] || (searchAlone && selection.firstHit[text] >= 0),
  );

  const labelled = (key, title, { at, codes }) => ({
    key,
    title,
    name: title,
    value: at,
    rank: (text) => codes[text],
  });
  const numeric = (key, title, value) => ({
    key,
    title,
    name: key,
    value,
    rank: (text) => value(text) ?? -1,
    isNumber: true,
  });
  const id = labelled("id", "id", texts.id);
  const own = outline.columns.map((name, n) => labelled(`column.${name}`, name, texts.columns[n]));
  const figures = [
    numeric("n_metaphors", "uses", (text) => counts[text]),
    numeric("n_words", "words", (text) => words[text]),
  ];
  const columns = [id, numeric("per_1000", "per 1,000", rateOf), ...figures, ...own];
  const sorting = columns.find(({ key }) => key === setting("sort")?.replace(/^-/, ""));
  if (sorting) {
    const ranks = new Float64Array(texts.count);
    const sign = setting("sort").startsWith("-") ? -1 : 1;
    for (const text of rows) ranks[text] = sign * sorting.rank(text);
    rows.sort((a, b) => ranks[a] - ranks[b] || a - b);
  }

  const { shown, sizeChoice, foot } = pageOf(rows);
  await loadTexts(shown);
  const highest = greatest(shown.map(rateOf)) || 1;
  const drawText = (text) => {
    const excerpt = excerptOf(text, selection);
    const bar = element("span", { class: "bar", style: `--share: ${rateOf(text) / highest}` });
    const cells = [
      element(
        "th",
        { scope: "row" },
        element("a", { href: placeLink(text, excerpt.at) }, isolated(named(id.value(text)))),
      ),
      element(
        "td",
        { class: "number" },
        element("a", { href: viewLink("concordance", { only: text + 1 }) }, bar, rateText(rateOf(text))),
      ),
      figures.map((column) => element("td", { class: "number" }, whole(column.value(text)))),
      own.map((column) => element("td", {}, isolated(shortened(column.value(text), 60)))),
    ];
    return element(
      "tbody",
      {},
      element("tr", {}, cells),
      element("tr", {}, element("td", { colspan: columns.length }, excerpt.node)),
    );
  };
  const save = () =>
    saveCsv(
      "texts",
      columns.map(({ name }) => name),
      rows,
      (text) => columns.map(({ value }) => value(text)),
    );
  const title = counted(rows.length, "text");
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, columns.map(sortHeading))),
    shown.map(drawText),
  );
  const section = card(
    { id: "texts", title, tools: [sizeChoice, csvButton(save)], wide: true },
    note(selectionText()),
    scrolling(table),
    foot,
  );
  return { title, sections: [section] };
}
