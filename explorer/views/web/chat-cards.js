// A conversation's JSON as a form: a card for each message, then the tools and the template's variables.
import { BOX } from "./text-box.js";

const ROLES = ["system", "user", "assistant", "tool"];
const REASONING = ["reasoning_content", "thinking", "reasoning"];
const VARIABLES = "chat_template_kwargs";
const MOST_CARDS = 300;
const TOOL = {
  type: "function",
  function: {
    name: "get_weather",
    description: "The weather in a city.",
    parameters: { type: "object", properties: { city: { type: "string", description: "Its name." } }, required: ["city"] },
  },
};

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
// 1.0 and a 20-digit id must reach the template as they were written.
const asWritten = (_, value, context) => (typeof value === "number" && context && JSON.rawJSON ? JSON.rawJSON(context.source) : value);

function parsed(text, otherwise) {
  try {
    return JSON.parse(text, asWritten);
  } catch {
    return otherwise;
  }
}

function make(markup, ...children) {
  const holder = Object.assign(document.createElement("template"), { innerHTML: markup });
  holder.content.firstChild.append(...children);
  return holder.content.firstChild;
}

export class Cards {
  // `onEdit(text, losesWork)` gets the whole conversation after each change.
  constructor(element, onEdit) {
    Object.assign(this, { element, onEdit, variableNames: [] });
  }

  // Returns whether cards can show that text.
  show(text) {
    const given = parsed(text);
    const record = Array.isArray(given) ? { messages: given } : given;
    const fits = Array.isArray(record?.messages) && record.messages.every((each) => typeof each?.role === "string");
    this.record = fits && record.messages.length <= MOST_CARDS ? record : null;
    if (this.record) this.draw();
    return Boolean(this.record);
  }

  changed(losesWork = false) {
    this.onEdit(JSON.stringify(this.record, null, 2), losesWork);
  }

  // A button that changes the cards themselves. `change` may return the index of the card to go on in.
  button(text, change, { label = text, losesWork = false } = {}) {
    const button = Object.assign(make('<button class="link"></button>', text), { ariaLabel: label });
    button.onclick = () => {
      const index = change();
      this.changed(losesWork);
      this.draw();
      const fields = this.element.querySelectorAll(".card")[index]?.querySelectorAll("textarea");
      ([...(fields ?? [])].at(-1) ?? this.element.querySelector(".adding button")).focus();
    };
    return button;
  }

  field(label, value, set, { isTitled = true, tag = "textarea" } = {}) {
    const input = Object.assign(make(`<${tag} rows="1" ${BOX}>`), { value, ariaLabel: label });
    input.oninput = () => (set(input.value.toWellFormed()), this.changed());
    return isTitled ? make('<label class="field">', make("<span>", label), input) : input;
  }

  // While it is not JSON, it counts as a string.
  jsonField(label, value, set) {
    const shown = typeof value === "string" ? value : JSON.stringify(value ?? {}, null, Array.isArray(value) ? 1 : 0);
    const staysString = typeof value === "string" && parsed(value) !== undefined;
    return this.field(staysString ? `${label}, as a string` : label, shown, (text) => set(staysString ? text : parsed(text, text)));
  }

  contentFields(message, name) {
    const { content } = message;
    if (isObject(content)) return [this.jsonField("Content", content, (value) => (message.content = value))];
    if (!Array.isArray(content)) return [this.field(name, content ?? "", (text) => (message.content = text), { isTitled: false })];
    return content.map((block, index) =>
      typeof block?.text === "string"
        ? this.field(`Block ${index + 1}`, block.text, (text) => (block.text = text))
        : this.jsonField(`Block ${index + 1}`, block, (value) => (content[index] = value)),
    );
  }

  callFields(message, index) {
    const calls = Array.isArray(message.tool_calls) ? message.tool_calls.filter(isObject) : [];
    return calls.map((call) => {
      const called = isObject(call.function) ? call.function : call;
      const remove = () => {
        message.tool_calls = message.tool_calls.filter((each) => each !== call);
        if (!message.tool_calls.length) delete message.tool_calls;
        return index;
      };
      return make(
        '<div class="call">',
        this.field("Calls", called.name ?? "", (text) => (called.name = text), { tag: "input" }),
        this.jsonField("Arguments", called.arguments, (value) => (called.arguments = value)),
        this.button("Remove the call", remove, { losesWork: true }),
      );
    });
  }

  card(message, index) {
    const { messages } = this.record;
    const name = `Message ${index + 1}`;
    const roles = [...new Set([...ROLES, message.role])].map((role) => new Option(role, role));
    const role = Object.assign(make("<select>", ...roles), { value: message.role, ariaLabel: `Role of message ${index + 1}` });
    role.onchange = () => {
      message.role = role.value;
      this.changed();
      this.draw();
      this.element.querySelectorAll(".card select")[index].focus();
    };
    const reasoning = REASONING.filter((key) => typeof message[key] === "string");
    const call = { type: "function", function: { name: TOOL.function.name, arguments: { city: "Oslo" } } };
    const asBlocks = () => (Array.isArray(message.content) ? message.content : [{ type: "text", text: message.content ?? "" }]);
    const offers = {
      "+ reasoning": message.role === "assistant" && !reasoning.length && (() => (message[REASONING[0]] = "")),
      "+ call": message.role === "assistant" && (() => (message.tool_calls = [message.tool_calls ?? [], call].flat())),
      "+ image": message.role === "user" && (() => (message.content = [...asBlocks(), { type: "image" }])),
    };
    const buttons = Object.entries(offers).filter(([, add]) => add).map(([text, add]) => this.button(text, () => (add(), index)));
    const remove = this.button("✕", () => void messages.splice(index, 1), { label: `Remove message ${index + 1}`, losesWork: true });
    return make(
      `<div class="card role-${ROLES.includes(message.role) ? message.role : "tool"}" data-testid="card">`,
      make("<header>", make("<b>", index + 1), role, make('<span class="grow">'), ...buttons, remove),
      ...reasoning.map((key) => this.field("Reasoning", message[key], (text) => (message[key] = text))),
      ...this.contentFields(message, name),
      ...this.callFields(message, index),
    );
  }

  draw() {
    const { record } = this;
    const adders = ROLES.map((role) => {
      const place = role === "system" ? 0 : record.messages.length;
      const add = () => (record.messages.splice(place, 0, { role, content: "" }), place);
      return this.button(`+ ${role === "tool" ? "tool result" : role}`, add);
    });
    if (record.tools === undefined) adders.push(this.button("+ tools", () => void (record.tools = [structuredClone(TOOL)])));
    const setTools = (value) => (value === "" ? delete record.tools : (record.tools = value));
    const tools = record.tools === undefined ? [] : [this.jsonField("Tools", record.tools, setTools)];
    const prompt = Object.assign(make('<input type="checkbox">'), { checked: Boolean(record.add_generation_prompt) });
    prompt.onchange = () => ((record.add_generation_prompt = prompt.checked), this.changed());
    this.variables = make('<div class="variables">');
    this.element.replaceChildren(
      ...record.messages.map((message, index) => this.card(message, index)),
      make('<div class="adding">', ...adders),
      ...tools,
      make('<label class="switch">', prompt, "Add the generation prompt"),
      this.variables,
    );
    this.drawVariables();
  }

  offerVariables(names) {
    if (`${names}` === `${this.variableNames}`) return;
    this.variableNames = names;
    if (this.record) this.drawVariables();
  }

  // An empty one is left unset. A value is JSON, such as false, or else a string.
  drawVariables() {
    const { record } = this;
    const given = isObject(record[VARIABLES]) ? record[VARIABLES] : {};
    const fields = [...new Set([...this.variableNames, ...Object.keys(given)])].map((name) => {
      const set = (text) => {
        if (text) given[name] = parsed(text.replace(/^(True|False)$/, (word) => word.toLowerCase()), text);
        else delete given[name];
        record[VARIABLES] = Object.keys(given).length ? given : undefined;
      };
      const value = Object.hasOwn(given, name) ? given[name] : "";
      const field = this.field(name, typeof value === "string" ? value : JSON.stringify(value), set, { tag: "input" });
      field.lastChild.placeholder = "not set";
      field.lastChild.setAttribute("list", "switch-values");
      return field;
    });
    this.variables.replaceChildren(...fields);
  }
}
