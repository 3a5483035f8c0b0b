const MOST_RESULTS = 30;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function highlighted(sentence, query) {
  const isSought = (piece) => query.some((word) => spaced(piece).includes(stem(word)));
  return sentence
    .split(/([\p{L}\p{N}]+)/u)
    .map((piece) => (isSought(piece) ? element("mark", {}, piece) : piece));
}

function showResults(text) {
  const results = search(text);
  const items = results.slice(0, MOST_RESULTS).map(({ section, sentence }) =>
    element(
      "li",
      {},
      element("a", { href: section.url }, section.title),
      element("span", { className: "search-place" }, section.place),
      element("p", {}, ...highlighted(sentence, words(text))),
    ),
  );
  document.querySelector("#search-results").replaceChildren(...items);
  const count =
    results.length > MOST_RESULTS
      ? `The best ${MOST_RESULTS} of ${results.length} sections.`
      : `${results.length || "No"} section${results.length === 1 ? "" : "s"} found.`;
  document.querySelector("#search-status").textContent = text.trim()
    ? count
    : "Type a term in English or Italian, or the name of a function.";
}

const field = document.querySelector(".bd-search-container input");
field.value = new URLSearchParams(location.search).get("q") ?? "";
field.addEventListener("input", () => {
  showResults(field.value);
  // So that going back from a result brings back the search.
  history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
});
showResults(field.value);
field.focus();
