const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing that a user typed is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...post, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

const reportingErrors = (action) => async (event) => {
  byId("error").hidden = true;
  try {
    await action(event);
  } catch (error) {
    Object.assign(byId("error"), { textContent: error.message, hidden: false });
  }
};

function senseCard(sense, score) {
  const notes = [sense.pos, sense.english, sense.synonyms.join("、")].filter(Boolean).join(" · ");
  const card = element("article", { lang: "zh" }, element("h2", {}, sense.id), element("small", {}, notes));
  if (score !== undefined) {
    card.append(element("span", { className: "score" }, element("meter", { value: score }), score.toFixed(2)));
  }
  card.append(element("p", {}, sense.gloss));
  if (sense.examples.length) {
    const examples = sense.examples.map((example) => element("p", {}, example));
    card.append(element("details", {}, element("summary", {}, "Examples"), ...examples));
  }
  return card;
}

async function showAlternatives(mark, span) {
  byId("result").querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
  mark.ariaPressed = true;
  const { senses } = await request(`senses?${new URLSearchParams({ q: span.word, limit: 1000 })}`);
  if (mark.ariaPressed !== "true") return;
  senses.sort((a, b) => span.scores[b.id] - span.scores[a.id]);
  byId("alternatives").replaceChildren(...senses.map((sense) => senseCard(sense, span.scores[sense.id])));
  byId("alternatives").scrollIntoView({ block: "nearest" });
}

function showTagged({ text, spans, entities, frames }) {
  const characters = Array.from(text); // Offsets count code points, not UTF-16 units.
  const slice = (start, end) => characters.slice(start, end).join("");
  const content = document.createDocumentFragment();
  let done = 0;
  for (const span of spans) {
    const label = element("small", {}, span.label.slice(span.word.length + 1));
    const mark = element("button", { ariaPressed: false }, slice(span.start, span.end), label);
    mark.style.setProperty("--hue", [...span.label].reduce((hue, c) => (hue * 31 + c.codePointAt(0)) % 360, 0));
    mark.onclick = reportingErrors(() => showAlternatives(mark, span));
    content.append(slice(done, span.start), mark);
    done = span.end;
  }
  content.append(slice(done));
  byId("result").replaceChildren(content);
  const words = ({ start, end }) => slice(start, end);
  const roles = (frame) => frame.arguments.map((role) => `${role.label}: ${words(role)}`).join("　");
  const rows = [...entities.map((e) => [e.label, words(e)]), ...frames.map((f) => [words(f), roles(f)])];
  byId("others").replaceChildren();
  for (const [name, value] of rows) byId("others").append(element("dt", {}, name), element("dd", {}, value));
  byId("alternatives").replaceChildren();
  return spans.length ? "Click a word for its other senses." : "No word of the inventory is in this text.";
}

byId("tag-form").onsubmit = reportingErrors(async (event) => {
  event.preventDefault();
  const button = event.target.querySelector("button");
  let status = "";
  button.disabled = true;
  byId("status").textContent = "Tagging…";
  try {
    status = showTagged((await request("tag", { texts: [byId("text").value] })).results[0]);
  } finally {
    button.disabled = false;
    byId("status").textContent = status;
  }
});

let latestSearch;
async function browse(offset) {
  const search = (latestSearch = request(`senses?${new URLSearchParams({ q: byId("query").value, offset })}`));
  const { total, senses } = await search;
  if (search !== latestSearch) return;
  byId("senses")[offset ? "append" : "replaceChildren"](...senses.map((sense) => senseCard(sense)));
  byId("count").textContent = `${total.toLocaleString("en")} ${total === 1 ? "sense" : "senses"}`;
  byId("more").hidden = offset + senses.length >= total;
}
byId("query").oninput = reportingErrors(() => browse(0));
byId("more").onclick = reportingErrors(() => browse(byId("senses").children.length));

byId("lookup-form").onsubmit = reportingErrors(async (event) => {
  event.preventDefault();
  const query = new URLSearchParams({ description: byId("description").value, pattern: byId("pattern").value });
  const cards = (await request(`lookup?${query}`)).map(({ word, pos, gloss, channels }) =>
    element(
      "article",
      { lang: "zh" },
      element("h2", {}, word),
      element("small", {}, pos),
      element("p", {}, gloss),
      element("small", {}, Object.entries(channels).map(([name, part]) => `${name} ${part.toFixed(1)}`).join(" · ")),
    ),
  );
  byId("matches").replaceChildren(...(cards.length ? cards : ["No word has that shape."]));
});

const showView = reportingErrors(async () => {
  const view = ["inventory", "lookup"].find((name) => location.hash === `#${name}`) ?? "tag";
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== `${view}-view`;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}`;
  if (view === "inventory") await browse(0);
});
addEventListener("hashchange", showView);
showView();
