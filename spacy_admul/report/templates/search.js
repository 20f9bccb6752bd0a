// Finds whole words and phrases in the texts. A * stands for the rest of a word.

const IN_WORD = "[\\p{L}\\p{N}\\p{M}]";
const currentQuery = () => (setting("q") ?? "").trim();

const searchPattern = once((query) => {
  const forms = new Set([query.normalize("NFC"), query.normalize("NFD")]);
  const phrase = Array.from(forms, (form) =>
    form
      .replace(/[\\^$.+?()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, `${IN_WORD}*`)
      .replace(/\s+/g, "\\s+")
      .replace(/['’]/g, "['’]"),
  ).join("|");
  // Scripts such as Chinese have no spaces at which a word could begin or end.
  const unspaced = outline.unspacedScript;
  const needsEdge = (letter) => new RegExp(`(?!${unspaced})(?:${IN_WORD}|\\*)`, "u").test(letter);
  const letters = [...query];
  const before = needsEdge(letters[0]) ? `(?<!(?!${unspaced})${IN_WORD})` : "";
  const after = needsEdge(letters.at(-1)) ? `(?!(?!${unspaced})${IN_WORD})` : "";
  return new RegExp(`${before}(?:${phrase})${after}`, "giu");
});

function* hitsIn(content, query) {
  for (const match of content.matchAll(searchPattern(query))) if (match[0]) yield match;
}

let lastSearch = {};

// `found` flags the marks whose sentence has the phrase, whose lemma it is, or whose text has it
// as its id. `firstHit` is each text's first place with the phrase, or -1.
async function search(query) {
  if (lastSearch.query === query) return lastSearch;
  await loadEveryText();
  const found = new Uint8Array(marks.count);
  const firstHit = new Int32Array(texts.count).fill(-1);
  blocks.forEach(({ content, toPoint }, block) => {
    let text = texts.firstOfBlock[block];
    let mark = 0;
    for (const match of hitsIn(content, query)) {
      const point = toPoint(match.index);
      while (point > texts.offset[text] + texts.length[text]) text++;
      const at = point - texts.offset[text];
      if (firstHit[text] < 0) [firstHit[text], mark] = [at, texts.firstMark[text]];
      for (; mark < texts.firstMark[text + 1] && marks.start[mark] - marks.before[mark] <= at; mark++) {
        found[mark] = at < endOf(mark) + marks.after[mark];
      }
    }
  });
  const folded = query.toLowerCase().normalize("NFC");
  const lemma = marks.lemma.labels.indexOf(folded);
  for (let mark = 0; mark < marks.count; mark++) if (marks.lemma.codes[mark] === lemma) found[mark] = 1;
  for (let text = 0; text < texts.count; text++) {
    const id = texts.id.at(text);
    if (id.length !== query.length || id.toLowerCase() !== query.toLowerCase()) continue;
    firstHit[text] = Math.max(0, firstHit[text]);
    found.fill(1, texts.firstMark[text], texts.firstMark[text + 1]);
  }
  return (lastSearch = { query, found, firstHit });
}

// Draws `parts`, which follow each other in a text. The search's hits are bold, even across parts.
function withHits(parts) {
  const query = currentQuery();
  const matches = query ? [...hitsIn(parts.join(""), query)] : [];
  const edges = matches.flatMap((match) => [match.index, match.index + match[0].length]);
  let [start, next] = [0, 0];
  return parts.map((part) => {
    const nodes = [];
    for (let from = 0; from < part.length;) {
      const to = Math.min(part.length, (edges[next] ?? Infinity) - start);
      nodes.push(next % 2 ? element("b", { class: "hit" }, part.slice(from, to)) : part.slice(from, to));
      if (start + to === edges[next]) next++;
      from = to;
    }
    start += part.length;
    return nodes;
  });
}
