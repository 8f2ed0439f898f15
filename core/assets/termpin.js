// `minify_script` strips comments by line, so each must be a `//` comment on a line of its own.
(() => {
  // mdBook's print page repeats this script once for each chapter.
  if (window.termpin) return;
  window.termpin = true;
  const MARK_SELECTOR = ".termpin-term,.termpin-ref";
  const VIEWPORT_MARGIN = 8;
  const tooltip = document.createElement("div");
  // The last two classes exclude the tooltip from MathJax typesetting.
  tooltip.className = "termpin-tip tex2jax_ignore mathjax_ignore";
  tooltip.id = "termpin-" + Math.random().toString(36).slice(2);
  tooltip.setAttribute("role", "tooltip");
  // A popover is in the top layer, so no scroll container can clip it.
  tooltip.setAttribute("popover", "manual");
  // Maps the CSS class of a term to [tooltip HTML, term name, entry URL].
  const entries = {};
  let activeMark, savedTitle, pointerY, timer, tapState, lastFocused;

  const addListener = (type, listener) => addEventListener(type, listener, true);
  const findMark = (event) => event.target.closest?.(MARK_SELECTOR);
  const isInTooltip = (event) => event.target instanceof Node && tooltip.contains(event.target);
  const findEntry = (target) => entries[[...target.classList].find((name) => entries[name])];

  const resolveUrl = (target) => {
    const url = findEntry(target)?.[2];
    const root = typeof path_to_root === "string" && !/^https?:/.test(url) ? path_to_root : "";
    return target.href || (url && root + url);
  };

  // Returns the nearest opaque background color, so that the tooltip matches any theme.
  const findBackgroundColor = (element) => {
    if (!element) return "Canvas";
    const color = getComputedStyle(element).backgroundColor;
    return /^rgba|\//.test(color) ? findBackgroundColor(element.parentElement) : color;
  };

  const updatePosition = () => {
    if (!activeMark) return;
    // A mark that wraps has one client rectangle for each line.
    const boxes = [...activeMark.getClientRects()];
    const box = boxes.find((line) => line.bottom >= pointerY) || boxes[0];
    if (!box) return hideTooltip();
    const viewport = window.visualViewport;
    tooltip.style.maxWidth = Math.min(380, viewport.width - 2 * VIEWPORT_MARGIN) + "px";
    const { width, height } = tooltip.getBoundingClientRect();
    const clampToViewport = (offset, start, range) => Math.max(start + VIEWPORT_MARGIN, Math.min(offset, start + range - VIEWPORT_MARGIN)) + "px";
    const isBelow = box.bottom + height + 2 * VIEWPORT_MARGIN < viewport.offsetTop + viewport.height;
    tooltip.style.left = clampToViewport(box.left, viewport.offsetLeft, viewport.width - width);
    tooltip.style.top = clampToViewport(isBelow ? box.bottom + 4 : box.top - height - 4, viewport.offsetTop, viewport.height - height);
  };

  // Hides the tooltip when its mark scrolls out of the viewport or of a scroll container. `wasInView`
  // is needed because focus shows the tooltip before the browser scrolls the mark into view.
  let wasInView;
  const observer = new IntersectionObserver((changes) => {
    const isInView = changes.at(-1).isIntersecting;
    if (wasInView && !isInView) hideTooltip();
    wasInView = isInView;
  });

  const hideTooltip = () => {
    clearTimeout(timer);
    if (!activeMark) return;
    observer.disconnect();
    activeMark.title = savedTitle;
    activeMark.removeAttribute("aria-describedby");
    activeMark = null;
    tooltip.remove();
  };

  const showTooltip = (target) => {
    clearTimeout(timer);
    const entry = findEntry(target);
    if (target === activeMark || !entry) return;
    hideTooltip();
    activeMark = target;
    // Removing `title` suppresses the native tooltip.
    savedTitle = activeMark.title;
    activeMark.removeAttribute("title");
    tooltip.innerHTML = entry[0];
    if (resolveUrl(activeMark)) {
      const link = tooltip.appendChild(document.createElement("a"));
      // Enter on the mark opens the same URL, so the link needs no tab stop.
      Object.assign(link, { href: resolveUrl(activeMark), textContent: entry[1] + " →", tabIndex: -1 });
    }
    const body = activeMark.closest("main,article,[role=main]") || document.body;
    const { color, fontFamily } = getComputedStyle(body);
    Object.assign(tooltip.style, { color, fontFamily, backgroundColor: findBackgroundColor(body) });
    // As a child of `body`, the tooltip is outside text selections and the theme's content rules.
    document.body.append(tooltip);
    tooltip.showPopover?.();
    // Browsers make a scrollable element a tab stop by default.
    tooltip.tabIndex = -1;
    activeMark.setAttribute("aria-describedby", tooltip.id);
    wasInView = false;
    observer.observe(activeMark);
    updatePosition();
  };

  const followLink = (target) => {
    if (resolveUrl(target)) location.href = resolveUrl(target);
    hideTooltip();
  };

  addListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    const target = findMark(event);
    if (target) {
      pointerY = event.clientY;
      timer = setTimeout(showTooltip, 120, target);
    } else if (!isInTooltip(event) && !activeMark?.matches(":focus-visible")) {
      // The delay lets the pointer cross the gap to the tooltip.
      timer = setTimeout(hideTooltip, 250);
    }
  });
  addListener("pointerout", (event) => event.pointerType !== "touch" && !event.relatedTarget && hideTooltip());
  addListener("pointerdown", (event) => {
    pointerY = event.clientY;
    tapState = event.pointerType === "touch" && (findMark(event) === activeMark ? "second" : "first");
    if (!findMark(event) && !isInTooltip(event)) hideTooltip();
  });
  addListener("click", (event) => {
    const target = findMark(event);
    if (target && tapState === "first") {
      event.preventDefault();
      showTooltip(target);
    } else if (target && !target.href) {
      (tapState && resolveUrl(target) ? followLink : showTooltip)(target);
    } else if (event.target.closest?.("a")) {
      // Deferred, because a link that is removed during its click event does not navigate.
      setTimeout(hideTooltip);
    }
    tapState = false;
  });
  addListener("focusin", (event) => {
    // Ignores focus that the browser restores after a history navigation or a window switch.
    if (findMark(event)?.matches(":focus-visible") && event.target !== lastFocused) showTooltip(findMark(event));
    else if (!findMark(event) && !isInTooltip(event)) hideTooltip();
    lastFocused = event.target;
  });
  addListener("focusout", (event) => {
    if (document.hasFocus()) lastFocused = null;
    if (findMark(event) === activeMark && !tooltip.contains(event.relatedTarget) && !tooltip.matches(":hover")) hideTooltip();
  });
  addListener("keydown", (event) => {
    const target = findMark(event);
    const scrollStep = { ArrowDown: 40, ArrowUp: -40 }[event.key];
    if (event.key === "Escape") hideTooltip();
    else if (event.key === "Enter" && target && !target.href && resolveUrl(target)) followLink(target);
    else if (scrollStep && activeMark && tooltip.scrollHeight > tooltip.clientHeight) {
      event.preventDefault();
      tooltip.scrollBy(0, scrollStep);
    }
  });
  addListener("scroll", updatePosition);
  addListener("resize", updatePosition);
  for (const type of ["pagehide", "pageshow", "hashchange"]) addListener(type, hideTooltip);

  const initialize = () => {
    for (const script of document.querySelectorAll("script[data-termpin]")) Object.assign(entries, JSON.parse(script.textContent));
    for (const mark of document.querySelectorAll(".termpin-term:not(a)")) mark.tabIndex = 0;
  };
  if (document.readyState === "loading") addListener("DOMContentLoaded", initialize);
  else initialize();
})();
