// The controls that pick a permutation. They keep the page's address in step.

class Picker {
  /**
   * @param {Packed} packed
   * @param {HTMLElement} section
   */
  constructor(packed, section) {
    this.packed = packed;
    this.section = section;
    this.choice = Picker.firstChoice();
    this.lastChangedAxis = -1;
    /** @type {HTMLSelectElement[]} */
    this.axisMenus = [];
    this.shaderMenu = Picker.menu("pick-shader", model.shaders.map((shader) => shader.name), (shader) => {
      this.open({ ...this.choice, shader, point: model.shaders[shader].first });
      this.remember();
    });
    this.controls = el("div.controls");
    this.strays = having(el("p.banner.doubt"), { id: "picked-strays", hidden: "" });
    this.state = having(el("p"), { id: "picked-state", role: "status" });
    this.view = having(el("div"), { id: "picked" });
    this.controls.append(el("label", el("strong", "Shader"), this.shaderMenu));
    section.append(this.strays, this.controls, this.state, this.view);
    this.open(this.choice);
  }

  /** @returns {Choice} a permutation that has an error, if there is one */
  static firstChoice() {
    const faulty = problemGroups.flat().find((each) => each.kind !== "warning" && each.table !== undefined && each.example);
    return { shader: faulty?.shader ?? 0, point: faulty?.example ?? model.shaders[0].first, language: "glsl" };
  }

  /**
   * @param {string} id
   * @param {string[]} labels
   * @param {(index: number) => void} onChange
   */
  static menu(id, labels, onChange) {
    const menu = /** @type {HTMLSelectElement} */ (having(el("select", labels.map((label) => el("option", label))), { id }));
    menu.addEventListener("change", () => onChange(menu.selectedIndex));
    return menu;
  }

  /** @param {Choice} choice */
  open(choice) {
    this.choice = choice;
    this.lastChangedAxis = -1;
    this.shaderMenu.selectedIndex = choice.shader;
    for (const menu of this.axisMenus) menu.parentElement?.remove();
    this.axisMenus = model.shaders[choice.shader].axes.map((axis, i) => {
      const menu = Picker.menu(`pick-axis-${i}`, axis.values.map(valueText), (value) => {
        this.lastChangedAxis = i;
        this.change({ point: this.pointWith(i, value) });
      });
      this.controls.append(el("label", breakable("code", axis.name), menu));
      return menu;
    });
    this.show();
  }

  /**
   * @param {number} axis
   * @param {number} value
   */
  pointWith(axis, value) {
    return this.choice.point.map((old, i) => (i === axis ? value : old));
  }

  /** @param {Partial<Choice>} changes */
  change(changes) {
    const focused = document.activeElement?.id;
    this.choice = { ...this.choice, ...changes };
    this.show();
    this.remember();
    if (focused) (document.getElementById(focused) ?? this.shaderMenu).focus({ preventScroll: true });
  }

  address() {
    return permalink(this.choice.shader, this.choice.point, this.choice.language);
  }

  remember() {
    this.strays.hidden = true;
    if (location.hash !== this.address()) history.pushState({ isPick: true }, "", this.address());
    carryPicks(this.address());
  }

  /**
   * Shows what the address picks.
   * @param {boolean} moves to the place that it names
   */
  follow(moves) {
    const read = readPermalink(location.hash, this.choice), strays = read?.strays ?? [];
    this.open(read?.choice ?? Picker.firstChoice());
    carryPicks(read ? this.address() : "");
    this.strays.hidden = !strays.length;
    this.strays.textContent = `The link names what this page does not have, so this is not its permutation: ${strays.join(", ")}`;
    if (!moves) return;
    const destination = destinationOf(location.hash);
    goTo(destination);
    if (destination === this.section.id) this.shaderMenu.focus({ preventScroll: true });
  }

  /**
   * Marks each value that leads out of the report.
   * @param {number[]} table
   */
  showMenus(table) {
    const { shader, point } = this.choice;
    const isInside = findLeaf(table, point) > Leaf.NOT_SELECTED;
    model.shaders[shader].axes.forEach((axis, i) => {
      this.axisMenus[i].selectedIndex = point[i];
      axis.values.forEach((value, v) => {
        const mark = isInside && [" (invalid)", " (not selected)"][findLeaf(table, this.pointWith(i, v))];
        this.axisMenus[i].options[v].textContent = valueText(value) + (mark || "");
      });
    });
  }

  /** @param {number[]} table */
  wayBack(table) {
    const { axes } = model.shaders[this.choice.shader];
    const go = () => this.change({ point: nearestReported(table, axes, this.choice.point, this.lastChangedAxis) });
    return [
      ...brokenRequirements(this.packed, this.choice),
      el("p", having(button("button", "Go to the nearest one on this page", go), { id: "pick-nearest" })),
    ];
  }

  show() {
    const { packed, choice } = this, { classes, table: index } = packed.shaders[choice.shader];
    const table = packed.tables[index], leaf = findLeaf(table, choice.point);
    const source = classes[leaf - Leaf.FIRST_CLASS];
    const [sentence, isBad] = pickedState(packed, choice, leaf);
    this.showMenus(table);
    this.state.className = isBad ? "banner bad" : "banner";
    this.state.replaceChildren(sentence, " ", having(el("a", "Permalink"), { id: "permalink", href: this.address() }));
    this.view.replaceChildren(el("div", leaf <= Leaf.NOT_SELECTED ? this.wayBack(table) : [
      ...pickedProblems(packed, choice), pickedSuspects(packed, choice), pickedLayout(packed, choice), pickedFacts(packed, choice),
      source && pickedCode(packed, source, choice.language, (language) => this.change({ language })),
      el("dl.facts", el("dt", "Flags"), el("dd", having(el("code.flags", pickingFlags(choice)), { id: "picked-flags" }))),
    ]));
  }
}
