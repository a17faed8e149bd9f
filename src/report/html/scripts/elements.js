// Builds elements. Strings become text nodes, never markup, which is what keeps an app's words harmless.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function outline([left, top, width, height], kind) {
  return html("i", { class: `outline ${kind}`, style: `left:${left}%;top:${top}%;width:${width}%;height:${height}%` });
}

function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/** Gives each key in `actions` its effect, from the keyboard and from the panel's buttons that name it. */
function bindKeys(panel, listener, actions) {
  for (const button of panel.querySelectorAll("[data-key]")) button.onclick = actions[button.dataset.key];
  listener.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isForOther = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select");
    if (!action || isForOther || panel.offsetParent === null) return;
    event.preventDefault();
    action();
  });
}
