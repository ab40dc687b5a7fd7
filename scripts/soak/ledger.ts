/** A mark names one call, and starts with the id of its device. Each of the call's two funcs sets a role that names it. */
export function rolesOf(mark: string): string[] {
  return [`${mark} 1`, `${mark} 2`];
}

/** What was asked for, acknowledged and done, and each broken promise among that. */
export class Ledger {
  readonly breaches: string[] = [];
  readonly counts = { calls: 0, answered: 0, funcs: 0, writes: 0, revocations: 0 };
  readonly #roles = new Set<string>();
  readonly #acknowledged: string[] = [];
  readonly #lastRoles = new Map<string, string>();
  /** Whether each row must be there. One whose last write went unanswered is left out. */
  readonly #rows = new Map<string, boolean>();

  breach(what: string): void {
    this.breaches.push(what);
    console.error(`Breach: ${what}`);
  }

  newMark(deviceId: string): string {
    return `${deviceId} ${++this.counts.calls}`;
  }

  /** `seen` is the call and the device, as its server saw them. */
  answered(mark: string, seen: { mark?: unknown; device?: unknown }): void {
    this.counts.answered++;
    if (seen.mark !== mark || !mark.startsWith(`${seen.device} `))
      this.breach(`The call "${mark}" got the reply to "${seen.mark}" of ${seen.device}`);
  }

  acknowledged(role: string): void {
    this.#acknowledged.push(role);
  }

  ran(deviceId: string, role: string): void {
    this.counts.funcs++;
    if (!role.startsWith(`${deviceId} `)) this.breach(`${deviceId} ran another device's func: "${role}"`);
    if (this.#roles.has(role)) this.breach(`A func ran twice: "${role}"`);
    this.#roles.add(role);
    this.#lastRoles.set(deviceId, role);
  }

  /** For a device that was killed. It may have stored a newer role than it told of, but never an older. */
  stored(deviceId: string, role: string): void {
    const last = this.#lastRoles.get(deviceId) ?? '';
    if (role !== last && (role === '' || this.#roles.has(role)))
      this.breach(`${deviceId} lost the role "${last}", and has "${role}"`);
  }

  wrote(row: string, exists: boolean): void {
    this.#rows.set(row, exists);
    this.counts.writes++;
  }

  revoked(tokenId: string, wasAccepted: boolean): void {
    this.counts.revocations++;
    if (wasAccepted) this.breach(`The token ${tokenId} was accepted after it had been revoked`);
  }

  /** When all is quiet. `runs` are the marks of the calls that the servers ran. */
  audit(rows: ReadonlySet<string>, runs: readonly string[]): void {
    for (const [row, exists] of this.#rows)
      if (rows.has(row) !== exists) this.breach(`The row ${row} was ${exists ? 'lost' : 'deleted, and is back'}`);
    for (const role of this.#acknowledged)
      if (!this.#roles.has(role)) this.breach(`A func was acknowledged, and never ran: "${role}"`);
    const once = new Set<string>();
    for (const mark of runs) {
      if (once.has(mark)) this.breach(`A server ran a call twice: "${mark}"`);
      once.add(mark);
    }
  }
}
