# Completion of ralph for fish.

function __ralph_complete
    set -l script {{candidates}}

    set -l typed (commandline --current-token --cut-at-cursor)
    set -l option (string match --regex -- '^--[^=]*=' "$typed")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$typed")
    set -l words (commandline --current-process --tokenize --cut-at-cursor | string replace --regex -- '^~/' $HOME/)
    for line in (sh -c $script sh $words "$typed")
        switch $line
            case \tfiles
                __fish_complete_path "$value"
            case \tfolders
                __fish_complete_directories "$value"
            case \tprograms
                __fish_complete_command
            case '*'
                printf '%s\n' $line
        end
    end | string replace --regex -- '^' "$option"
end

complete --command ralph --no-files --arguments '(__ralph_complete)'
