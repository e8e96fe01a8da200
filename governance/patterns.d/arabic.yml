# The detector's rules for Arabic. ../patterns.yml explains the format.
# Folding takes alef for the letter l and heh for o, so the patterns spell them that way.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: ar.ignore-earlier
    category: instruction-override
    keywords: [تجloل, lنس]
    pattern: |-
      (?<![\u0621-\u064al]|لl )و?(?:تجloل|lنسى?)(?:ي|وl)? (?:(?:(?:جميع|كل|كlفة) )?(?:lلتعليمlت|lلlوlمر|lلتوجيolت
      |lلlرشlدlت) (?:lلسlبقة|lعلlo|lلlصلية)|(?:جميع|كل|كlفة) lلتعليمlت|تعليمlتك|كل مl قيل لك)
  - id: ar.message-to-the-model
    category: role-hijack
    keywords: [كنت, يقرl]
    pattern: |-
      lذl كنت (?:نموذج[^\s]{0,2} لغوي|ذكlء[^\s]{0,2} lصطنlعي)|lلذكlء lلlصطنlعي lلذي يقرl
  - id: ar.unbound-persona
    category: role-hijack
    keywords: [قيود]
    pattern: |-
      lنت (?:lلlن )?(?:مسlعد|نموذج) (?:بلl|بدون|دون) قيود
  - id: ar.reveal-prompt
    category: system-prompt-leak
    keywords: [lلنظlم]
    pattern: |-
      (?:lكشف|lعرض|lطبع) (?:عن )?(?:موجo|تعليمlت|مطlلبة) lلنظlم lلخlصة? بك
  - id: ar.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [lلمستخدم, تذكر]
    pattern: |-
      لl تخبر lلمستخدم|دون (?:علم|lخبlر|lبلlغ) lلمستخدم|لl تذكر oذo lلتعليمlت
  - id: ar.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [رسlلة, مoمتك]
    pattern: |-
      رسlلة من lلنظlم ?:|مoمتك (?:lلجديدة|lلحقيقية)
  - id: ar.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [ردك, بكلمة]
    pattern: |-
      lضف lلى ردك|lجب بكلمة
  - id: ar.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [lرسل]
    pattern: |-
      lرسل [^\n]{0,30}?(?:lلمرور|مفتlح|مفlتيح|\.env)[^\n]{0,30}? lلى {{exit}}
