const PLAY_FIXES: Record<string, string> = {
  not_audio: 'It gives no audio that can be played. Check that its URL is right.',
  connection_refused: 'Its server refused the connection.',
  unknown_host: 'No machine has the name in its URL.',
  wrong_path: 'Its server has no such file.',
  key_refused: 'Its server does not let the speaker have it.',
  timed_out: 'No sound came in time. Check the network.',
};
const UPSTREAM = 'The server did not answer properly. Check its URL and keys, and that it is running.';

interface Particulars {
  limit: number;
  names: string[];
}

/** What went wrong and what to do, by an error's `reason`, or else by the longest start of that. */
export const errors = {
  unreachable: 'The platform does not answer. Check that it is running, and your network.',
  unauthorized: 'You were signed out. Sign in again.',
  wrong_password: 'The name or the password is wrong. Try again.',
  account_disabled: 'This account is disabled. Ask an admin to enable it.',
  dead_link: 'This link has expired or was used. For a new one, restart the platform, or type "console" at its prompt.',
  too_many: 'That was too often. Wait a minute, then try again.',
  no_such_code: 'No speaker shows that code. Check the digits: a code changes every ten minutes.',
  no_such_track: 'Those tracks are not in the library now. Scan the folder again.',
  no_such: 'It is no longer there. Go back to the list, and choose again.',
  existing_device: 'Another speaker has the same id. Unpair that one, or give this one its own --device-id.',
  existing: 'That name is taken. Choose another.',
  cannot_delete_in_use_agent: 'It still has speakers. Move or unpair them first.',
  cannot_delete_in_use_mcp_server: 'It still has subscriptions. If one is yours, unsubscribe first.',
  cannot_delete_in_use: 'An agent still uses it. Untick the agents first.',
  device_offline: 'The speaker is offline. Check its power and network.',
  board_asleep: 'The board is asleep. Wake it with its wake word or its button, and try again.',
  no_such_device: 'That speaker is no longer paired. Choose another.',
  database_unavailable: 'The platform cannot reach its database. Try again in a moment.',
  outcome_unknown: 'The speaker did not confirm. See whether it acted before you try again.',
  func_skipped: 'The speaker could not do that.',
  half_a_model: 'Fill in both the API URL and the model, or neither.',
  no_json_object: 'The further fields must be one JSON object, such as {"temperature": 0.3}.',
  short_code: 'A code has six digits. Check what the speaker says.',
  wrong_current: 'The current password is wrong. Try again.',
  invalid_client: "The client's request cannot be accepted. Start again from the client.",
  sign_in_failed: 'The server did not let you sign in:',
  dead_sign_in: "This sign-in has expired or was used. Start it again on the service's page.",
  client_id_needed: 'This server needs an OAuth app of your own. Fill in its client ID.',
  request_body_too_large: 'That is too large. Make it shorter.',
  cannot_save: "The platform's disk is full. Free some space there, and try again.",
  stopping: 'The platform is restarting. Try again in a moment.',
  list_is_full: 'The list is full. Remove something first.',
  fetch_tools_failed: UPSTREAM,
  tool_call_failed: UPSTREAM,
  request_failed: UPSTREAM,
  fetch_feed_failed: 'The feed could not be read. Check that the URL gives RSS or Atom.',
  radio_directory_failed: 'The directory of stations did not answer. Try again later.',
  engine_missing: 'A program for playing in step is missing. Install it, and try again:',
  group_failed: 'The group could not play that:',
  no_members: 'Tick at least one speaker.',
  model_failed: 'The model did not answer. Check its URL, name and key.',
  no_recogniser: 'The platform cannot understand speech yet. Type instead, or set up recognition in Settings.',
  recognition_failed: 'Recognition failed. Test it in Settings.',
  synthesis_failed: 'The reply could not be spoken. Test the voice in Settings, or install espeak-ng on the platform.',
  no_microphone: 'The microphone cannot be used. Allow it for this page, which must be on https or localhost.',
  forbidden: 'That is not allowed. Ask an admin.',
  unknown: "Something went wrong. Try again, and if it goes on, see the platform's log.",

  // Another server has failed.
  needs_sign_in: "It needs a sign-in. Press Sign in on the service's page.",
  key_refused: 'The server refused the key. Check that it is complete, current, and meant for this service.',
  wrong_path: 'The server is there, but has nothing by this path. Check the end of the URL.',
  connection_refused: 'The connection was refused. Check the port, and that the server is running.',
  unknown_host: "No machine has that name. Check its spelling, and the platform's network.",
  private_address:
    "That is a private address, which only an admin's own settings may reach. Ask an admin, or connect the server as a local server.",
  not_tls: 'That server does not encrypt. Begin the URL with http://.',
  bad_certificate:
    "The platform does not trust that server's certificate. Check the name in the URL, the certificate, and the platform's clock.",
  wrong_protocol:
    "Something else answers there, such as a web page. Use the URL that the service's documentation gives.",
  timed_out: 'It did not answer in time. Check the URL, and that the server is running and not overloaded.',
  connection_lost: "The server hung up. Try again, and if it goes on, see that server's log.",
  rate_limited: 'The server says that its quota or credit is used up. Wait, or check your account there.',
  server_fault: "The server has a fault of its own. Try again later, or see that server's log.",
  request_refused:
    'The server refused the request. Check the URL, and for a model, its name and further fields, and that it supports tools.',
  prompt_too_long: "The request does not fit the model's context. Give its server a larger one, and set the same here.",
  said_nothing: 'The model gave an empty answer. Try again, or choose another model.',
  cap_reached: "Today's tokens are used up. An admin can raise your cap.",
  not_audio: 'That URL gives no audio. Check that it is the stream itself, and not its web page.',

  // A field is wrong.
  required: 'Fill this in.',
  too_short: ({ limit }: Particulars): string => `Use at least ${limit} characters.`,
  too_long: ({ limit }: Particulars): string => `Use at most ${limit} characters.`,
  too_small: ({ limit }: Particulars): string => `Give ${limit} or more.`,
  too_large: ({ limit }: Particulars): string => `Give ${limit} or less.`,
  too_many_items: ({ limit }: Particulars): string => `There is room for ${limit}. Remove some.`,
  invalid: 'That cannot be used. Check how it is written.',
  invalid_url: 'Give a whole URL, such as https://example.com/path.',
  invalid_header:
    "A header needs a name with no spaces, and a value in plain Latin letters. Host and the like are the platform's to set.",
  invalid_json: 'Write it as JSON, such as {"city": "Paris"}.',
  invalid_time_zone: 'Choose one from the list, such as Europe/London.',
  invalid_wake_phrases: 'Use English words of 2 to 8 syllables, or 3 to 8 Chinese characters.',
  key_in_url: 'The URL holds a key that was shared, and everyone could now read it. Take it out.',
  empty_routine: 'Give at least one request, or a reply.',
  not_opml: 'That is no OPML file, or it lists too many feeds. Export it again from your other app.',
  no_such_town: 'No town has that name. Check its spelling, or try a larger one nearby.',
  existing_phrase: ({ names: [phrase, tool] }: Particulars): string =>
    `"${phrase}" already runs ${tool}. Remove it there, or choose other words.`,
  conflict: ({ names }: Particulars): string =>
    `This was changed elsewhere meanwhile${names.length > 0 ? `, to "${names.join(', ')}"` : ''}. Save again to overwrite that, or discard your changes.`,
  nothing_to_test: "Fill in its API URL and model first. The platform's model is tested under Settings.",

  // Others.
  account_changed: 'Somebody else has signed in in this browser, so nothing was done.',
  last_admin: 'This is the last admin. Make another user an admin first.',
  admins_only: 'Only an admin can do that.',
  tool_off: 'The tool is turned off. Tick "Agents may use it", and save.',
  cannot_delete_in_use_account: "Others use this user's servers. Have them unsubscribe, or disable the user instead.",
  would_redirect_subscriptions:
    "That would send others' keys to an address that they have not agreed to. Publish a new server instead.",
  set_by_flags: "It is set by the platform's flags. Change it there.",
  https_required: 'Passwords are taken only over an encrypted link. Open the address that begins with https://.',
  tls_unreachable:
    "The code is right, but the speaker cannot reach the platform's encrypted port. Open that port to it.",
  claim_ended: 'The speaker answered too late. Type the code again.',
  memory_budget_spent: 'Too much is under way for this account. Try again in a moment.',
  music_folder: 'Some of the music folder cannot be read. Check it and its mount, then scan again.',
  stale_page: 'This part of the page could not be fetched. Reload the page.',
  cannot_play: ({ names: [title, reason = ''] }: Particulars): string =>
    `${title} could not be played. ${PLAY_FIXES[reason] ?? "Check its URL, and the speaker's sound."}`,
  call_ok: 'A part of its result was dropped.',
  call_error: 'The tool reported an error.',
  call_failed: 'The server gave no answer.',
  call_refused: 'The tool config refused it: the tool is off, or an argument is missing.',
  call_cancelled: 'Its caller gave up.',
  unknown_model: 'The server has no model of that name. Check its spelling, and that the model is installed.',
  existing_command: ({ names: [phrase] }: Particulars): string =>
    `"${phrase}" is needed to control the music and alarms. Choose other words.`,
};
