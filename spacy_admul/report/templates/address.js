// The address holds the whole view, so that Reload, Back and a shared link all give it again.

const address = () => new URLSearchParams(location.hash.slice(1));
const setting = (name) => address().get(name);
const currentTopic = () => setting("about") ?? "";
const facetKey = (spec) => `by.${spec}`;
const facetName = (spec) => spec.replace(/^(.+):\1$/i, "$1");

const SCORES = ["vividness", "novelty", "score"].filter((name) => outline.lowest[name] !== null);
const MARK_FILTERS = ["q", "domain", "lemma", "pos", "vivid", ...SCORES];
const FILTERS = ["about", ...outline.facets.map(facetKey), "only", ...MARK_FILTERS];

// null removes a setting. "" is a value: the blank group.
function link(changes, from = address()) {
  const next = new URLSearchParams(from);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) next.delete(name);
    else next.set(name, value);
  }
  return `#${next}`;
}

// Another view, under the same filters.
const viewLink = (view, changes = {}) =>
  link(
    { view, ...changes },
    [...address()].filter(([name]) => FILTERS.includes(name)),
  );

// The lines behind a row of one of the study's tables.
function rowLink(row, filters = {}) {
  const groups = Object.entries(row).filter(([key]) => key.startsWith("by."));
  const own = {
    about: row.about || null,
    ...Object.fromEntries(groups),
    domain: row.metaphor_domain || null,
  };
  return link({ view: "concordance", ...own, ...filters }, []);
}

function numberSetting(name, fallback) {
  const value = Number.parseInt(setting(name), 10);
  return value > 0 ? value : fallback;
}
