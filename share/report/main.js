// Lays out the sections, and wires up the navigation.

function fillSections() {
  /** @type {[string, () => Child[]][]} */
  const sections = [["summary", summarySection], ["problems", problemsSection], ["contracts", contractsSection],
    ["channels", channelsSection], ["pictures", picturesSection], ["axes", axesSection], ["macros", macrosSection],
    ["largest", largestSection]];
  for (const [id, make] of sections) {
    byId(id).append(el("div", isPart && id !== "summary" && id !== "pictures" && note("Of the selected permutations only."), make()));
  }
  const { errors, sourcesWithoutCode, codeBudget } = model.totals;
  if (sourcesWithoutCode) {
    byId("permutation").append(note(`The code of ${quantity(sourcesWithoutCode, "source")} is left out, ` +
      `to keep within ${figure(codeBudget / 1024)} KiB (--max-code). Layouts and contracts are all here.`));
  }
  document.title = `${errors ? "✗" : "✓"} ${model.manifest}${isPart ? " (a selection)" : ""}: shaderperm report`;
  byId("title").textContent = model.manifest;
  byId("footer").textContent = `Made by shaderperm ${model.version}. Paths start at the manifest's folder, or at a mount.`;
}

function fillNavigation() {
  const counts = new Map([["problems", problemGroups.length], ["contracts", countFailing(allResults)]]);
  const sections = [...document.querySelectorAll("section")];
  const links = sections.map((section) => {
    const count = counts.get(section.id) ?? 0;
    return linkTo(section.id, section.querySelector("h2")?.textContent ?? "Summary",
      count > 0 && el(model.totals.errors ? "span.badge.violated" : "span.badge.warning", figure(count)));
  });
  byId("contents").append(...links.map((link) => el("li", link)));
  const menu = byId("menu");
  menu.addEventListener("click", () => menu.setAttribute("aria-expanded", String(menu.getAttribute("aria-expanded") !== "true")));
  byId("contents").addEventListener("click", () => menu.setAttribute("aria-expanded", "false"));
  const markCurrent = () => {
    const passed = sections.filter((section) => section.getBoundingClientRect().top < innerHeight / 4).length;
    links.forEach((link, i) => link.setAttribute("aria-current", String(i === Math.max(0, passed - 1))));
  };
  addEventListener("scroll", markCurrent, { passive: true });
  new ResizeObserver(markCurrent).observe(document.body);
}

/**
 * The theme that the reader chose, after storing `chosen` if that is given.
 * @param {string} [chosen]
 */
function storedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("shaderperm-theme", chosen);
    return localStorage.getItem("shaderperm-theme");
  } catch {
    // A sandboxed viewer has no storage.
    return chosen;
  }
}

function wireTheme() {
  const toggle = byId("theme"), prefersDark = matchMedia("(prefers-color-scheme: dark)");
  /** @param {string} [chosen] */
  const apply = (chosen) => {
    const theme = storedTheme(chosen), isDark = theme ? theme === "dark" : prefersDark.matches;
    document.documentElement.classList.toggle("dark", isDark);
    toggle.setAttribute("aria-pressed", String(isDark));
  };
  prefersDark.addEventListener("change", () => apply());
  toggle.addEventListener("click", () => apply(toggle.getAttribute("aria-pressed") === "true" ? "light" : "dark"));
  apply();
}

function wireDialog() {
  const dialog = /** @type {HTMLElement & {close(): void}} */ (byId("source"));
  byId("source-close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
}

/** @param {Packed} packed */
function startPicker(packed) {
  const picker = new Picker(packed, byId("permutation"));
  // Back and Forward over a pick leave the scrolling to the browser.
  addEventListener("hashchange", () => picker.follow(!history.state?.isPick));
  // A link to the address that is already shown brings no event.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.hash === location.hash) picker.follow(true);
  });
  picker.follow(true);
}

wireTheme();
wireDialog();
fillSections();
fillNavigation();
unpack().then(startPicker).catch((error) => {
  byId("permutation").append(note(`This browser cannot unpack the page's tables and code: ${error}`));
}).finally(() => document.documentElement.classList.add("ready"));
