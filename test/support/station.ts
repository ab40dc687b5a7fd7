import { toneWav } from './audio.ts';
import { serve } from './http.ts';

const [BYTES_A_SECOND, META_EVERY] = [32_000, 8000];

/** An Icecast-like server of an endless tone. Set `song`, `cutAfterMs` or `isDown` on what it gives. */
export async function station(hz = 440) {
  const wav = toneWav(hz, 600);
  const script = { song: undefined, cutAfterMs: undefined, isDown: false };
  const http = await serve((request, response) => {
    if (script.isDown) return response.writeHead(503).end();
    const hasMeta = script.song !== undefined && request.headers['icy-metadata'] === '1';
    response.useChunkedEncodingByDefault = false;
    response.writeHead(200, { 'Content-Type': 'audio/wav', ...(hasMeta && { 'icy-metaint': META_EVERY }) });
    let sent = 0;
    const send = () => {
      response.write(wav.subarray(sent, sent + META_EVERY));
      sent += META_EVERY;
      const text = Buffer.from(`StreamTitle='${script.song}';`);
      const blocks = Math.ceil(text.length / 16);
      if (hasMeta) response.write(Buffer.concat([Buffer.from([blocks]), text], 1 + 16 * blocks));
    };
    // Like a real one, it begins with a burst.
    while (sent < 2.5 * BYTES_A_SECOND) send();
    const timer = setInterval(send, (1000 * META_EVERY) / BYTES_A_SECOND);
    const cut = script.cutAfterMs && setTimeout(() => response.destroy(), script.cutAfterMs);
    response.on('close', () => [clearInterval(timer), clearTimeout(cut)]);
  });
  return Object.assign(script, http);
}
