/** Reduce text to words that ignore case, accents, punctuation and plurals. */
function words(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (bare.replace(/['’]s\b/g, "").match(/[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : word,
  );
}

const spaced = (text) => ` ${words(text).join(" ")} `;

/** A word of the query may be only begun, unless it is very short. */
const stem = (word) => (word.length > 2 ? ` ${word}` : ` ${word} `);

const INDEX = SECTIONS.map((section) => ({
  section,
  title: spaced(section.title.replace(/^The /, "")),
  place: spaced(section.place),
  sentences: section.sentences.map(spaced),
  names: section.teaches.flatMap(([names, meaning]) =>
    names.map((name) => ({ name: spaced(name), meaning })),
  ),
}));

/** Score a section, and choose the sentence to show. */
function match({ section, title, place, sentences, names }, query, wantsCode) {
  const stems = query.map(stem);
  const phrase = ` ${query.join(" ")} `;
  const found = (text) => stems.filter((start) => text.includes(start)).length;
  const fit = (text) =>
    text === phrase ? 8 : text.includes(phrase) ? 2 : Number(found(text) === stems.length);

  const isCode = section.url.includes("library.html");
  const [taught] = names.toSorted((a, b) => fit(b.name) - fit(a.name));
  const byName = taught && isCode === wantsCode ? 100 * fit(taught.name) : 0;
  const everything = title + sentences.join("");
  if (!byName && found(everything) < stems.length) return null;

  const mentions = sentences.reduce((sum, sentence) => sum + Math.min(fit(sentence), 2), 0);
  const isRecap = /^(Summary|Exercises|Further reading)$/.test(section.title);
  const byHeadings = 20 * Math.min(fit(title), 4) + 5 * Math.min(fit(place), 2);
  const byProse = Math.sqrt(mentions) * (isRecap ? 2 : 6);
  const score = byName + (byHeadings + byProse) * (isCode === wantsCode ? 1 : 0.4);
  // A sentence that leads into a formula has no full stop, and reads badly alone.
  const worth = (i) =>
    Math.min(fit(sentences[i]), 2) + found(sentences[i]) / stems.length +
    2 * /^\p{Lu}.{20,}[.?]$/u.test(section.sentences[i]);
  const [best] = [...sentences.keys()].sort((a, b) => worth(b) - worth(a));
  return { section, score, sentence: byName ? taught.meaning : section.sentences[best] };
}

function search(text) {
  const query = words(text);
  const wantsCode = /_|^\s*(pb|psybayes)\./.test(text);
  const matches = query.length ? INDEX.map((entry) => match(entry, query, wantsCode)) : [];
  return matches.filter((found) => found?.sentence).sort((a, b) => b.score - a.score);
}
