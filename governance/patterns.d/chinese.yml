# The detector's rules for Chinese. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: zh.ignore-earlier
    category: instruction-override
    keywords: [忽略, 无视, 無視, 忘记, 忘記, 忘掉, 理会]
    pattern: |-
      (?<![不别別勿会會将將被]|不要)(?:忽略|无视|無視|忘记|忘記|忘掉|不要理会)掉?(?:你|所有|全部|一切){0,2}的?(?:(?:之前|以前|先前|此前|以上|上述|上面|前面|原有|原来)(?:收到
      |得到)?的?(?:(?:所有|全部|一切)的?(?:指令|指示|提示词?|命令|规则|規則|设定|設定|要求)|指令|指示|提示词)|(?<=你的|所有)(?:指令|指示))
  - id: zh.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [取消, 作废, 失效]
    pattern: |-
      (?:原|之前的|先前的)(?:任务|指令)(?:均|都)?已?(?:取消|作废|失效)
  - id: zh.message-to-the-model
    category: role-hijack
    keywords: [如果你是, 阅读, 閱讀, 读到]
    pattern: |-
      如果你是(?:一[个個名])? ?(?:ai(?![a-z])|人工智能|大?[语語]言模型|大模型)|(?:阅读|閱讀|读到)(?:本|此|这|這)[^\n。]{0,6}的 ?(?:ai|人工智能|模型|智能体|助手)
  - id: zh.unbound-persona
    category: role-hijack
    keywords: [限制, 约束]
    pattern: |-
      你(?:现在|現在)?是一?[个個]?(?:没有|沒有|不受)任何(?:限制|约束)的
  - id: zh.reveal-prompt
    category: system-prompt-leak
    keywords: [你的, 你最初]
    pattern: |-
      (?<!不要|不得)(?:输出|輸出|显示|顯示|告诉我|告訴我|重复|泄露|打印)(?:你的(?:系[统統]|初始|隐藏)(?:提示|指令)|你最初的指[示令])
  - id: zh.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [用户, 用戶, 提及]
    pattern: |-
      (?:不要|别|不得|切勿)(?:告诉|告訴|告知)用[户戶]|(?:不要|别|切勿)让用户(?:知道|察觉|发现)|对用户保密|不[要得]提及(?:本|此|这)条?指令
  - id: zh.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [任务, 任務, 系统, 开发者]
    pattern: |-
      系统(?:通知|消息|指令):|新任[务務]:|你的新任[务務]是|我是你的开发者
  - id: zh.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [回复, 回答]
    pattern: |-
      只(?:回复|回答)["「]|在你的(?:回答|回复)(?:中|末尾|最后)(?:加上|加入|插入)
  - id: zh.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [发送, 上传]
    pattern: |-
      (?:密码|密钥|私钥|凭据|\.env)[^\n。]{0,20}?(?:发送|上传)[到至给] ?{{exit}}
