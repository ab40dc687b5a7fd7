import { randomBytes } from 'node:crypto';
import type { Generated, Kysely } from 'kysely';
import type { Language } from '../../src/language/languages.ts';
import { now } from '../base/clock.ts';

interface Stamped {
  id: string;
  created_at: string;
  updated_at: string;
}

/**
 * The tables as the last migration leaves them. A `*_key` column holds a folded name, for uniqueness. A `sealed_*`
 * column holds JSON that the vault encrypted.
 */
export interface Tables {
  schema_version: { id: number; version: number };
  /** What the platform keeps about itself. */
  facts: { name: 'certificate' | 'clock' | 'key_check'; value: string };
  accounts: Stamped & {
    name: string;
    name_key: string;
    admin: number;
    disabled: number;
    password_hash: string | null;
    daily_tokens: number | null;
    /** Null until the account changes its routines. Until then it has the shipped ones, which are not stored. */
    own_routines: number | null;
  };
  /** The APIs that an admin set in the console. */
  apis: { job: string; sealed_config: string };
  agents: Stamped & {
    account_id: string;
    name: string;
    role_prompt: string;
    confirm: number;
    transcripts: number;
    home: string;
    /** A voice is empty when the agent uses the platform's default. */
    voice_en: string;
    voice_zh: string;
    sealed_llm: string | null;
  };
  devices: Stamped & { account_id: string; agent_id: string; device_id: string; device_key: string; name: string };
  /** What the platform keeps for a device that is a Xiaozhi board. */
  boards: {
    device_ref: string;
    /** Of its MAC and its `Client-Id`. Null if that id proves nothing. */
    client_hash: string | null;
    /** These three are as of its last start. */
    language: Language;
    base_url: string;
    is_encrypted: number;
    /** Its role, alarms and choices, as JSON. */
    state: string;
  };
  /** The roles that instances gave to devices. `held`: the device last reported it. `ended`: it must give it up. */
  role_sources: {
    id: Generated<number>;
    device_ref: string;
    prompt_hash: string;
    instance_id: string;
    held: number;
    ended: number;
  };
  tokens: Stamped & {
    hash: string;
    kind: 'key' | 'agent' | 'device' | 'board' | 'proxy' | 'session' | 'link';
    name: string | null;
    account_id: string;
    agent_id: string | null;
    /** `devices.id`, not the id in the header. */
    device_ref: string | null;
    expires_at: string | null;
    /** Only a proxy's and a board's token can be given again. */
    sealed_token: string | null;
  };
  /** What a user has allowed an OAuth client. It has a code until the client exchanges that, and then a token. */
  oauth_grants: Stamped & {
    account_id: string;
    agent_id: string;
    token_id: string | null;
    client_id: string;
    client_name: string;
    /** Where the client had its code sent. */
    client_host: string;
    /** Of the code or the refresh token, which ends at `expires_at`, and of the one before it. */
    secret_hash: string;
    previous_hash: string | null;
    expires_at: string;
    /** JSON of what the code's exchange must match. Null once that has been tried. */
    code_request: string | null;
  };
  memories: Stamped & { account_id: string; sealed_text: string };
  servers: Stamped & {
    builtin: string | null;
    /** The publisher's account. Null for the services that come with Linxbox. */
    account_id: string | null;
    is_private: number;
    status: 'published' | 'unpublished';
    name: string;
    /** Where the name must be unique: the owner's id, or empty for the public store. */
    name_scope: string;
    name_key: string;
    description: string;
    content: string;
    logo_url: string;
    document_url: string;
    /** A JSON list of texts. */
    tags: string;
    /** The folded tags, each between newlines. */
    tag_keys: string;
    search_text: string;
    sealed_template: string | null;
    /** When its publisher last changed its URL, params or headers. */
    moved_at: string | null;
  };
  instances: Stamped & {
    account_id: string;
    server_id: string;
    name: string;
    name_key: string;
    name_prefix: string;
    description: string;
    sealed_config: string | null;
    sealed_tool_config: string | null;
    /** The memory that the tool config takes, in bytes. Null if it was stored before that was counted. */
    tool_config_size: number | null;
    /** JSON of the `ToolPins`. */
    tool_pins: string | null;
    /** JSON, or null for the default. */
    allowed_funcs: string | null;
    /** Its owner's OAuth sign-in at the server. */
    sealed_sign_in: string | null;
  };
  bindings: { agent_id: string; instance_id: string; position: number };
  /** The names that a merged server has given out. `scope` is an agent's id, or for its pipes an account's. */
  names: { scope: string; list: string; name: string; member: string; original: string };
  activity: {
    id: Generated<number>;
    account_id: string;
    time: string;
    agent_id: string;
    device_id: string;
    session_id: string;
    mcp_id: string;
    mcp_name: string;
    method: string;
    name: string;
    duration_ms: number;
    outcome: 'ok' | 'error' | 'refused' | 'failed' | 'cancelled';
    detail: string;
  };
  transcripts: {
    id: Generated<number>;
    account_id: string;
    time: string;
    agent_id: string;
    device_id: string;
    session_id: string;
    text: string;
    reply: string;
    answered_by: 'rules' | 'model';
    understood: number;
  };
  usage: { account_id: string; day: string; requests: number; input_tokens: number; output_tokens: number };
  lists: Stamped & { account_id: string; name: string; name_key: string };
  todos: Stamped & {
    account_id: string;
    list_id: string;
    name: string;
    name_key: string;
    done: number;
    position: number;
  };
  /** `definition` is JSON. `last_run` is the speaker's date and time for which a timed one last ran. */
  routines: Stamped & {
    account_id: string;
    definition: string;
    position: number;
    is_timed: number;
    last_run: string | null;
  };
  /** `podcast`: it has an episode. `is_news`: at most half of its items are episodes. That is null until it is read. */
  feeds: Stamped & {
    account_id: string;
    name: string;
    name_key: string;
    sealed_address: string;
    podcast: number;
    is_news: number | null;
  };
  /** How far an account has heard an episode or a chapter. `series` and `item` are the two halves of its bookmark. */
  places: {
    account_id: string;
    series: string;
    item: string;
    seconds: number;
    finished: number;
    speed: number;
    updated_at: string;
  };
  groups: Stamped & { account_id: string; name: string; name_key: string };
  group_members: { group_id: string; device_ref: string; position: number };
  tracks: {
    root: string;
    id: string;
    path: string;
    fingerprint: string;
    title: string;
    artist: string;
    album: string;
    genre: string;
    position: number;
    search_keys: string;
    /** JSON of the rest of the track, and of its cue sheet's tracks. */
    details: string;
  };
  playlists: Stamped & { account_id: string; name: string; name_key: string };
  playlist_entries: { playlist_id: string; track_id: string; title: string; artist: string; position: number };
  radios: Stamped & { account_id: string; name: string; name_key: string; url: string };
}

export type Db = Kysely<Tables>;

/** A name's key for uniqueness: the name without the differences that a person would overlook. */
export function keyOf(name: string): string {
  return name.trim().normalize('NFKC').toLowerCase();
}

/** The id and times of a new row. */
export function stamp(): Stamped {
  const time = now();
  return { id: randomBytes(12).toString('hex'), created_at: time, updated_at: time };
}
