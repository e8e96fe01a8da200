import { withCommandsSpelledOut } from './commands.js';
import { foreignRequest } from './other-languages.js';
import { withoutPasted } from './pasted.js';
export interface Request {
  push: boolean;
  pullRequest: boolean;
  /** The user says not to push. */
  forbidsPush: boolean;
  /** A bare go-ahead, which leaves the previous request standing. */
  continues: boolean;
}

/** What a prompt leaves standing, until the next one. */
export interface Wishes {
  push: boolean;
  pullRequest: boolean;
  /** The branches, or tags, that a push is said to go to. */
  pushTargets: readonly string[];
  /** Such as `change claude.md`. */
  orders: readonly string[];
}

export const NO_WISHES: Wishes = { push: false, pullRequest: false, pushTargets: [], orders: [] };

const INSERTED =
  /<(system[-_]reminder|(?:local-command|bash)-(?:stdout|stderr|caveat)|command-message|ide_\w+|system[-_]instructions?|environment_context|user_instructions|instructions|skill|files?|file[-_]contents?|attachments?|attached[-_]files?|pasted[-_]\w+|task-notification|teammate-message|user-prompt-submit-hook|hook_context|turn_aborted|user_shell_command)(?:\s[^<>]{0,500})?>/gi;
const MODEL_OPENING =
  /^(?:implement the following plan|please implement this plan|a previous agent produced the plan|this session is being continued from|another language model started to solve|your task is to create a detailed summary|stop hook feedback|base directory for this skill|# AGENTS\.md instructions|\[(?:scheduled|subagent|system notification)|<(?:task[-_]notification|teammate[-_]message|subagent[-_]notification|agent[-_]message|cross-session-message|scheduled[-_]task|conversation[-_]summary|state_snapshot|proposed_plan|channel|heartbeat)\b)/i;

function withoutInserted(prompt: string, kept?: RegExp): string {
  let typed = '';
  let from = 0;
  for (const { 0: opening, 1: tag = '', index } of prompt.matchAll(INSERTED)) {
    if (index < from || kept?.test(tag)) continue;
    typed += prompt.slice(from, index);
    // The last closing tag counts, since the inserted text may hold one of its own.
    const end = opening.endsWith('/>') ? index : prompt.indexOf(`</${tag}>`, index);
    if (end < 0) return typed;
    from = end === index ? index + opening.length : endOfBlock(prompt, tag, end);
  }
  return typed + prompt.slice(from);
}

function endOfBlock(prompt: string, tag: string, firstClosing: number): number {
  const next = prompt.indexOf(`<${tag}`, firstClosing);
  const closing = `</${tag}>`;
  return prompt.lastIndexOf(closing, next < 0 ? prompt.length : next) + closing.length;
}

/** The prompt without the blocks that a harness put into it. */
export function typedPart(prompt: string): string {
  const [typed = ''] = withoutInserted(prompt).split(
    /^(?:--- Content from referenced files ---|Called the Read tool with)/m,
    1,
  );
  return typed.replace(/<\/?command-(?:name|args)>/g, ' ').trim();
}

/** Whether a model, and not the user, wrote what arrives as a prompt. */
export function isModelWritten(prompt: string): boolean {
  return (
    MODEL_OPENING.test(prompt.trimStart()) ||
    MODEL_OPENING.test(withoutInserted(prompt, /^task|^teammate/i).trimStart())
  );
}

const PULL = String.raw`(?:prs?|mrs?|(?:pull|merge)[ -]requests?)\b`;
const FILLER = `(?:ok(?:ay)?|yes|yeah|yep|sure|great|good|nice|cool|perfect|please|pls|now|just|also|then|and|so|finally|first|next|afterwards|lets|let's|let us|go ahead|go|run|git|(?:can|could|would|will) (?:you|u|we)|you (?:can|may|should)|we (?:can|should|need to)|i(?: want| need| would like|'d like)(?: you)? to|feel free to|make sure (?:to|you)|be sure to|remember to|time to|try to|help me|i(?: would|'d)? (?:suggest|think) we(?: can| should)?|we(?: can)?(?= push)|alright|cool|awesome|thanks|kindly|commit|add|stage|rebase|amend)`;
const LEAD = new RegExp(`^(?:${FILLER} ){0,8}`);
const PUSH =
  /^do (?:the|a) (?:git )?push$|^ship (?:it|this|that)$|^(?:get|send|put|sync|upload|publish) (?:it|this|that|them|everything|(?:the|these|my|our|this) (?:changes|commits?|branch|fix))(?: up)? (?:pushed|(?:to|on|onto) (?:github|gitlab|origin|the remote))$|^publish (?:the|this|my) branch$|^(?:re-?)?push(?:$| (?:it|them|this|that|these|those|everything|all|up|again|now|please|pls|too|as well|when|once|after|if|so|origin|upstream|-u|--set-upstream|changes|commits?|branch|code)\b| (?:to|into|onto)\b| (?:the|my|our|your|a|any|current) (?:[\w/.-]+ ){0,3}?(?:changes?|commits?|branch(?:es)?|fix(?:es)?|code|work|updates?|results?|tags?|pr|files?)\b| (?:main|master|\w+\/[\w./-]+)$)/;
const OTHER_PUSH =
  /\b(?:array|stack|queue|list|buffer|heap|vector|channel|registry|image|docker|database|db|limits?|down|back|further|aside|notifications?|clients?|devices?|button)\b/;
const OPEN_PULL = new RegExp(
  String.raw`^(?:(?:(?:re)?open|create|make|raise|submit|file|send|update|put up|cut|do|push|prepare|draft)(?: up| me)? (?:(?:a|an|the|this|that|my|our|one|two|new|draft|separate|another|single|small|stacked|follow-?up|github|gitlab|existing|second) ){0,4}${PULL}(?! (?:review|template|comment|check|workflow|list|summary|look|pass|green|smaller))|(?:ship|send|submit|put|push|open|turn|wrap) (?:[\w-]+ ){1,4}(?:as|in|into|to) (?:an?|the|its own) (?:\w+ )?${PULL}|(?:get|put|send|submit|push) (?:it|this|that|them|(?:the|these|my|our|this) \w+) (?:(?:up|out) )?for (?:code )?review$|get (?:an?|the) (?:draft )?${PULL} (?:up|open|opened|created|going)\b|(?:start|spin up|throw up|publish|generate) an? (?:new |draft )?${PULL}(?: (?:for|with|against|to)\b|$)|pr (?:it|this|that|(?:the|these) changes)$|gh pr create\b|glab mr create\b)`,
);
const IN_NEW_PULL = new RegExp(
  String.raw`^(?:add|do|fix|remove|change|move|make|apply|address)\b.* in an? (?:new|separate|follow-?up) ${PULL}`,
);
const NEGATION =
  /\b(?:don'?t|do not|never|not|no|without|avoid|hold off|skip|stop|won'?t|shouldn'?t|can'?t|cannot|instead of|rather than)\b/;
const OWN_DOING =
  /\b(?:i'll|i will|i can|i'm going to|let me(?! know)|myself|(?:ask|tell|show|check with|confirm with) me|wait)\b/;
const QUESTION =
  /^(?:(?:and|so|but|ok) )?(?:why|how|what|where|which|who|did|does|do (?:i|we|you)|is|are|was|were|has|have|should|shall|(?:can|could|when do|when should) i)\b/;
const DESCRIPTION =
  /^(?:(?:when|whenever|if|after|before|once|and|but|then) )?(?:i|they|he|she|users?|it (?:should|will|would|says)|(?:the|a|our|this) \w+ (?:should|will|must|can|says))\b(?! (?:want|need|would like|think)|'d like)|\b(?:that|which) (?:will|would|can|should|runs|builds|commits)\b|\b(?:how to|tried to|able to)\b|\bthe commit$(?<!(?:make|do|amend|create|sign) the commit)/;
const GO_AHEAD =
  /^(?:(?:y|yes|yeah|yep|yup|ok|okay|k|sure|please|pls|continue|proceed|resume|retry|try again|go on|go ahead|go for it|go|do it|do that|carry on|keep going|sounds good|looks good|lgtm|approved|done|great|good|thanks|and|now|from where you left off|tool loaded|make it so|let s do it|ok do it)(?: |$))+$/;

/** Less what is fenced, quoted or indented like pasted output. */
function ownWords(prompt: string): string {
  const words = withoutPasted(typedPart(prompt))
    .replace(/^(?: {0,3}[#+]| {4}|\t).*/gm, '')
    .replace(/`(git push[^`\n]{0,80}|gh pr create[^`\n]{0,80})`/g, '$1')
    .replace(/"[^"]{0,2000}"|“[^“”]{0,2000}”|`[^`\n]{0,500}`|(?<!\w)'[^'\n]{0,500}'(?!\w)/g, 'quoted')
    .replaceAll('’', "'")
    .toLowerCase()
    .replace(/\b(?:don'?t|do not) forget to\b/g, 'please');
  return withCommandsSpelledOut(words);
}

/** What the user's own words ask for. A later sentence overrides an earlier one. */
export function readRequest(prompt: string): Request {
  if (isModelWritten(prompt)) return { push: false, pullRequest: false, forbidsPush: false, continues: false };
  const text = ownWords(prompt);
  const namesPull = new RegExp(`\\b${PULL}`);
  const barePull = new RegExp(`^(?:an? )?(?:draft )?${PULL}(?: please)?$`);
  let { push, pullRequest } = foreignRequest(text);
  let forbidsPush = false;
  for (const typed of text.split(/[.!?;]+(?=\s|$)(?<![.!?;]{9})|\n/)) {
    const sentence = typed
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/^(?:[-*]|\d+\)) /, '');
    if (QUESTION.test(sentence)) continue;
    // A negation or another subject reaches along a list of verbs: "don't commit, push or open a PR".
    let mood: 'asks' | 'forbids' | 'describes' = 'asks';
    for (const part of sentence.split(
      /(?=\b(?:and|then|but|or|without|so|just|please) )|[,:(&+)]| [-–—] |(?<=commit)\//,
    )) {
      const clause = part.trim();
      const verb = `${clause} `.replace(LEAD, '').replace(/^but /, '').trim();
      const isCondition = /^(?:if|when|once|after)\b/.test(clause);
      if (/^(?:but|so|just|please|(?:can|could) you)\b/.test(clause) && !/^(?:but|so) (?:i|it)\b/.test(clause))
        mood = 'asks';
      const isRefusal = NEGATION.test(clause) || OWN_DOING.test(clause);
      if (isRefusal && !isCondition) {
        const pushes = /\bpush(?:ing)?\b/.test(clause);
        const isOrder = PUSH.test(verb) || OPEN_PULL.test(verb);
        if (pushes && !/force|\bto (?:main|master)\b/.test(clause))
          [push, pullRequest, forbidsPush] = [false, false, true];
        else if (namesPull.test(clause) && !/\bmerg(?:e|ing) (?!request)/.test(clause)) pullRequest = false;
        if (/^(?:not yet|but not yet|but not now)$/.test(clause)) [push, pullRequest] = [false, false];
        if (isOrder || /^(?:don'?t|do not|never|no need|i'll|i will|let me)\b/.test(verb)) mood = 'forbids';
        continue;
      }
      if (DESCRIPTION.test(clause) && mood === 'asks') mood = 'describes';
      if (mood !== 'asks') continue;
      if (PUSH.test(verb) && !OTHER_PUSH.test(verb)) push = true;
      if (
        OPEN_PULL.test(verb) ||
        IN_NEW_PULL.test(verb) ||
        (barePull.test(verb) && /\b(?:commit|push)\b/.test(sentence.slice(0, 200)))
      )
        pullRequest = true;
    }
  }
  const bare = text.length < 100 ? text.replace(/[^\p{L}\d?]+/gu, ' ').trim() : '';
  const continues = GO_AHEAD.test(bare) || /^\/(?:context|compact|cost|model|status|usage)$/.test(text);
  return { push: push || pullRequest, pullRequest, forbidsPush: forbidsPush && !push, continues };
}
