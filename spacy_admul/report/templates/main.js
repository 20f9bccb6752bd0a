// Draws the view that the address names, and keeps the reader's place in the history.

const VIEWS = new Map([
  ["findings", findingsView], ["concordance", concordanceView], ["frequencies", frequenciesView],
  ["texts", textsView], ["methods", methodsView], ["text", readerView],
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

function replaceAddress(href) {
  history.replaceState(history.state, "", href);
}

function keepPlace() {
  if (main.ariaBusy === "true") return;
  const href = main.contains(document.activeElement) ? document.activeElement.getAttribute("href") : null;
  history.replaceState({ y: scrollY, href }, "");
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
    return element("a", { id: `tab-${name}`, href, "aria-current": name === current && "page" }, capitalised(name));
  };
  $("nav").replaceChildren(...[...VIEWS.keys()].slice(0, -1).map(tab));
}

async function drawTotals() {
  const [total] = (await rowsAbout("overall", (row) => !row.metaphor_domain, "")).rows;
  const { n_docs = 0, n_words = 0, n_metaphors = 0, per_1000 = null } = total ?? {};
  const counts = { all: "metaphors", content: "marked content words", vivid: "vivid metaphors" }[outline.methods.selection];
  const figures = [["texts", whole(n_docs)], ["words", whole(n_words)], [counts, whole(n_metaphors)], ["per 1,000 words", rateText(per_1000)]];
  filled($("#totals"), {}, figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function restorePlace(view, before, focusedId) {
  const target = view.findPlace?.();
  const isNew = view.page !== before.page;
  if (target && !$("#filters").contains(document.activeElement)) {
    target.focus({ preventScroll: true });
    if (!history.state) return target.scrollIntoView({ block: "center" });
  } else {
    const left = [...main.querySelectorAll("a[href]")].find((a) => a.getAttribute("href") === history.state?.href);
    const focus = left ?? document.getElementById(focusedId) ?? (before.page && document.activeElement === document.body ? main : null);
    focus?.focus({ preventScroll: true });
  }
  scrollTo(0, history.state?.y ?? (isNew ? 0 : before.y));
}

async function draw() {
  const drawing = ++latestDrawing;
  const isStale = () => drawing !== latestDrawing;
  const [before, focusedId] = [{ ...shownView, y: scrollY }, document.activeElement?.id];
  main.ariaBusy = true;
  drawTabs();
  showFilters();
  try {
    const view = await VIEWS.get(viewName())();
    if (isStale()) return;
    view.page = [viewName(), setting("text"), setting("page")].join();
    // Sections that wait for the texts of a large report are filled in when they are ready.
    const nodes = view.sections.map(() => element("section", { class: "note" }, "Reading the texts…"));
    const ready = Promise.all(view.sections.map(async (section, n) => {
      const node = await section;
      nodes[n].replaceWith(node);
      nodes[n] = node;
      if (node.isConnected) fitCharts();
    }));
    await Promise.race([ready, pause(PATIENCE)]);
    if (isStale()) return;
    main.replaceChildren(...nodes);
    fitCharts();
    await ready;
    if (isStale()) return;
    showFilters();
    document.title = viewName() === "findings" ? reportTitle : `${view.title} · ${reportTitle}`;
    $("#status").textContent = view.title;
    restorePlace((shownView = view), before, focusedId);
  } catch (error) {
    if (isStale()) return;
    main.replaceChildren(card({ title: "This report can't be shown", wide: true }, note(error.message)));
    console.error(error);
  }
  main.ariaBusy = false;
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
addEventListener("scroll", () => {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(keepPlace, PATIENCE);
});
addEventListener("beforeunload", keepPlace);
addEventListener("resize", () => matchMedia("print").matches || fitCharts());
addEventListener("beforeprint", () => (fitCharts(PRINT_WIDTH), shownView.onprint?.(true)));
addEventListener("afterprint", () => (fitCharts(), shownView.onprint?.(false)));
addFirstFilters();
drawTotals();
draw();
