import { setImmediate as nextTurn } from 'node:timers/promises';
import { identityText, type PlatformIdentity } from '../../../src/linx/tls.ts';
import { invalidBody } from '../../base/errors.ts';

type Opaque = typeof import('../../../src/linx/opaque.ts');

/** The second message of an OPAQUE login, and the check of the third. */
export interface Login {
  ke2: string;
  accepts(ke3: string): boolean;
}

/**
 * A code that an owner typed, as the password of an OPAQUE account (RFC 9807). A device that logs in has proved that
 * the code is its own, and has learnt that it was typed into the platform with this identity. No other learns it.
 */
export class TypedCode {
  readonly #server: Opaque['server'];
  readonly #account: { serverSetup: string; userIdentifier: string; registrationRecord: string };
  readonly #identifiers: { server: string };
  #lastLogin: Promise<void> = Promise.resolve();

  static async register(code: string, identity: PlatformIdentity): Promise<TypedCode> {
    return new TypedCode(await import('../../../src/linx/opaque.ts'), code, identity);
  }

  private constructor({ client, server, keyStretching }: Opaque, password: string, identity: PlatformIdentity) {
    const account = { serverSetup: server.createSetup(), userIdentifier: 'device' };
    const identifiers = { server: identityText(identity) };
    const { clientRegistrationState, registrationRequest } = client.startRegistration({ password });
    const { registrationRecord } = client.finishRegistration({
      ...server.createRegistrationResponse({ ...account, registrationRequest }),
      ...{ clientRegistrationState, password, identifiers, keyStretching },
    });
    this.#server = server;
    this.#account = { ...account, registrationRecord };
    this.#identifiers = identifiers;
  }

  async startLogin(ke1: string): Promise<Login> {
    // Every waiting device logs in at once. One in each turn of the event loop lets other requests in between.
    this.#lastLogin = this.#lastLogin.then(() => nextTurn());
    await this.#lastLogin;
    const [server, identifiers] = [this.#server, this.#identifiers];
    try {
      const { serverLoginState, loginResponse } = server.startLogin({
        ...this.#account,
        startLoginRequest: ke1,
        identifiers,
      });
      return {
        ke2: loginResponse,
        accepts(ke3): boolean {
          try {
            return Boolean(server.finishLogin({ serverLoginState, finishLoginRequest: ke3, identifiers }));
          } catch {
            return false;
          }
        },
      };
    } catch {
      throw invalidBody('ke1 is not the first message of an OPAQUE login');
    }
  }
}
