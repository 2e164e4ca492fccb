// The browser's half of tab.py. sessionStorage belongs to one tab, and holds only a random token.

const KEY = "shapley-drivers-tab";

function store(record) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(record));
  } catch {
    // Storage is forbidden, so a reload starts afresh.
  }
}

// "Duplicate tab" copies the storage of a page that is still open, and that work is not ours.
function inherited() {
  try {
    const record = JSON.parse(sessionStorage.getItem(KEY));
    const reloaded = document.wasDiscarded || performance.getEntriesByType("navigation")[0]?.type === "reload";
    return record && (record.left || reloaded) ? record : null;
  } catch {
    return null;
  }
}

function start() {
  const tab = { record: inherited() };
  const mark = (left) => () => tab.record && store({ ...tab.record, left });
  addEventListener("pagehide", mark(true));
  addEventListener("pageshow", mark(false));
  return tab;
}

export default function ({ data, setStateValue }) {
  const tab = (window.shapleyTab ??= start());
  const { record } = tab;
  const claiming = Boolean(record) && ![data.token, data.answered].includes(record.token);
  document.documentElement.toggleAttribute("data-resuming", claiming && record.holdsSurvey);
  if (claiming) return void setStateValue("claim", { token: record.token, holdsSurvey: record.holdsSurvey });
  tab.record = { token: data.token, holdsSurvey: data.holdsSurvey };
  store(tab.record);
}
