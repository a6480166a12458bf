// Charts and the menu under a finger.

// Plotly takes every touch for a drag, and reports a tap on whatever was under the last one. Kept
// from it, a swipe scrolls and a tap arrives as a mouse's move and click.
function keepFromPlotly(event) {
  if (event.target.closest?.(".js-plotly-plot")) event.stopPropagation()
}

// On a narrow screen the menu lies over the page.
function closeMenu({target}) {
  if (!target.closest?.("[data-testid=stSidebarNavLink]")) return
  const menu = target.closest("[data-testid=stSidebar]")
  setTimeout(() => {
    if (menu.dataset.collapsed === "false") menu.querySelector("[data-testid=stSidebarCollapseButton] button")?.click()
  })
}

export default function () {
  if (window.ervizTouch) return
  window.ervizTouch = true
  addEventListener("touchstart", keepFromPlotly, {capture: true, passive: true})
  addEventListener("click", closeMenu, {capture: true})
}
