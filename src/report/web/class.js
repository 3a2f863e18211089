// Sorting, filtering and opening the rows of a class's table.
const table = document.querySelector("table");
const headings = [...table.tHead.rows[0].cells];
const filters = [...document.querySelectorAll("[data-only]")];
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const textOf = (body) => body.rows[0].cells[heading.cellIndex].textContent;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const bodies = [...table.tBodies];
  bodies.sort((a, b) => sign * collator.compare(textOf(a), textOf(b)));
  for (const body of bodies) table.append(body);
}

function filterBy(filter) {
  const isOn = filter.ariaPressed !== "true";
  for (const each of filters) each.ariaPressed = isOn && each === filter;
  for (const body of table.tBodies) {
    const groups = body.dataset.groups.split("; ");
    body.hidden = isOn && !groups.includes(filter.dataset.only);
  }
}

function toggle(body) {
  const [summary, details] = body.rows;
  details.hidden = !details.hidden;
  summary.querySelector("button").ariaExpanded = !details.hidden;
}

for (const heading of headings) heading.onclick = () => sortBy(heading);
for (const filter of filters) filter.onclick = () => filterBy(filter);
for (const body of table.tBodies) body.rows[0].onclick = () => toggle(body);
