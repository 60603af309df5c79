#!/bin/bash
# One evaluation of `bo run --slurm`. $1 is a folder with a file `command`, whose words end in NUL, so that no shell
# reads them: the working folder, the time limit in seconds (0 for none), BO_SEED, BO_ORIGIN and then the command.
cd -- "$1" || exit

# If the evaluation was submitted twice, the first job to start does it. That job may be requeued.
(set -o noclobber && echo "$SLURM_JOB_ID" >claim) 2>/dev/null || [[ $(<claim) == "$SLURM_JOB_ID" ]] || exit 0

words=()
while IFS= read -r -d '' word; do
    words+=("$word")
done <command
export BO_SEED=${words[2]} BO_ORIGIN=${words[3]}

exec 3> >(exec cat >stdout)
copier=$!
SECONDS=0
(cd -- "${words[0]}" && exec timeout --kill-after=1 -- "${words[1]}" "${words[@]:4}") >&3 3>&- 2>stderr
status="$? $SECONDS"
exec 3>&-

# A logger such as `tee` may still be passing the result on. After 1.5 s of silence, what holds the pipe is a daemon.
silent=0
for ((tick = 0; silent < 15; tick++)); do
    kill -0 "$copier" 2>/dev/null || break
    if ((tick == 300)); then
        [[ $status == "0 "* ]] && status=endless
        break
    fi
    sleep 0.1
    before=$size
    size=$(wc -c <stdout)
    silent=$((size == before ? silent + 1 : 0))
done

# When Slurm ends a job, its signal may reach the command first. This script must then end too, with no status.
[[ $status == "0 "* ]] || sleep 1

sync stdout stderr
echo "$status" >status.draft && mv status.draft status
