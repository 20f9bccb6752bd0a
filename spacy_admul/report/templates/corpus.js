// The texts and marks, as the columns that corpus_packs.py wrote. A text or a mark is a row number.

const texts = {};
const marks = {};

const loadCorpus = once(async () => {
  await pageRead;
  const each = (prefix, names) => Promise.all(names.map((_, n) => unpackLabels(`${prefix}-${n}`)));
  const topic = (_, n) => unpackAll(`topic-${n}`, ["inside", "words", "rate"]);
  Object.assign(
    marks,
    await unpackAll("mark", [
      "text",
      "start",
      "length",
      "before",
      "after",
      "vivid",
      "score",
      "novelty",
      "vividness",
    ]),
    await unpackAll("mark", ["lemma", "pos", "domain"], unpackLabels),
    { further: await each("further", outline.further) },
  );
  Object.assign(
    texts,
    await unpackAll("text", ["firstMark", "block", "offset", "length"]),
    await unpackAll("text", ["id", "lang"], unpackLabels),
    {
      columns: await each("column", outline.columns),
      facets: await each("facet", outline.facets),
      topics: await Promise.all(["", ...outline.topics].map(topic)),
      firstOfBlock: await unpack("block-firstText"),
    },
  );
  texts.count = texts.length.length;
  marks.count = marks.text.length;
});

const scoreOf = (name, mark) => (marks[name][mark] ? (marks[name][mark] - 1) / outline.scoreSteps : null);
const endOf = (mark) => marks.start[mark] + marks.length[mark];
const topicColumns = () => texts.topics[outline.topics.indexOf(currentTopic()) + 1];
const facetColumn = (spec) => texts.facets[outline.facets.indexOf(spec)];

function countBelow(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Records count code points, but a JavaScript string counts an emoji as two units.
const blocks = [];
const loadBlock = once(async (number) => {
  const content = await unpack(`block-${number}`);
  const units = Array.from(content.matchAll(/[\ud800-\udbff]/g), (match) => match.index);
  const points = units.map((unit, n) => unit - n);
  return (blocks[number] = {
    content,
    toUnit: (point) => point + countBelow(points, point),
    toPoint: (unit) => unit - countBelow(units, unit),
  });
});

const loadTexts = (rows) =>
  Promise.all([...new Set(Array.from(rows, (text) => texts.block[text]))].map(loadBlock));
const loadTextsOf = (uses) => loadTexts(Array.from(uses, (mark) => marks.text[mark]));
const loadEveryText = () => Promise.all(range(texts.firstOfBlock.length - 1).map(loadBlock));

// Part of a text that has been loaded.
function cut(text, from, to) {
  const { content, toUnit } = blocks[texts.block[text]];
  const unit = (at) => toUnit(texts.offset[text] + Math.min(at, texts.length[text]));
  return content.slice(unit(from), unit(to));
}

const wordOf = (mark) => cut(marks.text[mark], marks.start[mark], endOf(mark));

// The sentence on each side. Where it goes on beyond `reach`, an ellipsis says so.
function contextOf(mark, reach) {
  const [text, start, end] = [marks.text[mark], marks.start[mark], endOf(mark)];
  const left = cut(text, start - Math.min(reach, marks.before[mark]), start)
    .replace(/\s+/g, " ")
    .trimStart();
  const right = cut(text, end, end + Math.min(reach, marks.after[mark]))
    .replace(/\s+/g, " ")
    .trimEnd();
  return [
    marks.before[mark] > reach ? left.replace(/^\S{0,30}/u, "…") : left,
    marks.after[mark] > reach ? right.replace(/\S{0,30}$/u, "…") : right,
  ];
}
