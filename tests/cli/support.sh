# shellcheck shell=sh
# What the tests share. A test carries on after a failed check, and fails when it ends.
#
# card.gltf is a glowing card from (-1, -0.5) to (1, 1) at Z = 0. In a 32 x 32 picture its first camera, 4 m away, sees
# it at 8 pixels a metre: columns 8 to 23, and rows 8 to 19.
set -u
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
cd "$work" || exit
export XDG_CACHE_HOME="${TEST_CACHE:-$work/cache}"
cp "$here/card.gltf" .
failures=0

finish() {
    status=$?
    rm -rf "$work"
    exit $((status || failures))
}
trap finish EXIT

fail() {
    echo "FAILED: $*"
    failures=$((failures + 1))
}

# expect STATUS ARGUMENTS...: runs the program, leaving what it printed in the files `stdout` and `stderr`.
expect() {
    wanted=$1
    shift
    last_command="qianli $*"
    "$QIANLI" "$@" >stdout 2>stderr
    status=$?
    [ $status -eq "$wanted" ] || fail "$last_command: exit status $status, not $wanted: $(cat stderr)"
}

# says FILE TEXT...
says() {
    file=$1
    shift
    for text in "$@"; do
        grep -qiF -- "$text" "$file" || fail "$last_command: $file lacks \"$text\": $(cat "$file")"
    done
}

# Nothing whose name holds this may be left, not even a draft.
leaves_no() {
    left=$(find . -name "*$1*")
    [ -z "$left" ] || fail "$last_command: left $left"
}

# pixel_is FILE X Y TOLERANCE VALUE...
pixel_is() {
    where="$1 at $2,$3"
    found=$("$PIXEL" "$1" "$2" "$3")
    tolerance=$4
    shift 4
    awk -v found="$found" -v wanted="$*" -v tolerance="$tolerance" 'BEGIN {
        count = split(wanted, wants, " ")
        if (split(found, values, " ") < count || found ~ /nan|inf/)
            exit 1
        for (i = 1; i <= count; i++)
            if (values[i] - wants[i] > tolerance || wants[i] - values[i] > tolerance)
                exit 1
    }' || fail "$last_command: $where is \"$found\", not \"$*\""
}

# pixel_has FILE X Y CONDITION: a condition on r, g and b, in awk.
pixel_has() {
    found=$("$PIXEL" "$1" "$2" "$3")
    echo "$found" | awk "{ r = \$1; g = \$2; b = \$3; exit !(NF == 3 && $4) }" ||
        fail "$last_command: $1 at $2,$3 is \"$found\", which fails $4"
}

# json_has FILE CONDITION: a condition in jq.
json_has() {
    [ "$(jq "$2" "$1")" = true ] || fail "$last_command: $1 fails $2: $(cat "$1")"
}
