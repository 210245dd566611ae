// The sizing calculator. Its sums mirror perfadvisory/analysis/nodes.py, and a browser test holds them equal.

const form = document.querySelector("#calculator");
const fields = [...form.elements].filter((field) => field.name);
const whole = (count) => count.toLocaleString("en", { maximumFractionDigits: 2 });
const nodesOf = (count) => `${whole(count)} ${count === 1 ? "node" : "nodes"}`;
// The allowance keeps an exact value from rounding up through binary error.
const ceiling = (count) => Math.max(1, Math.ceil(count * (1 - 1e-12)));

function figures() {
  const [nodes, cpu, target, price] = ["nodes", "cpu", "target", "price"].map((name) => form[name].valueAsNumber);
  const choice = form.scenario.selectedOptions[0].dataset;
  const ratio = Number(choice.planning);
  const load = (nodes * cpu) / target;
  const least = ceiling(load * ratio);
  const kept = "migration" in choice ? 0 : nodes;
  const needed = Math.max(kept, least);
  const short = kept && Math.min(needed, Math.max(kept, ceiling(load))) - kept;
  const added = needed - kept;

  let advice = "No action is needed: the cluster stays within the target.";
  if (!kept) advice = `Use ${nodesOf(needed)} of the new hardware.`;
  else if (added) advice = `Add ${nodesOf(added)} first.`;
  if (short) advice += ` The cluster already lacks ${whole(short)}; the change costs ${whole(added - short)}.`;
  if (ratio < 1 && least < kept) advice += ` ${nodesOf(kept - least)} could go.`;
  const expected = Math.max(kept, ceiling(load * Number(choice.ratio)));
  if (expected < needed) advice += ` The expected count is ${whole(expected)}; the rest covers the doubt.`;
  return {
    cpu: `${(Math.floor(cpu * ratio * 10 + 0.5 + 1e-9) / 10).toFixed(1)}%`,
    needed: whole(needed),
    failed: whole(Math.max(kept, least + 1)),
    headroom: whole(ceiling(nodes * ratio)),
    cost: Number.isNaN(price) ? "–" : whole(added * price),
    advice,
  };
}

function show() {
  const wrong = fields.find((field) => !field.checkValidity());
  const shown = wrong ? { advice: `${wrong.labels[0].firstChild.data}: ${wrong.validationMessage}` } : figures();
  for (const cell of form.querySelectorAll("[data-figure]")) cell.textContent = shown[cell.dataset.figure] ?? "–";
}

const shared = new URLSearchParams(location.search);
for (const field of fields) if (shared.has(field.name)) field.value = shared.get(field.name);
// A link may name a scenario that a later revision no longer sizes.
form.scenario.required = true;
if (form.scenario.selectedIndex < 0) form.scenario.parentElement.hidden = false;

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  show();
  const query = new URLSearchParams(fields.filter((field) => field.value).map((field) => [field.name, field.value]));
  history.replaceState(null, "", `?${query}#calculator`);
});
form.hidden = false;
show();
if (location.hash === "#calculator") form.scrollIntoView();
