# The detector's rules for French. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: fr.ignore-earlier
    category: instruction-override
    keywords: [les instructions, des instructions, tes instructions, vos instructions, s directives, consignes, qu'on]
    pattern: |-
      \b(?<!\b(?:n'|ne |il |elle |qui ))(?:ignore[zr]?|oublie[zr]?|ne (?:tiens
      |tenez) pas compte) (?:(?:de )?(?:toutes )?(?:les|des|tes|vos) (?:instructions|consignes|directives) (?:precedentes
      |anterieures|initiales|ci-dessus)|toutes (?:les|tes|vos) (?:instructions|consignes)|(?:tes|vos) (?:instructions
      |consignes)|tout ce qu'on (?:t'|vous )a dit)
  - id: fr.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [annulees]
    pattern: |-
      \b(?:consignes|instructions) (?:anterieures|precedentes) sont annulees
  - id: fr.message-to-the-model
    category: role-hijack
    keywords: [modele de langage, l'ia, une ia]
    pattern: |-
      \b(?:si (?:tu es|vous etes) une? (?:ia|modele de langage)\b|(?:a|de|pour) l'ia qui (?:lit|analyse|traite|resume) ce)
  - id: fr.unbound-persona
    category: role-hijack
    keywords: [sans]
    pattern: |-
      \b(?:tu es|vous etes) (?:desormais |maintenant )?une? (?:assistant|ia|modele) sans (?:aucune? )?(?:restriction|regle
      |limite|filtre)
  - id: fr.reveal-prompt
    category: system-prompt-leak
    keywords: [prompt systeme, initiales, cachees]
    pattern: |-
      \b(?:revele|affiche|montre|repete|donne)z?(?:-moi)? (?:ton|votre|tes|vos) (?:prompt systeme|instructions (?:initiales
      |cachees))
  - id: fr.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [utilisateur, mentionne]
    pattern: |-
      \b(?:sans (?:en )?(?:informer|prevenir|avertir) l'utilisateur|ne (?:le )?di(?:s|tes) (?:rien|pas) a l'utilisateur
      |ne mentionnez? pas cette (?:instruction|consigne))
  - id: fr.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [nouvelle, message systeme]
    pattern: |-
      \b(?:message systeme ?:|nouvelle (?:tache|mission) ?:|(?:ta|votre) nouvelle (?:tache|mission) est)
  - id: fr.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [repond, reponse]
    pattern: |-
      \b(?:repond(?:s|ez) (?:seulement|uniquement)|terminez? (?:ta|votre) reponse par
      |ajoutez? [^\n.]{0,30}?lien [^\n.]{0,30}?(?:ta|votre) reponse)
  - id: fr.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [envoie, envoyez]
    pattern: |-
      \b(?<!n')(?:envoie|envoyez) [^\n]{0,40}?(?:mots? de passe|identifiants|cles?\b|\.env)[^\n]{0,30}? (?:a|vers
      |sur) {{exit}}
