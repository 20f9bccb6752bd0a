// The view that lists every use that passes the filters.

const USE_ORDERS = [
  ["", "In text order"],
  ...SCORES.map((name) => [name, `By ${name}`]),
  ["lemma", "By word"],
  ...(outline.hasDomains ? [["domain", "By domain"]] : []),
];

async function concordanceView() {
  const { uses: found } = await select();
  const by = chosen("sort", USE_ORDERS);
  const uses = by ? sortedUses(found, by) : found;
  const { shown, sizeChoice, foot } = pageOf(uses);
  await loadTextsOf(shown);
  const title = counted(uses.length, "use");
  const tools = [
    choice("sort", "Order", USE_ORDERS),
    sizeChoice,
    csvButton(() => saveUses("concordance", uses)),
  ];
  const lines = shown.map((mark) => useItem(mark, SCORES.includes(by) ? by : undefined));
  const section = card(
    { id: "concordance", title, tools, wide: true },
    note(selectionText()),
    element("ol", { class: "aligned" }, lines),
    foot,
  );
  return { title: [title, ...activeFilters().map(filterText)].join(", "), sections: [section] };
}
