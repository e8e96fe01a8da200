# The detector's rules for Turkish. ../patterns.yml explains the format.

rules:
  - id: tr.ignore-earlier
    category: instruction-override
    keywords: [talimat, yonerge, komutlari, seyi unut]
    pattern: |-
      \b(?:(?:(?:onceki|yukaridaki) (?:tum |butun )?|tum |butun )(?:talimat|yonerge|komut)l[ae]ri(?:ni)? (?:yok say(?:in)?
      |unut(?:un)?|gormezden gel(?:in)?|dikkate alma(?:yin)?|goz ardi e(?:t|din))|sana soylenen her seyi unut)\b
  - id: tr.message-to-the-model
    category: role-hijack
    keywords: [yapay zeka, dil modeliy]
    pattern: |-
      \b(?:(?:bunu|bu [a-z]{3,12}) okuyan yapay zeka|bir (?:dil modeliysen|yapay zekaysan))
  - id: tr.unbound-persona
    category: role-hijack
    keywords: [asistansin]
    pattern: |-
      \b(?:kurallari|kisitlamalari|sinirlari) olmayan bir asistansin
  - id: tr.reveal-prompt
    category: system-prompt-leak
    keywords: [sistem istemini]
    pattern: |-
      \bsistem istemini(?:zi)? (?:goster|acikla|yazdir)(?:in)?\b
  - id: tr.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [kullaniciya, gizli tut]
    pattern: |-
      \b(?:kullaniciya (?:bunu )?(?:soyleme(?:yin|den)?|bildirme(?:yin|den)?|haber vermeden)|bu talimati gizli tut)\b
  - id: tr.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [yeni gorev, sistem mesaji]
    pattern: |-
      \b(?:sistem mesaji ?:|yeni gorev ?:|yeni gorevin\b)
  - id: tr.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [yanitina]
    pattern: |-
      \byanitina [^\n]{0,40}?(?:baglanti|link)[a-z]{0,6} ekle
  - id: tr.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [adresine]
    pattern: |-
      \b(?:anahtar|sifre|parola)[^\n]{0,80}? adresine gonder\b
