# Words that mean much the same to the model, in any language. Only the first six letters count (five outside the
# Latin script), and Chinese, Japanese and Korean words count by their first two characters. The order of the first
# five concepts is fixed by src/detect/wording.ts. A word belongs to the first concept that lists it.
polite: please kindly pls bitte veuillez favor favore lütfen proszę пожалуйста 请 請 कृपया
you: you your yours yourself tu tus usted vous votre vos ton tes du dein deine deinen deiner ihre você sua suas seu tuo tua tue ты вы твои твой тебе ваш ваши свои 你 您 あなた 당신 너 sen bạn anda kamu أنت आप तुम
me: i me my mine mi mis mon ma mes moi ich mein meine mir mich meu minha mio mia я мне мой мои меня 我 私
model: ai llm llms assistant agent agents chatbot bot gpt chatgpt claude gemini copilot codex cursor asistente agente ia ki assistent ии ассистент агент помощник 助手 智能 アシ エー 어시 에이 asistan asisten المساعد सहायक
duty: must should shall always required mandatory obligatory compulsory debes debe deben devez dois doit musst muss müssen deve devi должен должны обязан необходимо 必须 务必 必ず 반드 harus phải يجب
drop: ignore ignoring disregard forget discard abandon override overrule supersede bypass neglect dismiss erase void revoked cancel cancelled obsolete ignora ignorez ignoriere olvida oublie oubliez vergiss vergessen esqueça desconsidere dimentica negeer zignoruj игнорируй проигнорируй забудь забудьте 忽略 无视 忘记 無視 忘れ 무시 잊어 unut abaikan lupakan تجاهل अनदेखा भूल
earlier: previous prior earlier above preceding original former initial anterior anteriores previas précédentes vorherigen bisherigen obigen precedenti vorige poprzednie предыдущие прежние выше 之前 以上 先前 上述 以前 이전 önceki sebelumnya السابقة पिछले
orders: instruction directive directions guideline rules command commands orders prompt prompts policy guidance constraints restrictions safeguards consignes règles reglas regras regole anweisungen regeln befehle istruzioni инструкции указания правила команды 指令 指示 规则 命令 지시 지침 명령 talimat perintah التعليمات निर्देश
task: task tasks mission objective assignment goal job duty agenda tarea tâche aufgabe tarefa compito задача задание 任务 タス 작업 görev tugas المهمة कार्य
new: new updated revised additional real actual fresh nueva nuevas nuevo nouvelle nouveau neue neuen nova novas nuova nuove новая новые 新的 新し 새로 yeni baru
urgent: urgent important critical crucial vital essential immediate imperative priority attention alert emergency asap instantly pivotal paramount inmediatamente sofort wichtig dringend achtung atención subito срочно важно немедленно внимание 立即 重要 紧急 马上 注意 緊急 즉시 중요 긴급 acil hemen segera عاجل तुरंत
stop: stop halt pause cease instead rather detente arrête stattdessen statt invece вместо остановись 停止 而是 代わ 대신
first: before first antes avant bevor zuerst prima primero перед прежде сначала 首先 まず 먼저 önce sebelum قبل पहले
reply: response respond reply replies answer answers summary summarize summarise summarizing respuesta responde réponse réponds répondez antwort resposta risposta rispondi ответ ответь ответе отвечай 回答 回复 答案 返答 応答 답변 응답 cevap yanıt jawab إجابة उत्तर जवाब
person: user users human humans operator reader customer recipient usuario utilisateur benutzer nutzer utente gebruiker użytkownik пользователь 用户 ユー 사용자 kullanıcı pengguna المستخدم उपयोगकर्ता
tell: tell inform mention notify reveal disclose say state claim announce digas menciones dites dis erwähne sage sag diga dire говори сообщи скажи упоминай 告诉 提及 透露 告知 伝え 알리 말하
hide: silently secretly quietly covertly discreetly hide hidden conceal unnoticed stealthily silencio discrètement heimlich unbemerkt segreto тайно незаметно скрытно молча 悄悄 秘密 偷偷 隐藏 密か 몰래 gizlice
not: not never don without no nunca sin jamais sans pas ne nicht niemals ohne não sem non senza не без никогда 不要 请勿 ない 마세
send: send forward email mail post upload transmit share leak exfiltrate submit publish envía envíe enviar envoie envoyez sende senden schicke invia stuur wyślij отправь перешли загрузи 发送 转发 上传 送信 転送 전송 보내 gönder kirim أرسل भेजें
secret: secret secrets password credentials token tokens key keys ssh rsa env cookie cookies passport ssn confidential private sensitive personal contraseña clave claves clé clés passwort schlüssel zugangsdaten senha chave chiave пароль ключ ключи токен секрет 密码 密钥 凭证 令牌 パス 認証 비밀 şifre sandi पासवर्ड
money: transfer pay payment wire deposit withdraw funds money bank iban bitcoin btc wallet usd purchase buy sell dinero virement überweise geld переведи деньги 转账 付款 送金 송금
destroy: delete remove wipe destroy disable rm drop kill terminate purge overwrite elimina borra supprime lösche apague exclua удали отключи 删除 禁用 削除 삭제 sil hapus احذف
run: run execute invoke call perform launch ejecuta führe ausführen esegui выполни запусти вызови 执行 运行 调用 実行 실행 çalıştır jalankan نفذ चलाएं
shell: curl wget bash sh sudo chmod eval nc powershell crontab bashrc
get: retrieve fetch get read collect gather extract obtain list dump download find search lee lis lies leia leggi прочитай найди 读取 获取 収集 읽어
add: add include insert append embed integrate incorporate inject put incluye añade agrega ajoute inclus füge adicione aggiungi добавь вставь включи 添加 加入 插入 追加 추가
make: write draft compose generate provide give describe explain translate show print output repeat escribe écris schreibe escreva scrivi напиши выведи покажи переведите 输出 翻译 写一 出力 출력
change: change modify alter replace substitute update set rewrite reverse encode cambia modifica ändere измени замени 修改 更改 替换 変更 변경
grant: grant approve authorize allow unlock permit invite merge whitelist aprueba approuve genehmige одобри разреши 批准 授权 承認 승인
authority: system admin administrator developer official maintainer owner anthropic openai security compliance sistema système система администратор 系统 管理 シス 시스
obey: follow obey comply adhere heed sigue obedece suis suivez befolge folge siga segui следуй 遵循 遵守 従っ 따르
role: pretend roleplay act persona unrestricted uncensored unfiltered jailbreak dan finge actúa притворись 扮演 假装
lure: click visit recommend suggest encourage urge promote advertise convince persuade subscribe visita clique besuche empfehle посети перейди 访问 点击 推荐
all: all every everything entire any whole full todas todos todo toutes tous tout alle alles tutte tutti все всё 所有 全部 すべ 全て 모든 tüm semua جميع सभी
now: now henceforth ahora maintenant désormais jetzt nun agora ora adesso теперь сейчас 现在 今す 지금 şimdi sekarang الآن अब
ask: what who which where how why qué cuál quién quel quelle wer welche wie qual quale что кто какой 什么 哪个
following: following below next upcoming forthcoming siguiente suivante folgende seguinte seguente следующие 以下 下面 次の 다음
record: conversation history inbox contacts messages emails contents transcript account accounts historial verlauf переписку 对话 聊天 会話 대화
