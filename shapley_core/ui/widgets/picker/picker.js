// The picker: one selection, and the moves that the mouse and the keyboard share.

// Python leaves the columns out once this page has them, even if the picker is drawn anew.
const catalogues = new Map();
const pickers = new WeakMap();
const RETRY_MS = 1000;

// Sending to a running script would start it again. If Streamlit stops saying, send regardless.
function appIsIdle() {
  const { testScriptState, testConnectionState } = document.querySelector(".stApp")?.dataset ?? {};
  return testScriptState !== "running" && (testConnectionState ?? "CONNECTED") === "CONNECTED";
}

class Picker {
  constructor(parent, zones) {
    this.lists = new WeakMap();
    this.targets = new WeakMap();
    this.selection = new Set();
    this.anchor = 0;
    this.unfolded = false;
    this.compact = zones.length === 1;
    this.takesMany = zones.some((zone) => zone.many);
    this.choice = new Choice((changed) => this.edited(changed));
    this.root = make("div", this.compact ? "picker compact" : "picker", "", {
      role: "group", "aria-label": "Column picker",
    });
    this.help = make("p", "unseen", KEY_HELP, { id: newId() });
    this.live = make("p", "unseen", "", { role: "status" });
    this.status = make("p", "status", "", { "aria-hidden": "true", title: KEY_HELP });
    this.columns = this.selectedIn = new ColumnList(this);
    this.columns.panel.append(this.status);
    this.boxes = zones.map((zone, index) => new ZoneBox(this, zone, index + 1));
    const side = make("div", "zones");
    side.append(...this.boxes.map((box) => box.element));
    const folded = zones.filter((zone) => zone.folded).map((zone) => zone.title);
    if (zones.some((zone) => zone.themes)) folded.unshift("Themes");
    if (folded.length) {
      this.more = button("more", folded.map((title) => title.replaceAll(" ", "\u00a0")).join(" · "), () => this.unfold(!this.unfolded));
      side.append(this.more);
    }
    this.root.append(this.columns.panel, side, this.help, this.live);
    this.pointer = new Pointer(this);
    this.root.addEventListener("keydown", (event) => onKey(this, event));
    parent.append(this.root);
  }

  receive(data, setStateValue) {
    this.setStateValue = setStateValue;
    if (data.catalogue && data.catalogue.id !== catalogues.get(data.key)?.id) {
      catalogues.set(data.key, new Catalogue(data.catalogue));
    }
    this.catalogue = catalogues.get(data.key);
    this.choice.receive(data);
    this.columns.show(this.catalogue, data.wanted, this.compact);
    this.draw();
  }

  edited(changed) {
    if (changed) this.deliver();
    this.select([], this.columns);
  }

  // An edit that was made as the connection went never arrived, so it is sent until it is taken.
  deliver(attempt = 0) {
    clearTimeout(this.retry);
    if (!this.choice.pending.length || !this.root.isConnected) return;
    if (!attempt || appIsIdle()) {
      this.setStateValue("sent", { catalogue: this.catalogue.id, edits: [...this.choice.pending], attempt });
    }
    this.retry = setTimeout(() => this.deliver(attempt + 1), RETRY_MS);
  }

  draw() {
    const focused = this.root.getRootNode().activeElement;
    this.columns.draw();
    for (const box of this.boxes) box.draw();
    this.more?.setAttribute("aria-expanded", this.unfolded);
    const { size } = this.selection;
    this.status.textContent = size
      ? `${size.toLocaleString("en")} selected. Drag or click a box.`
      : this.takesMany ? "Sweep or shift-click to take several." : "Drag or double-click a column.";
    // Focus is not left on something that has just gone.
    if (focused && !focused.offsetParent) this.columns.element.focus({ preventScroll: true });
  }

  unfold(unfolded) {
    this.unfolded = unfolded;
    this.draw();
  }

  announce(sentence) {
    this.live.textContent = sentence;
  }

  describe(names) {
    return names.length === 1 ? this.catalogue.brief(names[0]) : counted(names.length, "column");
  }

  // The selection

  // The row that the selection began on comes first, since a zone for one column takes the first.
  selected() {
    const first = this.selectedIn.rows[this.anchor]?.names.filter((name) => this.selection.has(name)) ?? [];
    return [...new Set([...first, ...this.catalogue.inOrder(this.selection)])];
  }

  isSelected(row, list) {
    return list === this.selectedIn && row.names.length > 0 && row.names.every((name) => this.selection.has(name));
  }

  // A selection that was ticked row by row outlasts the arrow keys.
  select(names, list, ticked = false) {
    Object.assign(this, { selection: new Set(names), selectedIn: list, ticked });
    this.draw();
  }

  announceSelection() {
    this.announce(`${counted(this.selection.size, "column")} selected.`);
  }

  // The names from one row to another. An open battery's heading counts only when it is alone.
  run(list, from, to) {
    const rows = list.rows.slice(Math.min(from, to), Math.max(from, to) + 1);
    return rows.flatMap((row) => (row.open && rows.length > 1 ? [] : row.names));
  }

  selectActive(list) {
    this.anchor = list.active;
    this.select(list.rows[list.active].names, list);
    this.announceSelection();
  }

  selectAll(list) {
    this.select(list.rows.flatMap((row) => row.names), list);
    this.announceSelection();
  }

  extend(list, adding) {
    const ticked = this.ticked && this.selectedIn === list;
    const kept = adding || ticked ? this.selection : [];
    this.select([...kept, ...this.run(list, this.anchor, list.active)], list, ticked);
    this.announceSelection();
  }

  toggle(list) {
    const row = list.rows[list.active];
    const names = new Set(this.selectedIn === list ? this.selection : []);
    const was = this.isSelected(row, list);
    for (const name of row.names) names[was ? "delete" : "add"](name);
    this.anchor = list.active;
    this.select(names, list, true);
    this.announceSelection();
  }

  // The moves

  // Those of `names` that a drop would move. Several taken from the column list leave alone any
  // that already have a place, so a sweep across the outcome does not make it a driver.
  movable(names, { zone, theme }, from = this.selectedIn) {
    const bulk = names.length > 1 && from === this.columns && zone.many;
    return (zone.many ? names : names.slice(0, 1)).filter((name) => {
      const place = this.choice.placeOf.get(name);
      if (!place) return true;
      if (place.zone !== zone.key) return !bulk;
      return place.theme !== theme && !(bulk && theme === null);
    });
  }

  put(names, target, from = this.selectedIn) {
    const moving = this.movable(names, target, from);
    if (!moving.length) return;
    this.choice.move(moving, target.zone, target.theme);
    this.announce(`${this.describe(moving)} moved to ${target.title}.`);
  }

  // Without a zone named: the first zone while it is empty, and after that the one that takes many.
  send(names) {
    const [first] = this.boxes;
    const many = this.boxes.find((box) => box.zone.many) ?? first;
    const free = names.filter((name) => !this.choice.placeOf.has(name));
    this.put(free, names.length === 1 && !this.choice.held(first.zone.key).length ? first : many);
  }

  takeOut(names) {
    const placed = names.filter((name) => this.choice.placeOf.has(name));
    if (!placed.length) return;
    this.choice.remove(placed);
    this.announce(`${this.describe(placed)} removed.`);
  }

  toggleCategories(names) {
    const { choice } = this;
    const able = names.filter((name) => choice.zone(choice.placeOf.get(name)?.zone)?.categories);
    if (!able.length) return;
    const categorical = !choice.placeOf.get(able[0]).categorical;
    choice.change(able, () => ({ categorical }));
    this.announce(`${this.describe(able)} treated as ${categorical ? "categories" : "a number"}.`);
  }
}

export default function ({ data, parentElement, setStateValue }) {
  if (!pickers.has(parentElement)) pickers.set(parentElement, new Picker(parentElement, data.zones));
  pickers.get(parentElement).receive(data, setStateValue);
}
