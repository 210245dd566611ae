// The page "Plan my clusters": its form, and its state in the address. Nothing that is entered leaves the browser.

import { capital, counted, read } from "./figures.js";
import { alone, concerns, rules, span, together } from "./fleet.js";
import { check, COLUMNS, csv, parse } from "./inventory.js";
import { element, link, show, table } from "./plan-results.js";

const form = document.querySelector("#plan");
const part = (name) => document.querySelector(`#plan-${name}`);
const say = (name, text) => (part(name).textContent = text);
let records; // by the database's name in lower case
let chosen, upgrades, lines, clusters, faulty;

const recordsOf = (cluster) => records.get(cluster.database.toLowerCase()) ?? [];
const distinct = (names) => [...new Set(names.filter(Boolean))];
const suggestions = (names) => distinct(names).map((name) => new Option(name));
const inputsOf = (row) => [...row.querySelectorAll("input")];
const textOf = (row) => Object.fromEntries(inputsOf(row).map((input) => [input.name, input.value.trim()]));
const filledRows = () => [...part("rows").children].filter((row) => Object.values(textOf(row)).some(Boolean));

function addRow(cells = {}) {
  const row = part("row").content.firstElementChild.cloneNode(true);
  for (const input of inputsOf(row)) input.value = cells[input.name] ?? "";
  if (cells.scenario || cells["new price"]) form.more.checked = true;
  part("rows").append(row);
  return row;
}

function setRows(rows) {
  part("rows").replaceChildren();
  for (const cells of rows.length ? rows : [{}]) addRow(cells);
}

function readRows() {
  const names = new Set();
  [clusters, faulty] = [[], 0];
  for (const [index, row] of [...part("rows").children].entries()) {
    const cells = textOf(row);
    const name = cells.cluster || `Cluster ${index + 1}`;
    let found = Object.values(cells).some(Boolean) ? check({ ...cells, cluster: name }) : {};
    if (found.cluster && names.has(name)) found = { column: "cluster", problem: "give each cluster its own name" };
    for (const input of inputsOf(row)) input.setAttribute("aria-invalid", input.name === found.column);
    row.querySelector("p").textContent = found.problem ? `${capital(found.problem)}.` : "";
    row.querySelector("button").ariaLabel = `Remove ${name}`;
    if (found.cluster) clusters.push(found.cluster);
    if (found.cluster) names.add(name);
    if (found.problem) faulty += 1;
  }
  part("add").disabled = part("rows").children.length >= rules.most;
}

function choices(key, members, number) {
  const own = records.get(key);
  const moves = own.flatMap((record) => record.routes.filter((route) => route.targets.length).map((route) => record.changes[route.change]));
  const version = Object.assign(element("input"), { value: upgrades.get(key) ?? "", placeholder: "No upgrade" });
  version.dataset.database = key;
  version.setAttribute("list", `plan-targets-${number}`);
  const targets = Object.assign(element("datalist", suggestions(moves.map((change) => change?.versions[1]))), { id: `plan-targets-${number}` });
  const ticks = own.map((record) => {
    const affected = members.filter((cluster) => concerns(cluster, record)).length;
    const box = Object.assign(element("input"), { type: "checkbox", value: record.id, checked: chosen.has(record.id) });
    let reach = `Concerns ${affected || "none"} of ${counted(members.length, "cluster")}`;
    if (members.length === 1) reach = affected ? "Concerns your cluster" : "Does not concern your cluster";
    const more = Object.assign(link(record), { textContent: "Read it", ariaLabel: `Read it: ${record.title}` });
    return [affected, element("li", element("label", box, record.title), element("p.plan-aside", `${reach}. `, more))];
  });
  return element(
    "fieldset",
    element("legend", own[0].database),
    (moves.length || version.value) && [element("label.plan-field", "Upgrade to version", version), targets],
    element("ul", ticks.toSorted((a, b) => !a[0] - !b[0]).map(([, item]) => item)),
  );
}

function offerChanges() {
  const groups = [...Map.groupBy(clusters, (cluster) => cluster.database.toLowerCase())].filter(([key]) => records.has(key));
  const none = element("p.plan-hint", clusters.length ? "No advisory here sizes a change to these databases." : "The changes for your databases will show here.");
  part("changes").replaceChildren(...(groups.length ? groups.map(([key, members], number) => choices(key, members, number)) : [none]));
}

function plan() {
  const unread = [...upgrades.values()].find((version) => !span(version));
  let [target, problem] = [undefined, unread && `"${unread}" is no version. Give one such as 16 or 8.0.36.`];
  try {
    if (form.target.value.trim()) target = read(form.target.value, rules.ranges["peak cpu"]);
  } catch (error) {
    problem = `Target CPU: ${error.message}.`;
  }
  const planned = clusters.map((cluster) => {
    const [own, asked] = [recordsOf(cluster), upgrades.get(cluster.database.toLowerCase())];
    const line = together(cluster, own, chosen, asked, target);
    const rest = own.filter((record) => !line.matches.some((each) => each.record === record));
    const changed = own.length && (asked || own.some((record) => chosen.has(record.id)));
    const others = rest.length && (() => rest.map((record) => alone(cluster, record, target)));
    return { cluster, covered: own.length > 0, line: Boolean(changed) && line, counted: line, others };
  });
  lines = !problem && planned.some((each) => each.line) ? planned.map((each) => each.counted) : [];
  show(part("summary"), part("cards"), problem ? [] : planned, lines, faulty);
  if (problem) part("summary").replaceChildren(element("p.plan-warning", problem));
  part("download").disabled = !lines.length;
}

function address() {
  const query = new URLSearchParams([
    ...filledRows().map(textOf).map((cells) => ["cluster", JSON.stringify(COLUMNS.map((name) => cells[name]))]),
    ...[...chosen].map((id) => ["advisory", id]),
    ...[...upgrades].map(([key, version]) => ["to", `${key}=${version}`]),
    ...(form.target.value ? [["target", form.target.value]] : []),
  ]);
  history.replaceState(null, "", query.size ? `#${query}` : location.pathname);
}

function edited() {
  readRows();
  offerChanges();
  plan();
}

function open() {
  const query = new URLSearchParams(location.hash.slice(1));
  const known = new Set([...records.values()].flat().map((record) => record.id));
  const lost = query.getAll("advisory").filter((id) => !known.has(id));
  chosen = new Set(query.getAll("advisory").filter((id) => known.has(id)));
  upgrades = new Map(query.getAll("to").flatMap((each) => [...each.matchAll(/^(.+)=(.+)$/g)].map(([, key, version]) => [key.toLowerCase(), version])));
  form.target.value = query.get("target") ?? "";
  say("notice", lost.length ? `This link names ${lost.join(", ")}, which this site does not size now. The plan leaves that out.` : "");
  try {
    const rows = query.getAll("cluster").map((each) => JSON.parse(each));
    if (rows.length > rules.most) throw new RangeError();
    setRows(rows.map((cells) => Object.fromEntries(COLUMNS.map((name, index) => [name, cells[index]]))));
  } catch {
    say("notice", "This link is damaged or cut short, so its clusters cannot be read.");
    setRows([]);
  }
  edited();
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function replaceRows(rows) {
  setRows(rows);
  edited();
  address();
}

/** Clusters like those that this site's advisories measured. */
function example() {
  const most = [...records.values()].toSorted((a, b) => b.length - a.length).slice(0, 3);
  const sizes = [{ nodes: "10", "peak cpu": "60", price: "310" }, { vcpus: "16", "peak cpu": "68", price: "620" }, { nodes: "4", "peak cpu": "45", price: "180" }];
  return most.map((own, index) => {
    const { versions, whole } = (own.find((record) => record.changes[0].whole.planning > 1) ?? own[0]).changes[0];
    return { cluster: `example-${index + 1}`, database: own[0].database, version: versions[0], hardware: whole.hardware.at(-1), ...sizes[index] };
  });
}

function usePasted(text) {
  try {
    const rows = parse(text);
    say("pasted", `${counted(rows.length, "cluster")} read.`);
    replaceRows(rows);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    say("pasted", error.message);
  }
}

const actions = {
  add: () => {
    inputsOf(addRow())[0].focus();
    readRows();
  },
  remove: (button) => {
    button.closest("li").remove();
    replaceRows(filledRows().map(textOf));
    part("add").focus();
  },
  example: () => replaceRows([...filledRows().map(textOf).filter((row) => !row.cluster.startsWith("example-")), ...example()]),
  paste: () => usePasted(form.pasted.value),
  share: () => navigator.clipboard.writeText(location.href).then(() => say("shared", "Link copied."), () => say("shared", "Copy the link from the address bar.")),
  print: () => print(),
  download: () => download("plan.csv", table(lines)),
  inventory: () => download("clusters.csv", csv(clusters.map(({ name, cpu_pct, new_price, ...rest }) => ({ ...rest, "peak cpu": cpu_pct, "new price": new_price })))),
};

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("click", ({ target }) => actions[target.dataset.action]?.(target));
form.addEventListener("input", ({ target: field }) => {
  const { database } = field.dataset;
  if (field === form.pasted || field === form.more) return;
  if (field.type === "checkbox") chosen[field.checked ? "add" : "delete"](field.value);
  if (database && field.value.trim()) upgrades.set(database, field.value.trim());
  else upgrades.delete(database);
  (part("rows").contains(field) ? edited : plan)();
  say("shared", "");
  address();
});

try {
  const all = (await (await fetch(form.dataset.records)).json()).filter((record) => record.changes.length).sort((a, b) => (a.id < b.id ? -1 : 1));
  records = Map.groupBy(all, (record) => record.database.toLowerCase());
  const changes = all.map((record) => record.changes[0]);
  part("databases").append(...suggestions(all.map((record) => record.database)));
  part("machines").append(...suggestions(changes.flatMap((change) => [change.whole, ...change.machines].map((option) => option.hardware.at(-1)))));
} catch (error) {
  say("notice", "The advisories could not be loaded. Check your connection, and load the page again.");
  throw error;
}
// A link within the page, such as the one that skips the menu, is no plan.
addEventListener("hashchange", () => (location.hash.includes("=") ? open() : address()));
open();
form.hidden = false;
