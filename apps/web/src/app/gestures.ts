let held = false;

/** Fresh data would draw a chart anew under a drag, so it waits for this. */
export async function pointerReleased(): Promise<void> {
  while (held) await new Promise((resolve) => setTimeout(resolve, 100));
}

function closeMenus(except?: Element | null): void {
  for (const menu of document.querySelectorAll<HTMLDetailsElement>(".menu[open]")) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.open = false;
  }
}

/** Gives text that is cut off its whole as a tooltip. */
function showWhole(target: Element): void {
  for (let at: Element | null = target; at && at.tagName !== "TR"; at = at.parentElement) {
    if (at.hasAttribute("title") && !at.hasAttribute("data-cut")) return;
    if (at.scrollWidth > at.clientWidth && getComputedStyle(at).textOverflow === "ellipsis") {
      at.setAttribute("title", at.textContent ?? "");
      at.setAttribute("data-cut", "");
      return;
    }
    if (at.hasAttribute("data-cut")) at.removeAttribute("title");
  }
}

/** What the pointer and the keyboard do on every screen. */
export function startGestures(): void {
  for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "change"]) {
    addEventListener(
      type,
      () => {
        held = type === "pointerdown";
      },
      true,
    );
  }
  addEventListener("pointerover", (event) => {
    held &&= event.buttons !== 0;
    showWhole(event.target as Element);
  });
  addEventListener("click", (event) => closeMenus((event.target as Element).closest(".menu")));
  addEventListener("keydown", (event) => event.key === "Escape" && closeMenus());
}
