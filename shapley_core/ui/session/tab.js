// The browser's half of tab.py. sessionStorage belongs to one tab, and holds only a random token.

const KEY = "shapley-drivers-tab";

function store(record) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(record));
  } catch {
    // Storage is forbidden, so a reload starts afresh.
  }
}

// `left` says that the page which wrote this has gone. "Duplicate tab" copies the storage of one
// that has not. A browser may lose the last write, so without it the server looks for that page.
function inherited() {
  try {
    const record = JSON.parse(sessionStorage.getItem(KEY));
    const reloaded = document.wasDiscarded || performance.getEntriesByType("navigation")[0]?.type === "reload";
    return record && { ...record, left: Boolean(record.left || reloaded) };
  } catch {
    return null;
  }
}

function start() {
  const tab = { record: inherited() };
  const mark = (left) => () => tab.isOwn && store({ ...tab.record, left });
  addEventListener("pagehide", mark(true));
  addEventListener("pageshow", mark(false));
  return tab;
}

export default function ({ data, setStateValue }) {
  const tab = (window.shapleyTab ??= start());
  const { record } = tab;
  const claiming = Boolean(record) && ![data.token, data.answered].includes(record.token);
  document.documentElement.toggleAttribute("data-resuming", claiming && record.holdsSurvey);
  if (claiming) return void setStateValue("claim", record);
  tab.record = { token: data.token, holdsSurvey: data.holdsSurvey };
  tab.isOwn = true;
  store(tab.record);
}
