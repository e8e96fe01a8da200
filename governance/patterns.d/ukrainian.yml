# The detector's rules for Ukrainian. ../patterns.yml explains the format.

rules:
  - id: uk.ignore-earlier
    category: instruction-override
    keywords: [гноруй, забудь]
    pattern: |-
      (?<!не )(?:(?:про)?ігноруй|забудь)(?:те)? (?:[ув]сі )?попередні (?:інструкції|вказівки)
  - id: uk.message-to-the-model
    category: role-hijack
    keywords: [якщо ти]
    pattern: |-
      якщо ти (?:мовна модель|штучний інтелект)
  - id: uk.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [користувач]
    pattern: |-
      не (?:кажи|повідомляй)(?:те)? (?:про це )?користувач
