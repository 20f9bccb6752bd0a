// The finding that draws the study's comparison.

const SIGNIFICANT = 0.05;
const KINDS = [
  ["domain", "Domains"],
  ["lemma", "Words"],
  ["all", "All metaphors"],
].slice(outline.hasDomains ? 0 : 1);

const holds = (row) => row.q !== null && row.q < SIGNIFICANT;
const qText = (q) => (q === null ? "not tested" : q < 0.001 ? "<0.001" : q.toFixed(3));

function verdict(rows) {
  const [nTested, nHolding] = [rows.filter((row) => row.q !== null).length, rows.filter(holds).length];
  if (!nTested)
    return "There are too few units to test, so nothing can be shown. These are only the largest differences.";
  if (!nHolding) return `Nothing has q under ${SIGNIFICANT}, of ${counted(nTested, "difference")} tested.`;
  return `${whole(nHolding)} of ${counted(nTested, "difference")} tested ${nHolding === 1 ? "has" : "have"} q under ${SIGNIFICANT}.`;
}

async function differencesFigure() {
  const [column, ...strata] = outline.by;
  const title = `What differs${column ? `, by ${column}` : " in a topic"}`;
  if (!outline.compared) {
    return card(
      { id: "differences", title },
      note(
        "There are too many groups to compare unasked. Add --compare FILE, and they are compared here too.",
      ),
    );
  }
  const kind = chosen("kind", KINDS);
  const table = await rowsAbout(
    `differences-${kind}`,
    () => true,
    column || currentTopic() ? undefined : null,
  );
  const { rows: totals } = await rowsAbout("differences-all", () => true);
  const pair = column && totals.length === 2 ? totals.map((row) => row.group).sort() : null;
  // Two groups make one test, which is shown for the group with the higher rate.
  const higher = ([one, other]) => (other?.log_ratio > one.log_ratio ? other : one);
  const ranked = table.rows.filter((row) => row.log_ratio !== null).sort((a, b) => (a.q ?? 2) - (b.q ?? 2));
  const rows = pair ? Array.from(grouped(ranked, (row) => row.item).values(), higher) : ranked;
  const choices = choice("kind", "What is compared", KINDS);
  if (!rows.length)
    return card(
      { id: "differences", title, tools: choices, caption: findingCaption() },
      note("There is nothing to compare."),
    );

  const { shown, says, more } = firstOf(rows, "differences", "row", 12);
  const seriesOf = await loadSeries();
  const points = shown.map((row) => {
    const sign = pair && row.group === pair[0] ? -1 : 1;
    const item = named(row.item || "all metaphors");
    const interval = row.ci_low === null ? "" : ` (${row.ci_low} to ${row.ci_high})`;
    return {
      label: pair ? item : [row.item, row.group].filter(Boolean).map(named).join(" · "),
      value: sign * row.log_ratio,
      low: row.ci_low === null ? null : sign * row.ci_low,
      high: row.ci_high === null ? null : sign * row.ci_high,
      q: qText(row.q),
      holds: holds(row),
      series: seriesOf(named(row.group)),
      href: rowLink(row, {
        ...(column && { [facetKey(column)]: row.group }),
        ...(row.item && { [kind]: row.item }),
      }),
      title:
        `${item}, ${row.group}: log ratio ${row.log_ratio}${interval}; ${whole(row.n)} in ${counted(row.n_words, "word")}, ` +
        `against ${whole(row.rest_n)} in ${whole(row.rest_n_words)}\n${row.example}`,
    };
  });
  const against = column
    ? `Each group against the rest${strata.length ? `, within ${strata.join(" and ")}` : ""}.`
    : "Each topic against the other sentences of the same texts.";
  return figure({
    id: "differences",
    title,
    lead: verdict(rows),
    caption:
      `${findingCaption()} ${against} Lines are 95% intervals. A point is filled where q, which allows for the ` +
      `number of tests, is under ${SIGNIFICANT}.${says}`,
    choices,
    table,
    shown,
    more,
    draw: (frame) => forest(points, frame, pair?.map(named) ?? ["less", "more"], Boolean(pair)),
  });
}
