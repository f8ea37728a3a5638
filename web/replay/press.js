// Listeners for pressing an element that is replaced on every tick, and so may never get a click.

/** @param {() => unknown} act */
export function onPress(act) {
  // A finger acts only when lifted: the browser cancels one that swipes, so that never acts.
  return {
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      if (event.pointerType === "mouse" && event.button === 0) act();
    },
    onpointerup: (/** @type {PointerEvent} */ event) => {
      if (event.pointerType !== "mouse") act();
    },
  };
}
