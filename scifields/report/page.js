"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 10, MOST_FOUND = 20, MOST_IN_CHART = 24;
const COLOURS = [
  "#2f6aa3", "#c2662d", "#3b8560", "#a3466b", "#6f5aa6", "#96762a", "#21818f", "#b5473f",
  "#5d7c2f", "#55677d", "#8c5a3c", "#a35ba0", "#1d4673", "#843c16", "#1f573c", "#6e2846",
  "#463774", "#635018", "#12545e", "#7d2722",
];
const FONT = { family: getComputedStyle(document.body).fontFamily, color: "#1c2733" };
const CHART = { displayModeBar: false, responsive: true };

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// Plotly reads some HTML in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Text only ever enters the page as text nodes.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const root = { field: "all", label: "All fields", size: data.total, children: [], trail: [] };
const fields = new Map([[root.field, root]]);
for (const field of data.fields) {
  const parent = fields.get(field.parent) ?? root;
  field.colour = COLOURS[parent.children.length % COLOURS.length];
  Object.assign(field, { children: [], trail: [...parent.trail, parent] });
  parent.children.push(field);
  fields.set(field.field, field);
}
const publications = data.publications.map(([place, title, year, link, citations]) => (
  { field: data.fields[place], title, year, link, citations }
));
let current = root, listed = PAGE;

function fieldButton(field, ...before) {
  return element("button", { type: "button", onclick: () => go(field) }, ...before, field.label);
}

function address(link) {
  const path = link.split("/").map(encodeURIComponent).join("/");
  return /^\d+$/.test(link) ? `https://pubmed.ncbi.nlm.nih.gov/${path}` : `https://doi.org/${path}`;
}

function publicationEntry({ field, title, year, link, citations }) {
  const linked = link && element("a", { href: address(link), target: "_blank", rel: "noreferrer" }, title);
  const facts = [year, citations !== null && counted(citations, "citation")].filter(Boolean);
  const small = element("small", {}, ...facts.map((fact) => `${fact} · `), fieldButton(field));
  return element("li", {}, linked || title, small);
}

function growthOf({ growth }) {
  return growth === null ? "–" : `${growth < 0 ? "−" : "+"}${number(Math.abs(Math.round(100 * growth)))}%`;
}

function showFacts() {
  const facts = current === root ? {} : {
    Size: `${counted(current.size, "publication")}, ${(100 * current.size / root.size).toFixed(1)}% of all`,
    Growth: current.growth !== null && growthOf(current),
    Stability: current.stability.toFixed(2),
    "Top terms": current.terms,
    "Main journals": current.journals,
    Id: current.field,
  };
  const rows = Object.entries(facts).filter(([, value]) => value);
  byId("facts").replaceChildren(
    ...rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
  );
}

function showTable() {
  const cell = (className, text) => element("td", { className }, text);
  byId("children").tBodies[0].replaceChildren(...current.children.map((field) => element(
    "tr", {},
    cell("", fieldButton(field, element("span", { className: "swatch", style: `background: ${field.colour}` }))),
    cell("number", number(field.size)),
    cell("number wide", `${(100 * field.size / current.size).toFixed(1)}%`),
    cell("number", growthOf(field)),
    cell("number wide", field.stability.toFixed(2)),
  )));
}

// Plotly does not break lines, so each label is broken to about the width of its tile.
function wrapped(field) {
  const { clientWidth, clientHeight } = byId("map");
  const side = Math.sqrt(clientWidth * clientHeight * field.size / current.size);
  const width = Math.max(10, Math.round(side / 11));
  const lines = field.label.match(new RegExp(`\\S.{0,${width}}(?=\\s|$)|\\S+`, "gu"));
  return lines.map(plain).join("<br>");
}

function showMap() {
  const tiles = current.children;
  const trace = {
    type: "treemap",
    ids: tiles.map((field) => field.field),
    parents: tiles.map(() => ""),
    labels: tiles.map(wrapped),
    values: tiles.map((field) => field.size),
    marker: { colors: tiles.map((field) => field.colour), pad: { t: 0, l: 0, r: 0, b: 0 }, line: { color: "#fff", width: 1 } },
    tiling: { pad: 1 },
    pathbar: { visible: false },
    textfont: { color: "#fff", size: 14 },
    textposition: "middle center",
    texttemplate: "<b>%{label}</b><br>%{value:,}",
    hovertemplate: "%{label}<br>%{value:,} publications<extra></extra>",
  };
  Plotly.react("map", [trace], { font: FONT, margin: { t: 0, l: 0, r: 0, b: 0 } }, CHART);
}

function showGrowth() {
  const shown = current.children.length ? current.children : [current];
  const rest = shown.slice(MOST_IN_CHART), series = shown.slice(0, MOST_IN_CHART);
  if (rest.length) {
    const sums = new Map();
    for (const { years, counts } of rest) {
      years?.forEach((year, at) => sums.set(year, (sums.get(year) ?? 0) + counts[at]));
    }
    series.push({ label: "Other fields", colour: "#b4bcc6", years: [...sums.keys()], counts: [...sums.values()] });
  }
  const traces = series.filter((field) => field.years).map(({ label, colour, years, counts }) => ({
    type: "bar",
    x: years,
    y: counts,
    width: 0.85,
    meta: [plain(label)],
    hovertemplate: "%{meta[0]}<br>%{x}: %{y:,}<extra></extra>",
    marker: {
      color: colour,
      line: { color: "#fff", width: 0.3 },
      pattern: { shape: years.map((year) => (year > data.years.last_complete ? "/" : "")), fillmode: "overlay", fgcolor: "#fff", fgopacity: 0.8, size: 6 },
    },
  }));
  const { first, last } = data.years;
  Plotly.react("growth", traces, {
    font: FONT,
    barmode: "stack",
    showlegend: false,
    margin: { t: 10, l: 50, r: 10, b: 30 },
    xaxis: { range: [first - 0.6, last + 0.6], tickformat: "d", dtick: last - first < 8 ? 1 : undefined, fixedrange: true },
    yaxis: { tickformat: ",~f", gridcolor: "#e6eaee", fixedrange: true },
  }, CHART);
}

function showPublications() {
  const own = publications.filter(({ field }) => field === current || field.trail.includes(current));
  if (byId("order").value === "cited") own.sort((one, other) => other.citations - one.citations);
  byId("publications").replaceChildren(...own.slice(0, listed).map(publicationEntry));
  byId("more").hidden = own.length <= listed;
  byId("coverage").textContent = own.length < current.size
    ? `This page holds ${number(own.length)} of the ${number(current.size)}. All are in fields/assignments.csv.`
    : "";
}

function show() {
  current = fields.get(history.state) ?? root;
  listed = PAGE;
  byId("trail").replaceChildren(...current.trail.map((field) => fieldButton(field)));
  byId("name").textContent = current.label;
  byId("division").hidden = !current.children.length;
  showFacts();
  showTable();
  if (current.children.length) showMap();
  if (data.years) showGrowth();
  showPublications();
}

function go(field) {
  history.pushState(field.field, "");
  byId("search").value = "";
  search();
  show();
  byId("explore").scrollIntoView();
  byId("name").focus({ preventScroll: true });
}

function search() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  byId("results").hidden = !words.length;
  if (!words.length) return;
  const matching = (items, textOf) => items.filter((item) => {
    item.text ??= folded(textOf(item));
    return words.every((word) => item.text.includes(word));
  });
  const isInLabel = (field) => words.every((word) => folded(field.label).includes(word));
  const found = matching(data.fields, (field) => `${field.label} ${field.terms} ${field.field}`)
    .sort((one, other) => isInLabel(other) - isInLabel(one));
  const titles = matching(publications, ({ title, link }) => `${title} ${link ? address(link) + link : ""}`)
    .sort((one, other) => other.citations - one.citations);
  const among = publications.length < root.size ? `, among the ${number(publications.length)} on this page` : "";
  byId("result-count").textContent = `Found ${counted(found.length, "field")} and ${counted(titles.length, "publication")}${among}.`
    + (Math.max(found.length, titles.length) > MOST_FOUND ? " Add a word to narrow them down." : "");
  byId("found-fields").replaceChildren(...found.slice(0, MOST_FOUND).map((field) => {
    const above = field.trail.slice(1).map(({ label }) => label).join(" › ");
    const facts = `${counted(field.size, "publication")} · ${above ? `in ${above}` : "a main field"}`;
    return element("li", {}, element("strong", {}, fieldButton(field)), element("small", {}, facts));
  }));
  byId("found-publications").replaceChildren(...titles.slice(0, MOST_FOUND).map(publicationEntry));
}

show();
byId("map").on("plotly_treemapclick", ({ points }) => {
  if (fields.has(points[0].id)) go(fields.get(points[0].id));
  return false; // Plotly would zoom in by itself
});
// A link to a section leaves the chosen field as it is.
addEventListener("popstate", ({ state }) => {
  if (state === null) history.replaceState(current.field, "");
  else if (state !== current.field) show();
});
history.replaceState(current.field, "");
byId("search").oninput = search;
byId("order").onchange = showPublications;
byId("more").onclick = () => {
  listed += 2 * PAGE;
  showPublications();
};
