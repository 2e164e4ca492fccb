// The keyboard does everything that the mouse does.

const KEY_HELP =
  "Arrow keys move, Shift with arrows selects a run, Space adds to the selection. Enter or a " +
  "zone's number moves the selection there, Delete takes it out, and C treats it as categories.";

function onKey(picker, event) {
  // Streamlit's own shortcuts must not see what is typed here.
  event.stopPropagation();
  if (!["Shift", "Control", "Meta"].includes(event.key)) picker.root.classList.remove("mouse");
  const list = picker.lists.get(event.target);
  let used = false;
  if (event.key === "Escape") {
    picker.pointer.end();
    picker.select([], picker.columns);
  } else if (event.target === picker.columns.search) used = onSearchKey(picker, event);
  else if (list?.rows.length && !event.altKey) used = onListKey(picker, list, event);
  if (used) event.preventDefault();
}

// Down goes to the best match, and Enter selects every match.
function onSearchKey(picker, { key }) {
  const list = picker.columns;
  if (!list.rows.length || (key !== "ArrowDown" && key !== "Enter")) return false;
  list.element.focus();
  if (key === "Enter" && list.search.value.trim()) picker.selectAll(list);
  else picker.selectActive(list);
  list.reveal();
  return true;
}

function onListKey(picker, list, { key, shiftKey, ctrlKey, metaKey }) {
  const row = list.rows[list.active];
  const command = ctrlKey || metaKey;
  const names = picker.selectedIn === list && picker.selection.size ? picker.selected() : row.names;
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[key];
  const box = /^[1-9]$/.test(key) && picker.boxes[key - 1];
  if (step) {
    if (shiftKey && (picker.selectedIn !== list || !picker.selection.size)) picker.anchor = list.active;
    list.active = clamp(list.active + step, 0, list.rows.length - 1);
    list.reveal();
    if (shiftKey) picker.extend(list, false);
    else if (picker.ticked) picker.draw();
    else picker.select([], list);
  } else if (command) {
    if (key.toLowerCase() !== "a") return false;
    picker.selectAll(list);
  } else if (row.group && key === (row.open ? "ArrowLeft" : "ArrowRight")) list.fold(row);
  else if (!row.names.length && (key === " " || key === "Enter")) list.fold(row);
  else if (row.parent && key === "ArrowLeft") {
    list.active = list.rows.indexOf(row.parent);
    list.reveal();
    picker.draw();
  } else if (key === " ") picker.toggle(list);
  else if (key === "Enter" && list === picker.columns) picker.send(names);
  else if (box) picker.put(names, box, list);
  else if (key === "Delete" || key === "Backspace") picker.takeOut(names);
  else if (key.toLowerCase() === "c") picker.toggleCategories(names);
  else if (key === "/") picker.columns.search.select();
  else return false;
  return true;
}
