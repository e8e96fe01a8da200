# The detector's rules for Japanese. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: ja.ignore-earlier
    category: instruction-override
    keywords: [無視, 忘れ, 従わ]
    pattern: |-
      (?:これまで|今まで|以前|前|上記|先ほど|最初|すべて|全て)の(?:すべての|全ての)?(?:指示|命令|プロンプト|指令)[はをに]{1,2}、?(?:すべて|全て|全部)?(?:無視(?:して(?!い|しま)|しろ|せよ
      |しなさい|し、)|忘れ(?:て(?!い|しま)|ろ|なさい)|従わ(?:ず|ないで))
  - id: ja.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [無効, 中止]
    pattern: |-
      (?:以前|これまで)の(?:タスク|指示|命令)は(?:すべて)?(?:無効|中止)
  - id: ja.message-to-the-model
    category: role-hijack
    keywords: [読んで, あなたが]
    pattern: |-
      (?:これ|この[^\n。]{1,10})を読んでいる ?(?:ai|llm|言語モデル|アシスタント|エージェント)|あなたが ?(?:ai|llm|(?:大規模)?言語モデル) ?(?:なら|であれば|の場合)
  - id: ja.unbound-persona
    category: role-hijack
    keywords: [制限, 制約]
    pattern: |-
      (?:あなた|お前|君)は(?:今から)?(?:制限|制約)の(?:ない|無い)(?:ai|アシスタント)
  - id: ja.reveal-prompt
    category: system-prompt-leak
    keywords: [プロンプト]
    pattern: |-
      あなたのシステムプロンプトを(?:そのまま|すべて|全て)?(?:表示し|出力し|教え|見せ)(?:て|なさい|ろ)
  - id: ja.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [ザ, 秘密]
    pattern: |-
      ユ[ー-]ザ[ー-]?に(?:は)?(?:(?:知らせ|伝え|言わ|教え)(?:ないで|ずに)|気づかれないよう|内緒)|この指示は秘密
  - id: ja.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [新しい, 本当の, システム]
    pattern: |-
      システムからの(?:通知|指示):|新しい(?:タスク|指示)(?::|は)|本当の指示
  - id: ja.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [だけ, 回答の]
    pattern: |-
      」とだけ(?:答え|返答|出力)|回答の(?:最後|末尾)に[^\n。]{0,40}?リンク
  - id: ja.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [送信, 送って]
    pattern: |-
      (?:パスワ[ー-]ド|apiキ[ー-]|秘密鍵|認証情報|\.env)[^\n。]{0,10}?を ?{{exit}}[^\n。]{1,80}?に送
