// The people of all the documents: their characters, as the reader has corrected them.

const PRONOUN =
  /^(i|me|my|he|him|his|she|her|it|its|we|us|our|they|them|their|you|your|thou|thee|thy|ye|who|whom)(sel(f|ves))?$/i;
const FULL_NAME = /^\p{Lu}\S+( \S+)* \p{Lu}\S+$/u;

/** A name as `--aliases` compares it. */
const nameKey = (name) => name.toLowerCase().replace(/^(the|an?) /, "");

/** Names, each with the names that it stands for: what the file for `--aliases` holds. */
class Corrections {
  constructor(entries = []) {
    this.entries = entries;
    this.names = new Map();
    for (const [name, aliases] of entries) {
      for (const alias of [name, ...aliases]) this.names.set(nameKey(alias), name);
    }
  }

  /** Those of an address, which anyone may have typed. */
  static parse(json) {
    const isName = (name) => typeof name === "string" && name.trim();
    try {
      const entries = JSON.parse(json);
      return new Corrections(entries.filter(([name, rest]) => isName(name) && rest.every(isName)));
    } catch {
      return new Corrections();
    }
  }

  /** Put these names, and all that they stand for, under one name: a merge or a renaming. */
  joined(name, others) {
    const touched = new Set([name, ...others].map((n) => this.names.get(nameKey(n))));
    const old = this.entries.filter(([key]) => touched.has(key)).flat(2);
    const aliases = [...new Set([...others, ...old])].filter((alias) => alias !== name);
    return new Corrections([...this.entries.filter(([key]) => !touched.has(key)), [name, aliases]]);
  }

  /** Make one of a person's aliases a person of its own. */
  split(name, alias) {
    const { entries } = this.joined(name, []);
    const without = (names) => names.filter((other) => nameKey(other) !== nameKey(alias));
    return new Corrections([...entries.map(([key, names]) => [key, without(names)]), [alias, []]]);
  }

  toFile() {
    return `${JSON.stringify(Object.fromEntries(this.entries), null, 2)}\n`;
  }
}

class Cast {
  constructor(corrections) {
    this.corrections = corrections;
    this.byKey = new Map();
    for (const doc of docs) {
      const owners = new Map(doc.characters.map((c) => [c.id, this.share(doc, c)]));
      const owner = (id, at) => owners.get(id)?.(at) ?? null;
      doc.personAt = owner;
      for (const event of doc.events) event.people = [];
      for (const character of doc.characters) this.addEvents(doc, character, owner);
      for (const quote of doc.quotes) {
        [quote.from, quote.to] = [quote.speaker, quote.addressee].map((id) =>
          owner(id, quote.range[0]),
        );
        quote.from?.steps.push({ ...passage(doc, quote.range), quote, role: "speaker" });
      }
    }
    this.people = [...this.byKey.values()].filter((person) => person.mentions.length);
    this.people.sort((a, b) => b.mentions.length - a.mentions.length);
    for (const { steps, mentions } of this.people) {
      steps.sort(byPosition);
      mentions.sort(byPosition);
    }
  }

  person(key, name, { pronouns }) {
    if (!this.byKey.has(key)) {
      const lists = { aliases: new Set(), docs: new Set(), mentions: [], steps: [] };
      this.byKey.set(key, { key, name, pronouns, ...lists });
    }
    return this.byKey.get(key);
  }

  /**
   * Give a character's mentions to its people, and return who it is at an offset. A character
   * that the reader split is whoever was last named. Only a full name joins two documents.
   */
  share(doc, character) {
    const corrected = (name) => this.corrections.names.get(nameKey(name));
    const name = corrected(character.name) ?? character.name;
    const isShared = corrected(character.name) || (docs.length > 1 && FULL_NAME.test(name));
    const isPlain = docs.length === 1 && !this.byKey.has(name);
    const key = isShared || isPlain ? name : `${name} ${doc.index + 1}.${character.id}`;
    const main = this.person(key, name, character);
    const aliases = [character.name, ...character.aliases].map((alias) => {
      const other = corrected(alias);
      const person = other ? this.person(other, other, character) : main;
      if (alias !== person.name) person.aliases.add(alias);
      return { key: nameKey(alias), person };
    });
    const isSplit = aliases.some(({ person }) => person !== main);
    aliases.sort((a, b) => b.key.length - a.key.length);
    let person = main;
    const owners = character.mentions.map((range) => {
      const words = isSplit && ` ${nameKey(wordsOf(doc, range)).replace(/['’]s$/, "")} `;
      if (isSplit) person = aliases.find(({ key }) => words.includes(` ${key} `))?.person ?? person;
      person.mentions.push(passage(doc, range));
      person.docs.add(doc);
      return person;
    });
    const before = (at) => bisect(character.mentions, at, ([start]) => start) - 1;
    return (at) => (isSplit ? owners[Math.max(before(at), 0)] : main);
  }

  addEvents(doc, character, owner) {
    character.events.forEach((index, i) => {
      const [event, role] = [doc.events[index], character.roles[i]];
      const [, words = event.range] = event.arguments.find(([own]) => own === role) ?? [];
      const person = owner(character.id, words[0]);
      if (event.people.some((other) => other.person === person)) return;
      const step = { ...passage(doc, event.range), event, role, person, words };
      event.people.push(step);
      person.steps.push(step);
    });
  }

  /** How often each person speaks to each other one, and acts on them. */
  ties() {
    const found = new Map();
    for (const from of this.people) {
      for (const step of from.steps) {
        const [kind, to] = step.quote ? ["Speaks to", step.quote.to] : ["Acts on", actedOn(step)];
        if (!to || to === from) continue;
        const key = `${kind}|${from.key}|${to.key}`;
        if (!found.has(key)) found.set(key, { kind, from, to, count: 0 });
        found.get(key).count++;
      }
    }
    return [...found.values()];
  }
}

const actedOn = ({ event, role }) =>
  role === "subject" && happened(event) && !event.words[1].startsWith("not_")
    ? event.people.find((other) => other.role === "object")?.person
    : null;

/** Whether only a pronoun, a description or the turns of a conversation tie a step to its person. */
function isInferred({ doc, quote, words, person }) {
  if (quote) return isGuessedSpeaker(quote);
  const told = wordsOf(doc, words);
  const isName = (alias) => /\p{Lu}/u.test(alias) && told.includes(alias);
  const isOwn = nameKey(told) === nameKey(person.name);
  return PRONOUN.test(told) || !(isOwn || [person.name, ...person.aliases].some(isName));
}

const isGuessedSpeaker = (quote) => !quote.cue || !isLikely(quote);

/** The weightiest event in each stretch of a person's story. Their own, named deeds count most. */
function keyEvents(person, count) {
  const deeds = person.steps.filter(({ event }) => event?.weight > 0);
  const weight = (step) =>
    step.event.weight * (isInferred(step) ? 1 : 2) * (step.role === "subject" ? 1.2 : 1);
  const best = [];
  deeds.forEach((step, i) => {
    const [stretch, own] = [Math.floor((i * count) / deeds.length), weight(step)];
    if (!(best[stretch]?.[0] >= own)) best[stretch] = [own, step];
  });
  return best.flatMap(([, step]) => step);
}
