// What the charts are made of. Each takes a frame: a `width` to fill, and a `labelLimit`.

const [INK, FAINT, RULE, PAPER] = ["ink", "faint", "line", "card"].map((name) => `var(--${name})`);
const N_SERIES = 4;
const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 12;
const MIN_PLOT_WIDTH = 90;
const MAX_STRETCH = 2;
const AXIS_HEIGHT = 38;
const ruler = document.createElement("canvas").getContext("2d");

const colour = (series = 0) => `var(--series-${series})`;
const greatest = (values, least = 0) => values.reduce((most, value) => (value > most ? value : most), least);

function shape(tag, attributes, ...children) {
  const rounded = Object.entries(attributes).map(([name, value]) => [
    name,
    typeof value === "number" ? Number(value.toFixed(2)) : value,
  ]);
  return filled(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    Object.fromEntries(rounded),
    children,
  );
}

function canvas(width, height, ...children) {
  [width, height] = [Math.round(width), Math.ceil(height)];
  const viewBox = `0 0 ${width} ${height}`;
  return shape("svg", { width, height, viewBox, "font-family": FONT, "font-size": FONT_SIZE }, children);
}

function textWidth(text, size = FONT_SIZE, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

const widest = (labels, limit = Infinity) => Math.min(limit, greatest(labels.map((text) => textWidth(text))));

function fitted(text, limit) {
  let length = Math.min(text.length, limit);
  while (length > 1 && textWidth(shortened(text, length)) > limit) length--;
  return shortened(text, length);
}

// `y` is the middle of the line. Drawing programs ignore dominant-baseline.
const label = (text, x, y, attributes = {}) => shape("text", { x, y: y + 4, fill: INK, ...attributes }, text);
const endLabel = (text, x, y, attributes) => label(text, x, y, { "text-anchor": "end", ...attributes });
const middleLabel = (text, x, y, attributes) => label(text, x, y, { "text-anchor": "middle", ...attributes });
const rule = (x1, y1, x2, y2, stroke) => shape("line", { x1, y1, x2, y2, stroke });

// A bar, cell or point that leads to its lines. `box` is what the pointer may hit.
function linked({ href, title }, [x, y, width, height], ...children) {
  const target = shape("rect", { class: "target", x, y, width, height, rx: 3 });
  return shape("a", { href }, shape("title", {}, title), target, children);
}

// Series differ in shape as well as colour, for printing in grey.
function marker(x, y, series = 0, hollow = false) {
  const paint = { fill: hollow ? PAPER : colour(series), stroke: colour(series), "stroke-width": 1.5 };
  const outlines = [null, "m-3.5-3.5h7v7h-7z", "m0-4.5 4.5 8h-9z", "m0-5 4.5 5-4.5 5-4.5-5z"];
  if (!series) return shape("circle", { cx: x, cy: y, r: 3.8, ...paint });
  return shape("path", { d: `M${x.toFixed(2)} ${y.toFixed(2)}${outlines[series]}`, ...paint });
}

// An axis covers the intervals, unless a very wide one would flatten every estimate.
const reachOf = (items, least = 0) =>
  Math.max(
    least,
    Math.min(
      greatest(items.flatMap((item) => [item.value, item.low, item.high].map(Math.abs))),
      MAX_STRETCH * greatest(items.map((item) => Math.abs(item.value))),
    ),
  );

// An end that is off the scale is an arrow. `place` gives a value's [x, y].
function interval({ low, high }, ticks, place, stroke) {
  if (low == null || high == null) return null;
  const ends = [Math.min(low, high), Math.max(low, high)];
  const drawn = [Math.max(ends[0], ticks[0]), Math.min(ends[1], ticks.at(-1))];
  const points = drawn.map((value) => place(value).map((n) => Number(n.toFixed(2))));
  const isUpright = place(ticks[0])[0] === place(ticks.at(-1))[0];
  const cap = (end) => {
    const back = drawn[end] === ends[end] ? 0 : end ? -5 : 5;
    return (
      `M${points[end]}` +
      (isUpright ? `m-3 ${-back}l3 ${back} 3 ${-back}` : `m${back} -3l${-back} 3 ${back} 3`)
    );
  };
  return shape("path", {
    class: "interval",
    d: `M${points[0]}L${points[1]}${cap(0)}${cap(1)}`,
    stroke,
    fill: "none",
  });
}

// Round numbers that cover `low` to `high`, for an axis of `length` pixels.
function ticksFor(low, high, length) {
  const rough = (high - low || 1) / Math.max(2, Math.min(7, length / 48));
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(2, Math.ceil(high / step) - first + 1);
  return range(count).map((n) => Number(((first + n) * step).toPrecision(6)));
}

const scale = (ticks, from, to) => (value) =>
  from + ((to - from) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);

function bottomAxis(ticks, x, top, bottom, text = String) {
  return ticks.map((tick) => [
    rule(x(tick), top, x(tick), bottom + 3, tick ? RULE : FAINT),
    middleLabel(text(tick), x(tick), bottom + 12, { fill: FAINT }),
  ]);
}

function legend(names, { width, labelLimit }, key) {
  if (names.length < 2) return { nodes: [], height: 0 };
  let [x, y] = [0, 8];
  const nodes = names.map((name, series) => {
    const text = fitted(name, 2 * labelLimit);
    const size = textWidth(text) + 32;
    if (x && x + size > width) [x, y] = [0, y + 18];
    x += size;
    return [key(x - size + 6, y, series), label(text, x - size + 17, y)];
  });
  return { nodes, height: y + 16 };
}
