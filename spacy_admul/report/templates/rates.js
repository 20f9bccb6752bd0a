// The findings that draw the study's rates: by domain, group, topic, text and period.

const ORDERS = [
  ["", "In order"],
  ["highest", "Highest first"],
];
const ENOUGH_UNITS = `${outline.minUnits} ${outline.methods.unit === "text" ? "texts" : `units (${outline.methods.unit})`}`;
const INTERVALS = ` Lines are 95% intervals, which need ${ENOUGH_UNITS}.`;
const findingCaption = () => selectionText(["about"]);
const groupName = (row, specs = outline.groups) =>
  specs.map((spec) => named(row[facetKey(spec)])).join(" · ");
const topicName = (row) => named(row.about || "whole text");
const byText = (specs) => (specs.length ? `, by ${specs.join(" and ")}` : "");

async function rowsAbout(name, passes, topic = currentTopic()) {
  const table = await studyTable(name);
  return {
    ...table,
    rows: table.rows.filter((row) => (topic === null || row.about === topic) && passes(row)),
  };
}

function grouped(rows, nameOf) {
  const groups = new Map();
  for (const row of rows) (groups.get(nameOf(row)) ?? groups.set(nameOf(row), []).get(nameOf(row))).push(row);
  return groups;
}

function rateMark(row, ...names) {
  const interval = row.ci_low == null ? "" : ` (${rateText(row.ci_low)} to ${rateText(row.ci_high)})`;
  const figures = `${rateText(row.per_1000)} per 1,000${interval}; ${whole(row.n_metaphors)} in ${counted(row.n_words, "word")}`;
  const title = `${names.filter(Boolean).join(", ")}: ${row.n_words ? figures : "no text"}`;
  return { value: row.per_1000, low: row.ci_low, high: row.ci_high, href: row.href ?? rowLink(row), title };
}

// A few groups each keep one colour, in every chart.
const loadSeries = once(async () => {
  const { rows } = outline.groups.length
    ? await rowsAbout("groups", (row) => !row.metaphor_domain, "")
    : { rows: [] };
  const names = rows.length <= N_SERIES ? rows.map((row) => groupName(row)) : [];
  return (name) => Math.max(0, names.indexOf(name));
});

async function commonestDomains() {
  const { rows } = await rowsAbout("overall", (row) => row.metaphor_domain);
  const weight = (row) => (row.metaphor_domain === "OTHER" ? -1 : row.n_metaphors);
  return rows.sort((a, b) => weight(b) - weight(a)).map((row) => row.metaphor_domain);
}

async function domainsFigure() {
  const byGroup = outline.groups.length > 0 && outline.groupsByDomain;
  const byTopic = !byGroup && outline.topics.length > 0 && !currentTopic();
  const table = await rowsAbout(
    byGroup ? "groups" : "overall",
    (row) => row.metaphor_domain,
    byTopic ? null : undefined,
  );
  const all = [...grouped(table.rows, byGroup ? groupName : byTopic ? topicName : () => "")];
  const isGrid = all.length > N_SERIES;
  const groups = firstOf(all, "groups", byTopic ? "topic" : "group", 16);
  const domains = firstOf(
    await commonestDomains(),
    "domains",
    "domain",
    isGrid ? 10 : [14, 10, 8, 6][all.length - 1],
  );
  const rowOf = (rows, domain) => rows.find((row) => row.metaphor_domain === domain);
  const markOf = ([name, rows], domain) => rateMark(rowOf(rows, domain), domain, name);
  const cells = () =>
    groups.shown.map((group) => ({
      label: group[0],
      cells: domains.shown.map((domain) => markOf(group, domain)),
    }));
  const bars = () =>
    domains.shown.map((domain) => ({
      label: domain,
      bars: all.map((group, series) => ({ ...markOf(group, domain), series })),
    }));
  const tooMany = outline.groups.length && !byGroup ? " The groups are too many to show here by domain." : "";
  const reading = isGrid ? " Figures are per 1,000 words, and each column is shaded by itself." : INTERVALS;
  return figure({
    id: "domains",
    title: `Source domains${byText(byGroup ? outline.groups : byTopic ? ["topic"] : [])}`,
    caption: findingCaption() + reading + domains.says + groups.says + tooMany,
    wide: isGrid,
    table,
    shown: domains.shown.flatMap((domain) => groups.shown.map(([, rows]) => rowOf(rows, domain))),
    draw: (frame) =>
      isGrid
        ? heatmap(domains.shown, cells(), frame)
        : barChart(
            bars(),
            frame,
            all.map(([name]) => name),
          ),
    more: [domains.more, groups.more],
  });
}

async function ratesFigure({ id, title, caption, noun, table, nameOf }) {
  const seriesOf = await loadSeries();
  const highestFirst = chosen(`${id}-order`, ORDERS);
  const rows = highestFirst
    ? [...table.rows].sort((a, b) => (b.per_1000 ?? -1) - (a.per_1000 ?? -1))
    : table.rows;
  const { shown, says, more } = firstOf(rows, id, noun, 12);
  const bars = shown.map((row) => ({
    label: nameOf(row),
    bars: [{ ...rateMark(row, nameOf(row)), series: seriesOf(nameOf(row)) }],
  }));
  const choices = rows.length > 2 && choice(`${id}-order`, "Order", ORDERS);
  return figure({
    id,
    title,
    caption: caption + says,
    choices,
    table,
    shown,
    more,
    draw: (frame) => barChart(bars, frame),
  });
}

async function groupsFigure() {
  const table = await rowsAbout("groups", (row) => !row.metaphor_domain);
  const [title, caption] = [`Metaphors${byText(outline.groups)}`, findingCaption() + INTERVALS];
  return ratesFigure({ id: "rates", title, caption, noun: "group", table, nameOf: (row) => groupName(row) });
}

async function topicsFigure() {
  const table = await rowsAbout("overall", (row) => !row.metaphor_domain, null);
  const caption = `${selectionText([])} A topic's rate is per 1,000 words of its own sentences.${INTERVALS}`;
  return ratesFigure({
    id: "topics",
    title: "Metaphors, by topic",
    caption,
    noun: "topic",
    table,
    nameOf: topicName,
  });
}

async function textsFigure() {
  const about = currentTopic();
  const { textRows, uses } = await select(new URLSearchParams({ about }));
  const [counts, { words, rate }] = [tally(uses, marks.text, texts.count), topicColumns()];
  const rows = Array.from(textRows, (text) => new TextRate(text, words[text], counts[text], rate[text]));
  const keys = ["id", "n_words", "n_metaphors", "per_1000"];
  const table = { titles: keys, keys, rows };
  return ratesFigure({
    id: "rates",
    title: "Metaphors, by text",
    caption: findingCaption(),
    noun: "text",
    table,
    nameOf: (row) => named(row.id),
  });
}

// There may be half a million of these, so a link is only made for those that are drawn.
class TextRate {
  constructor(text, nWords, nUses, rate) {
    [this.text, this.id, this.n_words, this.n_metaphors] = [text, texts.id.at(text), nWords, nUses];
    this.per_1000 = nWords ? rate : null;
  }

  get href() {
    return rowLink({ about: currentTopic() }, { only: this.text + 1 });
  }
}

async function trendFigure() {
  const options = [["", "All metaphors"], ...(await commonestDomains()).map((domain) => [domain, domain])];
  const domain = chosen("trend", options);
  const table = await rowsAbout("trend", (row) => row.metaphor_domain === domain);
  const groups = grouped(table.rows, (row) => groupName(row, outline.trendLines));
  const point = (name, row) => ({
    ...rateMark(row, domain, name, row[facetKey(outline.time)]),
    period: row[facetKey(outline.time)],
  });
  const lines = Array.from(groups, ([name, rows]) => rows.map((row) => point(name, row)));
  const title = `${domain || "Metaphors"} over time${byText(outline.trendLines)}`;
  if (!lines.length) return card({ id: "trend", title }, note("No text has a date."));
  return figure({
    id: "trend",
    title,
    caption:
      `${findingCaption()} Periods: ${facetName(outline.time)}. Upright lines are 95% intervals, which need ` +
      `${ENOUGH_UNITS}; a hollow point has none. Undated texts are left out.`,
    choices: options.length > 1 && choice("trend", "Domain", options),
    table,
    shown: table.rows,
    draw: (frame) => timeline(lines, frame, [...groups.keys()]),
  });
}
