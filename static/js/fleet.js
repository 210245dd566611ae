// A fleet against the sizing records that the build worked out. It mirrors matching.py, stacking.py and fleet.py
// in perfadvisory/analysis, and a browser test holds it equal to `size --fleet`.

import { counted } from "./figures.js";
import { reaches, size } from "./sums.js";

// What the build shares of its own rules: see perfadvisory/site/plan.py.
export const rules = JSON.parse(document.querySelector("#plan").dataset.rules);
const { every, pattern, stages, parts } = rules.versions;
const CLOSENESS = ["match", "not stated", "no match"];

const order = (a, b) => a.map((part, index) => part - (b[index] ?? -1)).find(Boolean) ?? a.length - b.length;
const meets = (span, ...others) => others.some((other) => order(span.low, other.high) < 0 && order(other.low, span.high) < 0);
const holds = (span, other) => order(span.low, other.low) <= 0 && order(other.high, span.high) <= 0;
const among = (name, names) => names.some((each) => each.toLowerCase() === name?.toLowerCase());
const most = (items, weigh) => items.reduce((best, item) => (weigh(item) > weigh(best) ? item : best), items[0]);
const sum = (items, amount) => items.reduce((total, item) => total + (amount(item) ?? 0), 0);

function parseSpan(text) {
  const found = text?.toLowerCase().match(pattern);
  if (!found) return undefined;
  const numbers = found[1].split(".").map(Number);
  const point = (first, ...stage) => [...first, ...Array(parts - first.length).fill(0), ...stage];
  const [stage, count] = [stages.indexOf(found[2]), Number(found[3] || 0)];
  if (found[2]) return { low: point(numbers, stage, count), high: point(numbers, stage, count + 1) };
  return { low: point(numbers, stages.length, 0), high: point(numbers.with(-1, numbers.at(-1) + 1), 0, 0) };
}

const spans = new Map(); // each cluster's version is held against each advisory's
export const span = (text) => (spans.has(text) ? spans : spans.set(text, parseSpan(text))).get(text);
const spanOf = (version) => span(version) ?? every;

function sameVersion(own, tested) {
  if (!own || !tested) return "not stated";
  return (span(own) && span(tested) ? meets(span(own), span(tested)) : among(own, [tested])) ? "match" : "no match";
}

function optionsOf(change, { scenario, hardware }) {
  const lists = scenario
    ? [change.groups, change.options].map((list) => list.filter((option) => among(scenario, option.names)))
    : [change.machines.filter((option) => among(hardware, option.hardware)), [change.whole]];
  return lists.find((list) => list.length) ?? [];
}

function match(record, cluster, to, chosen) {
  const [now, goal] = [spanOf(cluster.version), spanOf(to || cluster.version)];
  const met = record.routes.filter((route) =>
    route.targets.length && to
      ? meets(now, ...route.origins) && meets(goal, ...route.targets)
      : chosen && route.default && meets(goal, ...route.origins),
  );
  if (!met.length) return { record, status: "other version" };
  const { tier, change: first } = most(met, (route) => -route.tier);
  if (typeof first === "string") return { record, status: first, affected: first !== "already" };
  const changes = met
    .map((route) => ({ record, route, change: record.changes[route.change], affected: true }))
    .filter(({ route, change }) => route.tier === tier && !among(cluster.hardware, change.machine));
  if (!changes.length) return { record, status: "has hardware" };
  const found = changes.flatMap((each) => optionsOf(each.change, cluster).map((option) => ({ ...each, option })));
  if (!found.length) return { ...changes[0], status: changes[0].change.complete ? "no scenario" : "unprepared" };

  const worst = most(found, (each) => each.option.weight);
  const { route, change, option } = worst;
  let version = sameVersion(route.start ? cluster.version : to || cluster.version, change.versions[0]);
  if (route.start && to && sameVersion(to, change.versions[1]) === "no match") version = "no match";
  let hardware = among(cluster.hardware, option.hardware) ? "match" : "no match";
  if (!cluster.hardware || !option.hardware.length) hardware = "not stated";
  const unclear = record.affects && !route.origins.some((each) => holds(each, route.targets.length ? now : goal));
  const planning = option.standing === "established" ? option.planning : undefined;
  return { ...worst, planning, status: "applies", version, hardware, unclear, to };
}

/** The worst sequence of changes of version in which none overlaps, and none could be added. */
function chainOf(moves, reached = every.low, known = new Map()) {
  if (!known.has(String(reached))) {
    const ahead = moves.filter(({ route }) => order(route.start.high, reached) > 0);
    const ways = ahead
      .filter(({ route }) => ahead.every((other) => order(route.start.high, other.route.end.low) <= 0))
      .map((move) => [move, ...chainOf(moves, move.route.end.low, known)]);
    known.set(String(reached), most(ways, (way) => way.reduceRight((rest, move) => (move.planning ?? 1) * rest, 1)) ?? []);
  }
  return known.get(String(reached));
}

function product(options, target) {
  const fits = options.map((option) => option.load_fit).filter((fit) => reaches(fit, target));
  const moving = options.find((option) => option.new_hardware);
  const times = (key) => options.reduce((total, option) => total * option[key], 1);
  return {
    ...moving,
    standing: "established",
    ratio: times("ratio"),
    planning: times("planning"),
    load_fit: most(fits, (fit) => -fit.exponent),
  };
}

function stack(matches, version, to, asked) {
  const affected = matches.filter((each) => each.affected);
  const sizable = affected.filter((each) => each.option);
  const chain = chainOf(sizable.filter((each) => each.route.start));
  const held = sizable.find((each) => each.option.hold);
  const planned = held ? [held] : [...chain, ...sizable.filter((each) => !each.route.start)];
  const sized = planned.filter((each) => each.planning);
  const used = sized.length ? sized : planned.slice(0, 1);
  const options = used.map((each) => each.option);
  const target = asked ?? Math.min(100, ...used.map((each) => each.record.target));

  const stops = [spanOf(version), ...chain.map((each) => each.route.end)];
  const arrives = !to || (chain.length && meets(stops.at(-1), spanOf(to)) && span(version));
  const blind = affected.some((each) => !each.planning && each !== used[0] && !(to && each.status === "unmeasured"));
  const twice = options.filter((option) => option.new_hardware).length > 1;
  const doubts = [
    (!arrives || chain.some((each, index) => !meets(stops[index], each.route.start))) && "gap",
    used.length && blind && "left out",
    twice && "two migrations",
  ].filter(Boolean);
  const weakest = (key) => most(used.map((each) => each[key]), (closeness) => CLOSENESS.indexOf(closeness));
  return {
    matches,
    used,
    options,
    target,
    doubts,
    rate: twice ? undefined : options.length > 1 ? product(options, target) : options[0],
    unaffected: matches.length > 0 && !affected.length && !to,
    version: weakest("version"),
    hardware: weakest("hardware"),
    warnings: affected.filter((each) => each.change?.warning),
    inDoubt: doubts.length > 0 || options.some((option) => option.doubts.length),
  };
}

function line(cluster, planned) {
  const sized = size(planned.rate, cluster, planned.target, planned.inDoubt || planned.warnings.length);
  return { cluster, ...planned, ...sized, ...(planned.unaffected && { added: 0, cost: 0 }) };
}

export const concerns = (cluster, record) => match(record, cluster, undefined, true).affected;

/** One cluster under one advisory. */
export const alone = (cluster, record, target) =>
  line(cluster, stack([match(record, cluster, undefined, true)], cluster.version, undefined, target));

/** One cluster under the chosen ids of its database's records, and an upgrade to the `asked` version. */
export function together(cluster, records, chosen, asked, target) {
  const to = asked && order(spanOf(cluster.version).low, spanOf(asked).low) < 0 ? asked : undefined;
  const kept = records
    .map((record) => match(record, cluster, to, chosen.has(record.id)))
    .filter((each) => each.affected || chosen.has(each.record.id));
  const planned = stack(kept, cluster.version, to, target);
  return line(cluster, { ...planned, to, unaffected: planned.unaffected || Boolean(asked && !to && !kept.length) });
}

/** Beside a doubt, a count is only a minimum, and a minimum of 0 says nothing. */
export const hasCount = (each) => !each.unaffected && (each.added > 0 || (each.added === 0 && !each.inDoubt));

export function total(lines) {
  const sized = lines.filter(hasCount);
  const unaffected = lines.filter((each) => each.unaffected).length;
  const known = sized.length > 0 || unaffected === lines.length;
  const added = (unit) => (known ? sum(sized.filter((each) => each.unit === unit), (each) => each.added) : undefined);
  return {
    clusters: lines.length,
    clusters_without_count: lines.length - sized.length - unaffected,
    clusters_at_minimum: sized.filter((each) => each.inDoubt).length,
    clusters_unmatched: sized.filter((each) => each.version !== "match" || each.hardware !== "match").length,
    clusters_unaffected: unaffected,
    nodes_to_add: added("node"),
    vcpus_to_add: added("vCPU"),
    nodes_already_short: sum(sized, (each) => (each.unit === "node" ? each.short : 0)),
    nodes_retired: sum(sized, (each) => each.retired),
    added_cost: known && sized.every((each) => each.cost !== undefined) ? sum(sized, (each) => each.cost) : undefined,
  };
}

const say = (name, filling) => rules.phrases[name].replace("{}", () => filling);

function notesOn({ status, option, unclear }, used, { rate, cluster }) {
  if (!option) return [say(status, cluster.scenario)];
  if (option.standing !== "established") return [say("no count", rules.phrases[option.standing] ?? option.standing)];
  if (!used) return rate?.standing === "established" ? [say("overlaps")] : [];
  const flags = [unclear && "unclear", option.new_hardware && "new hardware", option.node_limit && "node limit"];
  return [...option.doubts, ...flags.filter(Boolean).map(say)];
}

export function notes(planned) {
  const { matches, cluster, rate } = planned;
  if (!matches.length) return [say(planned.unaffected ? "arrived" : "no evidence")];
  const named = (each) => (note) => (matches.length > 1 ? `${each.record.id}: ${note}` : note);
  const guessed = planned.retired && cluster.price !== undefined && cluster.new_price === undefined;
  return [
    ...matches.flatMap((each) => notesOn(each, planned.used.includes(each), planned).map(named(each))),
    ...planned.doubts.filter((doubt) => doubt in rules.phrases).map(say),
    planned.worstCase && say("worst case", counted(planned.worstCase, planned.unit)),
    guessed && say(rate.price_ratio ? "list price" : "same price"),
  ].filter(Boolean);
}
