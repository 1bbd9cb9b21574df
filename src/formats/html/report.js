// Filtering and selection. The page reads the same without it.

/** @param {Element} stack */
function enliven(stack) {
  const rows = /** @type {HTMLElement[]} */ ([...stack.querySelectorAll("tr[data-key]")]);
  const marked = /** @type {HTMLElement[]} */ ([...stack.querySelectorAll("[data-key]")]);
  const [search, ...impacts] = stack.querySelectorAll("input");
  const texts = rows.map((row) => row.textContent.toLowerCase());
  /** @type {string | undefined} */
  let selected;

  function filter() {
    const wanted = impacts.filter((box) => box.checked).map((box) => box.value);
    const words = search.value.toLowerCase().trim();
    rows.forEach((row, at) => (row.hidden = !wanted.includes(row.dataset.impact ?? "") || !texts[at].includes(words)));
    const shown = rows.filter((row) => !row.hidden).length;
    stack.querySelector("output")?.replaceChildren(`${shown} of ${rows.length} shown`);
  }

  /**
   * The keys that a row leads to, step by step.
   * @param {string | undefined} key
   * @param {"cause" | "reaches"} direction
   * @returns {Set<string>}
   */
  function follow(key, direction) {
    const found = new Set(key === undefined ? [] : [key]);
    for (const from of found) {
      rows[Number(from)].dataset[direction]?.split(" ").filter(Boolean).forEach((to) => found.add(to));
    }
    found.delete(key ?? "");
    return found;
  }

  /** @param {string | undefined} key */
  function select(key) {
    selected = key;
    const [causes, dependents] = [follow(key, "cause"), follow(key, "reaches")];
    stack.classList.toggle("selecting", key !== undefined);
    for (const element of marked) {
      const own = element.dataset.key ?? "";
      element.classList.toggle("selected", own === key);
      element.classList.toggle("upstream", causes.has(own));
      element.classList.toggle("downstream", dependents.has(own));
    }
  }

  /** @param {Event} event */
  function toggle(event) {
    const control = /** @type {Element} */ (event.target).closest("button, g[data-key]");
    const key = control?.closest("[data-key]")?.getAttribute("data-key");
    if (key) {
      event.preventDefault();
      select(key === selected ? undefined : key);
    }
  }

  stack.addEventListener("input", filter);
  stack.addEventListener("click", toggle);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") select(undefined);
    if (["Enter", " "].includes(event.key) && stack.contains(/** @type {Node} */ (event.target))) toggle(event);
  });
}

document.querySelectorAll(".stack").forEach(enliven);
// On paper nothing can be unfolded.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
