// The mouse: click, sweep and drag.
//
// A press that moves up or down the column list sweeps a run. Once it turns sideways it drags
// what was swept until then, so one gesture can select and drop, and a straight drag, however
// steep, takes only the row that it began on.

const STEP = 6;
const STEEP = 0.4;
const SIDEWAYS = 24;
const CORNER = 14;
const SCROLL_EDGE = 28;

class Pointer {
  constructor(picker) {
    this.picker = picker;
    this.ghost = make("div", "ghost", "", { "aria-hidden": "true", hidden: "" });
    const { root } = picker;
    root.append(this.ghost);
    root.addEventListener("pointerdown", (event) => this.down(event));
    root.addEventListener("pointermove", (event) => this.press && this.move(event));
    root.addEventListener("pointerup", (event) => this.press && this.up(event));
    root.addEventListener("pointercancel", () => this.end());
    root.addEventListener("dblclick", () => this.clicked && picker.send(this.clicked));
  }

  down(event) {
    const { picker } = this;
    this.clicked = null;
    picker.root.classList.add("mouse");
    if (event.button !== 0 || event.target.closest("button, input")) return;
    const item = event.target.closest("[data-index]");
    if (!item) {
      const target = picker.targets.get(event.target.closest(".target"));
      if (target && picker.selection.size && event.offsetX < event.target.clientWidth) {
        picker.put(picker.selected(), target);
      }
      return;
    }
    event.preventDefault();
    const list = picker.lists.get(item.closest(".columns, .chips"));
    const index = Number(item.dataset.index);
    const adding = event.ctrlKey || event.metaKey || event.target.dataset.action === "tick";
    this.press = {
      list, index, adding,
      row: list.rows[index],
      action: event.target.dataset.action,
      before: adding && picker.selectedIn === list ? [...picker.selection] : [],
      x: event.clientX, y: event.clientY,
      start: { x: event.clientX, y: event.clientY }, turn: null,
      swept: index, drift: 0, mode: null,
    };
    list.element.focus({ preventScroll: true });
    picker.root.setPointerCapture(event.pointerId);
  }

  move({ clientX: x, clientY: y }) {
    const { picker, press } = this;
    const { list, row } = press;
    this.at = { x, y };
    if (press.mode === "drag") return this.hover();
    const [across, along] = [x - press.x, Math.abs(y - press.y)];
    if (Math.hypot(across, along) < STEP) return;
    Object.assign(press, { x, y });
    if (!press.mode) {
      requestAnimationFrame(() => this.scroll(press));
      const held = picker.isSelected(row, list) && picker.selection.size > 1;
      if (held && !press.adding) return this.lift();
      press.mode = "sweep";
      picker.anchor = press.index;
      if (list !== picker.columns || !picker.takesMany || (row.open && !press.adding)) press.drift = Infinity;
    }
    if (Math.abs(across) <= STEEP * along && press.drift !== Infinity && !this.onZone()) {
      Object.assign(press, { swept: list.indexUnder(y), turn: this.at, drift: 0 });
    } else press.drift += across;
    if (Math.abs(press.drift) <= SIDEWAYS && !this.onZone()) return this.sweep(list.indexUnder(y));
    this.stopSweeping();
  }

  onZone() {
    return Boolean(this.picker.root.getRootNode().elementFromPoint(this.at.x, this.at.y)?.closest(".target"));
  }

  // The swept rows count if the path has a corner: a turn that is off the line from start to here.
  stopSweeping() {
    const { start, turn, swept, index } = this.press;
    const [x, y] = [this.at.x - start.x, this.at.y - start.y];
    const off = turn ? Math.abs(x * (turn.y - start.y) - y * (turn.x - start.x)) / Math.hypot(x, y) : 0;
    this.sweep(off > CORNER ? swept : index);
    this.lift();
  }

  sweep(end) {
    const { list, index, before } = this.press;
    list.active = end;
    this.picker.select([...before, ...this.picker.run(list, index, end)], list);
  }

  lift() {
    const { picker, press } = this;
    if (!picker.selection.size) return this.end();
    press.mode = "drag";
    // A zone that takes one column gets the first of these: the row that was pressed.
    press.names = [...new Set([...press.row.names, ...picker.selected()])];
    this.ghost.textContent = picker.describe(press.names);
    this.ghost.hidden = false;
    picker.root.classList.add("dragging");
    this.hover();
  }

  hover() {
    const { picker, press, at } = this;
    const frame = picker.root.getBoundingClientRect();
    this.ghost.style.transform = `translate(${at.x - frame.left + 12}px, ${at.y - frame.top + 10}px)`;
    const under = picker.root.getRootNode().elementFromPoint(at.x, at.y);
    if (under === picker.more && !picker.unfolded) picker.unfold(true);
    this.scroller = under?.closest(".zone")?.querySelector(".body");
    this.light(under?.closest(press.list === picker.columns ? ".target" : ".target, .source"));
  }

  light(element) {
    this.over?.classList.remove("over");
    this.over = element;
    element?.classList.add("over");
  }

  // Holding the pointer at the edge of a list scrolls it.
  scroll(press) {
    if (press !== this.press) return;
    const sweeping = press.mode === "sweep";
    const element = sweeping ? press.list.element : this.scroller;
    if (element) {
      const { top, bottom } = element.getBoundingClientRect();
      const edge = sweeping ? 0 : SCROLL_EDGE;
      const [beyond, before] = [this.at.y - clamp(this.at.y, top + edge, bottom - edge), element.scrollTop];
      element.scrollTop += clamp(beyond / 3, -40, 40);
      if (element.scrollTop !== before) {
        if (sweeping) this.sweep((press.swept = press.list.indexUnder(this.at.y)));
        else this.hover();
      }
    }
    requestAnimationFrame(() => this.scroll(press));
  }

  up(event) {
    if (this.press.mode === "sweep" && this.onZone()) this.stopSweeping();
    const { picker, press, over } = this;
    if (!press) return;
    this.end();
    if (!press.mode) this.click(press, event);
    else if (press.mode === "sweep") picker.announceSelection();
    else if (over === picker.columns.panel) picker.takeOut(press.names);
    else if (over) picker.put(press.names, picker.targets.get(over));
  }

  click({ list, index, row, action, adding }, { shiftKey }) {
    const { picker } = this;
    list.active = index;
    if (action === "remove") picker.takeOut(row.names);
    else if (action === "categories") picker.toggleCategories(row.names);
    else if (action === "fold" || !row.names.length) list.fold(row);
    else if (shiftKey && picker.selectedIn === list) picker.extend(list, adding);
    else if (adding) picker.toggle(list);
    else {
      picker.selectActive(list);
      if (list === picker.columns) this.clicked = row.names;
    }
  }

  end() {
    this.press = this.scroller = null;
    this.light(null);
    this.ghost.hidden = true;
    this.picker.root.classList.remove("dragging");
  }
}
