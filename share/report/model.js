// The page's data, and the decision tables in it. The scripts are joined in the order that
// src/report/page.c gives, and model.d.ts has their types.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Model} */
const model = JSON.parse(byId("model").textContent ?? "");

/** Whether the page covers less than the manifest. What it says then holds for that part alone. */
const isPart = model.shaders.length < model.totals.manifestShaders || model.shaders.some((shader) => shader.permutations < shader.valid);

/** What a shader's table gives. Its distinct sources follow from FIRST_CLASS on. */
const Leaf = { INVALID: 0, NOT_SELECTED: 1, NOT_PREPROCESSED: 2, FIRST_CLASS: 3 };

/** @returns {Promise<Packed>} */
async function unpack() {
  const bytes = Uint8Array.from(atob(byId("packed").textContent ?? ""), (letter) => letter.charCodeAt(0));
  // @ts-ignore: the types of older compilers lack it
  const inflater = new DecompressionStream("deflate");
  // @ts-ignore: and take a Blob's stream for Node's
  return new Response(new Blob([bytes]).stream().pipeThrough(inflater)).json();
}

/**
 * @param {number[]} table
 * @param {Point} point
 */
function findLeaf(table, point) {
  let reference = table[table.length - 1];
  while (!(reference & 1)) {
    const node = reference >>> 1;
    reference = table[node + 1 + point[table[node]]];
  }
  return reference >>> 1;
}

/**
 * The permutation in the report that is the fewest changes away. The axis `kept` changes last.
 * @param {number[]} table a shader's
 * @param {Axis[]} axes
 * @param {Point} point
 * @param {number} kept
 * @returns {Point}
 */
function nearestReported(table, axes, point, kept) {
  /** @type {Map<number, {cost: number, value: number}>} */
  const best = new Map();
  /** @type {(reference: number) => number} */
  const costOf = (reference) => {
    if (reference & 1) return reference >>> 1 > Leaf.NOT_SELECTED ? 0 : Infinity;
    const node = reference >>> 1, axis = table[node];
    let found = best.get(node);
    if (!found) {
      const change = axis === kept ? axes.length : 1;
      const costs = axes[axis].values.map(
        (_, value) => costOf(table[node + 1 + value]) + (value === point[axis] ? 0 : change));
      const cost = Math.min(...costs);
      best.set(node, (found = { cost, value: costs.indexOf(cost) }));
    }
    return found.cost;
  };
  const nearest = [...point];
  let reference = table[table.length - 1];
  costOf(reference);
  while (!(reference & 1)) {
    const node = reference >>> 1;
    nearest[table[node]] = best.get(node)?.value ?? 0;
    reference = table[node + 1 + nearest[table[node]]];
  }
  return nearest;
}

/**
 * @param {Packed} packed
 * @param {number} text
 */
function linesOf(packed, text) {
  let index = 0;
  return packed.texts[text].map((step) => packed.lines[(index += step)]);
}
