// The zones, their themes, and the chips that stand for the chosen columns.

const NUMERIC = new Set(["scale", "number"]);

class ChipList {
  constructor(picker, zone) {
    Object.assign(this, { picker, zone, rows: [], active: 0, id: newId() });
    this.element = make("div", "chips", "", {
      role: "listbox", tabindex: 0, "aria-multiselectable": zone.many, "aria-describedby": picker.help.id,
    });
    picker.lists.set(this.element, this);
  }

  show(names, title) {
    const { catalogue, choice } = this.picker;
    this.element.setAttribute("aria-label", title);
    this.element.hidden = !names.length;
    const wanted = catalogue.inOrder(names).map((name) => [name, choice.placeOf.get(name).categorical]);
    const drawn = JSON.stringify([catalogue.id, wanted]);
    if (drawn !== this.drawn) {
      this.drawn = drawn;
      this.rows = wanted.map(([name]) => ({ names: [name] }));
      this.active = clamp(this.active, 0, names.length - 1);
      this.element.replaceChildren(...wanted.map(([name, on], index) => this.chip(name, on, index)));
    }
    this.rows.forEach((row, index) => {
      const chip = this.element.children[index];
      chip.setAttribute("aria-selected", this.picker.isSelected(row, this));
      chip.classList.toggle("active", index === this.active);
    });
    this.element.setAttribute("aria-activedescendant", names.length ? `${this.id}-${this.active}` : "");
  }

  chip(name, categorical, index) {
    const { catalogue } = this.picker;
    const column = catalogue.get(name);
    const chip = make("div", column.absent ? "chip absent" : "chip", "", {
      role: "option", id: `${this.id}-${index}`, "data-index": index, "data-column": name,
      title: catalogue.wording(name),
      "aria-label": catalogue.wording(name) + (categorical ? ", as categories" : ""),
    });
    const label = this.zone.many ? catalogue.brief(name) : catalogue.shortened(column.label);
    chip.append(make("span", "label", label, { dir: "auto" }));
    if (this.zone.categories && (categorical || NUMERIC.has(column.kind))) {
      const title = categorical ? "Treated as categories. Click to treat as a number." : "Treat as categories";
      chip.append(handle("categories", "abc", title));
      chip.classList.toggle("categorical", categorical);
    }
    chip.append(handle("remove", "×", "Remove"));
    return chip;
  }

  reveal() {
    this.element.children[this.active]?.scrollIntoView({ block: "nearest" });
  }
}

// A zone, or a theme inside one: a heading, a list of chips, and a place to drop more.
class Target {
  constructor(picker, zone, className) {
    Object.assign(this, { picker, zone, theme: null });
    this.element = make("div", className, "", { role: "group" });
    this.head = make("div", "head");
    this.count = make("span", "count");
    this.add = button("add", "", () => picker.put(picker.selected(), this));
    this.hint = make("p", "hint");
    this.chips = new ChipList(picker, zone);
    picker.targets.set(this.element, this);
  }

  get title() {
    return this.theme ?? this.zone.title;
  }

  draw() {
    const { picker, zone } = this;
    const all = picker.choice.held(zone.key, this.theme ?? undefined);
    const offered = picker.movable(picker.selected(), this).length;
    this.element.setAttribute("aria-label", this.theme ? `Theme ${this.theme}` : zone.title);
    this.element.classList.toggle("empty", !all.length);
    this.element.classList.toggle("ready", offered > 0);
    this.count.textContent = zone.many && all.length ? all.length.toLocaleString("en") : "";
    this.add.hidden = !offered;
    this.add.textContent = zone.many ? `Add ${offered.toLocaleString("en")}` : "Put here";
    this.add.setAttribute("aria-label", `Move ${counted(offered, "column")} to ${this.title}`);
    this.hint.hidden = all.length > 0;
    this.chips.show(zone.themes ? picker.choice.held(zone.key, this.theme) : all, this.title);
    return all;
  }
}

class ThemeBox extends Target {
  constructor(picker, zone, theme) {
    super(picker, zone, "target theme");
    this.theme = theme;
    this.name = make("input", "theme-name", "", { "aria-label": "Theme name", maxlength: 120, dir: "auto" });
    this.name.value = theme;
    this.name.addEventListener("change", () => this.rename());
    this.name.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.name.value = this.theme;
      if (key === "Enter") (this.chips.rows.length ? this.chips : picker.columns).element.focus();
    });
    this.drop = button("remove", "×", () => {
      picker.announce(`Theme ${this.theme} removed. Its columns stay in ${zone.title}.`);
      picker.choice.renameTheme(zone, this.theme, null);
    }, { title: "Remove the theme and keep its drivers" });
    this.hint.textContent = "Drag drivers here";
    this.head.append(this.name, this.count, this.add, this.drop);
    this.element.append(this.head, this.hint, this.chips.element);
  }

  rename() {
    const { choice } = this.picker;
    const [old, wish] = [this.theme, this.name.value.trim()];
    if (wish && wish !== old) {
      this.theme = choice.freeThemeName(wish);
      choice.renameTheme(this.zone, old, this.theme);
    }
    this.name.value = this.theme;
  }

  draw() {
    this.name.title = this.theme;
    this.drop.setAttribute("aria-label", `Remove theme ${this.theme}`);
    super.draw();
  }
}

class ZoneBox extends Target {
  constructor(picker, zone, shortcut) {
    super(picker, zone, "target zone");
    this.element.dataset.zone = zone.key;
    this.element.classList.toggle("many", zone.many);
    this.element.classList.toggle("folded", zone.folded);
    this.themes = [];
    this.hint.textContent = zone.hint;
    this.clear = button("link clear", "Clear", () => picker.takeOut(picker.choice.held(zone.key)), {
      "aria-label": `Clear ${zone.title}`,
    });
    this.body = make("div", "body");
    this.body.append(this.hint, this.chips.element);
    this.head.append(
      make("span", "title", zone.title), this.count,
      make("kbd", "", String(shortcut), { "aria-hidden": "true" }), this.add, this.clear,
    );
    this.element.append(this.head, this.body);
    if (zone.themes) {
      this.fromBatteries = button("link", "Use batteries as themes", () => this.themeByBattery());
      this.tools = make("div", "tools");
      this.tools.append(button("link", "New theme", () => this.newTheme()), this.fromBatteries);
      this.element.append(this.tools);
    }
  }

  // The selected columns, if any, go straight into the new theme.
  newTheme() {
    const { picker } = this;
    const theme = picker.choice.freeThemeName("Theme");
    picker.choice.addTheme(theme);
    picker.draw();
    const box = this.themes.find((one) => one.theme === theme);
    if (picker.selection.size) picker.put(picker.selected(), box);
    box.element.scrollIntoView({ block: "nearest" });
    box.name.focus();
    box.name.select();
  }

  inBatteries() {
    const { catalogue, choice } = this.picker;
    return choice.held(this.zone.key, null).filter((name) => catalogue.get(name).battery);
  }

  themeByBattery() {
    const { catalogue, choice } = this.picker;
    choice.change(this.inBatteries(), (name) => ({ theme: catalogue.get(name).battery.stem }));
    this.picker.announce(`${this.zone.title} are in ${counted(choice.themes.length, "theme")}.`);
  }

  draw() {
    const { picker, zone } = this;
    const all = super.draw();
    this.clear.hidden = all.length < 2 || !this.add.hidden;
    this.element.hidden = zone.folded && !picker.unfolded && !all.length;
    if (!zone.themes) return;
    const { themes } = picker.choice;
    for (const box of this.themes) if (!themes.includes(box.theme)) box.element.remove();
    this.themes = themes.map((theme) => {
      const box = this.themes.find((one) => one.theme === theme) ?? new ThemeBox(picker, zone, theme);
      if (!box.element.parentNode) this.body.append(box.element);
      box.draw();
      return box;
    });
    this.element.classList.toggle("themed", themes.length > 0);
    // With several batteries among the drivers, themes are offered without being asked for.
    const batteries = new Set(this.inBatteries().map((name) => picker.catalogue.get(name).battery));
    this.fromBatteries.hidden = !batteries.size;
    this.tools.hidden = !picker.unfolded && !themes.length && batteries.size < 2;
  }
}
