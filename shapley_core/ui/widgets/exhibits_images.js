// PNG and SVG downloads of a chart, drawn in the browser by the Plotly that the page has loaded.

const SVG = "http://www.w3.org/2000/svg";
const FONT = "Arial, Helvetica, sans-serif";
const WIDTH = 960;
const MARGIN = 28;
const PNG_SCALE = 2.5;
const LARGEST_CANVAS = 16384;

function node(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Lines no wider than the image. A word that is wider, as in Japanese, breaks between characters.
function wrap(text, font) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const fits = (line) => ruler.measureText(line.trimEnd()).width <= WIDTH - 2 * MARGIN;
  const words = text.replace(/[\s\p{Cc}]+/gu, " ").match(/\S+ ?/g) ?? [];
  const lines = [];
  for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.length && fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

async function picture({ figure, headline, caution, footnote, ink, softInk }) {
  const { data, layout } = JSON.parse(figure);
  const size = { width: WIDTH - 2 * MARGIN, height: layout.height };
  const source = await Plotly.toImage({ data, layout }, { ...size, format: "svg", imageDataOnly: true });
  const chart = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;

  const parts = [];
  let y = MARGIN - 8;
  const write = (text, fontSize, weight, fill) => {
    const style = { "font-family": FONT, "font-size": fontSize, "font-weight": weight, fill };
    for (const line of wrap(text, `${weight} ${fontSize}px ${FONT}`)) {
      y += Math.round(1.3 * fontSize);
      parts.push(node("text", { x: MARGIN, y, ...style }, line));
    }
  };
  write(headline, 21, "bold", ink);
  write(caution, 14, "normal", ink);
  parts.push(node("g", { transform: `translate(${MARGIN} ${y + 18})` }, ...chart.childNodes));
  y += size.height + 22;
  write(footnote, 12, "normal", softInk);

  const frame = { width: WIDTH, height: y + MARGIN };
  const paper = node("rect", { ...frame, fill: "#FFFFFF" });
  const svg = node("svg", { ...frame, viewBox: `0 0 ${WIDTH} ${frame.height}` }, paper, ...parts);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LARGEST_CANVAS / image.height);
  const size = { width: scale * image.width, height: scale * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

async function download(data, format) {
  const svg = await picture(data);
  const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
  Object.assign(document.createElement("a"), { href, download: `${data.file}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Streamlit does not rerun when the theme changes, which would leave the charts in the old colours.
function followTheme(drawnDark, rerun) {
  const app = document.querySelector(".stApp");
  const watcher = new MutationObserver(() => {
    if ((getComputedStyle(app).colorScheme === "dark") !== drawnDark) rerun();
  });
  watcher.observe(app, { attributeFilter: ["class"] });
  return watcher;
}

export default function ({ data, parentElement, setTriggerValue }) {
  let row = parentElement.querySelector(".chart-images");
  if (!row) {
    row = Object.assign(document.createElement("div"), { className: "chart-images" });
    for (const format of ["png", "svg"]) {
      const text = { textContent: format.toUpperCase(), value: format };
      row.append(Object.assign(document.createElement("button"), text));
    }
    parentElement.append(row);
  }
  for (const button of row.children) {
    button.ariaLabel = button.title = `Download ${data.name} as ${button.textContent}`;
    button.onclick = () => download(data, button.value);
  }
  row.watcher?.disconnect();
  row.watcher = followTheme(data.dark, () => setTriggerValue("theme", true));
  return () => row.watcher.disconnect();
}
