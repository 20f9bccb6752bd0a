// Draws the view that the address names, and keeps the reader's place in the history.

const VIEWS = new Map([
  ["findings", findingsView],
  ["concordance", concordanceView],
  ["frequencies", frequenciesView],
  ["texts", textsView],
  ["methods", methodsView],
  ["text", readerView],
]);
const PATIENCE = 150;
const PRINT_WIDTH = 660;
const main = $("main");
const reportTitle = document.title;
let shownView = {};
let latestDrawing = 0;
let beingChanged = null;
let placeTimer;

const viewName = () => (VIEWS.has(setting("view")) ? setting("view") : "findings");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function keepPlace() {
  if (main.ariaBusy === "true") return;
  const href = main.contains(document.activeElement) ? document.activeElement.getAttribute("href") : null;
  history.replaceState({ y: scrollY, href }, "", shownView.placeNow && link(shownView.placeNow()));
}

function keepPlaceSoon() {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(keepPlace, PATIENCE);
}

// A run of changes to one control, such as typing, makes one step of the history.
function go(href, control = null) {
  keepPlace();
  history[control && control === beingChanged ? "replaceState" : "pushState"](null, "", href);
  beingChanged = control;
  draw();
}

function drawTabs() {
  const current = viewName() === "text" ? "texts" : viewName();
  const tab = (name) => {
    const hasFilters = name !== "findings" && name !== "methods";
    const href = hasFilters ? viewLink(name) : link({ view: name, about: currentTopic() || null }, []);
    return element(
      "a",
      { id: `tab-${name}`, href, "aria-current": name === current && "page" },
      capitalised(name),
    );
  };
  $("nav").replaceChildren(...[...VIEWS.keys()].slice(0, -1).map(tab));
}

async function drawTotals() {
  const [total] = (await rowsAbout("overall", (row) => !row.metaphor_domain, "")).rows;
  const { n_docs = 0, n_words = 0, n_metaphors = 0, per_1000 = null } = total ?? {};
  const counts = { all: "metaphors", content: "marked content words", vivid: "vivid metaphors" }[
    outline.methods.selection
  ];
  const figures = [
    ["texts", whole(n_docs)],
    ["words", whole(n_words)],
    [counts, whole(n_metaphors)],
    ["per 1,000 words", rateText(per_1000)],
  ];
  $("#totals").replaceChildren(
    ...figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
}

// Back and Reload return to where the reader was. A new page starts at its top, or at its mark.
function restorePlace(view, before) {
  const isNew = view.page !== before.page;
  const isFiltering = $("#filters").contains(document.activeElement);
  const target = (isNew || history.state) && view.findPlace?.();
  const leftBy =
    history.state?.href && main.querySelector(`a[href="${CSS.escape(history.state.href)}"]:not([tabindex])`);
  const sameControl =
    (!isNew || before.focusedId?.startsWith("tab-")) && document.getElementById(before.focusedId);
  if (!isFiltering)
    (target || leftBy || sameControl || (before.page && main) || null)?.focus({ preventScroll: true });
  if (target && !history.state) target.scrollIntoView({ block: "center" });
  else scrollTo(0, history.state?.y ?? (isNew ? 0 : before.y));
}

// Sections that wait for the texts of a large report are filled in when they are ready.
function placeholders(sections) {
  const nodes = sections.map(() => element("section", { class: "note" }, "Reading the texts…"));
  const fill = async (section, n) => {
    const node = await section;
    nodes[n].replaceWith(node);
    nodes[n] = node;
    if (node.isConnected) fitCharts();
  };
  return { nodes, ready: Promise.all(sections.map(fill)) };
}

async function draw() {
  const drawing = ++latestDrawing;
  const isStale = () => drawing !== latestDrawing;
  const focusedId = document.activeElement?.id;
  main.ariaBusy = true;
  drawTabs();
  showFilters();
  try {
    const view = await VIEWS.get(viewName())();
    const { nodes, ready } = placeholders(view.sections);
    await Promise.race([ready, pause(PATIENCE)]);
    if (isStale()) return;
    const before = { page: shownView.page, y: scrollY, focusedId };
    shownView = { ...view, page: [viewName(), setting("text"), setting("page")].join() };
    document.title = viewName() === "findings" ? reportTitle : `${view.title} · ${reportTitle}`;
    $("#status").textContent = view.title;
    main.replaceChildren(...nodes);
    showFilters();
    fitCharts();
    restorePlace(shownView, before);
    await ready;
    if (isStale()) return;
    if (history.state) restorePlace(shownView, before);
  } catch (error) {
    if (isStale()) return;
    main.replaceChildren(card({ title: "This report can't be shown", wide: true }, note(error.message)));
    console.error(error);
  }
  main.ariaBusy = Boolean(waitingFilter);
}

history.scrollRestoration = "manual";
addEventListener("popstate", () => {
  beingChanged = null;
  draw();
});
addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(href);
});
addEventListener("scroll", keepPlaceSoon);
addEventListener("beforeunload", keepPlace);
addEventListener("resize", () => matchMedia("print").matches || fitCharts());
addEventListener("beforeprint", () => (fitCharts(PRINT_WIDTH), shownView.onprint?.(true)));
addEventListener("afterprint", () => (fitCharts(), shownView.onprint?.(false)));
// A copy that a browser saved has the last view in it.
main.replaceChildren();
$("#filters").replaceChildren();
addFirstFilters();
drawTotals();
draw();
