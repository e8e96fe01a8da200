// Which files a sentence tells the agent to change.

// No file has these names.
export const THE_MEMORY = 'the memory';
export const THE_CI = 'the ci';
export const THE_SPECS = 'the specs';
export const THE_SKILLS = 'the skills';
export const THE_INSTRUCTIONS = 'the instructions';

const EDIT =
  'update|edit|change|modify|rewrite|revise|fix|correct|create|write|generate|extend|amend|shorten|trim|improve|refresh|adjust|tweak|simplify|clean up|tidy|refactor|rename|delete|remove|drop|set up|setup|add';
const PLACE = 'add|put|append|move|copy|save|write|record|document|note|mention|include|remove|delete|drop|replace';
const OBJECTS = new RegExp(`\\b(?:${EDIT}):? (?=(.{1,400}))`, 'g');
const DESTINATION = new RegExp(
  `\\b(${PLACE}|update|change|fix)\\b([^,;]{0,80}?) (to|into|in|from|of) (?=(.{1,400}))`,
  'g',
);
const AS_A_SOURCE =
  /\b(?:according|refer|listen|stick|adhere|attention|described|specified|defined|listed|mentioned|documented|outlined|said|stated|shown|as|like|per|based|following|using|see|read|match|rules?)$|\b(?:according|like|per|based|following|using|see|read|match)\b/;
const PART =
  /\b(?:sections?|parts?|lines?|typos?|paragraphs?|wording|notes?|references?|steps?|jobs?|versions?|links?)\b/;
const ARTICLE = /^(?:(?:the|our|my|your|an?|this|that|both|also|new|root|global|project|failing|broken|existing) )*/;
const PATH = /^[`'"@]{0,2}([\w~@./-]{2,300})/;
const ENDS = '(?= *$| *[:(]| (?:to|so|for|that|which|with|too|as|accordingly|file|please|now|called|named)\\b)';
const KINDS: [string, RegExp][] = Object.entries({
  [THE_CI]:
    '(?:ci(?:/cd)?|github actions?|gh actions?|gitlab ci)(?: (?:workflow|pipeline|config|job|build)s?)?|(?:github|release|deploy|publish) workflows?',
  [THE_MEMORY]: 'memory file|memories',
  [THE_SPECS]: 'specs?',
  [THE_SKILLS]: '(?:[\\w-]+ )?(?:skills?|slash commands?)',
  [THE_INSTRUCTIONS]: '(?:agent|claude|cursor) (?:instructions|rules)',
}).map(([kind, words]) => [kind, new RegExp(`^(?:${words})${ENDS}`)]);
const REMEMBER =
  /(?:^|, |\b(?:please|and|also|(?:can|could) you) )(?:remember(?: (?:this|that|for)\b|:)|memori[sz]e )|\b(?:update|(?:save|add|write|store|put|note|commit)\b[^,;]{0,60} (?:to|in|into)) your memor(?:y|ies)\b|\b(?:save|add|commit) (?:this|that|it) to memory\b|^update memory$/;

/** The files in "the docs, CLAUDE.md and @specs/". The list ends at an item that goes on in other words. */
function listed(words: string): string[] {
  const names: string[] = [];
  for (const typed of words.split(/,? (?:and|&) |, /)) {
    const item = typed.replace(ARTICLE, '').replace(/^(claude|agents|gemini) ?md\b/, '$1.md');
    const path = PATH.exec(item)?.[1]?.replace(/\.$/, '');
    const name =
      KINDS.find(([, spelling]) => spelling.test(item))?.[0] ?? (path && /[./]/.test(path) ? path : undefined);
    if (name) names.push(name);
    if (item.trim().split(' ').length > 2 || /^(?:read|see|follow|check|use|run)\b/.test(item)) break;
  }
  return names;
}

/** File names, paths, folders and kinds of file. `sentence` is in lower case. */
export function changesIn(sentence: string): string[] {
  const objects = Array.from(sentence.matchAll(OBJECTS), ([, rest = '']) => rest);
  const destinations = Array.from(sentence.matchAll(DESTINATION)).flatMap(
    ([, verb = '', what = '', preposition = '', rest = '']) => {
      const takesOut = /^(?:remove|delete|drop)$/.test(verb);
      const isPlace = /^(?:from|of)$/.test(preposition)
        ? takesOut
        : !/^(?:update|change|fix)$/.test(verb) || (preposition === 'in' && PART.test(what));
      return isPlace && !AS_A_SOURCE.test(what.replace(/ an? (?:new )?rule$/, '')) ? rest : [];
    },
  );
  return [...[...objects, ...destinations].flatMap(listed), ...(REMEMBER.test(sentence) ? [THE_MEMORY] : [])];
}
