/** To add one, copy `en/` and name it here. The type checker then asks for its parts in `packs.ts`. */
export const LANGUAGES = ['zh', 'en'] as const;

export type Language = (typeof LANGUAGES)[number];
