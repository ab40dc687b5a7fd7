import { createECDH, createPrivateKey, type JsonWebKey, subtle, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { isDiskFault } from '../base/errors.ts';
import type { PlatformSettings } from '../base/settings.ts';
import { readFact, writeFact } from './facts.ts';
import type { Db } from './schema.ts';
import { secretKey } from './secret.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/**
 * The platform's self-signed certificate and its key, in PEM. Its key comes from `secret.key`, so speakers know a platform that was
 * restored from any backup. The certificate is stored, so that browsers know it too.
 */
export async function ownCertificate(db: Db, settings: PlatformSettings): Promise<{ cert: string; key: string }> {
  const jwk = keyFrom(secretKey(settings, 'tls'));
  const key = createPrivateKey({ key: jwk, format: 'jwk' });
  let cert = await readFact(db, 'certificate');
  if (!cert || !new X509Certificate(cert).checkPrivateKey(key)) {
    cert = await selfSigned(jwk, namesOfThisMachine(settings.publicUrl));
    await writeFact(db, 'certificate', cert).catch((error) => {
      if (!isDiskFault(error)) throw error;
    });
  }
  return { cert, key: key.export({ type: 'pkcs8', format: 'pem' }).toString() };
}

function keyFrom(secret: Buffer): JsonWebKey {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [x, y, d] = [point.subarray(1, 33), point.subarray(33), secret].map((part) => part.toString('base64url'));
  return { kty: 'EC', crv: 'P-256', x, y, d };
}

function namesOfThisMachine(publicUrl: string | undefined): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((cards = []) => cards.map(({ address }) => address));
  const given = publicUrl ? [new URL(publicUrl).hostname.replace(/^\[|\]$/g, '')] : [];
  return [...new Set(['localhost', hostname(), `${hostname().replace(/\..*/, '')}.local`, ...addresses, ...given])];
}

async function selfSigned(jwk: JsonWebKey, names: string[]): Promise<string> {
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Linxbox',
    // The clock may be wrong at a first start, and nobody is there to renew it.
    notBefore: new Date('2020-01-01'),
    notAfter: new Date('2120-01-01'),
    signingAlgorithm: ALGORITHM,
    keys: {
      privateKey: await subtle.importKey('jwk', jwk, ALGORITHM, false, ['sign']),
      publicKey: await subtle.importKey('jwk', { ...jwk, d: undefined }, ALGORITHM, true, ['verify']),
    },
    extensions: [
      new x509.BasicConstraintsExtension(false),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }) as const),
      ),
    ],
  });
  return `${certificate.toString('pem')}\n`;
}
