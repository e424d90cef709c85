// This script divides each worksheet into pages that bear its title and their number. A sheet of a class set gets an
// even number of pages, so that the next starts on a fresh leaf. Browsers can do neither by a style.

/**
 * Add an empty page to a sheet, and return it.
 * @param {HTMLElement} sheet
 */
function newPage(sheet) {
  const page = sheet.appendChild(document.createElement("div"));
  page.className = "page";
  page.append(document.createElement("header"));
  return page;
}

/**
 * Return how many pages of paper an element of the class "page" takes. Only a very long question needs two.
 * @param {Element} page
 */
function pagesOf(page) {
  return Math.ceil((page.clientHeight - 1) / Number.parseFloat(getComputedStyle(page).minHeight));
}

/**
 * Move the parts of a sheet onto pages, and return those.
 * @param {HTMLElement} sheet
 */
function fillPages(sheet) {
  const parts = [...sheet.children];
  let page = newPage(sheet);
  for (const part of parts) {
    page.append(part);
    const isAlone = part.previousElementSibling?.matches("header, .new-page, .heading");
    if (!isAlone && (part.matches(".new-page") || pagesOf(page) > 1)) {
      page = newPage(sheet);
      page.append(part);
    }
  }
  return [...sheet.children];
}

const sheets = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".sheet"));
for (const sheet of sheets) {
  const pages = fillPages(sheet);
  const isOdd = pages.reduce((count, page) => count + pagesOf(page), 0) % 2 === 1;
  if (isOdd && sheets.length > 1) pages.push(newPage(sheet));
  for (const [place, page] of pages.entries()) {
    page.firstElementChild?.append(`${sheet.dataset.title} · ${place + 1} / ${pages.length}`);
  }
}
