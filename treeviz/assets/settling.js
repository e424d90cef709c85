import { painted } from "./kit.js";

// Once the server has drawn the page.
export async function settled() {
  do await painted();
  while (document.querySelector("[data-test-script-state]").dataset.testScriptState !== "notRunning");
  await painted();
}
