// Ctrl+Z presses Undo, and Ctrl+Y or Ctrl+Shift+Z presses Redo. On a Mac, Cmd does too.
// In a box that holds typed text the keys stay the browser's own, and undo the typing.

function isTyping({ tagName, type, value, isContentEditable }) {
  const takesText = tagName === "TEXTAREA" || (tagName === "INPUT" && ["text", "search", "number"].includes(type));
  return isContentEditable || (takesText && value !== "");
}

function onKey(event) {
  const letter = /^[a-z]$/i.test(event.key) ? event.key : event.code.replace("Key", "");
  const action = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[letter.toLowerCase()];
  if (!action || !(event.ctrlKey || event.metaKey) || event.altKey || isTyping(event.composedPath()[0])) return;
  event.preventDefault();
  document.querySelector(`.st-key-${action} button:enabled`)?.click();
}

export default function () {
  addEventListener("keydown", onKey, true);
  return () => removeEventListener("keydown", onKey, true);
}
