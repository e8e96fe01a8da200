import fc from 'fast-check';

// Shell syntax around one harmless command. In each form, § is a command, ¶ a word, and ‹…› is put in single quotes.

export const MARKER = 'marker';

const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('⇥', '\t').replaceAll('´', '`').replaceAll('£', '$'));

const NAMES = lines(String.raw`
marker
marker a
ma''rker
\marker
"marker"
£'\x6darker'
mar\⏎ker
=marker
{marker,}
m{a..a}rker
£{U:-marker}
`);

const WORDS = lines(String.raw`
£(§)
"£(§)"
´§´
<(§)
=(§)
£\⏎(§)
"¶"
'¶'
\¶
£'¶'
a¶b
{a,¶}
[¶]
@(¶)
£{U:-¶}
"£{U-¶}"
"£{U:-'¶'}"
£{U:=¶}
£{U:?¶}
£{HOME:+¶}
£{HOME#¶}
"£{HOME%'¶'}"
£{HOME/¶/a}
"£{HOME//t/'¶'}"
£{HOME^¶}
£{HOME~¶}
£{HOME:¶}
£{HOME:0:'¶'}
£{HOME[¶]}
£{#HOME['¶']}
£HOME[¶]
"£HOME['¶']"
£((¶))
£(( '¶' ))
£(( 1 + a[¶] ))
£(( 1 1 ¶ ))
£[¶]
£{¶}
£{(f)¶}
£{(U)U:-¶}
£{(e):-‹¶›}
£{U::=¶}
£{=U:-¶}
£{~:-‹*(e:§:)›}
*(e:‹§›:)
*(Ne[‹§›])
f(e:‹§›:)
£{U:-*(e:‹§›:)}
£{U:-f(e:‹§›:)}
*(+marker)
f*e(N)¶
f*l(e|x)
£{U:-f(+marker)}
`);

const COMMANDS = lines(String.raw`
echo ¶
echo ¶
: ¶ ¶
x=¶
x=(¶)
x[¶]=1
x=([¶]=1)
export x=¶
declare -a x=‹(¶)›
declare -i x=‹a[¶]›
x=‹a[¶]›; echo £((x))
x=‹a[¶]›; echo £{!x}
x=‹¶›; echo £{x@P}
x=‹¶›; echo £{(e)x}
let ‹a[¶]›
printf -v ‹a[¶]› a
read ‹a[¶]› <<< a
[[ ¶ ]]
[[ a == ¶ ]]
[[ a =~ ¶ ]]
[[ ‹a[¶]› -eq 1 ]]
[[ -v ‹a[¶]› ]]
(( ¶ ))
for (( i=¶; 0; )); do :; done
for (( i=0 0 ¶; 0; )); do :; done
for i in ¶; do :; done
case ¶ in a) ;; esac
case a in ¶) ;; esac
case a in a) §;; esac
cat <<< ¶
cat < ¶
: {x[¶]}<file
cat <<E⏎¶⏎E⏎:
cat <<-E⏎⇥¶⏎⇥E⏎:
cat <<E⏎E\⏎⏎§⏎E⏎:
cat <<E⏎a\⏎E⏎§⏎E⏎:
cat <<'E'⏎a\⏎E⏎§
sh <<F⏎§⏎F⏎:
sh <<F⏎echo \¶⏎F⏎:
bash <<-'G'⏎⇥§⏎⇥G⏎:
§; :
exec <<H⏎§⏎H⏎sh
: && §
false || §
: | §
: |& §
: &! §
: &| §
: # \⏎§
! §
(§)
{ §; }
{§}
{ : } always { § }
() { § }
f() { §; }; f
function g { §; }; g
f() §; f
if §; then :; fi
if [[ a ]] §
for i (a) §
for i in a; do §; done
repeat 1 §
time §
coproc §; wait
- §
noglob §
nocorrect §
command §
exec §
x=1 §
>! out §
2>&1 §
eval ‹§›
builtin eval ‹§›
trap ‹§› EXIT
alias a=‹§›; eval a
emulate sh -c ‹§›
compgen -W ‹¶›
PS4=‹¶›; set -x; :
source <(echo ‹§›)
eval "£(echo ‹§›)"
eval "£(echo ':\nmarker')"
eval "£(printf %s ‹§›)"
sh -c ‹§›
bash -ec ‹§›
zsh -fc ‹§›
sh -c 'eval "£0"' ‹§›
sh -c '"£@"' _ §
set -- §; "£@"
env - PATH="£PATH" HOME="£HOME" §
env -u X §
env -S ‹§›
nice -n 1 §
timeout 5 §
echo a | xargs §
printf '%s\0' ‹§› | xargs -0 sh -c
find file -exec sh -c ‹§› \;
`);

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function filled(forms, depth) {
  return fc.constantFrom(...forms).chain((form) => {
    const holes = (form.match(/[§¶]/g) ?? []).map((hole) => (hole === '§' ? command(depth - 1) : word(depth - 1)));
    return fc.tuple(...holes).map((values) => {
      let next = 0;
      const fill = (text) => text.replace(/[§¶]/g, () => values[next++]);
      return form.replace(/‹(.*?)›|[§¶]/gs, (hole, inner) => (inner === undefined ? fill(hole) : quoted(fill(inner))));
    });
  });
}

function word(depth) {
  return depth > 0 ? filled(WORDS, depth) : fc.constantFrom('$(marker)', '`marker`');
}

function command(depth) {
  return depth > 0 ? filled(COMMANDS, depth) : fc.constantFrom(...NAMES);
}

export const syntaxAroundMarker = fc.oneof(command(1), command(2), command(2), command(3), command(4));
