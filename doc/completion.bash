# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Bash completion for flm-study and flm-audit.  Commands, options and their fixed values are read
# from what the program itself says; all else is completed as a file's name.

# _flm_values OPTION PROGRAM COMMAND...: the values that the help gives as "a|b" or "a, b or c".
_flm_values () {
  local option=$1 word='[a-z_-]+'
  shift
  if [[ $option == --from ]]; then
    # An empty name is refused, with a list of the others.
    "$@" --from '' /dev/null 2>&1 | sed -nE "s/^  ($word) .*/\1/p"
  else
    "$@" --help | grep -F -e " $option=" | sed -nE -e 's/ \([^)]*\)//g' \
      -e "s/.*=($word(\|$word)+) .*/\1/p" -e "s/.*[ :] (($word, )*$word) or ($word)\$/\1 \3/p" |
      tr ',|' '  '
  fi
}

_flm_complete () {
  local program=${1/#\~\//$HOME/} word=$2 option=${3-} name choices='--help --version'
  local typed="${COMP_WORDS[*]:1:COMP_CWORD-1}"
  typed=${typed:+$typed }
  COMPREPLY=()
  [[ -z $typed ]] || choices=
  # Bash makes a word of the "=" in --level=replay.
  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD-2]}

  while IFS= read -r name; do
    if [[ $typed == "$name "* ]]; then
      # shellcheck disable=SC2086 # one word or two
      if [[ $word == -* ]]; then
        choices=$(IFS=' '; "$program" $name --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
      elif [[ $option == --* ]]; then
        choices=$(IFS=' '; _flm_values "$option" "$program" $name)
      fi
      break
    elif [[ $name == "$typed"* ]]; then
      name=${name#"$typed"}
      choices+=" ${name%% *}"
    fi
  done < <("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z ]*[a-z]\)  .*/\1/p')

  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

complete -o default -F _flm_complete flm-study flm-audit
