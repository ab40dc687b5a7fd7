import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import { ALARM_FAILED } from '../../src/language/packs.ts';
import { funcsOf, refusalOf, spokenForm, wordsOf } from '../../src/linx/funcs.ts';
import { plainMessage } from '../../src/mcp/wire/errors.ts';
import type { Answer, ToolCall } from '../providers/chat/answer.ts';
import { ModelFailure, PromptTooLong } from '../providers/chat/chat-model.ts';
import { CapReached, type Model } from '../providers/chat/models.ts';
import { Sentences, sentencesOf } from '../providers/chat/sentences.ts';
import { traitsOf } from '../services/builtins.ts';
import { ModelView } from './model-view.ts';
import { awaitApproval, describe, type Planned, plan, run } from './planned-call.ts';
import { userMessage } from './prompt.ts';
import { marked } from './tools/server-notes.ts';
import type { Turn } from './turn.ts';

const MAX_ROUNDS = 8;
const MAX_CALLS_PER_ROUND = 16;
const MAX_QUESTION = 1000;
/** How many characters of a tool's text are searched for its first sentences. */
const MAX_READ = 20_000;
/** How much of the streamed text is kept, to recognise a secret's name that is split over chunks. */
const RECENT_LENGTH = 24;
/** When the model's stream stalls this long, a sentence that looks complete is said. */
const PAUSE_MS = 400;

const INTERRUPTED = '(interrupted)';
const NOT_RUN = 'Not run: the turn ended first.';
const NOT_APPROVED = 'Not run: the user was asked, and has not said yes.';

/** A call, and the message that tells the model what came of it. */
interface Step {
  planned: Planned;
  message: JsonObject;
}

/** One exchange with a model: rounds of its words and its tool calls. An approval carries it into the next turn. */
export class ModelExchange {
  readonly #model: Model;
  readonly #messages: JsonObject[];
  readonly #view: ModelView;
  #turn: Turn;
  /** The call that a mapped phrase has made, which the model must not make again. */
  #made: Planned | undefined;
  #rounds = 0;
  /** The last result, for a model that calls a tool and then says nothing. */
  #last: JsonObject | undefined;
  #hasActed = false;
  /** The model spoke before its last try to set an alarm, and that try was refused. */
  #alarmFailed = false;

  constructor(turn: Turn, model: Model) {
    this.#turn = turn;
    this.#model = model;
    this.#messages = [userMessage(turn.context)];
    this.#view = new ModelView(model, turn.context, (characters) => this.#turn.context.memory.grow(2 * characters));
  }

  /**
   * Has the model answer after a call that a mapped phrase made. The result goes with the user's words, as some
   * servers refuse a tool call that their model did not write. If the model fails, the result's own words are said.
   */
  async runAfter(made: Planned, result: JsonObject): Promise<JsonObject> {
    const turn = this.#turn;
    const delivery = await turn.deliver(result, made.upstream);
    const warning = turn.alarmWarning(result, delivery);
    if (warning) {
      turn.say(warning);
      return turn.finish(true);
    }
    [this.#made, this.#last, this.#hasActed] = [made, result, true];
    const told = marked(made.upstream.spec.name, this.#view.tell(result, made.upstream, delivery));
    (this.#messages[0] as JsonObject).content +=
      `\n\nThe tool ${made.name} has already run for this. Answer by its result:\n${told}`;
    return this.run();
  }

  /** Throws a `ModelFailure` only if nothing was said or done, so that the rules can still take the turn. */
  async run(approved: Step[] = []): Promise<JsonObject> {
    const turn = this.#turn;
    const history = turn.context.conversation.history;
    let closing: string | undefined;
    let isError = false;
    try {
      closing = await this.#runSteps(approved);
      isError = closing !== undefined;
      while (closing === undefined) {
        const calls = await this.#round(history);
        if (calls.length === 0) break;
        const [ready, waiting] = await this.#plan(calls);
        closing = await this.#runSteps(ready);
        if (this.#rounds >= MAX_ROUNDS) closing ??= turn.sentences.tooLong;
        isError = closing !== undefined;
        if (waiting.length > 0) closing ??= this.#askAbout(waiting);
      }
      if (closing === undefined && turn.said === '') closing = this.#fallbackReply();
    } catch (error) {
      if (error instanceof ModelFailure) turn.modelFailure = error;
      if (!(error instanceof ModelFailure) || !(this.#hasActed || turn.said)) throw error;
      // An apology for a tool that worked would have the user ask for it again.
      isError = !this.#last || refusalOf(this.#last) !== undefined;
      closing = isError ? apologyFor(error, turn) : this.#fallbackReply();
    } finally {
      this.#remember(closing);
    }
    if (closing) turn.say(closing);
    if (this.#alarmFailed && !isError) turn.say(ALARM_FAILED[turn.context.grammar.language]);
    return turn.finish(isError);
  }

  async #round(history: JsonObject[]): Promise<ToolCall[]> {
    const turn = this.#turn;
    const { call, memory, conversation } = turn.context;
    this.#rounds++;
    const { system, tools } = await this.#view.prompt(turn.context, this.#messages);
    const sentences = new Sentences();
    const sayAll = (whole: string[]): void => {
      for (const sentence of whole) turn.say(sentence);
    };
    const { secrets } = conversation;
    // Once the text may hold a secret, it is held back until the round's calls show which values to hide.
    // They are hidden before the text is stripped of markup and split into sentences.
    let held = secrets.mayBeIn(turn.context.text) ? '' : undefined;
    let recent = '';
    const pause = setTimeout(() => held === undefined && sayAll(sentences.pause()), PAUSE_MS);
    const onText = (text: string): void => {
      pause.refresh();
      recent = recent.slice(-RECENT_LENGTH) + text;
      if (held !== undefined || secrets.mayBeIn(recent)) held = (held ?? '') + text;
      else sayAll(sentences.add(text));
    };
    const request = { tools, signal: call.signal, onText, onSize: (length: number) => memory.grow(2 * length) };
    const ask = (): Promise<Answer> =>
      this.#model.ask({ ...request, messages: [system, ...history, ...this.#messages] });
    const answer = await ask()
      .catch((error) => {
        // The rest of this exchange goes without the earlier turns too.
        if (!(error instanceof PromptTooLong) || history.splice(0).length === 0) throw error;
        return ask();
      })
      .finally(() => clearTimeout(pause));
    const { calls, message } = answer.finish();
    for (const { args } of calls) secrets.note(args ?? {}, false);
    if (held) sayAll(sentences.add(secrets.hide(held, turn.sentences.hidden)));
    sayAll(sentences.finish());
    if (!answer.isEmpty) this.#messages.push(message);
    return calls;
  }

  /** Plans a round's calls. Each gets its tool message at once, so the history is valid wherever the turn ends. */
  async #plan(calls: ToolCall[]): Promise<[ready: Step[], waiting: Step[]]> {
    const { agent, call } = this.#turn.context;
    const entries = calls.map((toolCall) => ({
      ...toolCall,
      message: { role: 'tool', tool_call_id: toolCall.id, content: NOT_RUN },
    }));
    this.#messages.push(...entries.map(({ message }) => message));
    const [ready, waiting]: [Step[], Step[]] = [[], []];
    for (const [index, { name, args, message }] of entries.entries()) {
      try {
        if (index >= MAX_CALLS_PER_ROUND) throw new Error(`make at most ${MAX_CALLS_PER_ROUND} calls at once`);
        if (!args) throw new Error('the arguments were not a valid JSON object. Try again');
        const lookedUp = await this.#view.lookUp(name, args);
        if (lookedUp !== undefined) {
          message.content = lookedUp;
          continue;
        }
        const planned = await plan({ ...(await agent.toolNamed(name, call)), args }, this.#turn);
        if (this.#made && isSameCall(this.#made, planned)) throw new Error('it has already run in this turn');
        const waits = planned.asksFirst;
        if (waits && describe(planned, this.#turn).length > MAX_QUESTION)
          throw new Error('it is too long to read out for approval');
        if (waits) message.content = NOT_APPROVED;
        (waits ? waiting : ready).push({ planned, message });
      } catch (error) {
        message.content = `Error: not run, as ${plainMessage(error)}`;
      }
    }
    return [ready, waiting];
  }

  /**
   * Runs calls in the model's order. If an alarm is not confirmed, it stops and gives a warning. That must end the
   * turn, or the model could still say "it is set".
   */
  async #runSteps(steps: Step[]): Promise<string | undefined> {
    const turn = this.#turn;
    for (const { planned, message } of steps) {
      turn.context.call.signal.throwIfAborted();
      this.#hasActed = true;
      try {
        this.#last = await run(planned, turn);
      } catch (error) {
        this.#last = { isError: true };
        message.content = `Error: ${plainMessage(error)}`;
        continue;
      }
      if (traitsOf(planned.upstream.spec.builtin, planned.name).setsAlarm)
        this.#alarmFailed = refusalOf(this.#last) !== undefined && turn.said !== '';
      const delivery = await turn.deliver(this.#last, planned.upstream);
      message.content = this.#view.tell(this.#last, planned.upstream, delivery);
      const warning = turn.alarmWarning(this.#last, delivery);
      if (warning) return warning;
    }
    return undefined;
  }

  /** Gives the approval question. A yes resumes the exchange without the question, as vendors' own fields need. */
  #askAbout(waiting: Step[]): string {
    const { context, sentences } = this.#turn;
    context.call.signal.throwIfAborted();
    const calls = waiting.map(({ planned }) => planned);
    awaitApproval(calls, this.#turn, (next) => {
      next.useLanguage(context.grammar);
      context.conversation.forget(this.#messages);
      this.#messages.pop();
      this.#turn = next;
      return this.run(waiting);
    });
    return sentences.confirm(calls.map((planned) => describe(planned, this.#turn)).join('; '));
  }

  /** What to say when the model has said nothing: the start of the last tool's text. */
  #fallbackReply(): string {
    const { sentences } = this.#turn;
    if (!this.#last) throw this.#model.failure('its answer has nothing that can be said, and no tool call');
    if (refusalOf(this.#last)) return sentences.toolFailed;
    const words = this.#turn.context.conversation.secrets.hide(wordsOf(this.#last, spokenForm), sentences.hidden);
    return (
      sentencesOf(shorten(words, MAX_READ)).slice(0, 3).join(' ') ||
      (funcsOf(this.#last).length > 0 ? '' : sentences.done)
    );
  }

  /** Adds the exchange to the history. It must end with an assistant message, which strict chat templates need. */
  #remember(closing: string | undefined): void {
    const turn = this.#turn;
    if (this.#messages.length === 1 && !turn.said) return;
    turn.by = 'model';
    turn.context.conversation.last = {};
    if (this.#messages.at(-1)?.role !== 'assistant') {
      this.#messages.push({
        role: 'assistant',
        content: closing || turn.said || (closing === '' ? turn.sentences.done : INTERRUPTED),
      });
    }
    turn.context.conversation.remember(this.#messages);
  }
}

function isSameCall(a: Planned, b: Planned): boolean {
  return a.upstream === b.upstream && a.name === b.name && isDeepStrictEqual(a.args, b.args);
}

export function apologyFor(error: ModelFailure, { sentences }: Turn): string {
  return error instanceof CapReached ? sentences.capReached : sentences.modelFailed;
}
