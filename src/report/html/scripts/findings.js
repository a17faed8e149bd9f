// Filters, overlays and commands to copy.

function setUpFindings(panel) {
  const filters = panel.querySelector(".filters");
  filters?.addEventListener("input", () => filterFindings(panel, filters));
  for (const button of panel.querySelectorAll("button.overlay")) setUpOverlay(button);
  for (const button of panel.querySelectorAll("button.copy")) button.onclick = () => copyCommand(button);
  if (location.protocol === "file:") {
    // Windows has its drive letter after a slash here.
    const folder = decodeURIComponent(location.pathname).replace(/^\/(?=\w:)|\/[^/]*$/g, "");
    for (const path of panel.querySelectorAll("[data-path]")) path.textContent = shellWord(folder + path.dataset.path);
  }
  // A link to a finding must show it, whatever was filtered out.
  return (_, target) => {
    if (!target.hidden || !target.matches(".finding")) return;
    for (const field of filters.querySelectorAll("[name]")) field.value = "";
    filterFindings(panel, filters);
  };
}

function filterFindings(panel, filters) {
  const [kind, device, words] = [...filters.querySelectorAll("[name]")].map((field) => field.value.toLowerCase());
  const rows = [...panel.querySelectorAll("[data-finding]")];
  for (const row of rows) {
    const card = document.getElementById(row.dataset.finding);
    const isShown =
      (!kind || card.dataset.kind === kind) &&
      (!device || card.dataset.devices.split(" ").includes(device)) &&
      card.querySelector("header").textContent.toLowerCase().includes(words);
    row.hidden = !isShown;
    card.hidden = !isShown;
  }
  const shown = rows.filter((row) => !row.hidden).length;
  filters.querySelector("output").value = shown < rows.length ? `${shown} of ${rows.length} shown` : "";
}

function setUpOverlay(button) {
  const shots = button.closest(".compare").querySelector(".shots");
  const blend = button.nextElementSibling;
  button.onclick = () => {
    const isOn = shots.classList.toggle("overlaid");
    button.setAttribute("aria-pressed", isOn);
    blend.hidden = !isOn;
  };
  blend.oninput = (event) => shots.style.setProperty("--blend", event.target.value / 100);
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page served without TLS has no clipboard.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => button.replaceChildren("Copy"), 1500);
}

function shellWord(text) {
  return /^[\w/.:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
