// The Telegram Bot API, as strict as the real one about what Easel uses of it.

import { sendJson, startMock } from "./mock-server.js";
import { eventually } from "./waiting.js";

/** The user of the bot's private chat. Like real ids, these need more than 32 bits. */
export const OWNER = 5_000_000_123;
export const STRANGER = 5_000_000_999;
export const GROUP = -1_001_234_567_890;

const BOT = { id: 7_000_000_001, is_bot: true, first_name: "Mock", username: "mock_bot" };
const TEXT_CHARS_MAX = 4096;
const ANSWER_CHARS_MAX = 200;
const CALLBACK_BYTES_MAX = 64;
const UPDATES_MAX = 100;
const POLL_SECONDS_MAX = 50;
const PRESS_LIFE_MS = 150_000;

class ApiError extends Error {
  constructor(code, description, parameters) {
    super(description);
    this.reply = { ok: false, error_code: code, description, parameters };
  }
}

const badRequest = (reason) => new ApiError(400, `Bad Request: ${reason}`);
export const conflict = () => new ApiError(409, "Conflict: terminated by other getUpdates request");
export const blocked = () => new ApiError(403, "Forbidden: bot was blocked by the user");
export const tooMany = (seconds) =>
  new ApiError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });

export const gatewayError = (code) => new ApiError(code, "Bad Gateway");
const upgraded = (id) =>
  new ApiError(400, "Bad Request: group chat was upgraded to a supergroup chat", {
    migrate_to_chat_id: id,
  });

const user = (id) => ({ id, is_bot: false, first_name: `User ${id}` });
const chat = (id) => ({ id, type: id < 0 ? "supergroup" : "private" });
const parsed = (value) => (typeof value === "string" ? JSON.parse(value) : value);

export const buttonsOf = (message) => message.reply_markup?.inline_keyboard.flat() ?? [];

function paramsOf({ headers, query, text }) {
  if (headers["content-type"]?.includes("json")) return JSON.parse(text || "{}");
  return Object.fromEntries([...query, ...new URLSearchParams(text)]);
}

function checkedText({ text = "", parse_mode }) {
  // The real server takes some markup. Easel sends other people's text, so it may ask for none.
  if (parse_mode) throw badRequest("can't parse entities");
  if (/[\p{Surrogate}\uFFFD]/u.test(text)) throw badRequest("strings must be encoded in UTF-8");
  if (text.trim() === "") throw badRequest("message text is empty");
  if ([...text].length > TEXT_CHARS_MAX) throw badRequest("message is too long");
  return text.trim();
}

function checkedMarkup(params) {
  const message = { reply_markup: parsed(params.reply_markup) };
  for (const { callback_data = "" } of buttonsOf(message)) {
    const bytes = Buffer.byteLength(callback_data);
    if (bytes < 1 || bytes > CALLBACK_BYTES_MAX) throw badRequest("BUTTON_DATA_INVALID");
  }
  return buttonsOf(message).length > 0 ? message.reply_markup : undefined;
}

/** `toml` is the server's `[telegram]` table. The bot can write only to `chatId`. */
export async function startTelegram(chatId = OWNER) {
  const telegram = new Telegram(chatId);
  const { url } = await startMock((request, response) => telegram.serve(request, response));
  telegram.toml = `[telegram]\ntoken = "${telegram.token}"\nchat_id = ${chatId}\napi_url = "${url}"\n`;
  return telegram;
}

class Telegram {
  token = `${BOT.id}:mock-token-that-no-log-may-hold`;
  toml;
  /** The bot's messages as they now stand. */
  messages = [];
  /** Each request as `{method, params, at, error?}`. */
  calls = [];
  /** How often a poll cut off another. */
  collisions = 0;
  webhookUrl = "";
  /** Awaited with each new message, before `sendMessage` is answered. */
  beforeSent = () => {};

  #chatId;
  #formerChatId;
  #lastId = 900_000;
  #updates = [];
  #allowedUpdates = [];
  #poll;
  #unansweredPresses = new Set();
  #failures = [];

  constructor(chatId) {
    this.#chatId = chatId;
  }

  callsOf(method) {
    return this.calls.filter((call) => call.method === method);
  }

  /** Turns the group into a supergroup, which has another id. */
  upgrade(chatId) {
    [this.#formerChatId, this.#chatId] = [this.#chatId, chatId];
  }

  /** Answers the next calls of `method` with these errors. */
  failNext(method, ...errors) {
    this.#failures.push(...errors.map((error) => ({ method, error })));
    if (method === "getUpdates") this.#poll?.resolve();
  }

  /** Waits for the message that has buttons and holds `text`. */
  card(text) {
    const isIt = (message) => message.text.includes(text) && buttonsOf(message).length > 0;
    return eventually(() => structuredClone(this.messages.find(isIt)) ?? false);
  }

  /** Waits until a card has lost its buttons, and returns it as it then stands. */
  settled({ message_id }) {
    const message = this.#messageOf({ message_id });
    return eventually(() => buttonsOf(message).length === 0 && message);
  }

  /** Presses a button. `changes` replaces fields of the callback query. Returns the update. */
  press(card, label, { from = OWNER, ...changes } = {}) {
    const id = String(++this.#lastId);
    const data = buttonsOf(card).find(({ text }) => text.includes(label)).callback_data;
    const query = { id, from: user(from), message: card, chat_instance: "1", data, ...changes };
    this.#unansweredPresses.add(id);
    return this.#add("callback_query", query, Date.now() + PRESS_LIFE_MS);
  }

  /** Writes to the bot, in reply to the message `to` if that is given. Returns the update. */
  say(text, { to, from = OWNER } = {}) {
    return this.#add("message", { ...this.#newMessage(user(from)), text, reply_to_message: to });
  }

  /** Waits until the bot has confirmed an update, and has stopped a pressed button's spinner. */
  handled({ update_id, callback_query }) {
    return eventually(
      () =>
        !this.#updates.some(({ update }) => update.update_id === update_id) &&
        !this.#unansweredPresses.has(callback_query?.id),
    );
  }

  async serve(request, response) {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)$/.exec(decodeURIComponent(request.path)) ?? [];
    const call = { method, params: paramsOf(request), at: performance.now() };
    this.calls.push(call);
    try {
      if (token !== this.token) throw new ApiError(401, "Unauthorized");
      this.#throwPlannedFailure(method);
      sendJson(response, { ok: true, result: await this.#perform(call, response) });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      Object.assign(call, { error: error.reply, at: performance.now() });
      if (error.reply.parameters?.retry_after) {
        response.setHeader("retry-after", error.reply.parameters.retry_after);
      }
      sendJson(response, error.reply, error.reply.error_code);
    }
  }

  #perform({ method, params }, response) {
    switch (method) {
      case "getMe":
        return BOT;
      case "getChat":
        return Number(params.chat_id) === this.#formerChatId
          ? chat(this.#formerChatId)
          : this.#chatOf(params);
      case "sendChatAction":
        return Boolean(this.#chatOf(params));
      case "getWebhookInfo":
        return { url: this.webhookUrl, pending_update_count: this.#updates.length };
      case "deleteWebhook":
        this.webhookUrl = "";
        return true;
      case "getUpdates":
        return this.#getUpdates(params, response);
      case "sendMessage":
        return this.#send(params);
      case "editMessageText":
        return this.#edit(params, checkedText(params));
      case "editMessageReplyMarkup":
        return this.#edit(params, this.#messageOf(params).text);
      case "answerCallbackQuery":
        return this.#answerPress(params);
      default:
        throw new ApiError(404, "Not Found");
    }
  }

  #throwPlannedFailure(method) {
    const index = this.#failures.findIndex((failure) => failure.method === method);
    if (index >= 0) throw this.#failures.splice(index, 1)[0].error;
  }

  #chatOf({ chat_id }) {
    if (Number(chat_id) === this.#formerChatId) throw upgraded(this.#chatId);
    if (Number(chat_id) !== this.#chatId) throw badRequest("chat not found");
    return chat(this.#chatId);
  }

  #messageOf({ message_id }) {
    const message = this.messages.find((each) => each.message_id === Number(message_id));
    if (!message) throw badRequest("message to edit not found");
    return message;
  }

  #newMessage(from) {
    const date = Math.floor(Date.now() / 1000);
    return { message_id: ++this.#lastId, from, chat: chat(this.#chatId), date };
  }

  async #send(params) {
    this.#chatOf(params);
    const content = { text: checkedText(params), reply_markup: checkedMarkup(params) };
    const message = { ...this.#newMessage(BOT), ...content };
    this.messages.push(message);
    const asSent = structuredClone(message);
    await this.beforeSent(asSent);
    return asSent;
  }

  #edit(params, text) {
    this.#chatOf(params);
    const message = this.#messageOf(params);
    const edited = { ...message, text, reply_markup: checkedMarkup(params) };
    if (JSON.stringify(edited) === JSON.stringify(message)) {
      throw badRequest("message is not modified");
    }
    return Object.assign(message, edited);
  }

  #answerPress({ callback_query_id, text = "" }) {
    if ([...text].length > ANSWER_CHARS_MAX) throw badRequest("MESSAGE_TOO_LONG");
    if (!this.#unansweredPresses.delete(callback_query_id)) throw badRequest("query is too old");
    return true;
  }

  #add(type, content, expiresAt = Infinity) {
    const update = { update_id: ++this.#lastId, [type]: content };
    if (this.#allowedUpdates.length > 0 && !this.#allowedUpdates.includes(type)) {
      throw new Error(`The bot's allowed_updates leaves out ${type}.`);
    }
    this.#updates.push({ update, expiresAt });
    this.#poll?.resolve();
    return update;
  }

  async #getUpdates({ offset = 0, limit = UPDATES_MAX, timeout = 0, allowed_updates }, response) {
    if (this.webhookUrl) {
      throw new ApiError(409, "Conflict: can't use getUpdates method while webhook is active");
    }
    if (this.#poll) {
      this.collisions += 1;
      this.#poll.reject(conflict());
    }
    this.#allowedUpdates = parsed(allowed_updates) ?? this.#allowedUpdates;
    this.#updates = this.#updates.filter(
      ({ update, expiresAt }) => update.update_id >= Number(offset) && expiresAt > Date.now(),
    );
    if (this.#updates.length === 0) {
      await this.#waitForNews(Math.min(timeout, POLL_SECONDS_MAX), response);
      this.#throwPlannedFailure("getUpdates");
    }
    return this.#updates.slice(0, Math.min(limit, UPDATES_MAX)).map(({ update }) => update);
  }

  async #waitForNews(seconds, response) {
    const poll = {};
    const news = new Promise((resolve, reject) => Object.assign(poll, { resolve, reject }));
    const timer = setTimeout(poll.resolve, seconds * 1000).unref();
    response.on("close", poll.resolve);
    this.#poll = poll;
    try {
      await news;
    } finally {
      clearTimeout(timer);
      if (this.#poll === poll) this.#poll = undefined;
    }
  }
}
