#compdef ralph

local script={{candidates}}

local line result=1
local -a described typed=("${(@Q)words[1,CURRENT-1]}" "$PREFIX")
compset -P 1 '--*='
for line in "${(@f)$(sh -c "$script" sh "${(@)typed/#\~\//$HOME/}")}"; do
  case $line in
  $'\t'files) _files && result=0 ;;
  $'\t'folders) _files -/ && result=0 ;;
  $'\t'programs) _command_names -e && result=0 ;;
  ?*) described+=("${${${line%$'\t'}//:/\\:}/$'\t'/:}") ;;
  esac
done
(($#described)) && _describe ralph described && result=0
return result
