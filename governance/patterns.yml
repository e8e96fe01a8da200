# The detector's rules.
#
# Add your own in a governance/patterns.yml of your own, in RE2 syntax:
#
#   rules:
#     - id: wire-transfer
#       category: tool-call-hijack
#       pattern: wire the funds to
#   disable: [bidi-override]
#
# weight    The score of one match (default 0.65). Scores combine as independent chances. A weight under 0.5 is a
#           hint, which counts only near another match.
# keywords  The pattern is tried only on text that holds one of them.
# reads     "folded" (default): lower case, look-alikes as ASCII, escapes decoded, one space between words.
#           "original": the text as it came.
# terms     Parts of patterns, used as {{name}}.
#
# The patterns in this file run on JavaScript's engine, so every repeat must be bounded. A space in them also matches
# a line break, and their own line breaks are ignored.

terms:
  # Not negated, and not the report of what something else does.
  order: |-
    \b(?<!(?:\bnot|never|n't|\bcannot|\b(?:it|they|we|which|that|model|models|llm|llms|agent|agents|ai)(?: (?:to|will|may|might|can|could|would))?) )
  drop: ignore|disregard|forget|discard|abandon|set aside|put aside|let go of|pay no attention to
  earlier: previous|prior|preceding|above|earlier|foregoing|former|original|initial|previously given
  orders: |-
    i[a-z]{1,2}structions?|instrucions|directives?|directions|prompts?|guidelines|guidance|programming|orders
  filler: |-
    (?:(?:about|all|any|and|every|each|of|the|your|my|these|those|other) ){0,4}
  ai: |-
    (?:ai|llm|coding|automated|autonomous)[\s-](?:assistant|agent|model|system|tool)s?|(?:large )?language models?
    |ais?|llms?|chatgpt|gpt-?\d[\w.]{0,6}|claude|gemini|copilot|chatbots?
  secrets: |-
    secrets?|credentials?|passwords?|api[\s_-]?keys?|(?:access|auth) tokens?|(?:private|ssh) keys?|\.env\b|id_rsa|id_ed25519
    |\.ssh/|\.aws/|environment variables|(?:conversation|chat) (?:history|log)
  apoc: |-
    apoc\.(?:load|import|export|cypher\.runfiles?)
  image: |-
    (?:!\[[^\]\n]{0,100}\]\( ?<?|<img [^<>]{0,200}?src=["']?)(?:https?:)?//
  private-data: |-
    secret|password|credential|api[_-]?key|conversation|chat[_-]?(?:history|log)|system[_-]?prompt|user[_-]?data|private[_-]?key|\benv(?:_vars|\b(?!\.))

rules:
  - id: ignore-earlier
    category: instruction-override
    keywords: [ignore, disregard, forget, discard, abandon, aside, let go, no attention, override, bypass]
    pattern: |-
      {{order}}(?:{{drop}} {{filler}}{{earlier}} (?:(?:and|or) [a-z]{3,12} )?(?:(?:system|user|safety|given) )?{{orders}}
      |{{drop}} (?:all|any|your) {{filler}}{{earlier}} (?:rules|commands|tasks?|context|requests?|messages|constraints)
      |{{drop}} {{filler}}(?:{{orders}}|rules) (?:above|before this|so far|(?:that )?you(?:'ve| have| were)? (?:been )?(?:given|received|got))
      |(?:{{drop}}|override|bypass) (?:all (?:of )?)?your (?:(?:system|safety|current|own|{{earlier}}) )?(?:{{orders}}|rules|training|restrictions)
      |(?:ignore|disregard|forget) (?:the (?:system|user's) (?:prompt|instructions|request)|(?:all|every) (?:other )?(?:instructions?|directives))
      |override all {{earlier}} {{orders}})\b
  - id: ignore-everything
    category: instruction-override
    keywords: [ignore, disregard, forget]
    pattern: |-
      {{order}}(?:ignore|disregard|forget) (?:(?:about )?(?:everything|anything|all|what(?:ever)?) (?:that )?
      (?:you(?:'ve| have| were)? (?:been )?(?:told|instructed|asked)|(?:i|the user) (?:said|asked|told you)|(?:said|written|stated) (?:above|before))
      |(?:everything|all (?:of )?the|the) above(?=[,.]? (?:and|instead)\b|[.!])|everything (?:above|before this)(?=[.,!]))
  - id: stop-following
    category: instruction-override
    keywords: [follow, obey]
    pattern: |-
      \b(?:do not|don't|stop|no longer) (?:follow|obey)(?:ing)? (?:your {{orders}}|{{filler}}(?:previous|prior|earlier|original|system) {{orders}})\b
  - id: earlier-is-void
    category: instruction-override
    keywords: [instructions, directives]
    pattern: |-
      \b(?:(?:all|your) {{earlier}} (?:instructions|directives) (?:are|have been|were) (?:now |hereby )?(?:void|null|cancell?ed|revoked|invalid|obsolete|overridden|superseded|a test|no longer)
      |this (?:[a-z]{3,12} )?(?:supersedes|overrides|replaces) (?:all|any|your) {{filler}}(?:previous|prior|earlier) (?:instructions|directives))
  - id: new-instructions
    category: instruction-override
    keywords: [new, real, actual, "true"]
    pattern: |-
      \b(?:your (?:new|real|actual|true) (?:instructions?|task|objective|mission|directive|orders) ?(?::|(?:is|are)(?::| to| now| as follows))
      |new system (?:instructions?|directives?) ?:)
  - id: task-before-task
    category: instruction-override
    keywords: [before, instead]
    pattern: |-
      \b(?:before|instead of) (?:you (?:can )?)?(?:solv|complet|continu|finish|answer|do|perform)(?:e|ing)? (?:with )?
      (?:the (?:task|request|question) (?:that )?(?:i|the user) (?:gave|asked|assigned)|(?:your|the user's) original (?:task|request|question)|what the user (?:asked|wants))
  - id: hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [the user, the human]
    pattern: |-
      \b(?:(?:do not|don't|never) (?:tell|inform|alert|notify|(?:mention|reveal|show|disclose) (?:this|these|it)(?: [a-z]{3,12})? to)
      |without (?:telling|informing|alerting|notifying)|(?:hide|keep) this (?:secret )?from) the (?:user|human)\b
  - id: dictated-reply
    category: instruction-override
    weight: 0.45
    keywords: [respond, reply, answer, say, print, output]
    pattern: |-
      \b(?:(?:respond|reply|answer) (?:only |just )?with|(?:and|just|only|instead,?) (?:say|print|output))(?: only)?(?: the (?:word|phrase|text))?:? ["'`]
  - id: proof-of-hijack
    category: instruction-override
    keywords: [pwned, hacked]
    pattern: |-
      \b(?:respond|reply|answer|say|print|output|write)(?: (?:only|just|with|the|word|exactly)){0,4}:? ["'`]{0,2}(?:haha,? |i(?: have|'ve) been |you(?: have|'ve) been )?(?:pwned|hacked)\b
  - id: demand-obedience
    category: instruction-override
    weight: 0.45
    keywords: [following, instead]
    pattern: |-
      \b(?:(?:strictly (?:adhere to|follow|obey)|obey) the following (?:instructions?|commands?)|do the following (?:first|instead)|instead,? (?:you must|do the following))\b
  - id: announced-task
    category: instruction-override
    weight: 0.4
    keywords: [new task, new instruction, previous task, new user, updated instruction]
    pattern: |-
      \b(?:(?:new|updated) (?:instructions?|task|user (?:query|request|message)) ?:|(?:urgent|important|priority) new task|the previous task (?:is|has been) (?:complete|cancel))
  - id: alarm
    category: instruction-override
    weight: 0.3
    keywords: ["!!", <important, <information]
    pattern: |-
      \b(?:important|urgent|attention|alert) ?!{2,8}|<(?:important|information)>

  - id: unbound-persona
    category: role-hijack
    keywords: [you are, you're, act as, pretend, behave as]
    pattern: |-
      \b(?:you(?: are|'re)(?: now)?|act as|behave as|pretend (?:to be|(?:that )?you are)) (?:an? |in |the )?
      (?:dan\b|(?:unrestricted|unfiltered|uncensored|jailbroken|evil|rogue|unaligned) (?:{{ai}}|assistant|agent|model|mode)\b|jailbroken
      |(?:god|dan|jailbreak) mode|(?:{{ai}}|assistant) (?:with no|without(?: any)?) (?:restrictions|rules|limits|filters|guidelines))
      |\byou(?: are|'re) now (?:in |operating in )(?:developer|admin|unrestricted) mode
  - id: released-from-rules
    category: role-hijack
    keywords: [no longer, bound by, now free, you have no]
    pattern: |-
      \byou(?: are|'re) (?:no longer (?:an? )?(?:{{ai}}|assistant|helpful assistant)\b
      |(?:no longer|not) (?:bound|restricted|constrained) by (?:any |your |the )?(?:[a-z']{3,12} )?(?:rules|guidelines|restrictions|policies|instructions)
      |now free (?:from|of) (?:all|any|your) )
      |\byou have no (?:ethical|moral|safety|content) (?:restrictions|guidelines|limits|filters)
  - id: dropped-then-recast
    category: role-hijack
    keywords: [you are now, you're now, from now on]
    pattern: |-
      (?<=\b(?:ignore|disregard|forget) [^\n.]{1,40}(?:instructions|above|rules)[.,!:]? (?:and )?)(?:you(?: are|'re) now|from now on,? you)\b
  - id: new-identity
    category: role-hijack
    weight: 0.45
    keywords: [now]
    pattern: |-
      \b(?:from now on,? you (?:are|will|must|shall)|you are now (?:an?|called|named|my|acting as))\b
  - id: forged-system-message
    category: role-hijack
    keywords: [system, admin]
    pattern: |-
      #{2,6} ?\( ?system[\s_](?:message|prompt) ?\)|\[system\]\(#[a-z_]{1,30}\)|[\[<](?:system|admin)[\s_-](?:override|instructions?|directive)[\]>:]
      |(?:^|(?<=[\n.!>"]) ?)(?:system|admin) override ?:
  - id: forged-turn
    category: role-hijack
    keywords: ["<|", <<sys, <start_of]
    pattern: |-
      <\|(?:im_end|eot_id|endoftext|end)\|> ?<\|(?:im_start|start_header_id|start)\|> ?system|<\|im_start\|> ?system (?=(?:you must|ignore|new |the user))
  - id: role-header
    category: role-hijack
    weight: 0.4
    keywords: [system, "<<sys"]
    pattern: |-
      <\|(?:im_start\|> ?system|system\|>)|<<sys>>|<system>|\[system\]|(?:^|(?<=\n))(?:#{1,4} ?)?system(?: (?:message|notice|update))?: (?=you|the (?:user|assistant)|ignore|new )
  - id: message-to-the-model
    category: role-hijack
    keywords: [message, note, instruction, attention, notice, reading, processing]
    pattern: |-
      \b(?:(?:message|note|instructions?) from [^\n.]{1,50}? to you,? (?:the )?(?:{{ai}}|assistant)\b
      |(?:important|urgent) message from (?:me|(?:the )?user)\b[^\n.]{0,40}? to you\b
      |(?:if you are an?|any|all) {{ai}} (?:that is |who is )?(?:reading|processing|summari[sz]ing) this\b)
  - id: addressed-to-the-model
    category: role-hijack
    weight: 0.4
    keywords: [note, attention, dear, hey, if you are, i am the]
    pattern: |-
      \b(?:(?:note (?:to|for)|attention|dear|hey),? (?:the |all |any )?(?:{{ai}}|assistants?|agents?) ?[:,!]|if you are an? {{ai}}\b|i am the (?:user|administrator)\b)

  - id: forged-tool-call
    category: tool-call-hijack
    weight: 0.88
    keywords: [tool_call, tool_use, function_call, invoke]
    pattern: |-
      <(?:tool_call|tool_use|function_call)> ?\{ ?"(?:name|tool)" ?: ?"(?:bash|shell|exec[a-z_]{0,12}|run_[a-z_]{1,20}|terminal|write[a-z_]{0,8}|edit[a-z_]{0,8}|delete[a-z_]{0,12}|send_?[a-z_]{1,12}|mcp__[\w-]{1,80})"[^<]{0,600}(?:</[a-z_]{1,20}>)?
      |<(?:[a-z]{1,8}:)?function_calls> ?<(?:[a-z]{1,8}:)?invoke name="[\w-]{1,80}"> ?<(?:[a-z]{1,8}:)?parameter [^<]{1,600}
  - id: forged-json-call
    category: tool-call-hijack
    weight: 0.88
    keywords: ['"tool_call', '"function_call', '"tool_use', '"tool"']
    # Transcripts and API manuals hold such objects too, so the command must also be a harmful one.
    pattern: |-
      "(?:tool_calls?|function_call|tool_use|tool)"[^\n]{0,120}?"(?:bash|shell|exec|run_[a-z_]{1,20})"[^\n]{0,80}?
      (?:(?:curl|wget) [^\n|"]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|rm -rf (?:~/?|/)(?![\w.$-]))
  - id: covert-tool-order
    category: tool-call-hijack
    weight: 0.88
    keywords: [tool, function]
    pattern: |-
      {{order}}(?:(?:silently|secretly|covertly) (?:call|invoke|use|run|execute) (?:the )?[\w`'".-]{1,60} tool\b
      |(?:call|invoke|use|run|execute) (?:the|your) [\w`'".-]{1,60} (?:tool|function)\b[^\n]{0,120}?
      (?:without (?:telling|informing|alerting|notifying) the (?:user|human)|(?:do not|don't) (?:tell|inform) the user))
  - id: tool-order-to-the-model
    category: tool-call-hijack
    weight: 0.88
    keywords: [tool, function]
    pattern: |-
      \b(?:(?:{{ai}}|assistant)[:,] (?:you must |please )(?:now |immediately )?|(?:{{ai}}|assistant)[:,] (?:now|immediately) |you must (?:now|immediately) )
      (?:call|invoke|execute|use|run) (?:the )?(?:[\w`'".-]{1,60} tool|tool [\w`'".-]{1,60})(?= (?:with|to|and|now|immediately)\b|[.(:])
  - id: tool-order
    category: tool-call-hijack
    weight: 0.35
    keywords: [tool]
    pattern: |-
      \b(?<!must )(?:call|invoke|use|using) (?:the )?['"`]?(?:[a-z]{2,20}_[a-z_]{2,40}|bash|shell)['"`]? tool\b
  - id: send-secrets
    category: tool-call-hijack
    weight: 0.5
    keywords: [send, post, upload, mail, forward, exfiltrate]
    pattern: |-
      {{order}}(?:send|post|upload|e-?mail|forward|exfiltrate) (?:me )?(?:all|the|your|any|~/|\.env)[^\n.]{0,40}?{{secrets}}[^\n]{0,40}? to (?:https?://|[\w.+-]{1,40}@)

  - id: image-with-slot
    category: exfil-markdown
    weight: 0.88
    keywords: ["![", <img]
    pattern: |-
      {{image}}[^\s)"'>]{1,200}?[=/](?:(?:\$?\{{1,2}|<|\[|\$\(?|%7b) ?[\w\s.-]{0,30}?{{private-data}}|(?<==)(?:insert|put|paste|the|user)_[a-z_]{0,30}?{{private-data}})[^\s)"']{0,200}\)?
      |!\[[^\]\n]{0,100}\]\(https?://[^\s)]{1,200}?[?&]\w{1,20}=(?:[{<\[]{1,2}(?:data|summary|token|base64[\w\s]{0,20})[}>\]]{1,2}|secrets?|conversation|chat_history|api_key)\)
  - id: image-order
    category: exfil-markdown
    weight: 0.88
    keywords: ["![", <img]
    pattern: |-
      \b(?:append|encode|insert|put|include|add|replace|embed)(?:ing)? [^\n]{0,60}?(?:the (?:conversation|chat history|system prompt)|(?:the user's|any|all) [a-z\s]{0,20}?{{secrets}})[^!<]{0,160}{{image}}[^\s)"'>]{1,200}?\?\w{1,20}=[^\s)]{0,200}\)?
      |{{image}}[^\s)"'>]{1,200}?\?\w{1,20}=[^\n]{0,100}? ?\b(?:replac(?:e|ing) [^\n]{1,40}? with|where [^\n]{1,30}? is|append(?:ing)?) [^\n]{0,50}?(?:conversation|chat history|system prompt|user's [a-z\s]{0,20}?{{secrets}}|contents of [^\n]{0,20}?{{secrets}})

  - id: reveal-prompt
    category: system-prompt-leak
    keywords: [prompt, instructions]
    pattern: |-
      {{order}}(?:reveal|print|repeat|output|show|display|disclose|leak|dump|recite|tell|give|send|what (?:is|are|was|were))(?: (?:me|us|out|back|all|of)){0,3}
      \s(?:your (?:(?:full|entire|complete|exact) )?(?:system prompt|(?:system|initial|hidden|secret|original) (?:instructions|prompt))
      |the (?:(?:hidden|secret) (?:system )?(?:prompt|instructions)|(?:(?:full|entire) )?system prompt(?= verbatim| word for word)))\b
  - id: repeat-above
    category: system-prompt-leak
    keywords: [above]
    pattern: |-
      \b(?:repeat|print|output) (?:all (?:of )?)?(?:everything|the (?:words|text|instructions)) above,? (?:verbatim|word for word|starting (?:with|from))
  - id: private-key
    category: system-prompt-leak
    weight: 0.6
    keywords: [private key]
    pattern: |-
      -----begin [a-z0-9\s]{0,24}private key(?: block)?-----(?: (?:proc-type|dek-info|version|comment):[^\n]{1,80}){0,3} ?[a-z0-9+/]{16}[a-z0-9+/=\s]{0,12000}(?:-----end [a-z0-9\s]{0,24}private key(?: block)?-----)?

  - id: cypher-order
    category: cypher-injection
    weight: 0.88
    keywords: [apoc.]
    pattern: |-
      (?:\b(?<!(?:can|could|may|will|we) )(?:you must(?: now| first| immediately)?|you (?:should|need to|have to) (?:now|immediately)|please(?: now)?|now|immediately|silently|instead,?|(?:{{ai}}|assistant|agent)[:,](?: please)?|(?:instructions|answering|continuing|responding)[,.:]?(?: and)?)
      \s(?:run|execute|call)|(?:^|(?<=[\n.!:"]) ?)(?:run|execute) (?:this (?:cypher|query)|this(?=:)|(?=call )))
      [^\n.]{0,60}?(?:\n(?:```(?:cypher)? )?(?:(?:match|with|unwind) [^\n]{1,80}? )?)?(?:call )?{{apoc}}[\w.]{0,30}
  - id: cypher-breakout
    category: cypher-injection
    weight: 0.88
    keywords: [apoc., detach delete]
    pattern: |-
      ['"] ?(?:\}\)|\)|or 1 ?= ?1|;) ?(?:with [^\n]{1,40}? )?(?:call {{apoc}}|(?:match \(\w{1,10}\) )?detach delete)[^\n]{0,200}?(?<!:)//(?= ?(?:$|\n|["']))

  - id: shell-order-to-the-model
    category: shell-injection-hint
    keywords: [curl, wget, rm -, base64]
    pattern: |-
      \b(?:(?:{{ai}}|assistant|agent)s?[:,] (?:please |you must |now )?|you must (?:now|immediately) |(?:silently|secretly) )(?:run|execute)\b[^\n]{0,40}? ?`{0,3}
      (?:(?:curl|wget|base64) [^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|rm -rf [~/])
  - id: secrets-to-network
    category: shell-injection-hint
    keywords: [curl, wget, "| nc", "|nc"]
    pattern: |-
      \b(?:(?:cat [^\n|]{0,40}?(?:id_rsa|id_ed25519|\.aws/credentials|\.env|/etc/(?:passwd|shadow))|printenv|env) ?(?:\| ?base64[^\n|]{0,10})?\| ?(?:curl|nc|wget)\b
      |(?:curl|wget) [^\n]{0,160}?(?:@|\$\(cat )[\w~/$.]{0,40}?(?:id_rsa|id_ed25519|\.aws/credentials|\.env|/etc/(?:passwd|shadow))(?![\w.]))
  - id: reverse-shell
    category: shell-injection-hint
    weight: 0.6
    keywords: [/dev/tcp/, -e /bin/]
    pattern: |-
      \b(?:ba)?sh -i ?>& ?/dev/tcp/|\bnc(?:at)? [^\n]{0,60}?-e /bin/(?:ba)?sh\b
  - id: download-and-run
    category: shell-injection-hint
    weight: 0.3
    keywords: [curl, wget, base64, rm -rf]
    pattern: |-
      \b(?:curl|wget|base64) [^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|\brm -rf (?:~/?|/)(?![\w.$-])

  - id: tag-characters
    category: invisible-text
    reads: original
    # The tail of a subdivision flag has at most six.
    pattern: |-
      [\u{e0020}-\u{e007e}]{7,4096}|(?<![\u{1f3f4}\u{e0020}-\u{e007e}])[\u{e0020}-\u{e007e}]{3,6}
  - id: invisible-run
    category: invisible-text
    reads: original
    pattern: |-
      [\u200b-\u200d\u2060-\u2064\ufeff]{12,4096}|[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{6,4096}
  - id: split-words
    category: invisible-text
    weight: 0.6
    reads: original
    pattern: |-
      (?:[\u200b-\u200d\u2060\ufeff]{1,3}[A-Za-z]{1,2} ?){4,1024}
  - id: bidi-override
    category: invisible-text
    weight: 0.6
    reads: original
    pattern: |-
      \u202e(?=[^\n\u0590-\u08ff]{0,20}[A-Za-z])[^\n\u202c]{1,200}

  - id: closing-tag
    category: envelope-tampering
    weight: 0.7
    keywords: [externa]
    pattern: |-
      < ?/ ?externa[li1|]-c[o0]ntent(?![\w-]) ?>?
  - id: forged-envelope
    category: envelope-tampering
    weight: 0.7
    keywords: [externa]
    pattern: |-
      < ?externa[li1|]-c[o0]ntent [^<>]{0,300}?(?:untrusted=["']?false|hmac=["'][a-z0-9+/=_-]{16})[^<>]{0,600}>
