// The survey's columns, searchable, under their batteries. Only the rows in view are in the page.

const LINE = 17;
const NAME_LINE = 14;
const PADDING = 9;
const KIND_WIDTH = 66;
// Past these, batteries start folded, so that the whole questionnaire can be seen at once.
const MOST_OPEN = { columns: 100, batteries: 4 };

class Catalogue {
  constructor({ id, columns, stems, kinds }) {
    this.id = id;
    const batteries = (this.batteries = stems.map((stem) => ({ stem, search: searchable(stem) })));
    this.columns = columns.map(([name, label, kind, battery], position) => ({
      name, label, kind, position,
      // Some survey tools name a column by its wording, which need not be shown twice.
      shownName: name !== label && !(batteries[battery] && name.includes(batteries[battery].stem) && name.length > 20),
      kindName: kinds[kind],
      battery: batteries[battery],
      search: `${batteries[battery]?.search ?? ""} ${searchable(`${label} ${name}`)}`,
    }));
    this.byName = new Map(this.columns.map((column) => [column.name, column]));
    this.differsAt = differences([...stems, ...this.columns.map((column) => column.label)]);
  }

  shortened(wording, words = []) {
    return excerpt(wording, this.differsAt.get(wording) ?? 0, words);
  }

  // For a chip among many: the label without an opening that others share.
  brief(name) {
    const { label } = this.get(name);
    const from = this.differsAt.get(label);
    return from ? `… ${label.slice(from)}` : label;
  }

  // A saved analysis may name a column that this file lacks. It can still be seen and removed.
  get(name) {
    return this.byName.get(name) ?? { name, label: name, position: -1, absent: true };
  }

  inOrder(names) {
    return [...names].sort((a, b) => this.get(a).position - this.get(b).position);
  }

  wording(name) {
    const { battery, label, absent } = this.get(name);
    if (absent) return `${name} is not in this file`;
    return [...new Set([battery?.stem, label, name])].filter(Boolean).join("\n");
  }
}

class ColumnList {
  constructor(picker) {
    this.picker = picker;
    this.rows = [];
    this.active = 0;
    this.id = newId();
    this.widths = new Map();
    this.ruler = document.createElement("canvas").getContext("2d");
    this.search = make("input", "search", "", {
      type: "search", "aria-label": "Search columns", autocomplete: "off", spellcheck: "false",
    });
    this.element = make("div", "columns", "", {
      role: "tree", tabindex: 0, "aria-label": "Columns", "aria-multiselectable": "true",
      "aria-describedby": picker.help.id,
    });
    this.sheet = make("div", "sheet", "", { role: "none" });
    this.nothing = make("p", "nothing", "No column matches.");
    this.element.append(this.sheet);
    this.panel = make("div", "source");
    this.panel.append(this.search, this.nothing, this.element);
    picker.lists.set(this.element, this);

    this.search.addEventListener("input", () => {
      this.arrange();
      this.goToBestMatch();
      picker.select([], this);
      picker.announce(`${counted(this.matches, "column")} found.`);
    });
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.catalogue && this.arrange()).observe(this.element);
  }

  show(catalogue, wanted, compact) {
    if (catalogue === this.catalogue) return;
    this.catalogue = catalogue;
    this.wanted = new Set(wanted);
    this.search.placeholder = `Search ${counted(catalogue.columns.length, "column")}`;
    this.startOpen =
      !compact && catalogue.columns.length <= MOST_OPEN.columns && catalogue.batteries.length <= MOST_OPEN.batteries;
    this.aside = { stem: compact ? "Other columns" : "Set aside: IDs, dates, text", aside: true };
    this.toggled = new Set();
    this.arrange();
  }

  // Work out the rows for the search and the folds, and where each of them starts.
  arrange() {
    const words = (this.words = searchable(this.search.value).split(/\s+/).filter(Boolean));
    const groups = new Map();
    const aside = [];
    this.matches = 0;
    for (const column of this.catalogue.columns) {
      if (!words.every((word) => column.search.includes(word))) continue;
      this.matches++;
      const group = column.battery ?? column;
      if (!this.wanted.has(column.kind)) aside.push(column);
      else if (groups.has(group)) groups.get(group).push(column);
      else groups.set(group, [column]);
    }
    if (aside.length) groups.set(this.aside, aside);

    this.rows = [];
    const add = (column, parent) => this.rows.push({ column, parent, names: [column.name] });
    for (const [group, columns] of groups) {
      if (group === columns[0]) {
        add(group);
        continue;
      }
      const usual = group.aside ? groups.size === 1 : this.startOpen;
      const open = words.length > 0 || usual !== this.toggled.has(group);
      const names = group.aside || !this.picker.takesMany ? [] : columns.map((column) => column.name);
      const heading = { group, open, names, size: columns.length };
      this.rows.push(heading);
      if (open) for (const column of columns) add(column, heading);
    }

    const style = getComputedStyle(this.element);
    this.ruler.font = `${style.fontSize} ${style.fontFamily}`;
    const listWidth = this.element.clientWidth;
    let top = 0;
    for (const row of this.rows) {
      const inBattery = Boolean(row.parent && !row.parent.group.aside);
      row.text = this.catalogue.shortened(row.group?.stem ?? row.column.label, words);
      if (!inBattery && row.column?.battery) row.text += ` (${row.column.battery.stem})`;
      const room = listWidth - (row.parent || row.group ? 52 : 38);
      const width = this.width(row.text) * (row.group ? 1.07 : 1);
      row.lines = width <= room ? 1 : width < 1.75 * room ? 2 : width < 2.6 * room || !words.length ? 3 : 4;
      // With no name to show, the kind goes beside short wording, and a battery's item needs none.
      row.bare = inBattery && !row.column.shownName;
      row.slim = row.bare || (row.column?.shownName === false && width + KIND_WIDTH < room);
      row.top = top;
      top += row.height = row.lines * LINE + (row.slim ? 0 : NAME_LINE) + PADDING;
    }
    this.sheet.replaceChildren();
    this.sheet.style.height = `${top}px`;
    this.nothing.hidden = this.rows.length > 0;
    this.active = clamp(this.active, 0, this.rows.length - 1);
    this.draw();
  }

  // The column of exactly that name, or else the first row that has the words together.
  goToBestMatch() {
    const phrase = searchable(this.search.value).trim();
    const named = this.rows.findIndex(({ column }) => column && searchable(column.name) === phrase);
    const worded = this.rows.findIndex((row) => (row.column ?? row.group).search?.includes(phrase));
    this.active = named >= 0 ? named : Math.max(worded, 0);
    this.element.scrollTop = 0;
    if (this.rows.length) this.reveal();
  }

  width(text) {
    if (!this.widths.has(text)) this.widths.set(text, this.ruler.measureText(text.slice(0, 400)).width);
    return this.widths.get(text);
  }

  fold(row) {
    if (!this.toggled.delete(row.group)) this.toggled.add(row.group);
    this.arrange();
  }

  indexAt(offset) {
    let [low, high] = [0, this.rows.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.rows[middle].top <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  indexUnder(clientY) {
    const { top, bottom } = this.element.getBoundingClientRect();
    return this.indexAt(clamp(clientY, top, bottom) - top + this.element.scrollTop);
  }

  reveal() {
    const { top, height } = this.rows[this.active];
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = clamp(scrollTop, top + height - clientHeight, top);
  }

  // Rows that stay in view keep their elements, which a double-click and a screen reader rely on.
  draw() {
    const { scrollTop, clientHeight } = this.element;
    const last = this.indexAt(scrollTop + clientHeight + 200);
    const shown = new Set([this.active]);
    for (let index = this.indexAt(scrollTop - 200); index <= last; index++) shown.add(index);
    const indexes = this.rows.length ? [...shown].sort((a, b) => a - b) : [];
    for (const element of [...this.sheet.children]) {
      if (!shown.has(Number(element.dataset.index))) element.remove();
    }
    indexes.forEach((index, position) => {
      let element = this.sheet.children[position];
      if (element?.dataset.index !== String(index)) {
        element = this.sheet.insertBefore(this.makeRow(index), element ?? null);
      }
      this.mark(element, index);
    });
    this.element.setAttribute("aria-activedescendant", indexes.length ? `${this.id}-${this.active}` : "");
  }

  makeRow(index) {
    const row = this.rows[index];
    const { column, group } = row;
    const element = make("div", group ? "row heading" : "row", "", {
      role: "treeitem", id: `${this.id}-${index}`, "data-index": index,
      "aria-level": row.parent ? 2 : 1,
      title: group ? group.stem : this.catalogue.wording(column.name),
    });
    element.style.cssText = `top:${row.top}px;height:${row.height}px;--lines:${row.lines}`;
    element.classList.toggle("slim", row.slim);
    const detail = make("span", row.bare ? "unseen" : "detail");
    if (group) {
      element.setAttribute("aria-expanded", row.open);
      element.classList.toggle("aside", !row.names.length);
      element.append(handle("fold", "", row.open ? "Hide the items" : "Show the items"));
      detail.append(make("span", "name", counted(row.size, group.aside ? "column" : "item")));
    } else {
      element.dataset.column = column.name;
      if (column.shownName) detail.append(highlighted("name", column.name, this.words));
      detail.append(make("span", "kind", column.kindName));
    }
    detail.append(make("span", "role"));
    if (row.names.length) element.append(handle("tick", "", "Add to the selection"));
    const text = make("span", "text");
    text.append(highlighted("label", row.text, this.words, { dir: "auto" }), detail);
    element.append(text);
    return element;
  }

  mark(element, index) {
    const { choice } = this.picker;
    const row = this.rows[index];
    const zones = new Set(row.names.map((name) => choice.placeOf.get(name)?.zone));
    const title = (zones.size === 1 && choice.zone([...zones][0])?.title) || "";
    const role = element.querySelector(".role");
    if (role.textContent !== title) role.textContent = title;
    element.setAttribute("aria-selected", this.picker.isSelected(row, this));
    element.classList.toggle("active", index === this.active);
    element.classList.toggle("placed", title !== "");
  }
}
