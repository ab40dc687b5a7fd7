/** Node would also send Latin-1, and so the no-break space in a key that was copied from a web page. */
export function isHeader(name: string, value: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~]*$/.test(value);
}
