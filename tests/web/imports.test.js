// The pages' modules import each other in no circle.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const importsOf = (module) =>
  [...readFileSync(`web/${module}`, "utf8").matchAll(/^(?:import .*|\} )from "#(.*)";$/gm)].map(
    (match) => match[1],
  );

test("no module of the pages imports itself, directly or through others", () => {
  const cleared = new Set();
  const visit = (module, chain) => {
    assert.ok(!chain.includes(module), [...chain, module].join(" imports "));
    if (cleared.has(module)) return;
    for (const imported of importsOf(module)) visit(imported, [...chain, module]);
    cleared.add(module);
  };
  for (const folder of ["replay", "shared", "studio"]) {
    const files = readdirSync(`web/${folder}`, { recursive: true });
    files.filter((file) => file.endsWith(".js")).forEach((file) => visit(`${folder}/${file}`, []));
  }
  assert.ok(importsOf("studio/main.js").length > 0);
});
