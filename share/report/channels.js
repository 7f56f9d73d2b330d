// Grids of targets and channels: what they hold across a family, and their pictures.

const CHANNELS = ["r", "g", "b", "a"];
const HOLDINGS_UNFOLDED = 3;

/** @param {Holding} holding */
const holdingText = (holding) => breakable(`code.holds.${holding.kind}`, holding.text);

/** @type {(words: (string | number)[]) => string} */
const alternatives = (words) => [...new Set(words)].join(" or ");

/**
 * @param {string} name
 * @param {Placement[]} placements
 * @param {string | null} when
 */
function targetHeading(name, placements, when) {
  return rowHeading(el("div.name", name),
    placements.length > 0 && el("div.slot", `slot ${alternatives(placements.map((each) => each.slot).sort())}`),
    breakable("div.format", alternatives(placements.map((each) => each.format))),
    when && el("div.condition", "when ", breakable("code", when)));
}

/** @type {(text: string, span: number) => HTMLElement} */
const absentCell = (text, span) => having(el("td.absent", text), { colspan: span });

/**
 * One text for components of one value, as "A.xy" for "A.x" and "A.y"; null if they are not.
 * @param {string[]} texts
 */
function joinComponents(texts) {
  if (texts.every((text) => text === texts[0])) return texts[0];
  const stem = texts[0].slice(0, -1);
  const isOneValue = texts.every((text) => /^[^ ]+\.[xyzw]$/.test(text) && text.slice(0, -1) === stem);
  return isOneValue ? stem + texts.map((text) => text.slice(-1)).join("") : null;
}

/**
 * What neighbouring channels hold together, or null if their cases differ.
 * @param {Channel[]} channels
 * @returns {Channel | null}
 */
function joinChannels(channels) {
  const [first] = channels;
  if (channels.some((channel) => channel.total !== first.total || (channel !== first && channel.total > channel.holdings.length))) return null;
  const holdings = [];
  for (const [i, holding] of first.holdings.entries()) {
    const all = channels.map((channel) => channel.holdings[i]);
    const isOneCase = all.every((each) => each.condition === holding.condition && each.kind === holding.kind);
    const isKnown = channels.length === 1 || model.conditions[holding.condition ?? -1];
    const text = isOneCase && isKnown ? joinComponents(all.map((each) => each.text)) : null;
    if (text === null) return null;
    holdings.push({ ...holding, text });
  }
  return { holdings, total: first.total };
}

/**
 * @param {number} shader
 * @param {Channel} channel
 * @param {string} letters
 */
function channelCell(shader, channel, letters) {
  const items = channel.holdings.map((holding) => el("li", holdingText(holding), reachOf(shader, holding)));
  const unfolded = channel.total > HOLDINGS_UNFOLDED + 1 ? HOLDINGS_UNFOLDED : items.length;
  const unlisted = channel.total - items.length;
  return having(el("td",
    el("span.letters", [...letters].map((letter) => el(`span.${letter}`, letter))),
    el("ul.holdings", items.slice(0, unfolded)),
    channel.total > unfolded && fold([`${figure(channel.total - unfolded)} more`], false, el("ul.holdings", items.slice(unfolded)),
      unlisted > 0 && note(`Picking a permutation shows ${quantity(unlisted, "rarer case")} too.`))), { colspan: letters.length });
}

/**
 * @param {number} shader
 * @param {Target} target
 */
function targetRow(shader, target) {
  const width = Math.max(0, ...target.placements.map((each) => each.channels));
  const cells = [];
  for (let start = 0, end; start < width; start = end) {
    end = width;
    let joined;
    while (!(joined = joinChannels(target.channels.slice(start, end)))) end--;
    cells.push(joined.total ? channelCell(shader, joined, CHANNELS.slice(start, end).join("")) : absentCell("nothing compiles", end - start));
  }
  return el("tr", targetHeading(target.name, target.placements, target.when), cells,
    width < 4 && absentCell(width ? "not in the format" : "in no permutation here", 4 - width));
}

function channelsSection() {
  const folds = model.shaders.flatMap((shader, index) => !shader.layout ? [] : [
    shaderFold(shader, [`layout ${shader.layout.name}, ${quantity(shader.layout.targets.length, "target")}`], false,
      table("table.grid", ["Target", ...CHANNELS], shader.layout.targets.map((target) => targetRow(index, target))))]);
  folds[0]?.toggleAttribute("open", true);
  return folds.length ? folds : [note("No shader on this page has a layout.")];
}

/**
 * The choices that are not an axis's first.
 * @param {Shader} shader
 * @param {Point} point
 */
function departures(shader, point) {
  return shader.axes.flatMap((axis, i) => {
    const value = axis.values[point[i]];
    return !point[i] ? [] : [axis.oneOf && value !== null ? value : `${axis.name}=${valueText(value)}`];
  });
}

/** @param {Picture} picture */
function pictureSheet(picture) {
  const views = ["rgb", ...CHANNELS];
  const columns = picture.targets.map((target) => el("div.target", el("div.name", target.name),
    !target.views.length && el("div.blank", "not written"),
    el("div.views", target.views.map((image, i) => image !== null && el(i ? "div.view" : "div.view.whole",
      having(el("img"), { src: `data:image/png;base64,${model.images[image]}`, alt: `${target.name}.${views[i]}` }),
      i > 0 && el("span", views[i]))))));
  const words = departures(model.shaders[picture.shader], picture.point);
  const { results = [] } = model.shaders[picture.shader];
  return el("figure", el("figcaption", picture.breaks.map((i) => el(`span.badge.${results[i].verdict}`, "✗ ", results[i].name)),
    permutationLink(words.join(", ") || "The default permutation", picture.shader, picture.point)),
    el("div.sheet", columns));
}

function picturesSection() {
  const { pictures, pictureFailures = [] } = model;
  if (!pictures) return [note("None were asked for.")];
  const reasons = [...new Set(pictureFailures.map((failure) => failure.reason))].map((reason) => {
    const names = pictureFailures.filter((each) => each.reason === reason).map((each) => model.shaders[each.shader].name);
    return note(`Could not draw ${names.join(", ")}: ${reason}.`);
  });
  const folds = faultyFirst.flatMap(([index, shader]) => {
    const own = pictures.filter((picture) => picture.shader === index);
    return own.length ? [shaderFold(shader, [quantity(own.length, "permutation")], false, own.map(pictureSheet))] : [];
  });
  folds[0]?.toggleAttribute("open", true);
  return [
    folds.length > 0 && el("p.lead", "Each target's colour, and its channels apart. What is hatched holds no defined value."),
    ...reasons, ...folds,
    model.picturesAreCut && note("The page's limit on drawings was reached; --shader narrows it."),
    !folds.length && !reasons.length && note("No pixel shader compiles, so there is nothing to draw."),
  ];
}
