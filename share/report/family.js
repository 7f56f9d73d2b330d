// Where the variants come from: axis costs, macro chains and the largest shaders.

const DEEPEST_INDENT = 8;

/** @param {Shader} shader */
function costTable(shader) {
  const most = Math.log(Math.max(2, shader.costs[0].factor)), about = shader.costsAreExact ? "" : "~";
  return table("table.costs", ["Axis", "#Factor", "", "If it is fixed at a value"], shader.costs.map((cost) => {
    const axis = shader.axes[cost.axis];
    return el("tr", rowHeading(breakable("code", axis.name)),
      el("td.figure", `${about}×${cost.factor.toFixed(2)}`), el("td", bar(Math.log(cost.factor) / most)),
      el("td", axis.values.map((value, i) =>
        el("span.chip", el("code", valueText(value)), " leaves ", el("strong", about + quantity(cost.left[i], "source"))))));
  }));
}

function axesSection() {
  const shaders = model.shaders.filter((shader) => shader.costs.length).sort((a, b) => b.sources - a.sources);
  return !shaders.length ? [note("No shader on this page has an axis.")] : shaders.map((shader, i) => shaderFold(shader,
    [`${quantity(shader.permutations, "permutation")}, ${quantity(shader.sources, "distinct source")}`], i === 0, costTable(shader)));
}

/** @param {Macro["links"][0]} link */
function linkItem(link) {
  const isConditional = link.count !== undefined && model.conditions[link.condition ?? -1] !== "1";
  const item = el(`li.${link.kind}`, el("code", colour(link.text)), " ",
    link.kind === "default" && el("span.badge.skipped", "default"), " ", placeLink(link.place),
    isConditional && el("div", conditionOf(link)));
  item.style.marginLeft = `${1.25 * Math.min(link.depth, DEEPEST_INDENT)}rem`;
  return item;
}

/**
 * @param {number} shader
 * @param {Macro} macro
 * @param {Child} [heading] in place of its name and values
 */
function macroFold(shader, macro, heading) {
  const whole = `shaderperm explain ${shellWord(model.manifest)} ${macro.name}`;
  const isCut = macro.links.length < macro.linkCount || macro.values.length < macro.valueCount;
  const values = macro.valueCount > 4 ? quantity(macro.valueCount, "value") : macro.values.map((value) => valueText(value.text)).join(", ");
  const details = fold([heading || el("code", macro.name),
    macro.valueCount === 1 ? el("span.badge.constant", isPart ? "constant in the selection" : "constant") : null,
    !heading && el("span.remark", values)], false);
  details.classList.add("macro");
  details.addEventListener("toggle", () => details.append(el("div",
    el("ul.chain", macro.links.map(linkItem)),
    table("table", ["Value", "Condition"], macro.values.map((value) =>
      el("tr", rowHeading(el("code", valueText(value.text))), el("td", reachOf(shader, value))))),
    isCut && note(`This is shortened; ${whole} gives all of it.`))), { once: true });
  return details;
}

function macrosSection() {
  const folds = faultyFirst.flatMap(([index, shader]) => {
    const suspects = shader.suspects.filter((each) => each.isDerived).map((each) => each.macro);
    const macros = [...new Set([...suspects, ...shader.macros])], left = shader.macroCount - shader.macros.length;
    return !macros.length ? [] : [shaderFold(shader, [quantity(macros.length, "macro")], false,
      macros.map((macro) => macroFold(index, model.macros[macro])), left > 0 && note(`${moreLeftOut(left)}.`))];
  });
  folds[0]?.toggleAttribute("open", true);
  return folds.length ? folds : [note("No tested macro that the sources define varies among the permutations on this page.")];
}

function largestSection() {
  if (!model.largest.length) return [note("Nothing compiles.")];
  const [{ size: most }] = model.largest;
  return [table("table.largest", ["Shader", "#Bytes", "", "#HLSL tokens", "Permutations"], model.largest.map((module) => {
    const shader = model.shaders[module.shader];
    return el("tr", rowHeading(shader.name), el("td.figure", figure(module.size), " ", el("span.quiet", shader.targets[0])),
      el("td", bar(module.size / most)), figureCell(module.tokens), el("td", reachOf(module.shader, module)));
  }))];
}
