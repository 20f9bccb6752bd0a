// The report's data, and what the filters select from it. Nothing here draws.

const PASSAGE_LENGTH = 1500;

function loadCorpus(packedDocs, packedGroups) {
  const groupOfTicket = [];
  const groups = packedGroups.map(({ values, rate, tickets }) => {
    const group = { name: values.map((value) => value || "(blank)").join(" · "), ...rate };
    for (const ticket of tickets) groupOfTicket[ticket] = group;
    return group;
  });
  const docs = packedDocs.map(([id, text, nWords, meta, ticket, packed]) => {
    const doc = { id: String(id), text, nWords, meta, group: groupOfTicket[ticket] };
    if (!doc.group) {
      doc.group = { name: doc.id, n_docs: 1, n_words: nWords, ci_low: null, ci_high: null };
      groups.push(doc.group);
    }
    const at = unitOffsets(text);
    doc.metaphors = packed.map(([start, end, from, to, lemma, pos, score, novelty]) => ({
      doc, start: at(start), end: at(end), from: at(from), to: at(to),
      lemma: lemma.toLowerCase(), pos, score, novelty,
    }));
    return doc;
  });
  const metaphors = docs.flatMap((doc) => doc.metaphors);
  const byNovelty = metaphors.filter((m) => m.novelty !== null).sort((a, b) => b.novelty - a.novelty);
  return { docs, groups, metaphors, byNovelty, passages: docs.flatMap(splitIntoPassages) };
}

// Records count code points, but a JavaScript string counts an emoji twice.
function unitOffsets(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return (offset) => offsets[offset];
}

// A book is drawn a passage at a time. Passages end at a paragraph, else a sentence, else a space.
function splitIntoPassages(doc) {
  const passages = [];
  let from = 0;
  let next = 0;
  do {
    const ahead = doc.text.slice(from + PASSAGE_LENGTH, from + 2 * PASSAGE_LENGTH);
    const gap = /\n\s*\n/.exec(ahead) ?? /[.!?]["'’”]?\s+/.exec(ahead) ?? /\s+/.exec(ahead);
    let to = Math.min(doc.text.length, from + PASSAGE_LENGTH + (gap ? gap.index + gap[0].length : ahead.length));
    if (doc.text.codePointAt(to - 1) > 0xffff) to += 1;
    const metaphors = [];
    for (; doc.metaphors[next]?.start < to; next++) {
      metaphors.push(doc.metaphors[next]);
      to = Math.max(to, doc.metaphors[next].end);
    }
    passages.push({ doc, from, to, metaphors });
    from = to;
  } while (from < doc.text.length);
  return passages;
}

// Any white space matches any other, so that a phrase is found across a line break.
function searchPattern(query) {
  if (!query) return null;
  const source = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(source.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]"), "i");
}

// Sets each metaphor's `marked` (it passes the sliders and the word class) and `found` (the search
// too), and returns what the chosen group has of them.
function select(corpus, { query, pattern, score, novelty, classes, group }) {
  const lemma = query.toLowerCase();
  const counts = new Map();
  for (const doc of corpus.docs) {
    doc.found = !pattern || doc.id.toLowerCase() === lemma;
    let sentence = -1;
    let sentenceFound = false;
    let count = 0;
    for (const m of doc.metaphors) {
      if (!doc.found && m.from !== sentence) {
        sentence = m.from;
        sentenceFound = pattern.test(doc.text.slice(m.from, m.to));
      }
      m.marked = m.score >= score && (m.novelty ?? 0) >= novelty && (!classes || classes.has(m.pos));
      m.found = m.marked && (doc.found || sentenceFound || m.lemma === lemma);
      count += m.found;
    }
    counts.set(doc.group, (counts.get(doc.group) ?? 0) + count);
  }
  const inGroup = ({ doc }) => !group || doc.group === group;
  const chosen = (m) => m.found && inGroup(m);
  const needsMetaphor = score > 0 || novelty > 0 || classes;
  const matches = ({ doc, from, to, metaphors }) =>
    metaphors.some((m) => m.found) ||
    (!needsMetaphor && (doc.found || pattern.test(doc.text.slice(from, to))));
  return {
    counts,
    metaphors: corpus.metaphors.filter(chosen),
    byNovelty: corpus.byNovelty.filter(chosen),
    passages: corpus.passages.filter((passage) => inGroup(passage) && matches(passage)),
  };
}
