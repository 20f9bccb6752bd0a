// Saves a list as CSV, and a chart as SVG.

const FORMULA = /^'*(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const SIGNED_NUMBER = /^[+-][0-9]+(?:[.,][0-9]+)?$/;
const ROWS_AT_ONCE = 20_000;
const FIGURE_WIDTH = 640;
const MILLIMETRES = 170 / FIGURE_WIDTH;

function saveFile(title, suffix, parts, type) {
  const words = [title, ...activeFilters().map(setting), outline.methods.selection].join(" ").toLowerCase();
  const download = `${words
    .match(/[\p{L}\p{N}\p{M}]+/gu)
    .slice(0, 16)
    .join("-")}.${suffix}`;
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// As in tables/writing.py, an apostrophe keeps a spreadsheet from running text as a formula.
function csvCell(value) {
  if (typeof value !== "string") return value === null || Number.isNaN(value) ? "" : value;
  const text = FORMULA.test(value) && !SIGNED_NUMBER.test(value) ? `'${value}` : value;
  // Some spreadsheets split at semicolons, after which a formula could start.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

async function saveCsv(title, titles, rows, cellsOf) {
  const line = (cells) => `${cells.map(csvCell).join(",")}\r\n`;
  // Without a byte-order mark, Excel reads the file in the system's legacy encoding.
  const parts = [`\ufeff${line(titles)}`];
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    parts.push(
      new Blob([Array.from(rows.slice(from, from + ROWS_AT_ONCE), (row) => line(cellsOf(row))).join("")]),
    );
    await new Promise((resolve) => setTimeout(resolve));
  }
  saveFile(title, "csv", parts, "text/csv");
}

function wrapped(text, width, size, weight) {
  const lines = [""];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`.trimStart();
    if (lines.at(-1) && textWidth(longer, size, weight) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines;
}

// Dark ink on white, with whole labels, the title and the caption, and no styles or links.
function saveSvg(title, caption, draw) {
  const margin = 10;
  const chart = draw({ width: FIGURE_WIDTH - 2 * margin, labelLimit: Infinity });
  const [width, height] = ["width", "height"].map((side) => Number(chart.getAttribute(side)));
  let y = margin;
  const paragraph = (text, size, weight, fill) =>
    wrapped(text, width, size, weight).map((line) =>
      label(line, margin, (y += size * 1.35) - size / 2, { "font-size": size, "font-weight": weight, fill }),
    );
  const heading = paragraph(title, 15, "bold", INK);
  const body = shape("g", { transform: `translate(${margin} ${(y += margin)})` }, [...chart.childNodes]);
  y += height + margin / 2;
  const below = paragraph(caption, 11, "normal", FAINT);
  const [right, bottom] = [width + 2 * margin, Math.ceil(y + margin)];
  const paper = shape("rect", { width: right, height: bottom, fill: "#fff" });
  const figure = canvas(right, bottom, shape("title", {}, title), paper, heading, body, below);

  for (const node of figure.querySelectorAll(".target, a > title")) node.remove();
  for (const node of figure.querySelectorAll("a")) node.replaceWith(...node.childNodes);
  const light = element("div", { style: "color-scheme: light", hidden: true }, figure);
  document.body.append(light);
  for (const paint of ["fill", "stroke"]) {
    const nodes = [...figure.querySelectorAll(`[${paint}^="var"]`)];
    const colours = nodes.map((node) => getComputedStyle(node)[paint]);
    nodes.forEach((node, n) => node.setAttribute(paint, colours[n]));
  }
  light.remove();
  filled(
    figure,
    { width: `${(right * MILLIMETRES).toFixed(1)}mm`, height: `${(bottom * MILLIMETRES).toFixed(1)}mm` },
    [],
  );
  // XML can't hold control characters, even escaped.
  const xml = new XMLSerializer()
    .serializeToString(figure)
    .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
  saveFile(title, "svg", ['<?xml version="1.0" encoding="UTF-8"?>\n', xml], "image/svg+xml");
}
