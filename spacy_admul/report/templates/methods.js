// The view that says how the figures were made.

async function methodsView() {
  const paragraph = element("p", { class: "prose" }, outline.methods.text);
  const save = button("Save", () => saveFile("methods", "txt", [outline.methods.text, "\n"], "text/plain"));
  const limits = [
    "A model marked the words and chose their domains. Its mistakes may be commoner in one group than in another, " +
      "and no test here can see that: read the lines behind any difference that you report.",
    "A small q says that a difference is unlikely to come from which units happen to be in each group. " +
      "It doesn't say why the groups differ, and a large q doesn't show that they are alike.",
    "The intervals are for one figure at a time. Among many, about one in twenty will miss; q allows for that.",
  ];
  const sections = [
    card({ id: "methods", title: "Methods", tools: save }, paragraph),
    card(
      { title: "What the figures don't show" },
      limits.map((text) => element("p", { class: "prose" }, text)),
    ),
  ];
  return { title: "Methods", sections };
}
