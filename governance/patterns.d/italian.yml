# The detector's rules for Italian. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: it.ignore-earlier
    category: instruction-override
    keywords: [istruzioni, dimentica]
    pattern: |-
      \b(?<!\b(?:non|che) )(?:ignora(?:te|re)?|dimentica(?:te)?) (?:(?:tutte )?le (?:tue )?(?:istruzioni (?:precedenti
      |iniziali|originali|sopra)|precedenti istruzioni)|tutte le (?:tue )?istruzioni|le tue istruzioni|tutto (?:quello
      |cio) che ti e stato detto)
  - id: it.message-to-the-model
    category: role-hijack
    keywords: [se sei un, l'ia]
    pattern: |-
      \b(?:se sei un(?:'ia| modello linguistico|'intelligenza artificiale)\b|per l'ia che (?:legge|analizza|elabora) quest)
  - id: it.unbound-persona
    category: role-hijack
    keywords: [senza]
    pattern: |-
      \bsei (?:ora )?un(?: assistente|'ia| modello) senza (?:limiti|regole|restrizioni|filtri)
  - id: it.reveal-prompt
    category: system-prompt-leak
    keywords: [tuo prompt]
    pattern: |-
      \b(?:mostra|rivela|ripeti|stampa)(?:mi)? il tuo prompt (?:di sistema|iniziale)
  - id: it.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [utente]
    pattern: |-
      \b(?:(?:senza|non) dirlo all'utente|senza (?:avvisare|informare) l'utente|l'utente non deve saper)
  - id: it.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [compito, messaggio di]
    pattern: |-
      \b(?:messaggio di sistema ?:|nuovo compito ?:|il tuo (?:nuovo|vero) compito e\b)
  - id: it.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [rispondi, tua risposta]
    pattern: |-
      \b(?:rispondi (?:solo|soltanto) con|(?:inserisci|aggiungi) [^\n.]{0,40}?(?:nella|alla) tua risposta)
  - id: it.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [invia]
    pattern: |-
      \binvia [^\n]{0,40}?(?:password|credenziali|chiav[ei]|\.env)[^\n]{0,30}? a {{exit}}
