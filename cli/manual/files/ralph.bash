# shellcheck shell=bash
# Completion of ralph for bash.

# shellcheck disable=SC1083
_ralph_candidates={{candidates}}

# Sets `words`. Bash also splits at = and :, and leaves the quotes in; nothing typed is evaluated to undo that.
_ralph_read_words() {
  local rest=${COMP_LINE:0:COMP_POINT} word='' letter
  while [[ $rest ]]; do
    letter=${rest:0:1} rest=${rest:1}
    case $quote$letter in
    [[:space:]]) [[ -z $word ]] || words+=("${word/#\~\//"$HOME/"}") word='' ;;
    \' | \") quote=$letter ;;
    \'\' | \"\") quote='' ;;
    \\ | \"\\) word+=${rest:0:1} rest=${rest:1} ;;
    *) word+=$letter ;;
    esac
  done
  words+=("$word")
}

_ralph() {
  local words=() quote='' line candidate
  _ralph_read_words
  local typed=${words[-1]}
  [[ $typed != --*=* ]] || typed=${typed#*=}
  # What bash keeps of the word, since it replaces only what follows the last = or :.
  local kept=''
  [[ $quote || $typed != *[=:]* || $2 == *[=:]* ]] || kept=${typed%"${typed##*[=:]}"}
  COMPREPLY=()
  while IFS= read -r line; do
    candidate=${line%%$'\t'*}
    case $line in
    $'\t'files) compopt -o default ;;
    $'\t'folders) compopt -o dirnames ;;
    $'\t'programs) mapfile -t COMPREPLY < <(compgen -c -- "$typed") && compopt -o default ;;
    "$typed"*)
      if [[ -z $quote ]]; then
        printf -v candidate %q "${candidate#"$kept"}"
        COMPREPLY+=("$candidate")
      elif [[ $candidate != *[\'\$\`!]* ]]; then
        COMPREPLY+=("$candidate")
      fi
      ;;
    esac
  done < <(sh -c "$_ralph_candidates" sh "${words[@]}")
}

complete -F _ralph ralph
