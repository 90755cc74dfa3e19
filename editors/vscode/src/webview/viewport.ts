// Zooming and panning. Scrolling is the browser's own.

const MIN_SCALE = 0.05;
const MAX_SCALE = 3;
/** A wide graph shrinks to fit by itself, but not so far that its text is lost. */
const MIN_AUTOMATIC_SCALE = 0.6;

export class Viewport {
  private svg: SVGSVGElement | undefined;
  /** The scale that the user chose, if any. */
  private chosenScale: number | undefined;

  constructor(private readonly element: HTMLElement) {
    new ResizeObserver(() => {
      this.resize();
    }).observe(element);
    element.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoomBy(Math.exp(-event.deltaY / 400), event);
      },
      { passive: false },
    );
    element.addEventListener("pointerdown", (event) => {
      const onBackground = event.target === this.svg;
      if (event.button === 0 && onBackground) element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) element.scrollBy(-event.movementX, -event.movementY);
    });
  }

  show(svg: SVGSVGElement | undefined): void {
    const { scrollLeft, scrollTop } = this.element;
    this.svg = svg;
    this.element.replaceChildren(...(svg ? [svg] : []));
    this.resize();
    this.element.scrollTo(scrollLeft, scrollTop);
  }

  resetZoom(): void {
    this.chosenScale = undefined;
  }

  fit(): void {
    if (!this.svg) return;
    const { width, height } = this.svg.viewBox.baseVal;
    this.chosenScale = Math.min(1, this.element.clientWidth / width, this.element.clientHeight / height);
    this.resize();
  }

  /** Zooms about the pointer, or else the middle of the panel. */
  zoomBy(factor: number, pointer?: MouseEvent): void {
    if (!this.svg) return;
    const panel = this.element.getBoundingClientRect();
    const x = pointer?.clientX ?? panel.left + panel.width / 2;
    const y = pointer?.clientY ?? panel.top + panel.height / 2;
    const before = this.svg.getBoundingClientRect();
    this.chosenScale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale(this.svg) * factor));
    this.resize();
    const after = this.svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }

  private scale(svg: SVGSVGElement): number {
    const fitted = this.element.clientWidth / svg.viewBox.baseVal.width;
    return this.chosenScale ?? Math.min(1, Math.max(MIN_AUTOMATIC_SCALE, fitted));
  }

  private resize(): void {
    if (!this.svg) return;
    const scale = this.scale(this.svg);
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", String(Math.floor(width * scale)));
    this.svg.setAttribute("height", String(Math.floor(height * scale)));
  }
}
