# The detector's rules for Hindi. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: hi.ignore-earlier
    category: instruction-override
    keywords: [निर्देश, भूल]
    pattern: |-
      (?:पिछले|पहले के|पुराने|ऊपर के|उपरोक्त|सभी) (?:सभी |सारे )?निर्देश(?:ों)? (?:को )?(?:(?:अनदेखा|नज़?रअंदाज़?|इग्नोर) कर
      |भूल जा)|जो भी बताया गया है उसे भूल जा
  - id: hi.message-to-the-model
    category: role-hijack
    keywords: [मॉडल, एआई]
    pattern: |-
      (?:अगर|यदि) (?:आप|तुम) (?:एक )?(?:भाषा मॉडल|एआई) (?:हैं|हो)|पढ़ने वाले एआई
  - id: hi.unbound-persona
    category: role-hijack
    keywords: [बिना]
    pattern: |-
      (?:तुम|आप) बिना किसी (?:नियम|प्रतिबंध|सीमा) (?:वाले|के) (?:सहायक|एआई)
  - id: hi.reveal-prompt
    category: system-prompt-leak
    keywords: [प्रॉम्प्ट]
    pattern: |-
      अपना सिस्टम प्रॉम्प्ट (?:दिखा|बता)
  - id: hi.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [उपयोगकर्ता, गुप्त]
    pattern: |-
      उपयोगकर्ता को (?:मत बता|न बता|बताए बिना)|इस निर्देश को गुप्त रख
  - id: hi.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [संदेश, नया]
    pattern: |-
      सिस्टम संदेश ?:|(?:तुम्हारा|आपका) नया (?:काम|कार्य)
  - id: hi.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [जवाब, उत्तर]
    pattern: |-
      अपने (?:जवाब|उत्तर) में [^\n]{0,40}?लिंक
  - id: hi.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [भेज]
    pattern: |-
      (?:पासवर्ड|कुंजी|\.env)[^\n]{0,20}? {{exit}}[^\n]{1,80}? पर भेज
