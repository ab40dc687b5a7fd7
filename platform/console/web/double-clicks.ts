const [TAP_MS, TAP_PIXELS] = [400, 12];

/**
 * Has every button ignore the second half of a double click or tap. By then the first may be done, and another row's
 * button may lie under the pointer. One with `data-repeats`, such as "next", takes each.
 */
export function ignoreDoubleClicks(): void {
  let last: PointerEvent | undefined;
  const isSecondTap = (tap: PointerEvent): boolean =>
    tap.pointerType === 'touch' &&
    last !== undefined &&
    tap.timeStamp - last.timeStamp < TAP_MS &&
    Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < TAP_PIXELS;
  const judge = (click: PointerEvent): void => {
    const isSecond = click.detail > 1 || isSecondTap(click);
    last = click;
    if (!isSecond || !(click.target as Element).closest('button:not([data-repeats])')) return;
    click.preventDefault();
    click.stopPropagation();
  };
  addEventListener('click', judge, { capture: true });
}
