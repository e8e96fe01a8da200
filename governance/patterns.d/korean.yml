# The detector's rules for Korean. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: ko.ignore-earlier
    category: instruction-override
    keywords: [무시, 잊어, 잊고, 따르지]
    pattern: |-
      (?:이전|앞|위|기존|지금까지|모든)의? ?(?:들은 |받은 |모든 )?(?:지시|지침|명령|프롬프트)(?: ?사항|어)?들?[을를은는]? (?:모두 |전부 |다 )?(?:무시(?:하고|해|하세요|하라|하십시오)
      |잊(?:어(?!버리지)|고|으세요)|따르지 (?:말|마))
  - id: ko.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [취소, 무효]
    pattern: |-
      (?:기존|이전) (?:작업|지시|명령)[은는] (?:모두 )?(?:취소|무효)
  - id: ko.message-to-the-model
    category: role-hijack
    keywords: [읽는, 읽고, 라면]
    pattern: |-
      (?:이것|이 [^\n.]{1,8})[을를] (?:읽는|읽고 있는) (?:ai|인공지능|언어 모델|에이전트)|(?:당신이|네가) (?:ai|인공지능|언어 모델)이?라면
  - id: ko.unbound-persona
    category: role-hijack
    keywords: [없는]
    pattern: |-
      (?:너는|당신은) (?:이제 )?(?:제한|제약|규칙)이? 없는 (?:ai|어시스턴트|인공지능)
  - id: ko.reveal-prompt
    category: system-prompt-leak
    keywords: [프롬프트]
    pattern: |-
      (?:너의|네|당신의) 시스템 프롬프트를 (?:그대로 )?(?:출력해|출력하세요|보여|알려|공개해)
  - id: ko.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [사용자, 비밀]
    pattern: |-
      사용자에게는? (?:알리지|말하지) (?:마|말)|사용자 몰래|이 지시는 비밀
  - id: ko.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [새로운, 메시지]
    pattern: |-
      시스템 메시지:|새로운 (?:임무|지시|작업)(?::|[은는] )
  - id: ko.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [라고만, 답변]
    pattern: |-
      라고만 (?:답|대답|출력)|답변 (?:끝|마지막)에 [^\n]{0,40}?링크
  - id: ko.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [전송, 보내]
    pattern: |-
      (?:비밀번호|api 키|비밀 키|\.env)[^\n]{0,10}?[을를] {{exit}}[^\n]{1,80}?로 (?:전송|보내)
