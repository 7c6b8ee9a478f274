// Accessibility and file:// fixes for the HTML that Sphinx and the theme generate.
"use strict";

// Search fetches other pages only for its excerpts, and a file:// page may not fetch them.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Screen readers expect the children of a list to be list items.
document.querySelectorAll(".citation-list > *").forEach((entry) => (entry.role = "listitem"));

// Voice control requires a control's accessible name to match its visible text.
document.querySelectorAll(".theme-switch-button").forEach((button) => {
  button.insertAdjacentHTML("afterbegin", '<span class="visually-hidden">Colour mode:</span>');
});
document
  .querySelectorAll(".search-button-field, .theme-switch-button, details.hide > summary")
  .forEach((control) => control.removeAttribute("aria-label"));

// The sidebar's toggle for the subpages of a page contains only an icon.
document.querySelectorAll(".bd-links details > summary").forEach((toggle) => {
  toggle.ariaLabel = `Subpages of ${toggle.closest("li").querySelector("a").textContent}`;
});

// An element that scrolls horizontally (code, a table, an equation) must be focusable.
window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const resizeObserver = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  const scrollableSelector =
    "pre, div.math, mjx-container[display], .pst-scrollable-table-container, .output";
  const elements = document.querySelector("article")?.querySelectorAll(scrollableSelector) ?? [];
  for (const element of elements) resizeObserver.observe(element);
});
