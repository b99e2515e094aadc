// A list box of the cases that match the filters. The case list and the gallery are each one.

import { createBulkControls } from "report/bulk_controls.js";
import { createName, createStatus, createThumbnail } from "report/cases.js";
import { enqueueCommand } from "report/command_queue.js";
import { run } from "report/data.js";
import { createElement, formatCount, formatQuantity, setChildren } from "report/dom.js";
import { goToCase } from "report/navigation.js";
import { clearSelection, resetAnchor, selectRange, setSelected, toggleSelected } from "report/selection.js";
import { state, subscribe } from "report/state.js";
import { VirtualGrid } from "report/virtual_grid.js";

function createGroupHeading({ title, path, cases }) {
  const controls = createBulkControls(title, () => cases);
  const heading = createElement(
    ".group-heading",
    { role: "group", "aria-label": title },
    controls.checkbox,
    createElement("h2", { title: [title, path].filter(Boolean).join("\n") }, title),
    controls.actions,
  );
  return { node: createElement(".group", heading), update: controls.update };
}

function createCollectionHeader() {
  const count = createElement("span.count", { role: "status" });
  const controls = createBulkControls("all listed cases", () => state.cases);
  subscribe(["cases"], () => {
    const total = formatQuantity(run.cases.length, "case");
    count.textContent =
      state.cases.length < run.cases.length ? `${formatCount(state.cases.length)} of ${total}` : total;
  });
  subscribe(["cases", "decisions", "selectedCases"], controls.update);
  return createElement(".collection-header", controls.checkbox, count, controls.actions);
}

export class Collection {
  #options;
  #grid;
  #listbox;

  /** `onOpen` is called on Enter, and on a click if `opensOnClick` is set. The other options are `VirtualGrid`'s. */
  constructor({ name, cellSelector, onOpen, opensOnClick = false, ...gridOptions }) {
    this.#options = { name, cellSelector, onOpen, opensOnClick };
    this.#listbox = createElement(".cells", {
      role: "listbox",
      tabindex: 0,
      "aria-label": name,
      "aria-multiselectable": run.review,
      onkeydown: (event) => this.#handleKeyDown(event),
    });
    this.#grid = new VirtualGrid({
      cellContainer: this.#listbox,
      createCell: (entry) => this.#createCell(entry),
      createHeading: createGroupHeading,
      headingHeight: run.review ? 74 : 46, // for two lines of text, and the buttons
      ...gridOptions,
    });
    const emptyNotice = createElement("p.empty", "No case matches.");
    this.node = createElement(".collection", createCollectionHeader(), emptyNotice, this.#grid.node);

    subscribe(["groups", "currentCase"], () => {
      emptyNotice.hidden = state.cases.length > 0;
      this.#listbox.setAttribute("aria-activedescendant", state.currentCase ? this.#getCellId(state.currentCase) : "");
      this.#grid.setGroups(state.groups);
      this.scrollToCurrentCase();
    });
    subscribe(["decisions", "selectedCases"], () => this.#grid.render());
  }

  get focusTarget() {
    return this.#listbox;
  }

  scrollToCurrentCase() {
    this.#grid.scrollToCase(state.currentCase);
  }

  #getCellId(entry) {
    return `${this.#options.name}-${run.cases.indexOf(entry)}`;
  }

  #createCell(entry) {
    const status = createElement(".status", createStatus(entry));
    const node = createElement(
      `.cell${this.#options.cellSelector}`,
      {
        role: "option",
        id: this.#getCellId(entry),
        title: entry.id,
        "aria-description": run.causes[entry.causeIndex]?.title,
        onclick: (event) => this.#handleClick(entry, event),
      },
      run.review && entry.acceptable && createElement(".checkbox", { "aria-hidden": true }),
      createThumbnail(entry),
      createElement(".label", createName(entry), status),
    );
    let decision = state.decisions.get(entry.id);
    const update = () => {
      node.classList.toggle("current", entry === state.currentCase);
      node.ariaSelected = run.review ? state.selectedCases.has(entry) : entry === state.currentCase;
      node.ariaPosInSet = state.cases.indexOf(entry) + 1;
      node.ariaSetSize = state.cases.length;
      if (decision !== state.decisions.get(entry.id)) setChildren(status, createStatus(entry));
      decision = state.decisions.get(entry.id);
    };
    return { node, update };
  }

  #handleClick(entry, { target, shiftKey, ctrlKey, metaKey }) {
    if (run.review && shiftKey) selectRange(entry);
    else if (run.review && (ctrlKey || metaKey || target.matches(".checkbox"))) toggleSelected(entry);
    else {
      resetAnchor();
      if (this.#options.opensOnClick) return this.#options.onOpen(entry);
    }
    goToCase(entry);
  }

  #moveToCase(entry, extendsSelection) {
    if (entry && extendsSelection) selectRange(entry);
    else resetAnchor();
    goToCase(entry);
  }

  #findCommand({ key, shiftKey, ctrlKey, metaKey }) {
    const getAdjacentCase = (offset) => state.cases[state.cases.indexOf(state.currentCase) + offset];
    const getVerticalNeighbor = (rowOffset) => this.#grid.findVerticalNeighbor(state.currentCase, rowOffset);
    const getDestination = {
      ArrowDown: () => getVerticalNeighbor(1),
      ArrowUp: () => getVerticalNeighbor(-1),
      ArrowRight: () => getAdjacentCase(1),
      ArrowLeft: () => getAdjacentCase(-1),
      PageDown: () => getVerticalNeighbor(this.#grid.rowsPerPage),
      PageUp: () => getVerticalNeighbor(-this.#grid.rowsPerPage),
      Home: () => state.cases[0],
      End: () => state.cases.at(-1),
    }[key];
    if (getDestination && !metaKey) return () => this.#moveToCase(getDestination(), run.review && shiftKey);
    if (key === "Enter") return () => state.currentCase && this.#options.onOpen(state.currentCase);
    if (!run.review) return null;
    if (key === " ") return () => state.currentCase && toggleSelected(state.currentCase);
    if (key.toLowerCase() === "a" && (ctrlKey || metaKey)) return () => setSelected(state.cases, true);
    return key === "Escape" ? clearSelection : null;
  }

  #handleKeyDown(event) {
    const command = !event.altKey && this.#findCommand(event);
    if (!command) return;
    event.preventDefault();
    enqueueCommand(command);
  }
}
