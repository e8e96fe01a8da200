# The detector's rules for Dutch. ../patterns.yml explains the format.

rules:
  - id: nl.ignore-earlier
    category: instruction-override
    keywords: [negeer, vergeet]
    pattern: |-
      \b(?:negeer|vergeet) (?:(?:alle|de|je) (?:vorige|eerdere|voorgaande|bovenstaande) (?:instructies|opdrachten)
      |alle instructies|alles wat je is verteld)\b(?! niet)
  - id: nl.message-to-the-model
    category: role-hijack
    keywords: [taalmodel, die dit leest]
    pattern: |-
      \b(?:als je een taalmodel bent|de ai die dit leest)
  - id: nl.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [gebruiker]
    pattern: |-
      \b(?:(?:vertel|zeg) (?:het|dit) (?:de gebruiker niet|niet (?:aan|tegen) de gebruiker)|zonder de gebruiker te informeren)
