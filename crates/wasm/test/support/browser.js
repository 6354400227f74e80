// Real browsers, and a server for them. CHROMIUM and FIREFOX name others than those on PATH.

import { createServer } from "node:http";
import { chromium, firefox } from "playwright-core";
import sirv from "sirv";
import which from "which";

/** The browser of the tests that name none. */
export const USUAL = process.env.TEST_BROWSER ?? "chromium";

export async function launch(name = USUAL, options = {}) {
  if (name === "chromium")
    return chromium.launch({ executablePath: await which(process.env.CHROMIUM ?? name), ...options });
  // Playwright stays at 1.62, since 1.66 sends a command that Firefox ESR 153 lacks.
  const executablePath = await which(process.env.FIREFOX ?? name).catch(() => which("firefox-esr"));
  // The panel would take the focus from the page.
  const firefoxUserPrefs = { "browser.download.alwaysOpenPanel": false };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs, ...options });
}

export async function serve(folder) {
  const server = createServer(sirv(folder, { dev: true }));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, close };
}
