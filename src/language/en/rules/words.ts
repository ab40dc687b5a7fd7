export const SONG = '(?:song|track|one|tune)';
export const THIS = `(?:it|(?:this|that)(?: ${SONG})?|the (?:current )?${SONG})`;
export const PLAY = '(?:play(?: me| us)?|put on|listen to|hear|start playing)';
export const MUSIC = '(?:music|songs|tracks|tunes)';
export const ANY = `(?:(?:some |any |the |my |all (?:my |the )?|random |some random )?${MUSIC}|an? (?:random )?${SONG}|something|anything|everything|my library)`;
export const A_BIT = '(?:a (?:little bit|little|bit|touch|notch|tad))';
export const LIST = '(?:list|show(?: me)?|what are|tell me|read(?: me| out)?)(?: all(?: of)?)?';
export const HAVE =
  "(?:do (?:i|you|we) (?:have|know)(?: saved)?|have (?:i|you|we) (?:got|saved)|i(?:'ve| have)(?: got)?|are (?:there|available|saved)|can (?:i|you) (?:play|do|be|listen to|choose from))";

export const ASK =
  "(?:what's|whats|what is|how's|hows|how is|what will|how will|tell me|give me|get(?: me)?|check|show me|read(?: me)?)";
