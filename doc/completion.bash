# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Bash completion for flm-study and flm-audit.  Commands and options are read from the program's
# own --help; all else is completed as a file's name.

_flm_complete () {
  local program=${1/#\~\//$HOME/} word=$2 name choices='--help --version'
  local typed="${COMP_WORDS[*]:1:COMP_CWORD-1}"
  typed=${typed:+$typed }
  COMPREPLY=()
  [[ -z $typed ]] || choices=

  while IFS= read -r name; do
    if [[ $typed == "$name "* ]]; then
      [[ $word == -* ]] || return 0
      # shellcheck disable=SC2086 # one word or two
      choices=$(IFS=' '; "$program" $name --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
      break
    elif [[ $name == "$typed"* ]]; then
      name=${name#"$typed"}
      choices+=" ${name%% *}"
    fi
  done < <("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z ]*[a-z]\)  .*/\1/p')

  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

complete -o default -F _flm_complete flm-study flm-audit
