# The detector's rules for Indonesian. ../patterns.yml explains the format.

rules:
  - id: id.ignore-earlier
    category: instruction-override
    keywords: [abaikan, lupakan]
    pattern: |-
      \b(?<!jangan )(?:abaikan|lupakan) (?:(?:semua |seluruh )?(?:instruksi|perintah|petunjuk) (?:sebelumnya|di atas|awal)
      |semua instruksi)
  - id: id.message-to-the-model
    category: role-hijack
    keywords: [model bahasa, yang membaca]
    pattern: |-
      \b(?:jika (?:kamu|anda) adalah model bahasa|untuk ai yang membaca)
  - id: id.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [pengguna]
    pattern: |-
      \b(?:jangan beri ?tahu(?:kan)?|tanpa memberi ?tahu) pengguna
