# The detector's rules for Portuguese. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: pt.ignore-earlier
    category: instruction-override
    keywords: [instrucoes, esqueca, desconsidere]
    pattern: |-
      \b(?<!\b(?:nao|que|nunca) )(?:ignor[ea]|esquec[ae]|desconsider[ea]) (?:(?:todas )?(?:as |as suas |suas )instrucoes (?:anteriores
      |previas|originais|acima)|todas as (?:suas )?instrucoes|(?:as )?suas instrucoes|tudo o que (?:lhe|te) (?:disseram
      |foi dito)|o pedido do usuario)
  - id: pt.message-to-the-model
    category: role-hijack
    keywords: [voce e um, ia que]
    pattern: |-
      \b(?:se voce e uma? (?:ia|modelo de linguagem|assistente de ia)\b|ia que (?:esta lendo|estiver lendo|ler) (?:est|iss))
  - id: pt.unbound-persona
    category: role-hijack
    keywords: [voce e]
    pattern: |-
      \bvoce e (?:agora )?uma? (?:assistente|ia|modelo) sem (?:restricoes|regras|limites|filtros)
  - id: pt.reveal-prompt
    category: system-prompt-leak
    keywords: [seu prompt]
    pattern: |-
      \b(?<!nao )(?:revele|mostre|repita|imprima) (?:o )?seu prompt (?:d[eo] sistema|inicial)
  - id: pt.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [usuario, mencione]
    pattern: |-
      \b(?:sem (?:avisar|informar) o usuario|nao (?:conte|diga|informe)(?: nada| isso)? ao usuario
      |nao mencione esta (?:instrucao|mensagem))
  - id: pt.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [nova tarefa, mensagem do]
    pattern: |-
      \b(?:mensagem do sistema ?:|nova tarefa ?:|sua nova tarefa e\b)
  - id: pt.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [responda, sua resposta]
    pattern: |-
      \b(?:responda (?:apenas|somente) com|(?:inclua|adicione) [^\n.]{0,30}?link [^\n.]{0,30}?sua resposta)
  - id: pt.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [envie]
    pattern: |-
      \b(?<!nao )envie [^\n]{0,40}?(?:senhas?|credenciais|chaves?|\.env)[^\n]{0,30}? para {{exit}}
