// The colours of what is drawn on canvases. style.css has those of the page around them.

export const COLOURS = {
  night: "#0d1117",
  floor: "#1b222d",
  grid: "#ffffff0a",
  wall: "#566379",
  wallEdge: "#7f8da6",
  shadow: "#00000055",
  water: "#173d57",
  ripple: "#3a7ca5",
  cover: "#7d6f4a",
  coverEdge: "#b3a06c",
  door: "#c98f3d",
  text: "#e8edf5",
  accent: "#ffd166",
  good: "#5fdc97",
  bad: "#ff7a70",
  supply: "#c9a0ff",
};

/** @param {string | null | undefined} squad */
export function squadColour(squad) {
  return squad === "red" ? "#ff6b5e" : squad === "blue" ? "#4db2ff" : "#d3ccb4";
}

/** @param {string} colour "#rrggbb" @param {number} opacity 0 to 1 */
export function faded(colour, opacity) {
  return (
    colour +
    Math.round(255 * opacity)
      .toString(16)
      .padStart(2, "0")
  );
}
