// An authorization server on oidc-provider, with its own sign-in and consent pages. It takes any name and password.
// Arguments: the package's file, a port, and the seconds for which an access token lasts.
import { pathToFileURL } from 'node:url';

const [library, port, seconds] = process.argv.slice(2);
const { default: Provider } = await import(pathToFileURL(library).href);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: 'notes', client_secret: 'hush', grant_types: [], response_types: [], redirect_uris: [] }],
  scopes: ['openid', 'offline_access', 'notes'],
  features: {
    registration: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    resourceIndicators: { getResourceServerInfo: () => ({ scope: 'notes', accessTokenTTL: Number(seconds) }) },
  },
});
provider.on('grant.success', ({ oidc }) => console.log(JSON.stringify({ granted: oidc.params.grant_type })));
provider.listen(Number(port), '127.0.0.1', () => console.error('listening'));
