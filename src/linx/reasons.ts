/**
 * Why a request to another server failed, by the words in which we tell that. Those words pass through libraries and
 * logs as plain text, so this is the one place that reads them.
 */
const FAULTS = {
  needs_sign_in: /needs a sign-in|sign-in has expired|needs more permissions/,
  private_address: /private address/,
  connection_refused: /ECONNREFUSED|Connection refused/,
  unknown_host: /ENOTFOUND|EAI_AGAIN|Failed to resolve hostname/,
  not_tls: /does not speak TLS|wrong version number/,
  bad_certificate: /certificate/,
  prompt_too_long: /context (length|size|window)|larger context/,
  unknown_model: /\bmodel\b.{0,100}\b(not found|not exist)/i,
  key_refused: /refused the token|refused access|(^|HTTP (error )?)40[13]\b/,
  wrong_path: /(^|HTTP (error )?)(404|405|410)\b/,
  rate_limited: /(^|HTTP (error )?)(402|429)\b/,
  server_fault: /(^|HTTP (error )?)5\d\d\b/,
  request_refused: /(^|HTTP (error )?)4\d\d\b/,
  not_audio: /gives no audio/,
  wrong_protocol: /no event stream|text\/html|is not audio|has no text/,
  timed_out: /ETIMEDOUT|E(HOST|NET)UNREACH|[Tt]imeout|timed out|in time|was silent|did not answer|no answer/,
  connection_lost: /ECONNRESET|socket hang up|closed the connection|other side closed|stream (dropped|ended)/,
  said_nothing: /said nothing|nothing that can be said/,
};

export type FaultReason = keyof typeof FAULTS;

/** A status tells less than these do. */
const CLOSER = ['prompt_too_long', 'unknown_model'] as const;

/** A URL, or the quoted name that leads a message, is the user's text. */
const NAMED = /^"[^"]*"|\bhttps?:\/\/\S+/g;

/** A server's own words follow ours, so the earliest match counts. */
export function faultReason(text: string): FaultReason | undefined {
  const message = text.replace(NAMED, '');
  const found = Object.entries(FAULTS).map(([reason, words]) => ({ reason, at: message.search(words) }));
  const [first] = found.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  const closer =
    /request_refused|wrong_path/.test(first?.reason ?? '') && CLOSER.find((one) => FAULTS[one].test(message));
  return closer || (first?.reason as FaultReason | undefined);
}
