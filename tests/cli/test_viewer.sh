#!/bin/sh
# The viewer in a real window, on a display of its own, driven by keys and the mouse.
# Without -noreset the server restarts whenever its last client leaves, and drops any that is connecting.
[ -n "${HAS_OWN_DISPLAY:-}" ] ||
    HAS_OWN_DISPLAY=1 exec xvfb-run --auto-servernum --server-args='-screen 0 800x600x24 -noreset' sh "$0"
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# eventually COMMAND...: tries for a minute, since a first frame compiles its pipelines.
eventually() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    fail "$last_command: this never held: $*: $(tail -n 3 stdout stderr)"
    return 1
}

has_more_lines() {
    [ "$(wc -l <stdout)" -gt "$1" ]
}

# does XDOTOOL_ARGUMENTS...: then has the viewer print its state, which shows that it took them in.
does() {
    last_command="xdotool $*"
    lines=$(wc -l <stdout)
    xdotool "$@"
    xdotool key r
    eventually has_more_lines "$lines"
    tail -n 1 stdout >state
}

# state_has OPTION CONDITION: a condition on its value's x, y and z, in awk.
state_has() {
    sed "s/.*$1 \([^ ]*\).*/\1/" state | awk -F , "{ x = \$1; y = \$2; z = \$3; exit !($2) }" ||
        fail "$last_command: $1 fails $2: $(cat state)"
}

# shows X Y CONDITION: of the window's own pixel, on r, g and b.
shows() {
    "$DESKTOP" "$window" shoot window.ppm && "$PIXEL" window.ppm "$1" "$2" |
        awk "{ r = \$1; g = \$2; b = \$3; ok = $3 } END { exit !ok }"
}

last_command="qianli view"
DISPLAY='' expect 1 view card.gltf
says stderr "Cannot open a window"
expect 1 view absent.gltf

"$QIANLI" view card.gltf --size 200x200 --validate --animation none --root . \
    --set sky.mode=color --set sky.color=0,0,0.2 --set aa.mode=none \
    --set exposure.mode=manual --set exposure.ev100=0.5 --set gi.mode=off --set reflections.mode=off >stdout 2>stderr &
viewer=$!
eventually xdotool search --onlyvisible --name Qianli || exit
window=$(xdotool search --onlyvisible --name Qianli)
xdotool windowfocus --sync "$window"
orange='r > 150 && r > g && g > b'
sky='b > r + 30'
eventually shows 100 80 "$orange"
eventually shows 10 10 "$sky"

# The camera.
does mousemove 100 80 click 4
state_has --eye 'x == 0 && z > 3.3 && z < 3.5'
says state "--animation none" "--root ."
does mousedown 1 mousemove 150 80 mouseup 1
state_has --eye 'x < -0.9 && x > -1.1'
does key c
state_has --eye 'x == 0 && z == 3'
does keydown w
does keyup w
state_has --eye 'x == 0 && z < 3'
does key c

# A click outlines the card, whose left edge is at 50. A double click turns to the point under it.
does mousemove 125 80 click 1
eventually shows 49 80 'r > 100'
does mousemove 10 10 click 1
eventually shows 49 80 "$sky"
does mousemove 125 80 click --repeat 2 --delay 10 1
state_has --target 'x > 0.45 && x < 0.55'
does mousemove 10 10 click 1
does key c c

# A new size, and a screenshot, which has the picture and nothing over it.
does windowsize --sync "$window" 600 400
does key t
says state "--size 600x400"
eventually shows 300 190 "$orange"
eventually shows 14 30 'b < 60'
echo kept >qianli-0001.png
does key p t
eventually test -s qianli-0002.png
says qianli-0001.png kept
pixel_has qianli-0002.png 14 30 "$sky"
pixel_has qianli-0002.png 599 399 "$sky"

# The panel's rows are 22 points apart: preset, pipeline, and then the group "sky".
does key Tab
does mousemove 500 53 click 1
says state pipeline=forward
does click 3
grep -q pipeline= state && fail "a right click did not restore the default"
does mousemove 500 75 click 1
does mousemove 500 185 mousedown 1 mousemove 580 185 mouseup 1
says state sky.rotation_degrees=360
xdotool mousemove 500 119 click 1
sleep 2
xdotool type 0,0.2,0
xdotool key Return
eventually shows 10 10 'g > b + 30'
does key Tab
state_has --eye 'x == 0 && z == 4'

# The file changes; then it breaks, and the last good one stays.
sed 's/"emissiveFactor": \[1, 0.5, 0.25\]/"emissiveFactor": [1, 0, 1]/' "$here/card.gltf" >card.gltf
eventually shows 300 190 'r > g + 50 && b > g + 50'
echo '{' >card.gltf
eventually grep -q card.gltf stderr
eventually shows 300 190 'r > g + 50 && b > g + 50'

cp "$here/card.gltf" "it's 卡片.gltf"
timeout 60 "$DESKTOP" "$window" drop "file://$PWD/it's%20卡片.gltf" || fail "the drop was refused"
eventually shows 300 190 "$orange"

# The command that it prints is safe to paste.
does key space
grep -q -e --animation state && fail "its command names the clip of the scene before"
rm -f picture.png
PATH=$(dirname "$QIANLI"):$PATH sh state 2>stderr.render || fail "its command failed: $(cat state stderr.render)"
pixel_has picture.png 300 190 "$orange"

# A world is opened, and read again when it changes.
world() {
    echo '{"version": 1, "cameras": [{"position": [0, 0, 4]}], "objects": [{"model": "model.gltf", '"$1"'}]}' >a.world.json
}
cp "$here/card.gltf" model.gltf
world '"emission": [0, 0, 3]'
timeout 60 "$DESKTOP" "$window" drop "file://$PWD/a.world.json" || fail "the drop was refused"
eventually shows 300 190 'r > 100 && b > r'
world '"rotation": 0'
eventually shows 300 190 "$orange"

xdotool key Escape
wait $viewer || fail "the viewer ended badly: $(cat stderr)"
