// Views describe elements with `h`, and `render` brings the document in line with that.
// Elements are kept where they can be, so a late answer never steals the focus or a tap.
// `onshow` is called with the element when it gains that attribute. Text only ever becomes text nodes.

import { number } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Props>} */
const drawn = new WeakMap();

/**
 * An element that index.html has.
 * @param {string} selector
 */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {unknown} child @returns {child is Drawn} */
const isDrawn = (child) => child instanceof Object && "tag" in child;

/**
 * `h("p.note", {id: "x"}, children...)`. The attributes may be left out.
 * @param {string} selector @param {Props | Child} [first] @param {Child[]} rest
 * @returns {Drawn}
 */
export function h(selector, first, ...rest) {
  const [tag, ...names] = selector.split(".");
  const hasProps = first?.constructor === Object && !isDrawn(first);
  const props = hasProps ? { .../** @type {Props} */ (first) } : {};
  props.class = [...names, props.class].filter(Boolean).join(" ") || null;
  return { tag, props, children: hasProps ? rest : [/** @type {Child} */ (first), ...rest] };
}

/**
 * The names whose flags are set, as a class attribute.
 * @param {Record<string, unknown>} flags
 */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/** @param {Child} child @returns {Exclude<Child, Child[]>[]} */
const flat = (child) => (Array.isArray(child) ? child.flatMap(flat) : [child]);

/** @param {Element} parent @param {Child[]} nested */
export function render(parent, nested) {
  const children = flat(nested);
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = isDrawn(child) ? element(parent, old, child) : text(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * A child that is left out still takes a place, so that its neighbours keep theirs.
 * @param {Node | undefined} old @param {string | number | false | null | undefined} value
 */
function text(old, value) {
  const node = old instanceof Text ? old : new Text();
  const data = typeof value === "number" ? number(value) : value || "";
  if (node.data !== data) node.data = data;
  return node;
}

/** @param {Element} parent @param {Node | undefined} old @param {Drawn} wanted */
function element(parent, old, { tag, props, children }) {
  const isSame =
    old instanceof Element && old.localName === tag && drawn.get(old)?.key === props.key;
  const space = tag === "svg" ? SVG : parent.namespaceURI;
  const node = isSame ? old : document.createElementNS(space, tag);
  const before = drawn.get(node) ?? {};
  drawn.set(node, props);
  render(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const isLive = name === "checked" || (name === "value" && tag === "select");
    if (name !== "key" && (props[name] !== before[name] || isLive)) set(node, name, props[name]);
  }
  return node;
}

/** @param {Element} node @param {string} name @param {unknown} value */
function set(node, name, value) {
  if (name === "onshow") {
    if (value instanceof Function) queueMicrotask(() => value(node));
  } else if (name.startsWith("on") || name === "checked") {
    Reflect.set(node, name, value ?? null);
  } else if (name === "value") {
    // Setting a field to what it holds would still move its cursor.
    const wanted = String(value ?? "");
    if (Reflect.get(node, name) !== wanted) Reflect.set(node, name, wanted);
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else node.setAttribute(name, String(value));
}
