// Views describe elements with `h`, and `render` brings the document in line with that.
// Elements are kept where they can be, so a late answer never steals the focus or a tap.
// `onshow` is called with the element when it gains that attribute. Text only ever becomes text nodes.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/** `h("p.note", {id: "x"}, children...)`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const first = children[0];
  const props = first?.constructor === Object && !first.tag ? { ...children.shift() } : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  return { tag, props, children: children.flat(Infinity) };
}

/** The names whose flags are set, as a class attribute. */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

export function render(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    const node = child?.tag ? element(parent, old, child) : text(old, child);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

// A child that is left out still takes a place, so that its neighbours keep theirs.
function text(old, value) {
  const node = old instanceof Text ? old : new Text();
  const data = value === false ? "" : String(value ?? "");
  if (node.data !== data) node.data = data;
  return node;
}

function element(parent, old, { tag, props, children }) {
  const isSame = old?.localName === tag && drawn.get(old).key === props.key;
  const space = tag === "svg" ? SVG : parent.namespaceURI;
  const node = isSame ? old : document.createElementNS(space, tag);
  const before = drawn.get(node) ?? {};
  drawn.set(node, props);
  render(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    const isLive = name === "checked" || (name === "value" && tag === "select");
    if (name === "key" || (value === before[name] && !isLive)) continue;
    if (name === "onshow") value && queueMicrotask(() => value(node));
    else if (name.startsWith("on") || name === "checked") node[name] = value ?? null;
    else if (name === "value") setValue(node, String(value ?? ""));
    else if (value == null || (value === false && !name.startsWith("aria-"))) {
      node.removeAttribute(name);
    } else node.setAttribute(name, value);
  }
  return node;
}

// Setting a field to what it holds would still move its cursor.
function setValue(field, value) {
  if (field.value !== value) field.value = value;
}
