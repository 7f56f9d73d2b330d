// Small pieces of the page. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @param {string} name a tag, and then classes: "p.note"
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElement}
 */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number>} attributes
 */
function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => void} action
 */
function button(name, label, action) {
  const element = having(el(name, label), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

/** @param {number} count */
const figure = (count) => count.toLocaleString("en-US");

/** @type {(count: number, noun: string) => string} */
const quantity = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(count: number) => string} */
const moreLeftOut = (count) => `${figure(count)} more ${count === 1 ? "is" : "are"} left out`;

/** @param {string} word a verdict, or a kind of problem */
const badge = (word) => el(`span.badge.${word}`, word);

/** @type {(text: string) => HTMLElement} */
const note = (text) => el("p.note", text);

/** @type {(value: string | null) => string} */
const valueText = (value) => (value === null ? "undefined" : value || "(empty)");

/**
 * Long names break after their underscores and dots, and not just anywhere.
 * @param {string} name as for `el`
 * @param {string} text
 */
function breakable(name, text) {
  return el(name, (text.match(/[^_.]*[_.]+(?=[A-Za-z])|[^]+?(?=\s|$)/g) ?? []).flatMap((part) => [part, el("wbr")]));
}

/** @type {(name: string, value: string | null) => HTMLElement} */
const macroChip = (name, value) => el("span.chip", el("code", name), value === null ? " is " : " = ", el("strong", valueText(value)));

/** A scroller that is narrower than its table says so, and takes the keyboard's focus. */
const overflowWatcher = new ResizeObserver((entries) => requestAnimationFrame(() => {
  for (const { target } of entries) {
    const overflows = target.scrollWidth > target.clientWidth + 1;
    target.previousElementSibling?.toggleAttribute("hidden", !overflows);
    target.setAttribute("tabindex", overflows ? "0" : "-1");
  }
}));

/**
 * @param {string} name as for `el`
 * @param {string[]} headings one that starts with # is over figures
 * @param {HTMLElement[]} rows
 */
function table(name, headings, rows) {
  const cells = headings.map((text) =>
    having(text[0] === "#" ? el("th.figure", text.slice(1)) : el("th", text), { scope: "col" }));
  const scroller = el("div.scroller", el(name, el("thead", el("tr", cells)), el("tbody", rows)));
  overflowWatcher.observe(scroller);
  return el("div", having(el("p.more-columns", "Scroll sideways for more columns →"), { hidden: "" }), scroller);
}

/** @type {(...children: Child[]) => HTMLElement} */
const rowHeading = (...children) => having(el("th", children), { scope: "row" });

/** @type {(count: number) => HTMLElement} */
const figureCell = (count) => el("td.figure", figure(count));

/** @param {number} share from 0 to 1 */
function bar(share) {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return having(el("span.bar", filled), { "aria-hidden": "true" });
}

/**
 * @param {Child[]} summary
 * @param {boolean} isOpen
 * @param {(Child | Child[])[]} body
 */
function fold(summary, isOpen, ...body) {
  const details = el("details", el("summary", summary), ...body);
  details.toggleAttribute("open", isOpen);
  return details;
}

/**
 * A shader's part of a section.
 * @param {Shader} shader
 * @param {Child[]} remark
 * @param {boolean} isOpen
 * @param {(Child | Child[])[]} body
 */
function shaderFold(shader, remark, isOpen, ...body) {
  const details = fold([el("h3", shader.name), el("span.remark", remark)], isOpen, ...body);
  details.classList.add("shader");
  return details;
}

/**
 * @param {string} label
 * @param {number} shader
 * @param {Point} point
 */
function permutationLink(label, shader, point) {
  return having(el("a", label), { href: permalink(shader, point), title: "Open one such permutation" });
}

/** @param {Reach} reach */
function conditionOf(reach) {
  if (reach.condition === undefined) return el("span.condition", isPart ? "nowhere in the selection" : "never");
  const text = model.conditions[reach.condition];
  if (text === "1") return el("span.condition", isPart ? "throughout the selection" : "always");
  return el("span.condition", "when ", text === null ? "a condition holds that is too long to show" : breakable("code", text));
}

/**
 * "when A && B, 96 of 1,440", where the figures lead to an example.
 * @param {number} shader
 * @param {Reach} reach
 */
function reachOf(shader, reach) {
  const count = `${figure(reach.count ?? 0)} of ${figure(model.shaders[shader].permutations)}`;
  return el("span.reach", conditionOf(reach), " ",
    el("span.count", reach.example ? permutationLink(count, shader, reach.example) : count));
}
