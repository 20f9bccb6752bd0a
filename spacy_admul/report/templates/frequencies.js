// The view that counts the uses that pass the filters, by word and by group.

// Lemmas, the commonest first, each with its most vivid use.
function countWords(uses) {
  const { labels, codes } = marks.lemma;
  const strength = marks[SCORES[0] ?? "score"];
  const words = [];
  for (let n = 0; n < uses.length; n++) {
    const mark = uses[n];
    const word = (words[codes[mark]] ??= {
      lemma: labels[codes[mark]],
      n: 0,
      nTexts: 0,
      lastText: -1,
      example: mark,
    });
    word.n++;
    if (word.lastText !== marks.text[mark]) word.nTexts++;
    word.lastText = marks.text[mark];
    if (strength[mark] > strength[word.example]) word.example = mark;
  }
  return words.filter(Boolean).sort((a, b) => b.n - a.n);
}

function wordList(words, linkOf) {
  const item = ({ lemma, n, nTexts, example }) => {
    const counts = element("span", { class: "note" }, `${counted(n, "use")} in ${counted(nTexts, "text")}`);
    const heading = element(
      "p",
      {},
      element("a", { class: "lemma", href: linkOf(lemma) }, isolated(named(lemma))),
      " ",
      counts,
    );
    return element("li", {}, heading, sentenceOf(example));
  };
  return element("ol", { class: "words" }, words.map(item));
}

const saveWords = (title, words) =>
  saveCsv(title, ["lemma", "n", "n_texts"], words, (word) => [word.lemma, word.n, word.nTexts]);

async function wordsCard() {
  const options = [
    ["", "Content words"],
    ["all", "With function words"],
  ];
  const pos = setting("pos") || (chosen("classes", options) ? null : "content");
  const words = countWords((await select(new URLSearchParams(link({ pos }).slice(1)))).uses);
  const { shown, sizeChoice, foot } = pageOf(words);
  await loadTextsOf(shown.map((word) => word.example));
  const tools = [
    !setting("pos") && choice("classes", "Word classes", options),
    sizeChoice,
    csvButton(() => saveWords("words", words)),
  ];
  return card(
    { id: "words", title: counted(words.length, "word"), tools, wide: !outline.groups.length },
    note(selectionText(), pos !== setting("pos") && pos && " Content words only."),
    wordList(shown, (lemma) => viewLink("concordance", { lemma, pos })),
    foot,
  );
}

async function filteredGroupsFigure() {
  if (!hasFilter(MARK_FILTERS) && activeFilters().every((name) => name === "about")) return groupsFigure();
  const { textRows, uses } = await select();
  const [counts, { words }] = [tally(uses, marks.text, texts.count), topicColumns()];
  const [groupKeys, columns] = [outline.groups.map(facetKey), outline.groups.map(facetColumn)];
  const codeOf = (text) => columns.reduce((code, { labels, codes }) => code * labels.length + codes[text], 0);
  const rows = [...grouped(textRows, codeOf)]
    .sort(([a], [b]) => a - b)
    .map(([, members]) => {
      const group = Object.fromEntries(columns.map((column, n) => [groupKeys[n], column.at(members[0])]));
      const [n_words, n_metaphors] = [words, counts].map((values) =>
        members.reduce((sum, text) => sum + values[text], 0),
      );
      return {
        ...group,
        n_words,
        n_metaphors,
        per_1000: filteredRate(n_metaphors, n_words),
        href: viewLink("concordance", group),
      };
    });
  const figures = ["n_words", "n_metaphors", "per_1000"];
  return ratesFigure({
    id: "rates",
    title: `These uses${byText(outline.groups)}`,
    caption:
      `${selectionText()} Rates are among all the words of the chosen texts${currentTopic() && "' sentences on the topic"}. ` +
      "Filters set here have no intervals or tests.",
    noun: "group",
    table: { titles: [...outline.groups, ...figures], keys: [...groupKeys, ...figures], rows },
    nameOf: (row) => groupName(row),
  });
}

async function frequenciesView() {
  await loadCorpus();
  return {
    title: "Frequencies",
    sections: [outline.groups.length && filteredGroupsFigure(), wordsCard()].filter(Boolean),
  };
}
