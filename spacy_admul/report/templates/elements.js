// Elements and numbers. Users' text only ever enters the page as text nodes and attribute values.

const $ = (selector) => document.querySelector(selector);
const range = (length) => Array.from({ length }, (_, n) => n);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const note = (...children) => element("p", { class: "note" }, children);
const button = (label, onclick, attributes) =>
  element("button", { type: "button", onclick, ...attributes }, label);
// A user's value keeps its own direction, and leaves its neighbours in theirs.
const isolated = (text) => element("bdi", {}, text);
const separated = (items) => items.filter(Boolean).map((item, n) => (n ? [" · ", item] : item));

const whole = new Intl.NumberFormat("en").format;
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
// A user's label, for a chart or a caption, where only control characters can isolate it.
const named = (name) => (name.match(RIGHT_TO_LEFT) ? `\u2068${name}\u2069` : name || "(blank)");
const shortened = (text, length) =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, "") + "…" : text;

// As the tables write it: two decimals, or two significant figures where those would hide it.
function rateText(rate) {
  if (rate === null || Number.isNaN(rate)) return "no text";
  return rate && rate < 0.1 ? rate.toPrecision(2) : rate.toFixed(2);
}

function once(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}
