// Opens a report in headless Chromium, and collects what a sound page never does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * Calls `use` with the page, the folder's results and the page's address.
 * @type {(folder: string, use: (page: import("playwright-core").Page, results: any, url: string) => Promise<void>) => Promise<void>}
 */
export async function withReport(folder, use) {
  const inside = `${pathToFileURL(resolve(folder))}/`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  try {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, offline: true });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    const faults = [];
    page.on("console", (message) => faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => dialog.dismiss().then(() => faults.push(`dialog: ${dialog.message()}`)));
    page.on("request", (request) => request.url().startsWith(inside) || faults.push(`outside: ${request.url()}`));
    await use(page, JSON.parse(readFileSync(join(folder, "results.json"), "utf8")), `${inside}report.html`);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
