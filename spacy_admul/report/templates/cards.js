// The parts that views are built from: cards, figures, choices and pages of a list.

const PAGE_SIZES = [50, 200, 1000];
const drawings = new WeakMap();

function card({ id, title, caption, tools = [], wide = false }, ...body) {
  const heading = element(
    "div",
    { class: "heading" },
    element("h2", {}, title),
    element("div", { class: "tools" }, tools),
  );
  return element(
    "section",
    { id, class: wide ? "wide" : null },
    heading,
    body,
    caption && element("p", { class: "caption" }, caption),
  );
}

const csvButton = (save) => button("CSV", save, { title: "Save every row as CSV" });

// `table` is { titles, keys, rows }. `shown` are the rows that the chart draws.
function figure({ id, title, caption, choices = [], wide, table, shown, draw, lead, more = [] }) {
  const chart = element("div", { class: "chart", role: "group", "aria-label": title });
  drawings.set(chart, draw);
  const cellsOf = (row) => table.keys.map((key) => row[key]);
  const tools = [
    choices,
    button("SVG", () => saveSvg(title, [lead, caption].filter(Boolean).join(" "), draw), {
      title: "Save the chart as SVG",
    }),
    csvButton(() => saveCsv(title, table.titles, table.rows, cellsOf)),
  ];
  const figures = element("details", {}, element("summary", {}, "Table"));
  figures.addEventListener("toggle", () => figures.append(grid(table.titles, shown.map(cellsOf))), {
    once: true,
  });
  const foot = element("div", { class: "foot" }, more, figures);
  const section = card(
    { id, title, caption, tools, wide },
    lead && element("p", { class: "lead" }, lead),
    chart,
  );
  return filled(section, {}, [foot]);
}

// Charts are drawn to their room, so that their lettering keeps its size.
function fitCharts(width) {
  for (const chart of document.querySelectorAll(".chart")) {
    const room = width ?? chart.clientWidth;
    if (Number(chart.dataset.width) === room) continue;
    chart.dataset.width = room;
    chart.replaceChildren(drawings.get(chart)({ width: room, labelLimit: Math.min(260, 0.32 * room) }));
  }
}

const scrolling = (table) => element("div", { class: "scrolling" }, table);

function grid(titles, rows) {
  const cell = (value) =>
    element("td", typeof value === "number" ? { class: "number" } : { dir: "auto" }, value);
  const head = element(
    "tr",
    {},
    titles.map((title) => element("th", { scope: "col" }, title)),
  );
  const body = rows.map((cells) => element("tr", {}, cells.map(cell)));
  return scrolling(element("table", {}, element("thead", {}, head), element("tbody", {}, body)));
}

// The setting's value if it is one of `options`, which are [value, text]; else the first of them.
const chosen = (name, options) => (options.find(([value]) => value === setting(name)) ?? options[0])[0];

function choice(name, title, options) {
  const onchange = (event) => go(link({ [name]: event.target.value || null, page: null }));
  const value = chosen(name, options);
  const items = options.map(([each, text]) =>
    element("option", { value: each, selected: each === value }, text),
  );
  return element("select", { id: `choice-${name}`, "aria-label": title, title, onchange }, items);
}

// The first of `items`, words that say so, and a link to more.
function firstOf(items, name, noun, usual) {
  const shown = items.slice(0, numberSetting(name, usual));
  if (shown.length === items.length) return { shown, says: "" };
  const more = element(
    "a",
    { id: `more-${name}`, href: link({ [name]: 4 * shown.length }) },
    `More ${noun}s`,
  );
  return { shown, more, says: ` The first ${whole(shown.length)} of ${counted(items.length, noun)}.` };
}

function pager(page, nPages, text, changes = {}) {
  const step = (name, to) =>
    to >= 1 && to <= nPages && to !== page
      ? element("a", { href: link({ ...changes, page: to }) }, name)
      : element("span", { class: "off" }, name);
  const [before, after] = [
    [step("First", 1), step("Previous", page - 1)],
    [step("Next", page + 1), step("Last", nPages)],
  ];
  return nPages > 1 && element("p", { class: "pager" }, before, element("b", {}, text), after);
}

// Only one page of a list is in the document, which is what keeps a large report quick.
function pageOf(rows) {
  const sizes = PAGE_SIZES.map((size) => [String(size), `${whole(size)} rows`]);
  const size = Number(chosen("rows", sizes));
  const nPages = Math.max(1, Math.ceil(rows.length / size));
  const page = Math.min(nPages, numberSetting("page", 1));
  const shown = Array.from(rows.slice((page - 1) * size, page * size));
  const text = `${whole((page - 1) * size + 1)}–${whole((page - 1) * size + shown.length)} of ${whole(rows.length)}`;
  const sizeChoice = rows.length > PAGE_SIZES[0] && choice("rows", "Rows on a page", sizes);
  return { shown, sizeChoice, foot: rows.length ? pager(page, nPages, text) : note("Nothing to show.") };
}
