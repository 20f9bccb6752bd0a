// The view on which the report opens. It has whichever findings the results allow.

const N_EXAMPLES = 6;
const RANKINGS = { vividness: "Most vivid uses", novelty: "Most novel uses", score: "Surest marks" };

const topicOnly = (more) => new URLSearchParams({ about: currentTopic(), ...more });
const onward = (text, changes) =>
  element(
    "div",
    { class: "foot" },
    element("a", { href: rowLink({ about: currentTopic() }, changes) }, text),
  );

async function vividUses() {
  const [by] = SCORES;
  const ranked = sortedUses((await select(topicOnly())).uses, by);
  const firstUses = new Map();
  for (let n = 0; n < ranked.length && firstUses.size < N_EXAMPLES; n++) {
    if (!firstUses.has(marks.lemma.codes[ranked[n]])) firstUses.set(marks.lemma.codes[ranked[n]], ranked[n]);
  }
  await loadTextsOf(firstUses.values());
  const [title, caption] = [RANKINGS[by], `${findingCaption()} One use of each word.`];
  const list = ranked.length
    ? element(
        "ol",
        {},
        Array.from(firstUses.values(), (mark) => useItem(mark)),
      )
    : note("Nothing to show.");
  const section = card(
    { id: "vivid", title, caption, tools: csvButton(() => saveUses(title, ranked)) },
    list,
  );
  return filled(section, {}, [onward(`All uses, by ${by}`, { sort: by })]);
}

async function frequentWords() {
  const words = countWords((await select(topicOnly({ pos: "content" }))).uses);
  const shown = words.slice(0, N_EXAMPLES);
  await loadTextsOf(shown.map((word) => word.example));
  const [title, caption] = ["Most frequent words", `${findingCaption()} Content words only.`];
  const linkOf = (lemma) => rowLink({ about: currentTopic() }, { lemma, pos: "content" });
  const list = shown.length ? wordList(shown, linkOf) : note("Nothing to show.");
  const section = card(
    { id: "frequent", title, caption, tools: csvButton(() => saveWords(title, words)) },
    list,
  );
  return filled(section, {}, [onward("All words", { view: "frequencies" })]);
}

async function findingsView() {
  const [total] = (await rowsAbout("overall", (row) => !row.metaphor_domain)).rows;
  if (!total?.n_words) {
    const reason = currentTopic() ? `No sentence is about ${currentTopic()}.` : "There is no text.";
    return { title: "Findings", sections: [card({ title: "Nothing to show", wide: true }, note(reason))] };
  }
  const rates = outline.groups.length ? groupsFigure : total.n_docs > 1 && textsFigure;
  const parts = [
    outline.hasDomains ? domainsFigure : rates,
    outline.canCompare && differencesFigure,
    outline.time && trendFigure,
    SCORES.length && vividUses,
    outline.hasDomains && rates,
    outline.topics.length && topicsFigure,
    frequentWords,
  ];
  return { title: "Findings", sections: parts.filter(Boolean).map((part) => part()) };
}
