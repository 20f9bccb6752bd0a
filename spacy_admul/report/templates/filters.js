// The filters' controls. They stay in place while views are drawn, so that typing isn't interrupted.

const MAX_OPTIONS = 1000;
const FILTER_INTERVAL = 110;
// No group has a line break in its name, while "" is the blank group.
const ANY = "\n";
const controls = new Map();

const isList = () => ["concordance", "frequencies", "texts"].includes(setting("view"));
const refiltered = (changes) => link(isList() ? { ...changes, page: null } : changes);

function setFilter(name, value, isContinuous) {
  const staysInView = isList() || name === "about" || setting("view") === "text";
  go(
    staysInView ? refiltered({ [name]: value }) : viewLink("concordance", { [name]: value }),
    isContinuous && name,
  );
}

// For typing and sliding. Browsers stop a page that changes its address too often.
let waitingFilter = null;
let lastFiltered = -Infinity;
function setFilterSoon(name, value) {
  clearTimeout(waitingFilter?.timer);
  if (waitingFilter && waitingFilter.name !== name) waitingFilter.apply();
  main.ariaBusy = true;
  const apply = () => {
    [waitingFilter, lastFiltered] = [null, performance.now()];
    setFilter(name, value, true);
  };
  waitingFilter = {
    name,
    apply,
    timer: setTimeout(apply, lastFiltered + FILTER_INTERVAL - performance.now()),
  };
}

// `show` puts a setting into the control.
function addControl(name, title, input, show, className = "for-lists") {
  controls.set(name, show);
  $("#chips").before(
    element("label", { class: className }, element("span", {}, title), filled(input, { name }, [])),
  );
}

function addMenu(name, title, options, className, any = "All") {
  if (options.length > MAX_OPTIONS) return;
  const items = [[ANY, any], ...options].map(([value, text]) =>
    element("option", { value }, shortened(text, 60)),
  );
  const menu = element(
    "select",
    { onchange: () => setFilter(name, menu.value === ANY ? null : menu.value) },
    items,
  );
  addControl(name, title, menu, (value) => (menu.value = value ?? ANY), className);
}

// Words below the detector's threshold aren't in the results, so a slider starts at the lowest value.
function addSlider(name) {
  const min = Math.min(99, Math.floor(100 * outline.lowest[name])) / 100;
  const oninput = () => setFilterSoon(name, slider.valueAsNumber > min ? slider.value : null);
  const slider = element("input", { type: "range", min, max: 1, step: 0.01, oninput });
  const figure = element("b", {});
  addControl(name, [`${capitalised(name)} from `, figure], slider, (value) => {
    slider.value = value ?? min;
    figure.textContent = slider.valueAsNumber.toFixed(2);
  });
}

function addFirstFilters() {
  filled($("#filters"), { onsubmit: (event) => event.preventDefault() }, [element("p", { id: "chips" })]);
  const box = element("input", {
    type: "search",
    dir: "auto",
    placeholder: "A word, phrase, prefix* or id",
    oninput: () => setFilterSoon("q", box.value || null),
    onfocus: () => loadCorpus().then(loadEveryText),
  });
  addControl(
    "q",
    "Search",
    box,
    (value) => box.value === (value ?? "") || (box.value = value ?? ""),
    "search",
  );
  const pairs = outline.topics.map((topic) => [topic, topic]);
  if (pairs.length) addMenu("about", "Topic", pairs, null, "Whole text");
}

// These need the corpus.
const addOtherFilters = once(() => {
  const pairs = (labels) => labels.map((text) => [text, named(text)]);
  for (const spec of outline.facets)
    addMenu(facetKey(spec), facetName(spec), pairs(facetColumn(spec).labels));
  if (outline.hasDomains) addMenu("domain", "Domain", pairs(marks.domain.labels.filter(Boolean)));
  addMenu(
    "pos",
    "Word class",
    Object.entries(WORD_CLASSES).map(([value, [text]]) => [value, text]),
  );
  if (outline.someNotVivid) addMenu("vivid", "Marks", [["1", "Vivid only"]]);
  SCORES.forEach(addSlider);
});

function showFilters() {
  if (isList() && texts.count !== undefined) addOtherFilters();
  for (const [name, show] of controls) if (name !== waitingFilter?.name) show(setting(name));
  $("#filters").classList.toggle("listing", isList());
  const active = isList() || setting("view") === "text" ? activeFilters() : [];
  const chip = (name) =>
    element(
      "a",
      { class: "chip", href: refiltered({ [name]: null }), title: "Remove this filter" },
      isolated(filterText(name)),
      " ×",
    );
  const cleared = Object.fromEntries(FILTERS.map((name) => [name, null]));
  $("#chips").replaceChildren(...active.map(chip));
  if (active.length)
    $("#chips").append(element("a", { id: "clear", href: refiltered(cleared) }, "Clear filters"));
}
