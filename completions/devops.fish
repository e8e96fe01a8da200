function __devops_complete
    set -l typed (commandline -ct)
    set -l before (commandline -opc)
    set -e before[1]
    set -l found (devops __complete -- $before "$typed" 2>/dev/null)
    if string match -q ':files*' -- "$found[1]"
        __fish_complete_path "$typed"
    else
        string join \n -- $found
    end
end
complete -c devops -f -a '(__devops_complete)'
