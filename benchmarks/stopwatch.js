// Times, inside the page, from the visitor's last gesture to the frame in which a goal is met.
(() => {
  let gesture = 0;
  for (const type of ["pointerup", "change"]) {
    addEventListener(type, (event) => (gesture = event.timeStamp), true);
  }

  const part = (name) => document.querySelector(`[data-testid="${name}"]`);
  const marks = (kind) => document.querySelector(".js-plotly-plot")?.querySelectorAll(kind).length;
  const goals = {
    text: (words) => part("stMain")?.textContent.includes(words),
    element: (selector) => document.querySelector(selector),
    picker: () =>
      [...document.querySelectorAll("[data-testid^=stBidiComponent]")].some((host) =>
        host.shadowRoot?.querySelector(".row")),
    shares: (count) => marks(".barlayer .point") === count,
    // An interval is three strokes.
    intervals: (count) => goals.shares(count) && marks(".scatterlayer .js-line") >= 3 * count,
    // The script has ended, and all that it sent is drawn.
    screen: (selector) =>
      goals.element(selector) &&
      part("stApp").dataset.testScriptState === "notRunning" &&
      !document.querySelector(
        '[data-stale="true"], [data-testid="stSkeleton"], [data-testid="stPlotlyChart"]:not(:has(.main-svg))'),
  };

  const reach = ([goal, detail], armed) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const now = performance.now();
        if (gesture >= armed && goals[goal](detail)) resolve((now - gesture) / 1000);
        else if (now - armed > 120_000) reject(new Error(`Never reached: ${goal} ${detail}`));
        else requestAnimationFrame(look);
      };
      look();
    });

  window.watch = (wanted, armed = performance.now()) => {
    window.waits = Promise.all(wanted.map((goal) => reach(goal, armed)));
  };
})();
