// The page's address: the picks, and the place on the page that it leads to.

/**
 * The address of a permutation. Every axis is named, so it outlives a change of their order.
 * @param {number} shader
 * @param {Point} point
 * @param {Language} [language]
 */
function permalink(shader, point, language) {
  const { name, axes } = model.shaders[shader];
  const words = new URLSearchParams([["shader", name]]);
  axes.forEach((axis, i) => {
    const value = axis.values[point[i]];
    words.append((value === null ? "-U" : "-D") + axis.name, value ?? "");
  });
  if (language) words.append("code", language);
  return `#${words}`;
}

/**
 * What a permalink picks, and the words of it that mean nothing here. Null for another address.
 * @param {string} hash
 * @param {Choice} current
 * @returns {{choice: Choice, strays: string[]} | null}
 */
function readPermalink(hash, current) {
  const words = new URLSearchParams(hash.slice(1));
  const name = words.get("shader");
  if (name === null) return null;
  const shader = model.shaders.findIndex((each) => each.name === name);
  if (shader < 0) return { choice: current, strays: [`shader ${name}`] };
  const { axes } = model.shaders[shader];
  const choice = { shader, point: axes.map(() => 0), language: current.language };
  /** @type {string[]} */
  const strays = [];
  words.forEach((text, key) => {
    if (key === "code" && (text === "hlsl" || text === "glsl" || text === "msl")) choice.language = text;
    if (!/^-[DU]/.test(key)) return;
    const axis = axes.findIndex((each) => each.name === key.slice(2));
    const value = axis < 0 ? -1 : axes[axis].values.indexOf(key[1] === "U" ? null : text);
    if (value < 0) strays.push(`${key}=${text}`);
    else choice.point[axis] = value;
  });
  return { choice, strays };
}

/**
 * The id of the element that an address leads to.
 * @param {string} hash
 */
function destinationOf(hash) {
  const words = new URLSearchParams(hash.slice(1));
  return words.has("shader") ? words.get("at") ?? "permutation" : hash.slice(1);
}

/**
 * A link within the page.
 * @param {string} id
 * @param {Child[]} children
 */
function linkTo(id, ...children) {
  return having(el("a", children), { href: `#${id}`, "data-at": id });
}

/** @param {string} picks a permalink that those links then keep in the address, or "" */
function carryPicks(picks) {
  for (const link of document.querySelectorAll("a[data-at]")) {
    link.setAttribute("href", (picks ? `${picks}&at=` : "#") + link.getAttribute("data-at"));
  }
}

/** @param {string} id */
function goTo(id) {
  document.querySelector(".arrived")?.classList.remove("arrived");
  const element = id ? document.getElementById(id) : null;
  element?.classList.add("arrived");
  element?.scrollIntoView();
}
