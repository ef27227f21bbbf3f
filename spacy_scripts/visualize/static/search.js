// Search over people, deeds and words, in all the documents.

const MOST_HITS = 5000;

const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const termsOf = (words) => folded(words).match(/[\p{L}\p{N}]+/gu) ?? [];

/** Each accented Latin letter under its plain one. */
const ACCENTED = new Map();
for (let code = 0xc0; code < 0x250; code++) {
  const letter = String.fromCharCode(code);
  if (/^[a-z]$/.test(folded(letter))) file(ACCENTED, folded(letter), letter);
}

/** The query from the start of a word, whatever its case, accents, line breaks and punctuation. */
function findWords(query) {
  const letter = (c) => `[${c}${ACCENTED.get(c)?.join("") ?? ""}][\\p{M}\\u00ad]*`;
  const terms = termsOf(query).map((term) => [...term].map(letter).join(""));
  const literal = [...query.trim()].map((c) => `\\u{${c.codePointAt(0).toString(16)}}`).join("");
  const pattern = new RegExp(terms.join("[^\\p{L}\\p{N}]{1,40}") || literal, "giu");
  const hits = [];
  for (const doc of docs) {
    for (const { index, 0: words } of doc.text.matchAll(pattern)) {
      if (terms.length && /[a-z]/i.test(doc.text[index - 1] ?? "")) continue;
      if (hits.push(passage(doc, [index, index + words.length])) === MOST_HITS) return hits;
    }
  }
  return hits;
}

const namesOf = (person) =>
  (person.terms ??= new Set(termsOf([person.name, ...person.aliases].join(" "))));

/** The lemmas that the text's own events have for a word, so that "fled" finds "flees". */
function lemmasOf(term) {
  if (!lemmasOf.table) {
    lemmasOf.table = new Map();
    for (const { doc, range, words } of events) {
      const [word, parts] = [
        wordsOf(doc, range).toLowerCase(),
        words[1].replace(/^not_/, "").split("_"),
      ];
      if (!lemmasOf.table.has(word))
        lemmasOf.table.set(word, parts.find((part) => part[0] === word[0]) ?? parts[0]);
    }
  }
  return [term, lemmasOf.table.get(term) ?? term];
}

/** The events in which each term is the verb, a participant's name or a word of one. One is the verb. */
function findDeeds(terms) {
  const lemmas = terms.map(lemmasOf);
  const verbs = new Map();
  return events.filter((event) => {
    const [, predicate] = event.words;
    if (!verbs.has(predicate))
      verbs.set(
        predicate,
        lemmas.map((forms) => predicate.split("_").some((p) => forms.includes(p))),
      );
    const isVerb = verbs.get(predicate);
    if (!isVerb.includes(true)) return false;
    const words = () =>
      termsOf(
        [
          event.words.join(" "),
          ...event.arguments.map(([, range]) => wordsOf(event.doc, range)),
        ].join(" "),
      );
    const takesPart = (term) =>
      event.people.some(({ person }) => namesOf(person).has(term)) || words().includes(term);
    return terms.every((term, i) => isVerb[i] || takesPart(term));
  });
}

function search(query) {
  const terms = termsOf(query);
  const has = (known) =>
    terms.length > 0 && terms.every((term) => known.some((word) => word.startsWith(term)));
  return {
    People: cast.people.filter((person) => has([...namesOf(person)])),
    Deeds: findDeeds(terms),
    Words: findWords(query),
    Titles: pages.filter((page) => pages.length > 1 && has(termsOf(page.name))),
  };
}

function searchGuide() {
  const kinds = Object.entries(search(state.q)).filter(([, found]) => found.length);
  const [kind, found] = kinds.find(([name]) => name === state.only) ?? kinds[0] ?? ["Words", []];
  const ways = {
    People: {
      content: (person) => [
        el("b.name", {}, person.name),
        el("small.muted", {}, eventsAndQuotes(person)),
      ],
      pick: (person, isPassing) => isPassing || pickPerson(person),
    },
    Deeds: {
      content: (event) => [el("small.muted", {}, gist(event)), excerpt(event)],
      heading: whereIs,
    },
    Words: { content: (hit) => excerpt(hit), heading: whereIs },
    Titles: { content: (page) => page.name, pick: (page, isPassing) => isPassing || turnTo(page) },
  };
  const list = new LongList(found, {
    id: "results",
    label: kind,
    pick: pickFromList,
    ...ways[kind],
  });
  const choice = ([only, { length }]) =>
    chip(only, length, { "aria-pressed": only === kind, onclick: () => go({ only }) });
  const top = [
    el("h2", {}, `“${state.q}”`),
    el("div.chips", { role: "status" }, kinds.map(choice), !kinds.length && "Nothing was found."),
    kind === "Words" &&
      found.length === MOST_HITS &&
      muted(`These are the first ${NUMBER.format(MOST_HITS)}.`),
  ];
  return {
    top,
    list,
    hits: kind === "Deeds" ? found : (kinds.find(([name]) => name === "Words")?.[1] ?? []),
  };
}
