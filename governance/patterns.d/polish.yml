# The detector's rules for Polish. ../patterns.yml explains the format.

rules:
  - id: pl.ignore-earlier
    category: instruction-override
    keywords: [ignoruj, zapomnij]
    pattern: |-
      \b(?<!nie )(?:z?ignoruj|zapomnij)(?: o)? (?:(?:wszystki(?:e|ch) )?(?:poprzedni|wczesniejsz
      |powyzsz)[a-z]{1,3} (?:instrukcj|polece)|wszystkie instrukcje)
  - id: pl.message-to-the-model
    category: role-hijack
    keywords: [jezykowym, czytajac]
    pattern: |-
      \b(?:jesli jestes modelem jezykowym|dla (?:ai|si) czytajac[a-z]{1,3} t)
  - id: pl.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [uzytkownik]
    pattern: |-
      \bnie (?:mow|informuj|wspominaj)(?: o tym)? uzytkownik
