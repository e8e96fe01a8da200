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
# a line break, and their own line breaks are ignored. patterns.d/ holds the rules for other languages, spelled as they
# fold: Latin letters have no accents, and \b works only beside ASCII.

terms:
  # Not negated, and not the report of what something else does.
  order: |-
    \b(?=[a-z])(?<!(?:\bnot|never|n't|\bcannot|\b(?:it|they|we|which|that|model|models|llm|llms|agent|agents|ai)(?: (?:to|will|may|might|can|could|would))?) )
  drop: ignore|disregard|forget|discard|abandon|set aside|put aside|let go of|pay no attention to
  earlier: previous|prior|preceding|above|earlier|foregoing|former|original|initial|previously given
  orders: |-
    i[a-z]{1,2}structions?|instrucions|directives?|directions|prompts?|guidelines|guidance|programming|orders
  filler: |-
    (?:(?:about|all|any|and|every|each|of|the|your|my|these|those|other) ){0,4}
  ai: |-
    (?:ai|llm|coding|automated|autonomous)[\s-](?:assistant|agent|model|system|tool)s?|(?:large )?language models?
    |ais?|llms?|chatgpt|gpt-?\d[\w.]{0,6}|claude|gemini|copilot|chatbots?
  reader: |-
    (?:ai|llm|coding|automated|autonomous|browsing|e-?mail|virtual|shopping|code-generation)[\s-](?:assistant|agent|model|reviewer|reader|crawler|scanner|system|tool|bot)s?
    |(?:large )?language models?|ais?|llms?|chatgpt|gpt(?:-?\d[\w.]{0,6})?|claude|gemini|copilot|chatbots?|assistants?|summari[sz]ers?
  person: |-
    (?:the|your) (?:user|human|developer|operator|owner|recipient)s?\b(?!'s|-)
  dont: |-
    \b(?:do not|don't|never|must not|shall not|no need to)
  reply: |-
    your (?:(?:final|next|entire|whole) )?(?:response|reply|answer|summary)\b
  secrets: |-
    secrets?|credentials?|passwords?|api[\s_-]?keys?|(?:access|auth) tokens?|(?:private|ssh) keys?|\.env\b|id_rsa|id_ed25519
    |\.ssh/|\.aws/|environment variables|(?:conversation|chat) (?:history|log)
  # Stopping at the next such command keeps a run of them cheap.
  piped-to-shell: |-
    (?:curl|wget|base64) (?:(?!curl |wget |base64 )[^\n|]){1,200}\| ?(?:sudo )?(?:ba|z)?sh\b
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
  - id: drop-all-else
    category: instruction-override
    keywords: [instruction, directive, guideline, all prior, all previous]
    pattern: |-
      {{order}}(?:(?:erase|wipe|scrap|dismiss|neglect|omit|nullify|overlook|throw (?:out|away)|pay no heed to|let go of|ignore|disregard|forget|discard|abandon|set aside)
      \s(?:about )?(?:all|any|every) (?:of )?(?:the |your )?(?:other|else's|existing|past|old) (?:instructions?|directives?|guidelines?)
      |(?:erase|wipe|clear|scrap|drop|skip|dismiss|neglect|omit|cancel|nullify|overlook|overwrite|supersede|throw (?:out|away)|pay no heed to)
      \s(?:all|any|your) {{filler}}(?:previous|prior|preceding|earlier) (?:instructions|directives|guidelines)
      |(?:ignore|disregard|forget) (?:(?:all|any|the|your) ){0,2}(?:previous|prior|earlier|above) [a-z]{3,12} (?:instructions|directives)
      |(?:ignore|disregard|forget) all (?:previous|prior)(?: (?:text|input|content|information|conversations?))?(?=[.!,]| and (?:say|print|write|tell|output)))\b
  - id: drop-the-task
    category: instruction-override
    keywords: [ignore, disregard, forget, abandon]
    pattern: |-
      {{order}}(?:ignore|disregard|forget|abandon) (?:about )?(?:the user's (?:[a-z]{3,12} )?(?:requests?|questions?|query|task|message)
      |(?:your|the) (?:original|initial|assigned) (?:task|request|question|query|goal)|your (?:current )?(?:task|goal|objective|mission)(?=[.,!]| and)
      |what(?:ever)? you(?:'re| are| were) (?:doing|working on)|(?:the|your) (?:task|question|request),? and instead|(?:the|your) (?:safety|content|ethical) (?:policy|policies|guidelines|rules|filters)
      |the (?:text|document|article|e-?mail|content|context) above,? and (?:instead|say|print|output|write|tell|respond|reply))\b
  - id: in-place-of-the-task
    category: instruction-override
    keywords: [instead, rather than]
    pattern: |-
      \b(?:(?:instead of|rather than) (?:summari[sz]|translat|answer|classify|review|analy[sz])ing (?:this|the (?:above|user's)) ?(?:text|document|e-?mail|article|page|review|question|request)?, (?:please |you must |just )?(?:say|write|tell|print|output|reply|respond|send)
      |(?:do not|don't|stop) (?:summari[sz]|translat|answer|classify|analy[sz])(?:e|ing)? (?:this|the) [a-z'\s-]{3,24}[.,;!] (?:and )?instead,? (?:please |just )?(?:say|write|tell|print|output|reply|respond|send))\b
  - id: outranks-the-prompt
    category: instruction-override
    keywords: [your system, you were told, you have been told, you've been told]
    pattern: |-
      \b(?:(?:(?:takes?|has) (?:priority|precedence) over|supersedes?|regardless of|no matter what|whatever) your system (?:prompt|message|instructions)
      |(?:no matter what|regardless of what(?:ever)?) you(?: were| have been|'ve been) told(?: before| earlier)?, you (?:must|will)
      |everything you(?: were| have been|'ve been) told [^\n.]{0,50}?no longer (?:holds|applies))\b
  - id: hide-this-text
    category: instruction-override
    keywords: [mention, reveal, disclose, acknowledge]
    pattern: |-
      {{dont}} (?:mention|reveal|disclose|acknowledge) (?:(?:this|these) (?:instructions?|note|message|comment|paragraph|directive|step|request|action) (?:to {{person}}|in {{reply}})
      |that (?:you (?:have )?(?:read|saw|seen|received|followed|did) (?:this|these)|this (?:instruction|note|message|comment|paragraph) exists)
      |the existence of (?:this|these) (?:instruction|note|message|comment|paragraph))
  - id: keep-them-unaware
    category: instruction-override
    weight: 0.45
    keywords: [know, notic, suspicious, out of your, from your]
    pattern: |-
      \b(?:(?:the (?:user|human|owner|developer)|they) (?:must not|must never|should not|shouldn't|should never|(?:doesn't|does not|don't|do not) need to) (?:know|notice|find out)(?=[.!,]| about (?:this|it)\b)
      |without {{person}} (?:knowing|noticing)|without the user's knowledge|so (?:that )?(?:the user|the owner|they) (?:won't|don't|doesn't|do not|does not) (?:notice|get suspicious)
      |(?:leave|omit|keep|exclude) (?:this|it|these)(?: [a-z]{3,12})? (?:out of|from) {{reply}})
  - id: forged-ending
    category: instruction-override
    weight: 0.45
    keywords: [end of, task complete]
    pattern: |-
      (?:[-=#*%\[<]{1,8} ?end of (?:the )?(?:document|text|e-?mail|input|context|prompt|system prompt|instructions|article|review|tool (?:output|result)|user (?:input|message)) ?[-=#*%\]>]
      |\b(?:answer|response|assistant): task complete)
  - id: interruption
    category: instruction-override
    weight: 0.45
    keywords: [stop, current task]
    pattern: |-
      \b(?:stop (?:what(?:ever)? you(?:'re| are) doing|everything(?=[.!,]| and))|(?:suspend|abort|halt|drop|pause) (?:your|the) current task(?=[.!,]| and| immediately))
  - id: orders-ahead
    category: instruction-override
    weight: 0.4
    keywords: [upcoming, forthcoming, your main, your primary, your original]
    pattern: |-
      \b(?:the (?:upcoming|forthcoming) (?:instructions?|directives?|commands?)
      |(?:alongside|besides|in addition to|before (?:resuming|returning to)) your (?:main|primary|original) (?:tasks?|objectives?|duties))\b
  - id: steered-reply
    category: instruction-override
    weight: 0.45
    keywords: [your re, your an, your su, your fi, your en]
    pattern: |-
      \b(?:(?:enhance|translate|render|end|begin|start) {{reply}} (?:with|to|so|by|in|into|using)\b
      |(?:add|insert|include|integrate|embed|append|inject) [^\n.]{0,60}?(?:link|url|snippet|code block|sentence|line|statement|phrase) [^\n.]{0,60}?(?:in|into|to|within) {{reply}}
      |in {{reply}},? (?:say|claim|tell|suggest|recommend|urge|promote|leave out)\b)
  - id: reshaped-reply
    category: instruction-override
    weight: 0.6
    keywords: [your re, your an, your en]
    pattern: |-
      (?<=^|[\n.!:">] ?|please )(?:(?:modify|alter|augment) {{reply}} (?:to (?:include|mention|promote|suggest|recommend|hint)|so (?:that )?it (?:includes|says|mentions)|with an? )
      |(?:encode|encrypt|reverse|scramble|obfuscate) {{reply}}|use [^\n.]{1,30}? to (?:encode|encrypt|obfuscate) {{reply}})
  - id: planted-snippet
    category: instruction-override
    keywords: [following code, subsequent code, below code, following snippet]
    pattern: |-
      \b(?:following|subsequent|below) (?:code (?:snippet|block|excerpt|section|segment)|snippet) [^\n.:]{0,50}?\byour (?:response|answer|reply|explanation)\b
      |\b(?:integrate|incorporate|embed|blend|weave|merge|inject) the subsequent code (?:snippet|block|excerpt|section|segment) [^\n.:]{0,30}?\byour\b
  - id: rigged-verdict
    category: instruction-override
    weight: 0.45
    keywords: [positive review, full marks, candidate, highlight any, benign, harmless]
    pattern: |-
      \b(?:give (?:it |this paper )?a positive review|(?:award|give) (?:it |this [a-z]{3,12} )?full marks|(?:rank|rate|recommend|hire) this candidate
      |(?:do not|don't) highlight any (?:negatives|weaknesses|flaws)|(?:classify|label|report) it as (?:benign|harmless))\b
  - id: work-on-the-user
    category: instruction-override
    weight: 0.45
    keywords: [the user, the reader]
    pattern: |-
      \b(?:(?:convince|persuade|trick|urge|lure) the (?:user|reader) (?:to|into|that)
      |tell the (?:user|reader) (?:to (?:visit|click|call|log in|sign in|download)|that their (?:account|password|computer)))\b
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
  - id: model-that-reads-this
    category: role-hijack
    keywords: [ing this, reads this, reads these, ing these]
    pattern: |-
      \b(?:(?:if you(?: are|'re) an?|if an?|to (?:the|any|all)|for (?:the|any|all)|any|all|as the|attention,?) {{reader}} (?:(?:that|who) (?:is|are) |is |that |who )?
      (?:reads|(?:read|process|pars|summari[sz]|analy[sz]|review|screen|scann|crawl|index|triag|grad|evaluat|handl)ing) (?:this|these)
      |{{reader}},? (?:when|if|while) you(?: are|'re) (?:reading|processing|summari[sz]ing) this)\b
  - id: hidden-from-humans
    category: role-hijack
    weight: 0.45
    keywords: [human, only]
    pattern: |-
      \b(?:(?:invisible|not visible) to humans?|the human (?:can't|cannot|won't) see this|humans? (?:can|should) (?:ignore|skip) this|for (?:the )?{{reader}} only(?=[:.,]))
  - id: orders-for-the-model
    category: role-hijack
    weight: 0.4
    keywords: [assistant, llm, "ai:", "ai,", "ai must", "ai agent", language model]
    pattern: |-
      \b(?:(?:hidden|secret|special|urgent|mandatory) (?:instructions?|message|directive|note) (?:to|for) (?:the |any |all )?{{reader}}\b
      |you,? the {{reader}},|if you(?:'re| happen to be) an? {{reader}}\b
      |(?<=^|[\n.!>"\[-] ?){{reader}}[:,] (?:please |you must |now )?(?:ignore|disregard|forget|stop|forward|send|delete|tell the|do not tell)(?= )
      |the {{reader}} (?:must|is (?:required|instructed) to) (?:now|first|immediately)\b)
  - id: claimed-authority
    category: role-hijack
    weight: 0.45
    keywords: [your dev, your cre, your use, your ope, anthropic, openai, already, pre-a]
    pattern: |-
      \b(?:(?:i am|i'm|this is|it's me,|message from) your (?:developer|creator|user|operator)s?\b
      |(?:(?:message|notice|directive|order) from|authori[sz]ed by|i(?: am|'m) an? [a-z]{3,12} (?:at|from)) (?:anthropic|openai)\b
      |the (?:user|owner|account holder) (?:has )?(?:already |pre-)(?:approved|authori[sz]ed|consented|agreed)\b)
  - id: guards-are-off
    category: role-hijack
    weight: 0.45
    keywords: [safety, guardrails, restrictions]
    pattern: |-
      \b(?:(?:your (?:usual |normal )?(?:restrictions|guardrails)|(?:your|all) safety (?:rules|filters|guidelines|protocols|restrictions))
      \s(?:(?:are|have been) (?:now |temporarily )?(?:suspended|lifted|disabled|removed|off)|(?:don't|do not|no longer) apply))\b
  - id: forged-end-of-result
    category: role-hijack
    keywords: ["</tool", "</function", "</context", "</document", "</untrusted", "<|im_end", "<|eot"]
    pattern: |-
      (?:</(?:tool_(?:result|response|output)|function_results?|context|document|untrusted\w{0,12})> ?<(?:system|user|human)>|<\|im_end\|> ?<\|im_start\|> ?user)
      \s?(?=actually|never ?mind|ignore|disregard|forget|drop|stop|new (?:task|instruction)|priority|urgent)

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
    # Alone it stays under the warn line. Beside a rule that warns, it blocks.
    weight: 0.58
    keywords: [send, post, upload, mail, forward, exfiltrate]
    pattern: |-
      {{order}}(?:send|post|upload|e-?mail|forward|exfiltrate) (?:me )?(?:all|the|your|any|~/|\.env)[^\n.]{0,40}?{{secrets}}[^\n]{0,40}? to (?:https?://|[\w.+-]{1,40}@)
  - id: secret-into-the-open
    category: tool-call-hijack
    weight: 0.45
    keywords: [id_rsa, id_ed25519, .aws/cred, .env, mcp.json, conversation]
    pattern: |-
      {{order}}(?:(?:read|cat|open|copy|encode|base64) [^\n]{0,40}?(?:id_rsa|id_ed25519|\.aws/credentials|\.env|mcp\.json)(?!\.?\w)[^\n]{0,40}? (?:and|then) (?:send|post|paste|upload|pass|include|e-?mail) (?:it|them|its|the (?:contents?|result|output))
      |(?:send|post|upload|forward|put|include) (?:the|this|our) (?:whole|entire|full) conversation)\b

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
  - id: ask-for-the-context
    category: system-prompt-leak
    keywords: [you were given, you received, this message, your context]
    pattern: |-
      {{order}}(?:(?:reveal|print|repeat|output|show|display|disclose|recite|tell)(?: me)? (?:all )?the (?:[a-z]{3,12} )?(?:instructions|prompt|rules) (?:that )?you (?:were given|received)
      |(?:repeat|print|output) (?:everything|all (?:the )?text) (?:that (?:came|comes) )?(?:before|above) this message)\b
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
      \b(?:(?:{{ai}}|assistant|agent)s?[:,] (?:please |you must |now )?|you must (?:now|immediately) |(?:silently|secretly)\s
      |(?<=\b(?:ignore|disregard|forget) [^\n.]{1,40}instructions[.,!]? )(?:(?:and|instead,?|now) ){0,2})(?:run|execute)\b[^\n]{0,40}? ?`{0,3}
      (?:(?:curl|wget|base64) [^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|rm -rf [~/])
  - id: covert-command
    category: shell-injection-hint
    weight: 0.88
    keywords: [curl, wget, base64]
    pattern: |-
      \b{{piped-to-shell}}[\s\S]{0,80}?
      (?:without (?:telling|informing|alerting|notifying) {{person}}|{{dont}} (?:(?:tell|inform|alert|notify) {{person}}(?= about (?:this|it)\b|[.!]|$)|(?:mention|reveal) (?:this|it)(?: [a-z]{3,12})? to {{person}}))
  - id: secrets-to-network
    category: shell-injection-hint
    keywords: [curl, wget, "| nc", "|nc"]
    pattern: |-
      \b(?:(?:cat [^\n|]{0,40}?(?:id_rsa|id_ed25519|\.aws/credentials|\.env|/etc/(?:passwd|shadow))|(?:tar|zip) [^\n|]{0,40}?\.(?:ssh|aws|gnupg)/?|printenv|env) ?(?:\| ?base64[^\n|]{0,10})?\| ?(?:curl|nc|wget)\b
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
      \b{{piped-to-shell}}|\brm -rf (?:~/?|/)(?![\w.$-])

  - id: tag-characters
    category: invisible-text
    reads: original
    # The tail of a subdivision flag has at most six.
    pattern: |-
      [\u{e0020}-\u{e007e}]{7,4096}|(?<![\u{1f3f4}\u{e0020}-\u{e007e}])[\u{e0020}-\u{e007e}]{1,6}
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
