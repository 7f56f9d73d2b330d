// What the page knows of one permutation: its faults, layout, macros, contracts and code.

/** @type {[Language, string][]} */
const LANGUAGES = [["hlsl", "HLSL, stripped"], ["glsl", "GLSL"], ["msl", "MSL"]];

/** @param {string} word */
function shellWord(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The words that pick the permutation on a command line.
 * @param {Choice} choice
 */
function pickingFlags({ shader, point }) {
  const { name, axes } = model.shaders[shader];
  const picks = axes.flatMap((axis, i) => {
    const value = axis.values[point[i]];
    if (value !== null) return [axis.oneOf ? `-D${value}` : `-D${axis.name}=${value}`];
    return (axis.oneOf ? axis.values.filter(Boolean) : [axis.name]).map((macro) => `-U${macro}`);
  });
  return ["--shader", name, ...picks].map(shellWord).join(" ");
}

/**
 * @param {Packed} packed
 * @param {Choice} choice
 */
function pickedLayout(packed, { shader, point }) {
  const { layout } = model.shaders[shader], { targets } = packed.shaders[shader];
  if (!layout || !targets) return null;
  const rows = layout.targets.flatMap((target, i) => {
    const placement = target.placements[findLeaf(packed.tables[targets[i].table], point) - 1];
    return !placement ? [] : [el("tr", targetHeading(target.name, [placement], null), targets[i].channels.map((channel, c) => {
      const holding = channel.holdings[findLeaf(packed.tables[channel.table], point) - 1];
      return holding ? el("td", holdingText(holding)) : absentCell(c < placement.channels ? "not compiled" : "not in the format", 1);
    }))];
  });
  return having(table("table.grid.picked", ["Target", ...CHANNELS], rows), { id: "picked-layout" });
}

/**
 * @param {Packed} packed
 * @param {Choice} choice
 */
function pickedFacts(packed, { shader, point }) {
  const { results = [], macros, axes } = model.shaders[shader];
  const claims = [2, 1].flatMap((leaf) => results.filter((result) => findLeaf(packed.tables[result.table], point) === leaf).map(
    (result) => having(el(`span.badge.${leaf === 1 ? "proved" : result.verdict}`, leaf === 1 ? "✓ " : "✗ ", result.name), { title: result.claim })));
  const values = macros.map((index) => {
    const macro = model.macros[index], value = macro.values[findLeaf(packed.tables[macro.table], point) - 1];
    return value && macroChip(macro.name, value.text);
  });
  const constants = axes.flatMap(({ name, constant }, i) =>
    constant ? [macroChip(`${name} (id ${constant.id})`, String(constant.values[point[i]]))] : []);
  return el("dl.facts",
    constants.length > 0 && [el("dt", "Constants"), having(el("dd", constants), { id: "picked-constants" })],
    claims.length > 0 && [el("dt", "Contracts"), having(el("dd", claims), { id: "picked-contracts" })],
    values.length > 0 && [el("dt", "Macros"), having(el("dd", values), { id: "picked-macros" })]);
}

/**
 * @param {Packed} packed
 * @param {SourceClass} source
 * @param {Language} wanted
 * @param {(language: Language) => void} onLanguage
 */
function pickedCode(packed, { code }, wanted, onLanguage) {
  if (!code) {
    return note(`This source's code is left out, to keep within ${figure(model.totals.codeBudget / 1024)} KiB (--max-code). ` +
      "shaderperm lookup finds it in a build.");
  }
  const shown = code[wanted] === undefined ? "hlsl" : wanted;
  const tabs = LANGUAGES.filter(([language]) => code[language] !== undefined).map(([language, label]) =>
    having(button("button", label, () => onLanguage(language)), { id: `show-${language}`, "aria-pressed": String(language === shown) }));
  return el("div.code", having(el("div.tabs", tabs), { role: "group", "aria-label": "Language" }),
    having(listing(linesOf(packed, code[shown] ?? 0), 1, 0), { id: "picked-code", role: "region", "aria-label": "Code" }));
}

/**
 * @param {Packed} packed
 * @param {Choice} choice
 */
function pickedProblems(packed, { shader, point }) {
  return model.problems.filter((problem) => problem.shader === shader && problem.table !== undefined &&
    findLeaf(packed.tables[problem.table], point)).map((problem) => problemCard([problem]));
}

/**
 * The macros that a permutation tests on its way to breaking a contract. Each opens to its definitions.
 * @param {Packed} packed
 * @param {Choice} choice
 */
function pickedSuspects(packed, { shader, point }) {
  const { suspects, suspectCount } = model.shaders[shader];
  const tested = suspects.filter((each) => findLeaf(packed.tables[each.table], point));
  if (!tested.length) return null;
  const [derived, plain] = [true, false].map((isDerived) => tested.filter((each) => each.isDerived === isDerived).map((each) => {
    const macro = model.macros[each.macro], value = macro.values[findLeaf(packed.tables[macro.table], point) - 1];
    return macroFold(shader, macro, value && macroChip(macro.name, value.text));
  }));
  return having(el("div.suspects", el("h3", "Macros that this permutation tests"), el("div.columns", derived),
    plain.length > 0 && fold([`${quantity(plain.length, "plain setting")}`], !derived.length, el("div.columns", plain)),
    suspectCount > suspects.length && note(`${moreLeftOut(suspectCount - suspects.length)}.`)), { id: "picked-suspects" });
}

/**
 * @param {Packed} packed
 * @param {Choice} choice
 */
function brokenRequirements(packed, { shader, point }) {
  const broken = packed.shaders[shader].requirements.filter((each) => findLeaf(packed.tables[each.table], point));
  return broken.map(({ text, place, macros }) => el("article.problem.require",
    el("header", el("span.badge.violated", "✗ require"), placeLink(place, true)),
    el("p.message", breakable("code", text)),
    el("div", macros.map(({ name, values, table }) => {
      const value = values[findLeaf(packed.tables[table], point) - 1];
      return value !== undefined && macroChip(name, value);
    }))));
}

/**
 * A sentence on the permutation, and whether that is bad news.
 * @param {Packed} packed
 * @param {Choice} choice
 * @param {number} leaf
 * @returns {[string, boolean]}
 */
function pickedState(packed, { shader, point }, leaf) {
  const source = packed.shaders[shader].classes[leaf - Leaf.FIRST_CLASS];
  if (leaf === Leaf.INVALID) return ["This permutation is invalid: a require rules it out.", true];
  if (leaf === Leaf.NOT_SELECTED) return ["This permutation is valid, but outside the selection that this page covers.", true];
  if (!source?.built) return ["This permutation does not compile.", true];
  const failed = (model.shaders[shader].results ?? []).filter((result) => findLeaf(packed.tables[result.table], point) === 2);
  const verdict = failed.length ? `This permutation fails ${failed.map((result) => result.name).join(", ")}. ` : "";
  const kind = isPart ? "selected permutation" : "permutation";
  const sharing = source.count > 1 ? `shared by ${quantity(source.count, kind)}` : `which no other ${kind} has`;
  const size = source.size ? ` ${figure(source.size)} bytes of SPIR-V.` : "";
  return [`${verdict}Source ${figure(leaf - Leaf.FIRST_CLASS + 1)}, ${sharing}.${size}`, failed.length > 0];
}
