// The first sections: the summary, the problems and the contracts.

const PROBLEM_ORDER = ["compile", "contract", "lint", "warning"];
const VERDICT_ORDER = ["violated", "unknown", "proved", "skipped"];

/** @type {(results: Result[], verdict: string) => number} */
const countVerdict = (results, verdict) => results.filter((result) => result.verdict === verdict).length;

/** @param {Result[]} results */
const countFailing = (results) => countVerdict(results, "violated") + countVerdict(results, "unknown");

/** @param {Result[]} results */
function tally(results) {
  return VERDICT_ORDER.filter((verdict) => countVerdict(results, verdict)).map(
    (verdict) => el(`span.badge.${verdict}`, `${figure(countVerdict(results, verdict))} ${verdict}`));
}

/** A fault in a shared file is one problem, however many shaders have it. */
function groupProblems() {
  /** @type {Map<string, Problem[]>} */
  const groups = new Map();
  for (const problem of model.problems) {
    const key = JSON.stringify([problem.kind, problem.rule, problem.message, problem.place, problem.rule && problem.notes]);
    groups.set(key, [...(groups.get(key) ?? []), problem]);
  }
  return [...groups.values()].sort((a, b) => PROBLEM_ORDER.indexOf(a[0].kind) - PROBLEM_ORDER.indexOf(b[0].kind));
}

const problemGroups = groupProblems();
const allResults = model.shaders.flatMap((shader) => shader.results ?? []);

function headline() {
  const { failed, errors, warnings } = model.totals;
  const findings = problemGroups.filter(([problem]) => problem.kind === "lint").length;
  const violated = countVerdict(allResults, "violated"), unknown = countVerdict(allResults, "unknown");
  const proved = countVerdict(allResults, "proved");
  if (!errors) {
    return el("p.banner.good", el("strong", isPart ? "No fault in this selection. " : "All is well. "),
      isPart ? "The selected permutations compile, " : "Every permutation compiles, ",
      proved > 0 && `${quantity(proved, "contract")} ${proved === 1 ? "is" : "are"} proved${isPart ? " for them" : ""}, `,
      isPart ? "and lint finds nothing there. " : "and lint finds nothing. ",
      warnings > 0 && linkTo("problems", quantity(warnings, "warning")));
  }
  const faults = [
    failed && `${quantity(failed, "permutation")} ${failed === 1 ? "does" : "do"} not compile`,
    violated && `${quantity(violated, "contract")} violated`,
    unknown && `${quantity(unknown, "contract")} not proved`,
    findings && quantity(findings, "lint finding"),
  ].filter(Boolean);
  return el("p.banner.bad", el("strong", "Failed. "), linkTo("problems", faults.join(", ") || quantity(errors, "error")), ".");
}

/**
 * @param {Shader} shader
 * @param {number} index
 */
function shaderRow(shader, index) {
  return el("tr",
    rowHeading(permutationLink(shader.name, index, shader.first)),
    el("td.quiet", shader.stage), figureCell(shader.axes.length),
    figureCell(shader.permutations), figureCell(shader.sources), figureCell(shader.modules),
    el("td", shader.failed > 0 && el("span.badge.compile", `${figure(shader.failed)} not compiled`), tally(shader.results ?? [])));
}

/** @param {Shader} shader */
const hasFault = (shader) => shader.failed > 0 || countFailing(shader.results ?? []) > 0;

/** The shaders with their indices, those at fault first. */
const faultyFirst = [...model.shaders.entries()].sort(([, a], [, b]) => Number(hasFault(b)) - Number(hasFault(a)));

function summarySection() {
  const { totals, shaders } = model;
  /** @type {[string, number][]} */
  const figures = [["shader", shaders.length], ["permutation", totals.permutations],
    ["distinct source", totals.sources], ["distinct module", totals.modules]];
  return [
    headline(),
    isPart && note(`This page covers a selection: ${shaders.length} of the manifest's ${quantity(totals.manifestShaders, "shader")}, ` +
      `and ${figure(totals.permutations)} of the ${quantity(shaders.reduce((sum, shader) => sum + shader.valid, 0), "valid permutation")} there.`),
    el("dl.figures", figures.map(([label, count]) => el("div", el("dt", count === 1 ? label : `${label}s`), el("dd", figure(count))))),
    table("table", ["Shader", "Stage", "#Axes", "#Permutations", "#Sources", "#Modules", "Outcome"],
      faultyFirst.map(([index, shader]) => shaderRow(shader, index))),
  ];
}

/** @param {Problem[]} group */
function problemCard(group) {
  const [{ kind, rule, message, place, notes }] = group;
  return el(`article.problem.${kind}`,
    el("header", badge(kind), rule && el("code.rule", rule), placeLink(place, true)),
    el("p.message", message),
    place && excerptAt(place, 2),
    el("ul.plain",
      notes.map((each) => el("li.quiet", placeLink(each.place), " ", each.message)),
      group.map((each) => each.shader !== undefined &&
        el("li", el("strong", model.shaders[each.shader].name), " ", each.count !== undefined && reachOf(each.shader, each)))));
}

function problemsSection() {
  const left = model.totals.problemsLeftOut;
  return [
    !problemGroups.length && note("None."),
    ...problemGroups.map((group, i) => having(problemCard(group), { id: `problem-${i + 1}` })),
    left > 0 && note(`${moreLeftOut(left)}; the command printed them all.`),
  ];
}

/**
 * @param {number} shader
 * @param {Result} result
 */
function resultRow(shader, result) {
  const group = problemGroups.findIndex((problems) =>
    problems.some((each) => each.kind === "contract" && each.shader === shader && each.rule === result.name));
  const count = (result.failing ? `${figure(result.failing)} of ` : "") + figure(result.checked);
  return el("tr",
    el("td", group < 0 ? badge(result.verdict) : having(linkTo(`problem-${group + 1}`, badge(result.verdict)), { title: "See why" })),
    rowHeading(result.name),
    el("td", result.claim, result.when && el("div.condition", "when ", breakable("code", result.when))),
    el("td.figure", count), el("td", placeLink(result.place)));
}

function contractsSection() {
  if (!allResults.length) return [note("No shader on this page has a contract.")];
  return faultyFirst.map(([index, shader]) => {
    const results = [...(shader.results ?? [])].sort((a, b) => VERDICT_ORDER.indexOf(a.verdict) - VERDICT_ORDER.indexOf(b.verdict));
    return results.length > 0 && shaderFold(shader, tally(results), countFailing(results) > 0 || allResults.length <= 12,
      table("table.results", ["Verdict", "Contract", "Claim", "#Permutations", "Stated at"], results.map((result) => resultRow(index, result))));
  });
}
