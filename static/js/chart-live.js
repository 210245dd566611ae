// Swaps a chart's image for its Plotly figure, and back.

const dark = matchMedia("screen and (prefers-color-scheme: dark)");
const stops = new WeakMap();
let library;

function loadPlotly() {
  library ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("plotly.min.js", import.meta.url);
    script.onload = resolve;
    script.onerror = () => {
      library = undefined;
      reject(new Error("plotly.js did not load"));
    };
    document.head.append(script);
  });
  return library;
}

function themed(json) {
  const colours = dark.matches ? JSON.parse(json).layout.meta.dark : {};
  return JSON.parse(json, (key, value) => {
    if (!key.endsWith("color")) return value;
    return Array.isArray(value) ? value.map((each) => colours[each] ?? each) : (colours[value] ?? value);
  });
}

async function draw(plot, json) {
  const { data, layout } = themed(json);
  await Plotly.newPlot(plot, data, layout, { displayModeBar: false, doubleClick: "reset", showTips: false });
  const home = { xaxis: String(layout.xaxis.range), yaxis: String(layout.yaxis.range) };
  // The figure's ticks suit the whole range. A zoomed axis chooses its own, unless its ticks are names.
  plot.on("plotly_relayout", () => {
    for (const name in home) {
      const axis = plot.layout[name];
      const named = /^p/.test(axis.ticktext[0]);
      const mode = named || String(axis.range) === home[name] ? "array" : "auto";
      if ((axis.tickmode ?? "array") !== mode) Plotly.relayout(plot, { [`${name}.tickmode`]: mode });
    }
  });
}

/** Resolves to whether the chart is now live. */
export async function toggle(figure) {
  if (stops.has(figure)) {
    stops.get(figure)();
    return false;
  }
  const image = figure.querySelector("img");
  const [response] = await Promise.all([fetch(image.src.replace(/svg$/, "json")), loadPlotly()]);
  if (!response.ok) throw new Error(response.statusText);
  const json = await response.text();
  const { width, height } = JSON.parse(json).layout;

  // The figure is drawn at its natural size and scaled as the image is, so the two line up.
  const frame = Object.assign(document.createElement("div"), { className: "chart-live", role: "img" });
  frame.ariaLabel = image.alt;
  frame.style.cssText = `position:relative;overflow:hidden;aspect-ratio:${width}/${height}`;
  const plot = frame.appendChild(document.createElement("div"));
  plot.style.cssText = `position:absolute;width:${width}px;transform-origin:0 0`;
  image.after(frame);
  figure.classList.add("is-live");
  await draw(plot, json);

  const redraw = () => draw(plot, json);
  const resize = new ResizeObserver(() => (plot.style.transform = `scale(${frame.clientWidth / width})`));
  resize.observe(frame);
  dark.addEventListener("change", redraw);
  stops.set(figure, () => {
    stops.delete(figure);
    resize.disconnect();
    dark.removeEventListener("change", redraw);
    Plotly.purge(plot);
    frame.remove();
    figure.classList.remove("is-live");
  });
  return true;
}
