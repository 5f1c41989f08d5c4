# shellcheck shell=sh
# The arguments are a command line, without its quotes, up to the word that is being completed. Each line printed is a
# candidate, with a tab before its description if it has one; or a tab, then "files", "folders" or "programs".
# For --option=value, the candidates are those for the value.

table() {
  case $1 in # {{table}}
  esac
}

# From the JSON on standard input: the text of a key, and that of a later one as its description. Text with a quote, a
# backslash or a control character is not offered, nor is any that would be taken for an option.
json_names() {
  plain='[^"\\[:cntrl:]]'
  grep -oE "$1\":\"[^-\"\\\\[:cntrl:]]$plain*\"(,\"$2\":\"$plain*)?" | sed -E "s/^$1\":\"//; s/\"(,\"$2\":\")?/$tab/"
}

plugin_names() {
  "$program" plugins --json | json_names "\"kind\":\"$1\",\"name" description
}

# The arguments are the options that say where the tasks are. A source may ask a server, which must not hold the shell.
task_ids() {
  timeout 5 "$program" tasks --json "$@" | json_names '"id' title
}

expand() {
  while IFS= read -r line; do
    case $line in
    '<files>' | '<folders>' | '<programs>') echo "$line" | tr -d '>' | tr '<' '\t' ;;
    '<commands>') table commands ;;
    '<kinds>') table kinds ;;
    '<engines>') plugin_names engine | while IFS= read -r name; do printf '%s\n' "$listed$name"; done ;;
    '<engine-flags>') plugin_names engine | sed -n "/^command$tab/!s/^\\(.*\\)$tab.*/--\\1${tab}Use the engine \\1/p" ;;
    '<sources>') plugin_names source ;;
    '<tasks>') task_ids "$@" ;;
    '<branches>') git for-each-ref --format='%(refname:short)' refs/heads ;;
    '<text>') ;;
    *) printf '%s\n' "$line" ;;
    esac </dev/null
  done
}

tab=$(printf '\t')
program=$(command -v "$1") || program=ralph
shift
command='' first='' count=0 option='' passed_on=''

# Each word is taken off the front, and the options for `task_ids` are put at the back.
left=$#
while word=$1 && shift && [ $((left -= 1)) -gt 0 ]; do
  case $option/$word in
  /--) passed_on=yes ;;
  /--*=*) [ -z "$(table "finds-tasks/${word%%=*}")" ] || set -- "$@" "$word" ;;
  /-*) [ -z "$(table "value/$word")" ] || option=$word ;;
  /*)
    if [ -n "$command" ]; then
      first=${first:-$word} count=$((count + 1))
    elif [ -n "$(table "options/$word")" ]; then
      command=$word
    else
      command=run
    fi
    ;;
  *)
    [ -z "$(table "finds-tasks/$option")" ] || set -- "$@" "$option" "$word"
    option=''
    ;;
  esac
done

# In a list such as "codex,ge", what stands before the name that is being typed.
listed=${word#--*=}
listed=${listed%"${listed##*,}"}

case $passed_on/$option/$word in
yes/*) echo '<files>' ;;
//--*=*) table "value/${word%%=*}" ;;
//-*) table "options/${command:-run}" ;;
//*) if [ -n "$command" ]; then table "word/$command/$count/$first"; else table commands; fi ;;
*) table "value/$option" ;;
esac | expand "$@" 2>/dev/null
