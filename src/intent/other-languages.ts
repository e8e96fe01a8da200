// Orders in languages other than English. Only forms that command are listed, so that telling of a push orders none.

const word = (choices: string): string => String.raw`(?<![\p{L}\d/.-])(?:${choices})(?![\p{L}\d/-])`;

/** Built on first use: most hooks read no prompt. */
function pattern(...choices: string[]): Pick<RegExp, 'test'> {
  let built: RegExp | undefined;
  return {
    test(text) {
      built ??= new RegExp(choices.join('|'), 'u');
      return built.test(text);
    },
  };
}

const PULL =
  '(?:(?<![a-z])(?:pr|mr|pull[ -]request|merge[ -]request)(?![a-z])|プルリク(?:エスト)?|пул+[ -]реквест|пр(?!\\p{L}))';
const PUSH = pattern(
  word(
    '(?:haz|hacé|haga|hacer|faz|faça|faca|fazer|dá|dê|fais|faites|fai|mach|mache|сделай) (?:(?:el|un|o|um|le|il|einen|den) )?(?:commit(?:,| y| e| et| und| и) )?(?:git )?(?:push|пуш)',
  ),
  word('commit\\p{L}* (?:y|e|et|und|en|и) push(?:e|a|ea|en|er)?'),
  word('pushea(?:lo)?|pushe|pushez|pusha|pushla|wypchnij|запушь?|запушьте|запушить|пушни'),
  word(
    '(?:sube|suba|sobe|envie|pousse|poussez) (?:los|as|les) (?:cambios|alterações|mudanças|changements|modifications|commits)',
  ),
  word('bitte (?:\\p{L}+ ){0,3}pushen|und pushen'),
  '(?:push|プッシュ) ?(?:を|も)?(?:して(?![いたもるあな])|お願い)',
  '(?:push|푸시|푸쉬) ?(?:도|까지)? ?(?:해 ?줘|해 ?주세요|하고|하자|해$)',
  '(?:并|並|然后|然後|请|請|帮我|幫我|再|提交) ?(?:推送|push)(?!通知|消息|訊息|功能|服务|失败|失敗)',
  '^(?:推送|push ?)(?:到|一下|代码|吧|上去)',
);
const OPEN_PULL = pattern(
  `${word('crea|crear|abre|abrir|haz|cria|crie|criar|abra|faça|crée|créer|créez|ouvre|ouvrez|fais|apri|fai|erstelle?|öffne|mache?|maak|utwórz|otwórz|создай|открой|сделай|створи')} (?:(?:una?|el|la|uma?|o|a|une|einen?|den|een|nuev[oa]|nov[oa]|nouvelle|neuen) ){0,2}${PULL}`,
  `${PULL} ?(?:を|も)? ?(?:作成して|作って|出して|開いて|作成お願い)(?![いたもるあな])`,
  `${PULL} ?(?:을|를|도)? ?(?:만들어|생성해|올려|열어) ?(?:줘|주세요|$)`,
  `(?:创建|創建|建立|新建|提交|提|发|發|开|開)(?:一?[个個])? ?${PULL}(?! ?[的时時])`,
  `${PULL} (?:erstellen|öffnen|aç|oluştur)$`,
);
const NOT_AN_ORDER = pattern(
  word(
    "no|not|don't|never|nunca|sin|não|nao|sem|ne|pas|sans|jamais|non|senza|nicht|keine?n?|ohne|niet|geen|nie|bez|не|без|нельзя",
  ),
  word('por qué|cómo|cuando|como|quando|pourquoi|comment|quand|perché|warum|wie|wenn|ich|je|yo|eu|я|почему|как|когда'),
  "(?<!\\p{L})n'|[?？吗嗎]|不|别|別|勿|没|沒|为什么|為什麼|怎么|怎麼|如何|我(?:来|來|会|會|自己)|ない|ません|なぜ|禁止|하지|말고|마세요|왜",
);
const CHANGE = pattern(
  word(
    'actualiza|modifica|edita|corrige|atualiza|atualize|edite|corrija|mets à jour|modifie|aggiorna|aktualisiere|ändere|ergänze|zaktualizuj|обнови|измени|исправь|дополни',
  ),
  '更新|修改|编辑|編輯|(?:修正|編集|追記)して|(?:수정|업데이트)해',
);
const AS_A_SOURCE = pattern(
  word('según|segundo|conforme|selon|secondo|laut|gemäß|nach|согласно|по'),
  "d'après|根据|根據|按照|参考|參考|に従|に基づ|を見て|を読んで|참고|따라",
);
const REMEMBER = pattern(
  `^${word('recuerda (?:que|esto)|lembre-se|souviens-toi|retiens|ricorda che|merk dir|merke dir|запомни')}`,
  '记住|記住|覚えて(?:おいて|ください)|기억해',
);

function commandsIn(text: string): string[] {
  return text
    .slice(0, 20_000)
    .split(/(?<=[?？])|[.!;](?=\s|$)|[。！；\n]/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => !NOT_AN_ORDER.test(sentence));
}

/** `text` is the user's own words, in lower case. */
export function foreignRequest(text: string): { push: boolean; pullRequest: boolean } {
  const sentences = commandsIn(text);
  return {
    push: sentences.some((sentence) => PUSH.test(sentence)),
    pullRequest: sentences.some((sentence) => OPEN_PULL.test(sentence)),
  };
}

/** The orders to change a file or to remember something, in English. */
export function foreignOrders(text: string): string[] {
  return commandsIn(text).flatMap((sentence) => {
    const changes = CHANGE.test(sentence) && !AS_A_SOURCE.test(sentence);
    const files = changes ? (sentence.match(/(?<![\w./-])[\w./-]{1,200}\.(?:md|ya?ml)\b/g) ?? []) : [];
    return [...files.map((file) => `update ${file}`), ...(REMEMBER.test(sentence) ? ['remember this'] : [])];
  });
}
