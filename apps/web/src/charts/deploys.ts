import { createContext } from "preact";
import uPlot from "uplot";
import type { Deploy } from "../api/types";

/** Those of the service that the screen is about. */
export const Deploys = createContext<Deploy[]>([]);

/** Draws a line with the new version's name at each. */
export function drawDeploys(plot: uPlot, deploys: Deploy[], color: string): void {
  const { ctx, bbox } = plot;
  const pixel = uPlot.pxRatio;
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = color;
  ctx.lineWidth = pixel;
  ctx.setLineDash([4 * pixel, 3 * pixel]);
  ctx.font = `${11 * pixel}px system-ui`;
  ctx.textBaseline = "top";
  for (const { time, version } of deploys) {
    const x = plot.valToPos(Date.parse(time), "x", true);
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    const onLeft = x > bbox.left + bbox.width * 0.8;
    ctx.textAlign = onLeft ? "right" : "left";
    ctx.fillText(version, x + (onLeft ? -4 : 4) * pixel, bbox.top);
  }
  ctx.restore();
}
