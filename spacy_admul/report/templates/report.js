// Draws the report. Users' text only ever enters the page as text nodes.

const CONTEXT_LENGTH = 90;
const $ = (selector) => document.querySelector(selector);
const embedded = (id) => JSON.parse($(id).textContent);
const whole = new Intl.NumberFormat("en").format;
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const perThousand = (metaphors, words) => (words ? (1000 * metaphors) / words : 0);

const corpus = loadCorpus(embedded("#documents"), embedded("#groups"));
const contentClasses = new Set(embedded("#content-classes"));
let chosenGroup = null;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Only a page of a list is in the document, which is what keeps a large report quick.
function fill(list, items, pageSize, draw, wanted = pageSize) {
  list.replaceChildren();
  const addPage = (from, to) => {
    list.append(...items.slice(from, to).map((item) => element("li", {}, draw(item))));
    list.dataset.shown = to;
    if (to >= items.length) return;
    const button = element("button", { type: "button" }, `Show more (${whole(items.length - to)} left)`);
    const more = element("li", { className: "more" }, button);
    button.onclick = () => {
      more.remove();
      addPage(to, to + Math.min(to, 10 * pageSize));
    };
    list.append(more);
  };
  addPage(0, wanted);
  if (!items.length) list.append(element("li", { className: "note" }, "Nothing to show."));
}

function highlight(m) {
  const details = [m.lemma, m.pos, `score ${m.score.toFixed(2)}`];
  if (m.novelty !== null) details.push(`novelty ${m.novelty.toFixed(2)}`);
  const title = details.filter(Boolean).join(" · ");
  const mark = element("mark", { title, tabIndex: -1 }, m.doc.text.slice(m.start, m.end));
  mark.style.setProperty("--novelty", m.novelty ?? 0.3);
  return mark;
}

function withHits(text, pattern) {
  if (!pattern) return [text];
  const parts = text.split(new RegExp(`(${pattern.source})`, "i"));
  return parts.map((part, i) => (i % 2 ? element("b", { className: "hit" }, part) : part));
}

function drawUse(m) {
  const { text, id } = m.doc;
  let left = text.slice(Math.max(m.from, m.start - CONTEXT_LENGTH), m.start);
  let right = text.slice(m.end, Math.min(m.to, m.end + CONTEXT_LENGTH));
  if (m.start - left.length > m.from) left = "…" + left.replace(/^\S*\s/, "");
  if (m.end + right.length < m.to) right = right.replace(/\s\S*$/, "") + "…";
  const scores = m.novelty === null ? "" : ` · novelty ${m.novelty.toFixed(2)}`;
  return element(
    "div", { className: "use" },
    element("p", { dir: "auto" }, left, highlight(m), right),
    element("small", {}, `${id} · score ${m.score.toFixed(2)}${scores}`),
  );
}

function drawPassage({ doc, from, to, metaphors }, pattern) {
  const body = element("p", { dir: "auto" });
  let position = from;
  for (const m of metaphors.filter((m) => m.marked)) {
    body.append(...withHits(doc.text.slice(position, m.start), pattern), highlight(m));
    position = m.end;
  }
  body.append(...withHits(doc.text.slice(position, to).trimEnd(), pattern));
  const about = from
    ? `continued, ${Math.round((100 * from) / doc.text.length)}% in`
    : Object.entries(doc.meta).map(([name, value]) => `${name}: ${value}`).join(" · ");
  return element("article", {}, element("h3", {}, doc.id, " ", element("small", {}, about)), body);
}

function drawFrequent(metaphors, classes) {
  const everyClass = classes || $("#function-words").checked;
  const uses = new Map();
  for (const m of metaphors) {
    if (!everyClass && m.pos && !contentClasses.has(m.pos)) continue;
    if (!uses.has(m.lemma)) uses.set(m.lemma, []);
    uses.get(m.lemma).push(m);
  }
  const ranked = [...uses].sort((a, b) => b[1].length - a[1].length);
  fill($("#frequent > ol"), ranked, 6, ([lemma, found]) => {
    const list = element("ol", {});
    const heading = element("strong", {}, lemma, " ", element("small", {}, counted(found.length, "use")));
    const summary = element("summary", {}, heading, drawUse(found[0]));
    const ontoggle = () => fill(list, found, 5, drawUse);
    return element("details", { ontoggle }, summary, list);
  });
}

function drawRates(counts, filtered, rowsWanted) {
  const rows = corpus.groups.map((group) => ({
    group,
    rate: perThousand(counts.get(group), group.n_words),
    hasInterval: !filtered && group.ci_low !== null,
  }));
  if ($("#highest-first").checked) rows.sort((a, b) => b.rate - a.rate);
  const top = rows.reduce((most, row) => Math.max(most, row.hasInterval ? row.group.ci_high : row.rate), 0);
  const stretch = (className, from, to) => {
    const node = element("span", { className });
    node.style.left = `${(100 * from) / (top || 1)}%`;
    node.style.width = `${(100 * (to - from)) / (top || 1)}%`;
    return node;
  };
  const drawRow = ({ group, rate, hasInterval }) => {
    const track = element("span", { className: "track" }, stretch("bar", 0, rate));
    const figure = element("span", { className: "figure" }, group.n_words ? rate.toFixed(1) : "–");
    if (hasInterval) {
      track.append(stretch("interval", group.ci_low, group.ci_high));
      figure.append(" ", element("small", {}, `${group.ci_low.toFixed(1)}–${group.ci_high.toFixed(1)}`));
    }
    const size = `${counted(group.n_docs, "text")}, ${counted(group.n_words, "word")}`;
    const name = element("span", { className: "name" }, group.name, " ", element("small", {}, size));
    const onclick = () => {
      chosenGroup = group === chosenGroup ? null : group;
      draw(Number($("#rates > ol").dataset.shown));
      $("#rates [aria-pressed=true]")?.focus();
    };
    const ariaPressed = group === chosenGroup;
    return element("button", { type: "button", className: "row", ariaPressed, onclick }, name, track, figure);
  };
  fill($("#rates > ol"), rows, 12, drawRow, rowsWanted);
}

function readFilters() {
  const query = $("#search").value.trim();
  const score = $("#score");
  return {
    query,
    pattern: searchPattern(query),
    score: score.valueAsNumber > Number(score.min) ? score.valueAsNumber : 0,
    novelty: $("#novelty").valueAsNumber,
    classes: $("#word-class").value ? new Set($("#word-class").value.split(" ")) : null,
    group: chosenGroup,
  };
}

function draw(rowsWanted) {
  const filters = readFilters();
  const filtered = Boolean(filters.query || filters.score || filters.novelty || filters.classes);
  const { counts, metaphors, byNovelty, passages } = select(corpus, filters);
  for (const id of ["#score", "#novelty"]) $(`${id}-value`).value = $(id).valueAsNumber.toFixed(2);
  $("#clear").disabled = !filtered && !chosenGroup;
  $("#status").textContent =
    `Showing ${whole(metaphors.length)} of ${counted(corpus.metaphors.length, "metaphor")}` +
    (chosenGroup ? `, in ${chosenGroup.name}` : "");
  drawRates(counts, filtered, rowsWanted);
  drawFrequent(metaphors, filters.classes);
  fill($("#novel > ol"), byNovelty, 6, drawUse);
  fill($("#texts > ol"), passages, 15, (passage) => drawPassage(passage, filters.pattern));
}

function start() {
  const { docs, metaphors, byNovelty } = corpus;
  const nWords = docs.reduce((sum, doc) => sum + doc.nWords, 0);
  $("#n-docs").textContent = whole(docs.length);
  $("#n-words").textContent = whole(nWords);
  $("#n-metaphors").textContent = whole(metaphors.length);
  $("#rate").textContent = perThousand(metaphors.length, nWords).toFixed(1);
  // Words below the detector's threshold aren't in the records, so the slider starts there.
  $("#score").min = Math.floor(100 * metaphors.reduce((least, m) => Math.min(least, m.score), 0.99)) / 100;
  if (metaphors.length && !byNovelty.length) {
    $("#novelty").disabled = true;
    $("#novelty-note").textContent = "These weights give no novelty scores.";
  }
  let frame;
  document.oninput = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => draw());
  };
  $("#filters").onsubmit = (event) => event.preventDefault();
  $("#clear").onclick = () => {
    $("#filters").reset();
    chosenGroup = null;
    draw();
  };
  draw();
}

start();
