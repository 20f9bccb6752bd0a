// What the filters select, and in what order. Nothing here draws.

const WORD_CLASSES = {
  content: ["Content words", [...outline.contentClasses, ""]],
  noun: ["Nouns", ["NOUN", "PROPN"]],
  verb: ["Verbs", ["VERB"]],
  adjective: ["Adjectives", ["ADJ"]],
  adverb: ["Adverbs", ["ADV"]],
};

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const hasFilter = (names) => names.some((name) => setting(name)?.trim());

function rowsWhere(count, passes) {
  const rows = new Uint32Array(count);
  let length = 0;
  for (let row = 0; row < count; row++) if (passes[row]) rows[length++] = row;
  return rows.subarray(0, length);
}

function keepLabels(passes, { labels, codes }, wanted) {
  const isWanted = Uint8Array.from(labels, (label) => wanted.includes(label));
  for (let row = 0; row < passes.length; row++) passes[row] &= isWanted[codes[row]];
}

function keepFrom(passes, values, lowest) {
  for (let row = 0; row < passes.length; row++) if (values[row] < lowest) passes[row] = 0;
}

// `textRows` pass the filters on texts, and `uses` are their marks that pass the rest.
async function select(filters = address()) {
  await loadCorpus();
  const topic = filters.get("about") ? outline.topics.indexOf(filters.get("about")) + 1 : 0;
  const query = filters.get("q")?.trim();
  const { found, firstHit } = query ? await search(query) : {};

  const inTexts = new Uint8Array(texts.count).fill(topic || !filters.get("about") ? 1 : 0);
  if (topic) keepFrom(inTexts, texts.topics[topic].words, 1);
  for (const spec of outline.facets) {
    if (filters.has(facetKey(spec))) keepLabels(inTexts, facetColumn(spec), [filters.get(facetKey(spec))]);
  }
  if (filters.has("only"))
    inTexts.forEach((_, text) => (inTexts[text] &= text + 1 === Number(filters.get("only"))));

  const passes = texts.topics[topic].inside.slice();
  const textOf = marks.text;
  for (let mark = 0; mark < passes.length; mark++) passes[mark] &= inTexts[textOf[mark]];
  if (found) keepFrom(passes, found, 1);
  for (const name of ["domain", "lemma"])
    if (filters.get(name)) keepLabels(passes, marks[name], [filters.get(name)]);
  if (filters.get("pos")) keepLabels(passes, marks.pos, WORD_CLASSES[filters.get("pos")]?.[1] ?? []);
  if (filters.get("vivid")) keepFrom(passes, marks.vivid, 2);
  for (const name of SCORES.filter((name) => filters.get(name))) {
    keepFrom(passes, marks[name], Math.round(filters.get(name) * outline.scoreSteps) + 1);
  }
  return {
    textRows: rowsWhere(texts.count, inTexts),
    uses: rowsWhere(marks.count, passes),
    passes,
    firstHit,
  };
}

// How many of `rows` have each key.
function tally(rows, keys, nKeys) {
  const counts = new Uint32Array(nKeys);
  for (let n = 0; n < rows.length; n++) counts[keys[rows[n]]]++;
  return counts;
}

// A counting sort, which keeps ties in the order of the text.
function sortedUses(uses, by) {
  const isScore = SCORES.includes(by);
  const keys = isScore ? marks[by] : marks[by].codes;
  const nKeys = isScore ? outline.scoreSteps + 2 : marks[by].labels.length;
  const next = tally(uses, keys, nKeys);
  for (let n = 0, position = 0; n < nKeys; n++) {
    const key = isScore ? nKeys - 1 - n : n;
    [next[key], position] = [position, position + next[key]];
  }
  const sorted = new Uint32Array(uses.length);
  for (let n = 0; n < uses.length; n++) sorted[next[keys[uses[n]]]++] = uses[n];
  return sorted;
}

// The one rate that the page works out: that of lines filtered here, which no table holds.
const filteredRate = (nUses, nWords) => (nWords ? Number(rateText((1000 * nUses) / nWords)) : null);

function filterText(name) {
  const value = setting(name);
  if (name.startsWith("by.")) return `${facetName(name.slice(3))} “${named(value)}”`;
  if (SCORES.includes(name)) return `${name} from ${value}`;
  return {
    about: `in sentences about ${value}`,
    only: `text “${texts.id?.at(value - 1) ?? value}”`,
    q: `search “${value.trim()}”`,
    domain: `domain ${value}`,
    lemma: `word “${value}”`,
    pos: (WORD_CLASSES[value]?.[0] ?? value).toLowerCase(),
    vivid: "vivid only",
  }[name];
}

const activeFilters = (names = FILTERS) =>
  names.filter((name) => setting(name)?.trim() || (name.startsWith("by.") && setting(name) === ""));

// Every table, list and chart says this of itself.
const selectionText = (names) =>
  `${[`Selection: ${outline.selection}`, ...activeFilters(names).map(filterText)].join("; ")}.`;
