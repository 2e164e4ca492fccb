// Small helpers. Every piece of text enters the page through `make` or textContent, never as HTML.

function make(tag, className, text, attributes = {}) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (text) element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function button(className, text, onClick, attributes = {}) {
  const element = make("button", className, text, { type: "button", ...attributes });
  element.addEventListener("click", onClick);
  return element;
}

// A target for the mouse inside a row. The keyboard has a key for the same job.
function handle(action, text, title) {
  return make("span", action, text, { "data-action": action, "aria-hidden": "true", title });
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

let lastId = 0;
const newId = () => `picker-${++lastId}`;
