// DOM helpers. Text is always appended as text nodes, so user content is never parsed as HTML.

/** `createElement("button.chip", { title: "..." }, "text", child)`. Falsy children other than 0 are omitted. */
export function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => node.style.setProperty(...pair));
    else if (value != null) node.setAttribute(name, value);
  }
  return setChildren(node, ...children);
}

export function setChildren(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Replaces `button` with `nodes`, and moves the keyboard focus to the first of them. */
export function expandButton(button, nodes) {
  const content = setChildren(new DocumentFragment(), nodes);
  const { firstElementChild: first } = content;
  button.replaceWith(content);
  first.tabIndex = -1;
  first.focus({ preventScroll: true });
}

/** Creates a single-selection button group. Each choice is `{ value, label, title }`; `show` sets the selection. */
export function createSegmentedControl(name, choices, onSelect) {
  const buttons = choices.map(({ value, label, title }) =>
    createElement("button", { title, onclick: () => onSelect(value) }, label),
  );
  const show = (current) => buttons.forEach((button, index) => (button.ariaPressed = choices[index].value === current));
  return { node: createElement(".segments", { role: "group", "aria-label": name }, buttons), show };
}

export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

export const formatCount = (count) => count.toLocaleString("en");

export const formatQuantity = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
