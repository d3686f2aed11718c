// Lists the visible texts whose contrast is under WCAG AA's, from the computed styles.
() => {
  document.getAnimations().forEach((each) => each instanceof CSSTransition && each.finish());
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const parsed = new Map();
  const parse = (colour) => {
    if (!parsed.has(colour)) {
      pen.clearRect(0, 0, 1, 1);
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
      parsed.set(colour, [red, green, blue, alpha / 255]);
    }
    return parsed.get(colour);
  };
  const mix = (top, below, share) => below.map((part, i) => share * top[i] + (1 - share) * part);
  const luminance = (colour) => {
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = colour.map((part) => linear(part / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };

  // The colour on the screen of some ink, under the backgrounds and opacities of its elements.
  const painted = ([outer, ...inner], ink, below) => {
    if (!outer) return mix(ink, below, ink[3]);
    const style = getComputedStyle(outer);
    const background = parse(style.backgroundColor);
    const content = painted(inner, ink, mix(background, below, background[3]));
    return mix(content, below, Number(style.opacity));
  };

  const faults = new Set();
  const check = (element, text, style) => {
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const isExempt = element.closest(':disabled, [aria-disabled="true"], [data-disabled], style');
    if (!text.trim() || !isShown || isExempt || element.getBoundingClientRect().width <= 1) return;
    const elements = [];
    for (let outer = element; outer; outer = outer.parentElement) elements.unshift(outer);
    const isDrawn = element instanceof SVGElement;
    const ink = [...parse(isDrawn ? style.fill : style.color)];
    if (isDrawn) ink[3] *= Number(style.fillOpacity);
    const white = [255, 255, 255];
    const pair = [ink, [0, 0, 0, 0]].map((each) => luminance(painted(elements, each, white)));
    const ratio = (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    const isLarge = parseFloat(style.fontSize) >= (style.fontWeight >= 700 ? 18.66 : 24);
    const isIcon = element.dataset.testid?.startsWith("stIcon");
    if (ratio >= (isLarge || isIcon ? 3 : 4.5)) return;
    const place = element.closest('[data-testid]:not([data-testid="stMarkdownContainer"])');
    faults.add(`${ratio.toFixed(2)} in ${place?.dataset.testid}: ${text.trim().slice(0, 40)}`);
  };

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement, data } = texts.currentNode;
    check(parentElement, data, getComputedStyle(parentElement));
  }
  for (const box of document.querySelectorAll('[type="text"], [type="number"], textarea')) {
    const style = getComputedStyle(box, box.value ? null : "::placeholder");
    check(box, box.value || box.placeholder, style);
  }
  return [...faults];
}
