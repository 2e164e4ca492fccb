// Long wordings, shortened to what tells them apart and to the words that were searched for.

// In characters: an opening that hides the difference, and a wording that a chip shows whole.
const LONG_OPENING = 24;
const SHORT = 40;
// How much is kept of the opening, of the part that differs, before a word found, and in all.
const KEPT = { opening: 16, difference: 24, around: 6, whole: 56 };

// The start of the word at `index`. Text with no space nearby, as in Chinese, is cut anywhere.
function wordStart(text, index) {
  const space = text.lastIndexOf(" ", index - 1) + 1;
  return index <= 0 ? 0 : index - space < 16 ? space : index;
}

function wordEnd(text, index) {
  const space = `${text} `.indexOf(" ", Math.min(index, text.length));
  return space - index < 16 ? space : index;
}

// Where each wording starts to differ from those that open as it does. "How satisfied were you
// with the price" beside "How satisfied were you with the staff": at "price" and at "staff".
function differences(texts, from = 0, found = new Map()) {
  const families = new Map();
  for (const text of new Set(texts)) {
    found.set(text, from);
    if (text.length - from <= (from ? LONG_OPENING : SHORT)) continue;
    const opening = text.slice(from, from + LONG_OPENING);
    if (families.has(opening)) families.get(opening).push(text);
    else families.set(opening, [text]);
  }
  for (const family of families.values()) {
    if (family.length < 2) continue;
    const [first] = family;
    let shared = from;
    while (shared < first.length && family.every((text) => text[shared] === first[shared])) shared++;
    // A wording that is all opening, as "Overall" is of "Overall (grouped)", stays whole.
    differences(family.filter((text) => text.length > shared), wordStart(first, shared), found);
  }
  return found;
}

// The [start, end) of each word's first match in the text, whatever the case and accents.
function matches(text, words) {
  if (!words.length) return [];
  const folded = text.split("").map(searchable);
  const origin = folded.flatMap((letters, index) => Array(letters.length).fill(index));
  const whole = folded.join("");
  return words
    .map((word) => [whole.indexOf(word), word.length])
    .filter(([at]) => at >= 0)
    .map(([at, length]) => [origin[at], origin[at + length - 1] + 1]);
}

function merged(ranges, gap) {
  const joined = [];
  for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
    if (joined.length && start <= joined.at(-1)[1] + gap) joined.at(-1)[1] = Math.max(joined.at(-1)[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

// "Thinking about … the staff … parking, and so on to the end", for a search for "parking".
function excerpt(text, differsAt, words) {
  if (text.length <= SHORT) return text;
  const found = matches(text, words).map(([start, end]) => [wordStart(text, start - KEPT.around), wordEnd(text, end)]);
  const room = Math.max(KEPT.opening, words.length ? 0 : KEPT.whole - (text.length - differsAt));
  const opening = found.some(([start]) => start < differsAt) ? [] : [[0, wordStart(text, room)]];
  const kept = merged([...opening, [differsAt, wordEnd(text, differsAt + KEPT.difference)], ...found], 8);
  kept.at(-1)[1] = text.length;
  return (kept[0][0] ? "… " : "") + kept.map(([start, end]) => text.slice(start, end).trim()).join(" … ");
}

function highlighted(className, text, words, attributes) {
  const element = make("span", className, "", attributes);
  let done = 0;
  for (const [start, end] of merged(matches(text, words), 0)) {
    element.append(text.slice(done, start), make("mark", "", text.slice(start, end)));
    done = end;
  }
  element.append(text.slice(done));
  return element;
}
