import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Firewalls often refuse a request that has no `User-Agent`. */
export const USER_AGENT = `Linxbox/${VERSION}`;
