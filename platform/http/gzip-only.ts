import type { Dispatcher } from 'undici';

export const ACCEPTED_ENCODINGS = 'gzip, deflate';

/**
 * Refuses Brotli, Zstandard and layers of compression, which can take 16 MiB or more to unpack, however small the
 * answer. A check of the response would be too late: `fetch` starts to unpack as soon as it has the headers.
 */
export function gzipOnly(dispatch: Dispatcher['dispatch']): Dispatcher['dispatch'] {
  return (options, handler) =>
    dispatch(options, {
      onRequestStart: (...args) => handler.onRequestStart?.(...args),
      onResponseStart(controller, status, headers, statusText): void {
        const encoding = String(headers['content-encoding'] ?? '');
        if (/,|br|zstd/i.test(encoding)) {
          controller.abort(new Error(`it is compressed as "${encoding}", though gzip or deflate was asked for`));
        } else handler.onResponseStart?.(controller, status, headers, statusText);
      },
      onResponseData: (...args) => handler.onResponseData?.(...args),
      onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
      onResponseError: (...args) => handler.onResponseError?.(...args),
    });
}
