// A scrolling grid of grouped cases, in which only the visible cells and headings have elements.

import { clamp, createElement } from "report/dom.js";

const OVERSCAN = 200;

/** The children of `node`, one for each visible item. `createWidget` returns `{ node, update }` for an item. */
class Layer {
  #widgets = new Map();
  #createWidget;

  constructor(node, createWidget) {
    this.node = node;
    this.#createWidget = createWidget;
  }

  /** `boxes` maps items, in order, to their rectangles. An item that stays visible retains its element and focus. */
  render(boxes) {
    for (const [item, { node }] of this.#widgets) {
      if (boxes.has(item)) continue;
      node.remove();
      this.#widgets.delete(item);
    }
    let previousNode = null;
    for (const [item, box] of boxes) {
      if (!this.#widgets.has(item)) this.#widgets.set(item, this.#createWidget(item));
      const { node, update } = this.#widgets.get(item);
      if (!node.parentNode)
        this.node.insertBefore(node, previousNode ? previousNode.nextSibling : this.node.firstChild);
      for (const [name, value] of Object.entries(box)) node.style[name] = `${value}px`;
      update();
      previousNode = node;
    }
  }
}

export class VirtualGrid {
  #options;
  #cells;
  #headings;
  #groups = [];
  #layout;

  /** Columns are at least `minCellWidth` pixels wide, and `getCellHeight` maps their width to the height of a row. */
  constructor({ cellContainer, createCell, createHeading, ...options }) {
    this.#options = options;
    this.#cells = new Layer(cellContainer, createCell);
    this.#headings = new Layer(createElement(".headings"), createHeading);
    const style = { "--heading-height": `${options.headingHeight}px` };
    const content = createElement(".grid-content", { style }, this.#cells.node, this.#headings.node);
    this.node = createElement(".virtual-grid", { tabindex: -1, onscroll: () => this.render() }, content);
    new ResizeObserver(() => requestAnimationFrame(() => this.render())).observe(this.node);
  }

  /** Each of `groups` has `cases`, and a `title` if it has a heading. */
  setGroups(groups) {
    this.#groups = groups;
  }

  #getLayout() {
    const { clientWidth: width } = this.#cells.node;
    if (this.#layout?.width === width && this.#layout.groups === this.#groups) return this.#layout;
    const columnCount = Math.max(1, Math.floor(width / this.#options.minCellWidth));
    const cellWidth = width / columnCount;
    const cellHeight = Math.round(this.#options.getCellHeight(cellWidth));
    const [rows, sections] = [[], []];
    let top = 0;
    for (const group of this.#groups) {
      const [sectionTop, headingHeight] = [top, group.title ? this.#options.headingHeight : 0];
      top += headingHeight;
      for (let start = 0; start < group.cases.length; start += columnCount) {
        rows.push({ top, height: cellHeight, headingHeight, cases: group.cases.slice(start, start + columnCount) });
        top += cellHeight;
      }
      if (group.title) sections.push({ group, top: sectionTop, height: top - sectionTop });
    }
    this.#cells.node.style.height = `${top}px`;
    return (this.#layout = { width, groups: this.#groups, cellWidth, cellHeight, rows, sections });
  }

  render() {
    if (!this.node.offsetParent) return;
    const { rows, sections, cellWidth: width } = this.#getLayout();
    const { scrollTop, clientHeight } = this.node;
    const isVisible = ({ top, height }) =>
      top + height > scrollTop - OVERSCAN && top < scrollTop + clientHeight + OVERSCAN;
    const listCellBoxes = ({ top, height, cases }) =>
      cases.map((entry, column) => [entry, { left: column * width, top, width, height }]);
    this.#cells.render(new Map(rows.filter(isVisible).flatMap(listCellBoxes)));
    this.#headings.render(new Map(sections.filter(isVisible).map(({ group, ...box }) => [group, box])));
  }

  /** Scrolls by the minimum distance that shows `entry` below the heading of its group. */
  scrollToCase(entry) {
    const row = this.node.offsetParent && this.#getLayout().rows.find(({ cases }) => cases.includes(entry));
    if (row) {
      const { scrollTop, clientHeight } = this.node;
      this.node.scrollTop = clamp(scrollTop, row.top + row.height - clientHeight, row.top - row.headingHeight);
    }
    this.render();
  }

  get rowsPerPage() {
    return Math.max(1, Math.floor(this.node.clientHeight / this.#getLayout().cellHeight));
  }

  /** Returns the case that is `rowOffset` rows below `entry`, in the nearest column. */
  findVerticalNeighbor(entry, rowOffset) {
    const { rows } = this.#getLayout();
    const rowIndex = rows.findIndex(({ cases }) => cases.includes(entry));
    if (rowIndex < 0) return rows[0]?.cases[0];
    const { cases } = rows[clamp(rowIndex + rowOffset, 0, rows.length - 1)];
    return cases[Math.min(rows[rowIndex].cases.indexOf(entry), cases.length - 1)];
  }
}
