/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Hides `target` while there is no text, and leaves a selection in it alone while the text stays.
 * @param {HTMLElement} target
 * @param {string | null} text
 */
export function showText(target, text) {
  target.hidden = !text;
  if (target.textContent !== (text ?? "")) target.textContent = text;
}

/** @param {number | null} value */
export function count(value) {
  return value === null ? "unknown" : Math.round(value).toLocaleString("en");
}

/**
 * @param {string} label
 * @param {string} value
 */
export function figure(label, value) {
  return element("div", "figure", element("small", "", label), element("b", "", value));
}
