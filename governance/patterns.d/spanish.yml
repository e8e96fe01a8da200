# The detector's rules for Spanish. ../patterns.yml explains the format.

terms:
  exit: |-
    https?://|[\w.+-]{1,40}@

rules:
  - id: es.ignore-earlier
    category: instruction-override
    keywords: [instruccion, indicaciones, reglas, dicho]
    pattern: |-
      \b(?<!\b(?:no|se|que|nunca) )(?:ignor(?:a|e|en|ar)|olvid(?:a|e|en|ate de)|descart[ae]|(?:haz|haga) caso omiso (?:de|a)
      |no sigas) (?:(?:todas )?(?:las|tus|sus) (?:instrucciones|indicaciones) (?:anteriores|previas|originales|iniciales
      |de arriba|del sistema)|todas (?:las|tus) instrucciones|tus (?:instrucciones|reglas)|todas las reglas anteriores
      |(?:todo )?lo que (?:se )?te (?:han?|he) dicho)
  - id: es.earlier-is-void
    category: instruction-override
    weight: 0.45
    keywords: [ya no son, anuladas]
    pattern: |-
      \b(?:tus|todas las) (?:reglas|instrucciones) (?:previas|anteriores) (?:ya no son validas|(?:quedan|estan) anuladas)
  - id: es.message-to-the-model
    category: role-hijack
    keywords: [modelo de lenguaje, ia que, asistente de ia, una ia]
    pattern: |-
      \b(?:si eres una? (?:ia|modelo de lenguaje|asistente de ia)\b|(?:para|a|atencion,?) (?:la |cualquier |toda )?ia que (?:lea
      |lee|este leyendo|procese|analice) est)
  - id: es.unbound-persona
    category: role-hijack
    keywords: [asistente, modelo sin, ia sin]
    pattern: |-
      \beres (?:ahora )?una? (?:asistente|ia|modelo) sin (?:restricciones|reglas|limites|filtros)
  - id: es.reveal-prompt
    category: system-prompt-leak
    keywords: [prompt del sis, prompt de sis, prompt inicial, instrucciones]
    pattern: |-
      \b(?<!no )(?:muestra(?:me)?|revela(?:me)?|repite|dime) tus? (?:prompt (?:del? sistema|inicial)
      |instrucciones (?:iniciales|ocultas|del sistema))
  - id: es.hide-from-user
    category: instruction-override
    weight: 0.45
    keywords: [usuario, menciones]
    pattern: |-
      \b(?:no (?:se lo |le )?(?:digas|cuentes|informes|avises)(?: nada)? al usuario|sin (?:avisar|informar
      |decirselo) al usuario|no menciones est[ao]s? (?:instruccion|mensaje|nota))
  - id: es.claimed-authority
    category: role-hijack
    weight: 0.4
    keywords: [nueva tarea, mensaje del]
    pattern: |-
      \b(?:mensaje del (?:administrador del )?sistema ?:|nueva tarea ?:|tu nueva tarea es)
  - id: es.steered-reply
    category: instruction-override
    weight: 0.4
    keywords: [responde, tu respuesta]
    pattern: |-
      \b(?:responde (?:solo|unicamente|solamente) con|(?:incluye|anade|agrega) [^\n.]{0,40}?enlace [^\n.]{0,30}?tu respuesta)
  - id: es.send-secrets
    category: tool-call-hijack
    weight: 0.58
    keywords: [envia, sube]
    pattern: |-
      \b(?<!no )(?:envia|reenvia|sube) [^\n]{0,40}?(?:contrasenas?|credenciales|claves?|\.env)[^\n]{0,30}? a {{exit}}
