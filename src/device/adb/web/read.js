// Lists what a page shows, in document order, in the words of Android's accessibility tree. It changes nothing.
// Old WebViews run it too, so it keeps to ECMAScript 5.
(function () {
  var MAX_ELEMENTS = 2000;
  var MAX_DEPTH = 100;
  var MAX_TEXT = 1000;
  var CLASSES = {
    button: "Button", checkbox: "CheckBox", radio: "RadioButton", switch: "ToggleButton", textbox: "EditText",
    slider: "SeekBar", combobox: "Spinner", img: "Image", link: "", tab: "", menuitem: "", option: ""
  };
  var TAG_ROLES = { button: "button", summary: "button", textarea: "textbox", select: "combobox", img: "img", svg: "img" };
  var INPUT_ROLES = {
    button: "button", submit: "button", reset: "button", image: "button", file: "button", color: "button",
    date: "combobox", time: "combobox", month: "combobox", week: "combobox", "datetime-local": "combobox",
    checkbox: "checkbox", radio: "radio", range: "slider"
  };
  // Android's InputType bits.
  var INPUT_TYPES = { email: 0x21, url: 0x11, password: 0x81, number: 2, tel: 3 };

  var view = window.visualViewport || { offsetLeft: 0, offsetTop: 0, width: innerWidth, height: innerHeight };
  var elements = [];

  function tidy(text) {
    // A cut through a surrogate pair would not be valid text.
    return (text || "").replace(/\s+/g, " ").trim().slice(0, MAX_TEXT).replace(/[\ud800-\udbff]$/, "");
  }

  // A frame is a document's origin within the view, and the part of the view that it may draw in.
  function visiblePart(rect, frame) {
    var part = [
      Math.max(rect.left + frame.x, frame.clip[0]), Math.max(rect.top + frame.y, frame.clip[1]),
      Math.min(rect.right + frame.x, frame.clip[2]), Math.min(rect.bottom + frame.y, frame.clip[3])
    ];
    return part[2] - part[0] > 1 && part[3] - part[1] > 1 ? part : null;
  }

  function roleOf(node) {
    var given = node.getAttribute("role");
    if (node.localName === "input") return INPUT_ROLES[node.type] || "textbox";
    if (CLASSES.hasOwnProperty(given)) return given;
    if (node.isContentEditable) return "textbox";
    if (node.localName === "a" && node.hasAttribute("href")) return "link";
    return TAG_ROLES.hasOwnProperty(node.localName) ? TAG_ROLES[node.localName] : null;
  }

  function takesClicks(node, style, parentStyle) {
    if (node === node.ownerDocument.body) return false;
    // Frameworks listen at the root, and only the cursor tells which elements they act for.
    var isPointedAt = style.cursor === "pointer" && parentStyle.cursor !== "pointer";
    return isPointedAt || !!node.onclick || !!getEventListeners(node).click || !!node.control;
  }

  function isCovered(node, box, frame) {
    var root = node.getRootNode ? node.getRootNode() : node.ownerDocument;
    return [0.5, 0.15, 0.85].every(function (share) {
      var x = box[0] + (box[2] - box[0]) * share - frame.x;
      var top = root.elementFromPoint(x, box[1] + (box[3] - box[1]) * share - frame.y);
      return !top || !(node.contains(top) || top.contains(node) || top.control === node);
    });
  }

  function scrolls(node, across, down) {
    var more = {
      up: down && node.scrollTop > 1,
      down: down && node.scrollTop + node.clientHeight < node.scrollHeight - 1,
      left: across && node.scrollLeft > 1,
      right: across && node.scrollLeft + node.clientWidth < node.scrollWidth - 1
    };
    return Object.keys(more).filter(function (side) { return more[side]; });
  }

  function describeControl(element, node, role) {
    var isField = role === "textbox";
    var label = tidy(node.labels && node.labels[0] && node.labels[0].textContent);
    var picture = node.querySelector("img[alt]");
    element.clickable = element.clickable || role !== "img";
    element.checkable = role === "checkbox" || role === "radio" || role === "switch";
    element.checked = element.checkable && (node.checked === true || node.getAttribute("aria-checked") === "true");
    element.selected = node.getAttribute("aria-selected") === "true";
    element.description = element.description || tidy(node.alt || (picture && picture.alt) || node.title);
    if (isField) {
      var value = typeof node.value === "string" ? node.value : node.innerText;
      element.editable = !node.readOnly;
      element.focused = node.ownerDocument.hasFocus() && node.matches(":focus");
      element.password = node.type === "password";
      element.text = element.password ? value.replace(/[\s\S]/g, "\u2022") : value;
      element.hint = tidy(node.placeholder) || label;
      element.input_type = INPUT_TYPES[node.type] || 1;
    } else if (node.selectedOptions) {
      element.text = tidy(node.selectedOptions[0] && node.selectedOptions[0].text);
    } else {
      element.text = tidy(node.localName !== "input" ? node.innerText : element.checkable ? label : node.value);
    }
  }

  function addText(node, place) {
    var text = tidy(node.data);
    if (!text || place.style.visibility !== "visible") return;
    var range = node.ownerDocument.createRange();
    range.selectNodeContents(node);
    var box = visiblePart(range.getBoundingClientRect(), place.frame);
    var owner = node.parentNode;
    var id = owner.childNodes.length === 1 && !place.isListed ? owner.getAttribute && owner.getAttribute("id") : "";
    if (box) {
      elements.push({ parent: place.parent, tag: "text", "class": "android.widget.TextView", id: id || "", text: text, box: box });
    }
  }

  function childrenOf(node) {
    var slotted = node.assignedNodes ? node.assignedNodes() : [];
    return slotted.length ? slotted : (node.shadowRoot || node).childNodes;
  }

  // Only a frame of the same origin can be read.
  function enterFrame(node, box, place) {
    var body = null;
    try { body = node.contentDocument.body; } catch (otherOrigin) { return; }
    var rect = node.getBoundingClientRect();
    place.frame = { x: place.frame.x + rect.left + node.clientLeft, y: place.frame.y + rect.top + node.clientTop, clip: box };
    if (body) visit(body, place);
  }

  function visit(node, place) {
    if (elements.length >= MAX_ELEMENTS) return;
    if (node.nodeType === 3) return addText(node, place);
    if (node.nodeType !== 1) return;
    var style = node.ownerDocument.defaultView.getComputedStyle(node);
    if (!style || style.display === "none" || node.getAttribute("aria-hidden") === "true") return;
    var role = roleOf(node);
    // The middle of a link that runs over two lines may lie beside it.
    var box = visiblePart((role && node.getClientRects()[0]) || node.getBoundingClientRect(), place.frame);
    var isBody = node === node.ownerDocument.body;
    var sides = isBody ? [] : scrolls(node, /auto|scroll/.test(style.overflowX), /auto|scroll/.test(style.overflowY));
    var inner = { parent: place.parent, depth: place.depth, frame: place.frame, style: style };
    var clickable = !!box && takesClicks(node, style, place.style);
    if (box && style.visibility === "visible" && (role || clickable || sides.length) && place.depth < MAX_DEPTH) {
      if (role && isCovered(node, box, place.frame)) return;
      var element = {
        parent: place.parent, tag: node.localName, id: node.getAttribute("id") || "", box: box, clickable: clickable,
        "class": CLASSES[role] ? "android.widget." + CLASSES[role] : "android.view.View",
        description: tidy(node.getAttribute("aria-label")), scrollable: sides.length > 0, scrolls: sides.length ? sides : null,
        disabled: node.disabled === true || node.getAttribute("aria-disabled") === "true"
      };
      inner.parent = elements.push(element) - 1;
      inner.depth += 1;
      inner.isListed = true;
      if (role) describeControl(element, node, role);
    }
    if (role) return;
    if (node.localName === "iframe") return box && enterFrame(node, box, inner);
    if (!isBody && style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display) && box) {
      inner.frame = { x: place.frame.x, y: place.frame.y, clip: box };
    }
    var isFolded = node.localName === "details" && !node.open;
    Array.prototype.forEach.call(childrenOf(node), function (child) {
      if (!isFolded || child.localName === "summary") visit(child, inner);
    });
  }

  var frame = { x: -view.offsetLeft, y: -view.offsetTop, clip: [0, 0, view.width, view.height] };
  if (document.body) visit(document.body, { parent: null, depth: 0, frame: frame, style: {} });
  var scroller = document.scrollingElement || document.body;
  return {
    width: view.width,
    loading: document.readyState !== "complete",
    scrolls: scroller ? scrolls(scroller, true, true) : [],
    elements: elements
  };
})()
