// The view that shows one text, with its marks. A book is drawn a part at a time.

const PART_LENGTH = 60_000;

const marksFrom = (text, at) =>
  texts.firstMark[text] +
  countBelow(marks.start.subarray(texts.firstMark[text], texts.firstMark[text + 1]), at);

// A place to cut, within `reach` of `at`: after a paragraph, else a sentence, else a space. Never in a mark.
function boundaryAfter(text, at, reach) {
  if (at + reach >= texts.length[text]) return texts.length[text];
  const ahead = cut(text, at, at + reach);
  const gap = /\n\s*/.exec(ahead) ?? /[.!?。]["'’”]?\s+/.exec(ahead) ?? /\s+/.exec(ahead);
  const place = at + (gap ? [...ahead.slice(0, gap.index + gap[0].length)].length : 0);
  const last = marksFrom(text, place) - 1;
  return last >= texts.firstMark[text] ? Math.max(place, endOf(last)) : place;
}

function marked(text, from, to, drawMark) {
  const [parts, found] = [[], []];
  let position = from;
  for (let mark = marksFrom(text, from); mark < texts.firstMark[text + 1] && marks.start[mark] < to; mark++) {
    if (marks.start[mark] < position) continue;
    parts.push(cut(text, position, marks.start[mark]), wordOf(mark));
    found.push(null, mark);
    position = endOf(mark);
  }
  return withHits([...parts, cut(text, position, to)]).map((nodes, n) =>
    n % 2 ? drawMark(found[n], nodes) : nodes,
  );
}

// Each line has its own direction. One that ends a sentence ends a paragraph; others were only wrapped.
function paragraphs(text, from, to, drawMark) {
  let start = from;
  return Array.from(cut(text, from, to).matchAll(/([^\r\n]*)([\r\n]*)/g), ([all, line, gap]) => {
    const [first, end] = [start, start + [...line].length];
    start = end + gap.length;
    const isWrapped = /^\r?\n$/.test(gap) && /[\p{L},;-]\s*$/u.test(line.slice(-8));
    return (
      all &&
      element(
        "p",
        { dir: direction(line), class: isWrapped && "wrapped", "data-start": first },
        marked(text, first, end, drawMark),
      )
    );
  });
}

function markPanel(mark) {
  const lemma = marks.lemma.at(mark);
  const uses = element("a", { href: rowLink({}, { lemma }) }, "All uses of “", isolated(lemma), "”");
  const details = separated([element("b", {}, isolated(wordOf(mark))), ...detailsOf(mark), uses]);
  return [element("p", {}, details), element("p", { class: "note" }, sourceOf(mark))];
}

async function readerView() {
  const { passes } = await select();
  const text = numberSetting("text", 1) - 1;
  if (text >= texts.count)
    return { title: "No such text", sections: [card({ title: "This report has no such text", wide: true })] };
  await loadTexts([text]);
  const bounds = [0];
  do bounds.push(boundaryAfter(text, bounds.at(-1) + PART_LENGTH, PART_LENGTH / 10));
  while (bounds.at(-1) < texts.length[text]);
  const nParts = bounds.length - 1;
  const at = setting("at") ? Number(setting("at")) || 0 : null;
  const part = Math.max(
    1,
    Math.min(nParts, at === null ? numberSetting("page", 1) : countBelow(bounds, at + 1)),
  );

  let place = {};
  const panel = element("div", { id: "panel", "aria-live": "polite" });
  const drawMark = (mark, word) => {
    const onfocus = () => {
      panel.replaceChildren(...markPanel(mark));
      place = { at: marks.start[mark], page: null };
      keepPlaceSoon();
    };
    const onkeydown = (event) => event.key === "Enter" && panel.querySelector("a").click();
    return highlight(mark, word, {
      id: `at-${marks.start[mark]}`,
      tabindex: 0,
      class: !passes[mark] && "other",
      onfocus,
      onkeydown,
    });
  };
  const draw = (first, last) => paragraphs(text, bounds[first - 1], bounds[last], drawMark);
  const article = element("article", { lang: texts.lang.at(text) || null }, draw(part, part));
  const onprint = (printing) => {
    if (nParts === 1) return;
    article.replaceChildren();
    filled(article, {}, printing ? draw(1, nParts) : draw(part, part));
  };
  const findPlace = () =>
    at !== null &&
    (document.getElementById(`at-${at}`) ??
      [...article.children].findLast((paragraph) => Number(paragraph.dataset.start) <= at));

  const { words, rate } = texts.topics[0];
  const figures = [
    ["words", whole(words[text])],
    ["metaphors", whole(texts.firstMark[text + 1] - texts.firstMark[text])],
    ["per 1,000", rateText(rate[text])],
  ];
  const facts = [...outline.columns.map((name, n) => [name, texts.columns[n].at(text)]), ...figures]
    .filter(([, value]) => value)
    .map(([name, value]) =>
      element("div", {}, element("dt", {}, isolated(name)), element("dd", {}, isolated(value))),
    );
  const neighbour = (name, other) =>
    other >= 0 && other < texts.count && element("a", { href: placeLink(other) }, `${name} text`);
  const parts = () => pager(part, nParts, `Part ${part} of ${nParts}`, { at: null });
  const section = card(
    {
      id: "reader",
      title: isolated(texts.id.at(text)),
      tools: [neighbour("Previous", text - 1), neighbour("Next", text + 1)],
      wide: true,
    },
    element("dl", {}, facts),
    note(
      selectionText(),
      activeFilters().length > 0 && " Other marks are underlined.",
      SHADING && ` A stronger highlight means higher ${SHADING}.`,
      element(
        "span",
        { class: "hint" },
        " Click a mark or reach it with Tab for its scores; Enter lists the word's uses.",
      ),
    ),
    parts(),
    article,
    parts(),
    panel,
  );
  return { title: texts.id.at(text), sections: [section], findPlace, placeNow: () => place, onprint };
}
