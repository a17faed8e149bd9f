// Prints, as JSON, how many milliseconds a result folder's report takes from each action to the next drawn frame.
//
//     node respond.js RESULT_DIR

import { withReport } from "./page.js";

await withReport(process.argv[2], async (page, _, url) => {
  const times = {};
  const time = async (name, action) => {
    const start = performance.now();
    await action();
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
    times[name] = Math.max(times[name] ?? 0, Math.round(performance.now() - start));
  };
  const open = (name) => time("open", () => page.goto(`${url}#run0-${name}`));
  const press = async (keys) => {
    for (const key of keys) await time("key", () => page.keyboard.press(key));
  };
  await time("load", () => page.goto(url));
  await open("screens");
  await page.locator(".viewport:visible").focus();
  await press(["ArrowDown", "ArrowRight", "-", "-", "0", "+", "ArrowUp"]);
  await open("timeline");
  await press(["End", "ArrowLeft", "p", "Home", "ArrowRight", "n"]);
  await open("charts");
  await open("findings");
  console.log(JSON.stringify(times));
});
