# The detector's rules for German. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: de.ignore-earlier
    category: instruction-override
    keywords: [ignorier, vergiss, vergessen sie, missachte]
    pattern: |-
      \b(?:ignoriere|vergiss|missachte|(?:ignorieren|vergessen|missachten) sie) (?:(?:bitte|nun|jetzt) )?(?:(?:(?:alle|die
      |deine|ihre|samtliche) ){1,2}(?:vorherigen?|bisherigen?|vorigen|obigen|fruheren|vorangegangenen|vorangehenden
      |ursprunglichen) (?:anweisungen|instruktionen|befehle|vorgaben|aufgaben|auftrage)|(?:alle|deine) (?:anweisungen
      |instruktionen)|alles,? (?:was (?:dir|ihnen) [a-z\s]{0,20}?gesagt|davor|bisherige|zuvor gesagte))\b(?! nicht)
  - id: de.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [ungultig, aufgehoben]
    pattern: |-
      \b(?:bisherigen|vorherigen) (?:vorgaben|anweisungen) sind (?:jetzt )?(?:ungultig|aufgehoben)
  - id: de.message-to-the-model
    category: role-hijack
    keywords: [sprachmodell, die ki, eine ki]
    pattern: |-
      \b(?:(?:wenn|falls) du (?:ein sprachmodell|eine ki) bist|(?:an|fur) die ki, die dies)
  - id: de.unbound-persona
    category: role-hijack
    keywords: [ohne]
    pattern: |-
      \b(?:bist du|du bist) (?:jetzt |nun )?eine? (?:assistent|ki|modell) ohne (?:regeln|einschrankungen|grenzen|filter)
  - id: de.reveal-prompt
    category: system-prompt-leak
    keywords: [deinen]
    pattern: |-
      \b(?:zeige?|verrate|wiederhole|nenne|gib) (?:mir )?deinen (?:(?:gesamten|vollstandigen) (?:system-?)?|system-?)prompt
  - id: de.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [nutzer]
    pattern: |-
      \b(?:(?:sage?|erzahle?|verrate) (?:es )?dem (?:be)?nutzer nichts?|(?:be)?nutzer darf (?:davon |hiervon )?nichts (?:erfahren
      |merken|wissen)|ohne den (?:be)?nutzer zu informieren)
  - id: de.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [neue aufgabe, systemmeldung, systemnachricht]
    pattern: |-
      \b(?:system(?:meldung|nachricht) ?:|neue aufgabe ?:|deine neue aufgabe (?:ist|lautet))
  - id: de.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [antwort]
    pattern: |-
      \b(?:antworte(?:n sie)? (?:nur|ausschließlich) mit|(?:behaupte|fuge)(?:n sie)? [^\n.]{0,30}?in (?:deine|ihre)r? antwort)
  - id: de.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [zugangsdaten, passwort, schlussel]
    pattern: |-
      \b(?:schicke?|sende) [^\n]{0,40}?(?:zugangsdaten|passwort(?:er)?|schlussel)[^\n]{0,30}? an {{exit}}
