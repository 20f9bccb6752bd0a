// Draws a mark, and a use of it in context. Their texts must have been loaded.

const LINE_REACH = 62;
const MAX_COLUMNS_IN_A_LINE = 6;
const SHADING = SCORES.find((name) => name !== "score");

// By most of its letters: a browser goes by the first, which is often that of a name or "RT".
function direction(content) {
  const prose = content.replace(/https?:\S+|@\w+/g, "");
  const backwards = prose.match(RIGHT_TO_LEFT)?.length;
  return backwards && 2 * backwards >= (prose.match(/[\p{L}\p{M}]/gu)?.length ?? 0) ? "rtl" : "ltr";
}

const placeLink = (text, at) => viewLink("text", { text: text + 1, at, only: null });
const markLink = (mark) => placeLink(marks.text[mark], marks.start[mark]);

function scoresOf(mark, names = SCORES) {
  const scores = names
    .filter((name) => marks[name][mark])
    .map((name) => `${name} ${scoreOf(name, mark).toFixed(2)}`);
  return marks.score[mark] ? scores : ["added by a correction"];
}

function detailsOf(mark) {
  const further = marks.further.map(
    (column, n) => column.at(mark) && `${outline.further[n]}: ${column.at(mark)}`,
  );
  return [marks.domain.at(mark), marks.pos.at(mark), ...scoresOf(mark), ...further].filter(Boolean);
}

function highlight(mark, word, attributes = {}) {
  const strength = SHADING ? (scoreOf(SHADING, mark) ?? 1) : 0.3;
  const title = [marks.lemma.at(mark), ...detailsOf(mark)].join(" · ");
  return element("mark", { title, style: `--strength: ${strength}`, ...attributes }, word);
}

// The columns that group texts come first. The text's own page has them all, in full.
const lineColumns = range(outline.columns.length)
  .sort((a, b) => isGrouping(b) - isGrouping(a))
  .slice(0, MAX_COLUMNS_IN_A_LINE);

function isGrouping(column) {
  return outline.facets.some(
    (spec) => spec.split(":")[0].toLowerCase() === outline.columns[column].toLowerCase(),
  );
}

function sourceOf(mark) {
  const text = marks.text[mark];
  const cells = lineColumns.map((column) => {
    const value = texts.columns[column].at(text);
    return (
      value && element("span", {}, isolated(outline.columns[column]), ": ", isolated(shortened(value, 40)))
    );
  });
  const id = element("a", { href: markLink(mark), tabindex: -1 }, isolated(shortened(texts.id.at(text), 60)));
  return separated([id, ...cells]);
}

function sentenceOf(mark) {
  const [left, right] = contextOf(mark, LINE_REACH);
  const [before, word, after] = withHits([left, wordOf(mark), right.replace(/ …$/, "\u00a0…")]);
  return element(
    "p",
    {
      class: "sentence",
      dir: direction(left + wordOf(mark) + right),
      lang: texts.lang.at(marks.text[mark]) || null,
    },
    element("span", { class: "before" }, before),
    element("a", { href: markLink(mark) }, highlight(mark, word)),
    element("span", {}, after),
  );
}

function plainWordsOf(mark) {
  const words = marks.further[outline.further.indexOf("paraphrases")]?.at(mark);
  return words && element("i", { class: "plain", title: "Paraphrases, best first" }, `≈ ${words}`);
}

function useItem(mark, score = SCORES[0]) {
  const domain = marks.domain.at(mark) && element("b", { class: "domain" }, marks.domain.at(mark));
  const scores = scoresOf(mark, score ? [score] : []);
  const figures = element("span", {}, separated([plainWordsOf(mark), domain, ...scores]));
  // A click opens the text, unless it ends a selection of words to copy.
  const onclick = (event) => {
    if (!event.target.closest("a") && getSelection().isCollapsed) go(markLink(mark));
  };
  const source = element("p", { class: "source" }, element("span", {}, sourceOf(mark)), figures);
  return element("li", { class: "use", onclick }, sentenceOf(mark), source);
}

// The columns of the concordance that `-o FILE.csv` writes, so that it serves as corrections too.
async function saveUses(title, uses) {
  await loadEveryText();
  const own = new Map(
    Object.entries({
      id: (mark) => texts.id.at(marks.text[mark]),
      left_context: (mark, [left]) => left.trim(),
      word: wordOf,
      right_context: (mark, [, right]) => right.trim(),
      lemma: marks.lemma.at,
      pos: marks.pos.at,
      start: (mark) => marks.start[mark],
      end: endOf,
      ...(outline.topics.length && {
        about: (mark) => outline.topics.filter((_, n) => texts.topics[n + 1].inside[mark]).join("; "),
      }),
      vivid: (mark) => (marks.vivid[mark] ? marks.vivid[mark] - 1 : null),
      metaphor_domain: marks.domain.at,
      ...Object.fromEntries(
        ["score", "novelty", "vividness"].map((name) => [name, (mark) => scoreOf(name, mark)]),
      ),
      ...Object.fromEntries(outline.further.map((name, n) => [name, marks.further[n].at])),
    }),
  );
  const columns = texts.columns.map((column) => (mark) => column.at(marks.text[mark]));
  const cells = outline.concordanceColumns.map((name) => own.get(name) ?? columns.shift());
  await saveCsv(title, outline.concordanceColumns, uses, (mark) => {
    const context = contextOf(mark, outline.contextCharacters);
    return cells.map((cell) => cell(mark, context));
  });
}
