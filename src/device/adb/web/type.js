// Replaces the text of the focused field as a keyboard would, so that the page's own listeners hear of it.
// Returns false when this page has no such field.
(function (text) {
  var owner = document;
  var field = owner.activeElement;
  while (field && (field.contentDocument || field.shadowRoot) && (field.contentDocument || field.shadowRoot).activeElement) {
    owner = field.contentDocument || owner;
    field = (field.contentDocument || field.shadowRoot).activeElement;
  }
  if (!document.hasFocus() || !field || !(field.select || field.isContentEditable)) return false;
  owner.execCommand("selectAll");
  owner.execCommand(text ? "insertText" : "delete", false, text);
  return true;
})
