// The dialog from which a reader copies a chart into another site.

const FOOT = 46; // the strip under an embedded chart, as in charts/embed.py
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;", "{": "&#123;" };
const FORMS = { iframe: "Responsive iframe", image: "HTML image", markdown: "Markdown", citation: "Citation" };

// Braces are escaped too, so that no blog engine finds a template tag in a title.
const html = (text) => text.replace(/[&<>"'{]/g, (sign) => ENTITIES[sign]);
const markdown = (text) => text.replace(/[\\`*_[\]<>{}|~&$]/g, "\\$&");

function snippets(figure, pinned) {
  const { name, title, citation } = figure.dataset;
  const address = (key) => new URL(figure.dataset[key], location).href;
  const page = address(pinned ? "pinned" : "current");
  const files = `${page}charts/${name}`;
  const image = figure.querySelector("img");
  const width = Number(image.getAttribute("width"));
  const height = Number(image.getAttribute("height")) + FOOT;
  // The finding may change with the chart, so text that follows updates does not repeat it.
  const follows = !pinned && "The latest results, as a chart";
  const alt = follows || image.alt;
  return {
    iframe:
      `<iframe src="${html(files)}/" title="${html(follows || title)}" width="${width}" height="${height}" ` +
      `loading="lazy" style="width:100%;max-width:520px;height:auto;aspect-ratio:${width}/${height};border:0"></iframe>`,
    image:
      `<a href="${html(page)}"><img src="${html(files)}.svg" alt="${html(alt)}" width="${width}" ` +
      `style="width:100%;max-width:520px;height:auto"></a>`,
    markdown: `[![${markdown(alt)}](${files}.svg)](${page})`,
    // A citation names a revision, so its address does too.
    citation: `${citation}. ${address(figure.dataset.pinned ? "pinned" : "current")}`,
  };
}

export function open(figure) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "chart-dialog" });
  dialog.setAttribute("aria-labelledby", "chart-dialog-title");
  dialog.innerHTML = `
    <form method="dialog"><h2 id="chart-dialog-title">Embed this chart</h2><button>Close</button></form>
    <p class="chart-dialog-subject"></p>
    <fieldset><legend>When the advisory is revised</legend>
      <label><input type="radio" name="chart-revision" value="pinned" checked> Keep this revision</label>
      <label><input type="radio" name="chart-revision" value="current"> Follow updates</label>
    </fieldset>
    ${Object.entries(FORMS)
      .map(
        ([form, label]) => `<div class="chart-snippet"><label for="chart-${form}">${label}</label>
          <button type="button" aria-label="Copy ${label}">Copy</button>
          <textarea id="chart-${form}" rows="3" readonly spellcheck="false"></textarea></div>`,
      )
      .join("")}
    <p role="status"></p>`;
  const find = (selector) => dialog.querySelector(selector);
  const status = find("[role=status]");
  find(".chart-dialog-subject").textContent = figure.dataset.title;
  if (!figure.dataset.pinned) {
    find("fieldset").outerHTML = "<p>This chart follows the advisories that it is drawn from.</p>";
  }

  const fill = () => {
    const texts = snippets(figure, Boolean(find("[value=pinned]:checked")));
    for (const form in FORMS) find(`#chart-${form}`).value = texts[form];
    for (const button of dialog.querySelectorAll(".chart-snippet button")) button.textContent = "Copy";
    status.textContent = "";
  };
  fill();
  dialog.addEventListener("change", fill);

  for (const snippet of dialog.querySelectorAll(".chart-snippet")) {
    const [label, button, field] = snippet.children;
    button.addEventListener("click", async () => {
      fill();
      try {
        await navigator.clipboard.writeText(field.value);
        button.textContent = "Copied";
        status.textContent = `${label.textContent} copied.`;
      } catch {
        field.focus();
        field.select();
        status.textContent = "The browser did not allow copying. The text is selected for you to copy.";
      }
    });
  }
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
