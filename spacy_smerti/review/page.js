"use strict";
// More rows on a page mean less paging, and more layout for each change of filter.
const PAGE_SIZE = 200;
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const rows = Array.from(document.querySelectorAll("article"));
const filters = ["entity", "status"].map(makeFilter);
let matching = rows;
let shown = [];
let page = 1;
let searchable;

// Fills a menu with the values that the rows have, and returns a function that makes the test of its current choice.
function makeFilter(name) {
  const values = rows.map((row) => row.getAttribute(`data-${name}`));
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const choices = [...counts.keys()].sort(new Intl.Collator("en").compare);
  const options = document.createDocumentFragment();
  for (const value of choices) options.append(new Option(`${value || "none"} (${number(counts.get(value))})`, value));
  const menu = byId(name);
  menu.append(options);
  menu.addEventListener("change", applyFilters);
  return () => {
    const choice = menu.selectedIndex - 1;
    return (index) => choice < 0 || values[index] === choices[choice];
  };
}

// The old text and the new, so that a phrase of either is found.
function bothTexts(row) {
  const nodes = Array.from(row.querySelector("p").childNodes);
  const side = (tag) => nodes.map((node) => node.data ?? node.querySelector(tag)?.textContent ?? "").join("");
  return `${side("del")}\n${side("ins")}`.toLowerCase();
}

function applyFilters() {
  const tests = filters.map((current) => current());
  const words = byId("find").value.toLowerCase();
  if (words) {
    searchable ??= rows.map(bothTexts);
    tests.push((index) => searchable[index].includes(words));
  }
  matching = rows.filter((_, index) => tests.every((test) => test(index)));
  showPage(1);
}

function showPage(wanted) {
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  page = Math.min(Math.max(1, Math.floor(wanted) || 1), pages);
  const first = (page - 1) * PAGE_SIZE;
  for (const row of shown) row.classList.remove("shown");
  shown = matching.slice(first, first + PAGE_SIZE);
  for (const row of shown) row.classList.add("shown");
  byId("count").textContent = shown.length
    ? `${number(first + 1)}–${number(first + shown.length)} of ${number(matching.length)}`
    : "No rows";
  Object.assign(byId("page"), { value: page, max: pages });
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
  window.scrollTo(0, 0);
}

byId("find").addEventListener("input", applyFilters);
byId("page").addEventListener("change", () => showPage(byId("page").valueAsNumber));
byId("previous").addEventListener("click", () => showPage(page - 1));
byId("next").addEventListener("click", () => showPage(page + 1));
showPage(1);
