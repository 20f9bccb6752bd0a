// Opens the packs that packs.py wrote, each when it is first needed.

const outline = JSON.parse($("#outline").textContent);
const pageRead = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

async function unpack(name) {
  const node = document.getElementById(`pack-${name}`);
  if (!node) throw new Error("Part of its data is missing. The file may have been cut short.");
  const letters = atob(node.textContent);
  const bytes = new Uint8Array(letters.length);
  for (let n = 0; n < bytes.length; n++) bytes[n] = letters.charCodeAt(n);
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(inflated).arrayBuffer();
  const { kind } = node.dataset;
  if (kind.endsWith("Array")) return new window[kind](buffer);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(buffer);
  return kind === "json" ? JSON.parse(text) : text;
}

async function unpackLabels(name) {
  const [labels, codes] = await Promise.all([unpack(`${name}-labels`), unpack(name)]);
  return { labels, codes, at: (row) => labels[codes[row]] };
}

async function unpackAll(prefix, names, open = unpack) {
  return Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await open(`${prefix}-${name}`)])),
  );
}

// One of the study's tables. A row's keys are fixed, where the titles depend on the user's columns.
const studyTable = once(async (name) => {
  const { titles, keys, columns } = await unpack(name);
  const rows = columns[0].map((_, n) => {
    const row = { about: "", metaphor_domain: "" };
    keys.forEach((key, column) => (row[key] = columns[column][n]));
    return row;
  });
  return { titles, keys, rows };
});
